"""Any optimiser on a function of your own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genesift import _native


@dataclass(frozen=True)
class Minimum:
    """The best that a search scored.

    Attributes:
        x: The subset's indices, or the point.
        fun: The objective's value there.
        evaluations: How many candidates were scored. A subset that comes up again counts, but is not passed again.
        trace: The evaluations used and the best value, at each improvement.
    """

    x: NDArray[Any]
    fun: float
    evaluations: int
    trace: list[tuple[int, float]]


def minimize(
    objective: Callable[[NDArray[Any]], float],
    n_features: int | None = None,
    *,
    bounds: Iterable[tuple[float, float]] | None = None,
    optimizer: str = "gwo",
    evaluations: int | None = None,
    size: int | None = None,
    max_size: int | None = None,
    include: Iterable[int] = (),
    seed: int = 0,
) -> Minimum:
    """Minimise `objective` over subsets of `n_features`, or over points within `bounds`.

    If the objective is a cross-validated error, its minimum is optimistic: assess the search on rows it never saw.

    Args:
        objective: Takes a subset's ascending indices, never none, or a point. NaN counts as worst.
        n_features: How many features there are to choose from.
        bounds: The lowest and highest value of each variable.
        optimizer: As in `genesift list searches`, such as `"hho"` or `"de:population=50"`.
        evaluations: The exact budget: 1,000 unless given, or the search has an end of its own.
        size: Only subsets of exactly this size.
        max_size: Only subsets of at most this size.
        include: Indices that every subset has.
        seed: Fixes the result.
    """
    forced = list(include)
    found: tuple[list[Any], float, int, list[tuple[int, float]]]
    if n_features is not None and bounds is None:
        most = next(limit for limit in (max_size, size, n_features) if limit is not None)
        sizes = (n_features, 1, most) if size is None else (n_features, size, min(size, most))
        found = _native.minimize_subset(objective, sizes, forced, optimizer, evaluations, seed)
    elif bounds is not None and (n_features, size, max_size, forced) == (None, None, None, []):
        found = _native.minimize_point(objective, [(low, high) for low, high in bounds], optimizer, evaluations, seed)
    else:
        raise TypeError("give either n_features, with any size limits, or bounds")
    return Minimum(np.array(found[0]), *found[1:])
