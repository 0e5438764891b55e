"""One number at a time, with lists for arrays wherever that is possible."""

import math
import statistics

import numpy as np


def make_batch(ids, positions, length, start_id):
    padded = [start_id] * length + list(ids)
    return [padded[at : at + length] for at in positions], [ids[at] for at in positions]


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def forward(model, contexts):
    layers = {"logits": [], "query": [], "hidden": [], "joined": []}
    for context in contexts:
        joined = [number for id_ in context for number in model["table"][id_]]
        hidden = [max(0, dot(joined, column)) for column in model["first"].T]
        query = [dot(hidden, column) for column in model["second"].T]
        layers["joined"].append(joined)
        layers["hidden"].append(hidden)
        layers["query"].append(query)
        layers["logits"].append([dot(query, row) for row in model["table"]])
    return layers


def loss_and_gradient(logits, targets):
    losses, gradient = [], []
    for row, target in zip(logits, targets, strict=True):
        log_total = max(row) + math.log(sum(math.exp(x - max(row)) for x in row))
        losses.append(log_total - row[target])
        slopes = [math.exp(x - log_total) for x in row]
        slopes[target] -= 1
        gradient.append([slope / len(logits) for slope in slopes])
    return [sum(losses) / len(losses), gradient]


def product_gradients(inputs, weights, upstream):
    for_inputs, for_weights = np.zeros_like(inputs), np.zeros_like(weights)
    for (b, o), slope in np.ndenumerate(upstream):
        for i in range(len(weights)):
            for_inputs[b, i] += slope * weights[i, o]
            for_weights[i, o] += slope * inputs[b, i]
    return for_inputs, for_weights


def backward(model, contexts, layers, upstream):
    gradients = {name: np.zeros_like(values) for name, values in model.items()}
    for b, context in enumerate(contexts):
        gradients["table"] += np.outer(upstream[b], layers["query"][b])
        slopes = upstream[b] @ model["table"]
        gradients["second"] += np.outer(layers["hidden"][b], slopes)
        slopes = model["second"] @ slopes
        slopes[layers["joined"][b] @ model["first"] < 0] = 0
        gradients["first"] += np.outer(layers["joined"][b], slopes)
        for id_, share in zip(
            context, np.split(model["first"] @ slopes, len(context)), strict=True
        ):
            gradients["table"][id_] += share
    return gradients


def adam_step(values, gradient, mean, square, step, rate):
    values, mean, square = values.copy(), mean.copy(), square.copy()
    for at, slope in np.ndenumerate(gradient):
        mean[at] = 0.9 * mean[at] + (1 - 0.9) * slope
        square[at] = 0.999 * square[at] + (1 - 0.999) * slope * slope
        size = math.sqrt(square[at] / (1 - 0.999**step))
        values[at] -= rate * (mean[at] / (1 - 0.9**step)) / (size + 1e-8)
    return values.tolist(), mean.tolist(), square.tolist()


def sample_token(logits, temperature, top_k, draw):
    ranked = sorted(range(len(logits)), key=lambda id_: logits[id_], reverse=True)
    if not temperature:
        return ranked[0]
    weights = {i: math.exp((logits[i] - max(logits)) / temperature) for i in ranked[:top_k]}
    left = draw * sum(weights.values())
    for id_ in sorted(weights):
        left -= weights[id_]
        if left < 0:
            break
    return id_


def steps_within(budget, batch_size, vocab_size, length, width, units):
    cost = 0
    for ins, outs in [(length * width, units), (units, width), (width, vocab_size)]:
        cost += batch_size * ins * outs + batch_size * outs * ins + ins * batch_size * outs
    return math.floor(budget / cost)


def contenders(runs, size):
    bits = {name: [x / math.log(2) * n for x in losses] for name, (n, losses) in runs.items()}
    left = dict(bits)
    for winner in bits:
        for loser in bits:
            if max(bits[winner]) < min(bits[loser]):
                left.pop(loser, None)
    return {name: statistics.mean(totals) / size for name, totals in left.items()}
