"""A 14-16 ReLU network in numba: 100 epochs of SGD with momentum, in reshuffled batches of 32.

Products go to BLAS and everything else is a vectorised loop; nothing is allocated inside an epoch.
"""

import itertools

import numba
import numpy as np
from numpy.typing import NDArray

from inputs import standardised
from timing import seconds

HIDDEN = (14, 16)
EPOCHS = 100
BATCH = 32
RATE = np.float32(0.01)
MOMENTUM = np.float32(0.4)
ZERO = np.float32(0)
ONE = np.float32(1)

compiled = numba.njit(fastmath=True, error_model="numpy")


@compiled
def forward(weights: NDArray, below: NDArray, above: NDArray) -> None:
    """The last row of `below` is all ones, so the last column of `weights` is the bias."""
    sums = above[: len(weights)]
    np.dot(weights, below, sums)
    flat = sums.ravel()
    for index in range(len(flat)):
        flat[index] = max(flat[index], ZERO)


@compiled
def backward(weights: NDArray, errors: NDArray, below: NDArray, errors_below: NDArray) -> None:
    np.dot(weights.T, errors, errors_below)
    flat, active = errors_below.ravel(), below.ravel()
    for index in range(len(flat)):
        flat[index] = flat[index] if active[index] > 0 else ZERO


@compiled
def descend(weights: NDArray, velocity: NDArray, gradient: NDArray, errors: NDArray, below: NDArray) -> None:
    np.dot(errors, below.T, gradient)
    flat, speed, slope = weights.ravel(), velocity.ravel(), gradient.ravel()
    for index in range(len(flat)):
        speed[index] = MOMENTUM * speed[index] - RATE * slope[index]
        flat[index] += speed[index]


@compiled
def train(x: NDArray, y: NDArray, orders: NDArray, weights: tuple[NDArray, ...]) -> float:
    """Trains `weights` in place, and returns the accuracy over the last epoch."""
    velocity = [np.zeros_like(layer) for layer in weights]
    gradient = [np.zeros_like(layer) for layer in weights]
    values = [np.ones((layer.shape[1], BATCH), np.float32) for layer in weights]
    errors = [np.zeros_like(layer) for layer in values]
    output, first = np.zeros((1, BATCH), np.float32), values[0]
    correct = 0
    for order in orders:
        correct = 0
        for start in range(0, len(order), BATCH):
            rows = order[start : start + BATCH]
            for place, row in enumerate(rows):
                for feature in range(x.shape[1]):
                    first[feature, place] = x[row, feature]
            forward(weights[0], values[0], values[1])
            forward(weights[1], values[1], values[2])
            np.dot(weights[2], values[2], output)
            for place, row in enumerate(rows):
                correct += (output[0, place] > 0) == (y[row] > 0)
                output[0, place] = (ONE / (ONE + np.exp(-output[0, place])) - y[row]) / np.float32(len(rows))
            output[0, len(rows) :] = 0
            backward(weights[2], output, values[2], errors[2])
            backward(weights[1], errors[2][:-1], values[1], errors[1])
            descend(weights[2], velocity[2], gradient[2], output, values[2])
            descend(weights[1], velocity[1], gradient[1], errors[2][:-1], values[1])
            descend(weights[0], velocity[0], gradient[0], errors[1][:-1], values[0])
    return correct / len(y)


def fit(x: NDArray, y: NDArray) -> float:
    rng = np.random.default_rng(0)
    weights = []
    for below, above in itertools.pairwise((x.shape[1], *HIDDEN, 1)):
        limit = np.sqrt(6 / (below + above))
        weights.append(np.c_[rng.uniform(-limit, limit, (above, below)), np.zeros(above)].astype("f4"))
    orders = rng.permuted(np.tile(np.arange(len(y)), (EPOCHS, 1)), axis=1)
    return train(x, y, orders, tuple(weights))


def training(path: str) -> float:
    x, y = (values.astype("f4") for values in standardised(path))
    if (accuracy := fit(x, y)) < 0.95:
        raise RuntimeError(f"the network reached an accuracy of only {accuracy:.2f}")
    return seconds(lambda: fit(x, y))
