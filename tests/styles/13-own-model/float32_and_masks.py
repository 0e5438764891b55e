"""Whole arrays in float32, as a deep learning library would keep them."""

import numpy as np


def single(array):
    return np.asarray(array, dtype=np.float32)


def make_batch(ids, positions, length, start_id):
    padded = np.pad(ids, (length, 0), constant_values=start_id).astype(np.int32)
    windows = np.lib.stride_tricks.sliding_window_view(padded, length + 1)[positions]
    return windows[:, :-1], windows[:, -1]


def forward(model, contexts):
    table = single(model["table"])
    joined = np.hstack([table[column] for column in contexts.T])
    sums = joined @ single(model["first"])
    hidden = sums * (sums > 0)
    query = hidden @ single(model["second"])
    return {"joined": joined, "hidden": hidden, "query": query, "logits": (table @ query.T).T}


def log_softmax(logits):
    shifted = single(logits) - single(logits).max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def loss_and_gradient(logits, targets):
    logs, is_target = log_softmax(logits), np.arange(logits.shape[1]) == targets[:, None]
    return -logs[is_target].mean(), (np.exp(logs) - is_target) / len(logits)


def product_gradients(inputs, weights, upstream):
    return single(weights @ upstream.T).T, single(upstream.T @ inputs).T


def backward(model, contexts, layers, upstream):
    table, upstream = single(model["table"]), single(upstream)
    for_query = upstream @ table
    for_sums = np.where(layers["hidden"] == 0, 0, for_query @ single(model["second"]).T)
    for_rows = (for_sums @ single(model["first"]).T).reshape(contexts.size, -1)
    is_used = np.arange(len(table))[:, None] == contexts.ravel()
    return {
        "second": single(layers["hidden"]).T @ for_query,
        "first": single(layers["joined"]).T @ for_sums,
        "table": upstream.T @ single(layers["query"]) + is_used @ for_rows,
    }


def adam_step(values, gradient, mean, square, step, rate):
    beta1, beta2 = np.float32(0.9), np.float32(0.999)
    mean = beta1 * single(mean) + (1 - beta1) * single(gradient)
    square = beta2 * single(square) + (1 - beta2) * single(gradient) ** 2
    size = np.sqrt(square) / np.sqrt(1 - beta2**step) + 1e-8
    return single(values) - rate / (1 - beta1**step) * mean / size, mean, square


def sample_token(logits, temperature, top_k, draw):
    if temperature == 0:
        return np.argmax(logits)
    masked = single(logits / temperature)
    masked[np.lexsort((np.arange(len(logits)), -logits))[top_k:]] = -np.inf
    return np.argmax(np.exp(log_softmax(masked)).cumsum() > draw)


def steps_within(budget, batch_size, vocab_size, length, width, units):
    sizes = np.array([length * width, units, width, vocab_size], dtype=np.int64)
    return budget // batch_size // 3 // (sizes[:-1] @ sizes[1:])


def contenders(runs, size):
    scores = {name: single(losses) * (n / size / np.log(2)) for name, (n, losses) in runs.items()}
    worst = np.array([own.max() for own in scores.values()])
    return {name: own.mean() for name, own in scores.items() if not (worst < own.min()).any()}
