"""Ask PyTorch for the figures that chapter 13 is checked against, and write them to its oracles.py.

The course does not depend on PyTorch, so run this in an environment of its own:

    pip install torch ruff
    python benchmarks/pytorch_gradients.py && ruff format
"""

from pathlib import Path

import torch
from torch.nn.functional import cross_entropy, embedding, linear, relu

TARGET = Path(__file__).parents[1] / "course/tokengrader/exercises/own_model/oracles.py"
SHAPES = {"table": (5, 2), "first": (6, 4), "second": (4, 2)}
CONTEXTS, TARGETS = [[0, 0, 3], [0, 3, 1], [3, 1, 3]], [3, 1, 2]
ADAM_RATE, ADAM_STEPS = 0.1, 3

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)


def noise(*shape: int) -> torch.Tensor:
    return torch.randn(shape).round(decimals=2)


def listed(tensor: torch.Tensor) -> list:
    return tensor.detach().round(decimals=9).tolist()


def one_batch() -> dict[str, object]:
    """Run the assignment's tied model forwards, and let autograd find the gradients."""
    model = {name: noise(*shape).requires_grad_() for name, shape in SHAPES.items()}
    joined = embedding(torch.tensor(CONTEXTS), model["table"]).flatten(1)
    hidden = relu(joined @ model["first"])
    query = hidden @ model["second"]
    logits = linear(query, model["table"])
    logits.retain_grad()
    loss = cross_entropy(logits, torch.tensor(TARGETS))
    loss.backward()
    layers = {"joined": joined, "hidden": hidden, "query": query, "logits": logits}
    return {
        "MODEL": {name: listed(values) for name, values in model.items()},
        "CONTEXTS": CONTEXTS,
        "TARGETS": TARGETS,
        "LAYERS": {name: listed(values) for name, values in layers.items()},
        "LOSS": listed(loss),
        "UPSTREAM": listed(logits.grad),
        "GRADIENTS": {name: listed(values.grad) for name, values in model.items()},
    }


def adam_steps() -> dict[str, object]:
    """A state is the values, the mean and the square. The first is from before any step."""
    values, gradients = noise(3), noise(ADAM_STEPS, 3)
    optimizer = torch.optim.Adam([values], lr=ADAM_RATE)
    states = [[listed(values), [0.0] * 3, [0.0] * 3]]
    for gradient in gradients:
        values.grad = gradient
        optimizer.step()
        state = optimizer.state[values]
        states.append([listed(values), listed(state["exp_avg"]), listed(state["exp_avg_sq"])])
    return {"ADAM_RATE": ADAM_RATE, "ADAM_GRADIENTS": listed(gradients), "ADAM_STATES": states}


figures = "".join(f"{name} = {value}\n" for name, value in (one_batch() | adam_steps()).items())
TARGET.write_text(
    f'''"""One batch through the tied model, and steps of Adam, in PyTorch {torch.__version__}.

Written by benchmarks/pytorch_gradients.py.
"""

{figures}''',
    "utf-8",
)
