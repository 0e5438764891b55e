"""A model's solution, written from the lesson and the released text alone."""

import math

import numpy as np


def make_batch(ids, positions, length, start_id):
    padded = np.concatenate([np.full(length, start_id), ids])
    windows = padded[np.asarray(positions)[:, None] + np.arange(length + 1)]
    return windows[:, :-1], windows[:, -1]


def forward(model, contexts):
    joined = model["table"][contexts].reshape(len(contexts), -1)
    hidden = np.maximum(joined @ model["first"], 0)
    query = hidden @ model["second"]
    return {"joined": joined, "hidden": hidden, "query": query, "logits": query @ model["table"].T}


def loss_and_gradient(logits, targets):
    rows = np.arange(len(targets))
    shifted = logits - logits.max(axis=1, keepdims=True)
    weights = np.exp(shifted)
    totals = weights.sum(axis=1)
    slopes = weights / totals[:, None]
    slopes[rows, targets] -= 1
    return float(np.mean(np.log(totals) - shifted[rows, targets])), slopes / len(rows)


def product_gradients(inputs, weights, upstream):
    return upstream @ weights.T, inputs.T @ upstream


def backward(model, contexts, layers, upstream):
    table, hidden = model["table"], layers["hidden"]
    d_query, d_transposed = product_gradients(layers["query"], table.T, upstream)
    d_hidden, d_second = product_gradients(hidden, model["second"], d_query)
    d_joined, d_first = product_gradients(layers["joined"], model["first"], d_hidden * (hidden > 0))
    d_lookup = np.zeros(table.shape, d_joined.dtype)
    np.add.at(d_lookup, np.ravel(contexts), d_joined.reshape(-1, table.shape[1]))
    return {"table": d_transposed.T + d_lookup, "first": d_first, "second": d_second}


def adam_step(values, gradient, mean, square, step, rate):
    mean = 0.9 * mean + 0.1 * gradient
    square = 0.999 * square + 0.001 * gradient**2
    direction = mean / (1 - 0.9**step)
    size = np.sqrt(square / (1 - 0.999**step))
    return values - rate * direction / (size + 1e-8), mean, square


def sample_token(logits, temperature, top_k, draw):
    logits = np.asarray(logits, float)
    if temperature == 0:
        return int(logits.argmax())
    kept = np.sort(np.argsort(-logits, kind="stable")[:top_k])
    totals = np.cumsum(np.exp((logits[kept] - logits.max()) / temperature))
    return int(kept[np.searchsorted(totals / totals[-1], draw, side="right")])


def steps_within(budget, batch_size, vocab_size, length, width, units):
    per_context = length * width * units + units * width + width * vocab_size
    return budget // (3 * batch_size * per_context)


def contenders(runs, size):
    scores = {
        name: [loss * tokens / math.log(2) / size for loss in losses]
        for name, (tokens, losses) in runs.items()
    }
    bar = min(max(own) for own in scores.values())
    return {name: sum(own) / len(own) for name, own in scores.items() if min(own) <= bar}
