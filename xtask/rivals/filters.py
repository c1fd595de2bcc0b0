"""The 50 best features of a wide table. Each rival gets the layout that suits it.

Single precision is NumPy's fastest, but its one-pass sums of squares lose the F of a feature whose mean is large beside
its spread. So the two filters that rest on F are timed in double precision too, in which genesift sums.
"""

import numpy as np
from fast_select import ReliefF
from numpy.typing import NDArray

from inputs import filled
from timing import seconds

KEEP = 50


def single(path: str) -> tuple[NDArray, NDArray]:
    x, y = filled(path)
    return x.astype("f4"), y


def best(scores: NDArray) -> NDArray:
    top = np.argpartition(-scores, KEEP)[:KEEP]
    return top[np.argsort(-scores[top])]


def f_statistics(x: NDArray, y: NDArray) -> NDArray:
    """Two passes over the table: a product with the class indicators, and the sums of squares."""
    members = (y == np.arange(y.max() + 1)[:, None]).astype(x.dtype)
    sums = members @ x
    explained = (sums**2 / members.sum(1, keepdims=True)).sum(0)
    between = explained - sums.sum(0) ** 2 / len(y)
    within = np.einsum("ij,ij->j", x, x) - explained
    return between / np.maximum(within, 1e-20) * ((len(y) - len(members)) / (len(members) - 1))


def take_by_mrmr(x: NDArray, y: NDArray) -> list[int]:
    relevance = f_statistics(x, y)
    unit = x - x.mean(0)
    unit /= np.maximum(np.sqrt(np.einsum("ij,ij->j", unit, unit)), 1e-20)
    redundancy = np.zeros_like(relevance)
    taken = [int(relevance.argmax())]
    while len(taken) < KEEP:
        relevance[taken[-1]] = 0
        redundancy += np.maximum(np.abs(unit[:, taken[-1]].copy() @ unit), 0.001)
        taken.append(int((relevance / redundancy).argmax()))
    return taken


def gains(columns: NDArray, y: NDArray) -> NDArray:
    """The information gain of each column's best split, up to a constant."""
    order = columns.argsort(axis=1)
    values, labels = np.take_along_axis(columns, order, axis=1), y.astype("i1")[order[:, :-1]]
    counts = np.arange(len(y) + 1)
    terms = (counts * np.log2(np.maximum(counts, 1))).astype("f4")
    gain = np.zeros(labels.shape, "f4") - terms[1:-1] - terms[-2:0:-1]
    for label, size in enumerate(np.bincount(y)):
        gain += (terms[: size + 1] + terms[size::-1])[np.cumsum(labels == label, axis=1)]
    return gain.max(axis=1, where=values[:, 1:] > values[:, :-1], initial=-np.inf)


def anova(path: str) -> float:
    x, y = single(path)
    return seconds(lambda: best(f_statistics(x, y)))


def anova_in_double(path: str) -> float:
    x, y = filled(path)
    return seconds(lambda: best(f_statistics(x, y)))


def mrmr_in_double(path: str) -> float:
    x, y = filled(path)
    return seconds(lambda: take_by_mrmr(x, y))


def mrmr(path: str) -> float:
    x, y = single(path)
    return seconds(lambda: take_by_mrmr(x, y))


def relief(path: str) -> float:
    x, y = single(path)
    selector = ReliefF(n_features_to_select=KEEP, n_neighbors=10, backend="cpu", n_jobs=1)
    return seconds(lambda: selector.fit(x, y), compiles=True)


def information_gain(path: str) -> float:
    x, y = single(path)
    columns = np.ascontiguousarray(x.T)
    return seconds(lambda: best(gains(columns, y)))
