"""The stopwatch. `src/bench/timing.rs` follows the same rule."""

import math
import time
from collections.abc import Callable

ROUND = 0.08
ROUNDS = 3
SLOW = 0.3
VERY_SLOW = 2.0


def mean_over(least_seconds: float, work: Callable[[], object]) -> float:
    """Calls `work` in growing batches, at least once, and returns the CPU seconds of a call."""
    start, calls = time.process_time(), 0
    while True:
        for _ in range(calls // 4 + 1):
            work()
            calls += 1
        if (spent := time.process_time() - start) >= least_seconds:
            return spent / calls


def seconds(work: Callable[[], object], compiles: bool = False) -> float:
    """The CPU seconds of one call: after a call to warm up, the mean over the best of three rounds.

    The first call of very slow work is its time, unless that call `compiles` it.
    """
    if (first := mean_over(0, work)) > VERY_SLOW and not compiles:
        return first
    best = math.inf
    for _ in range(ROUNDS):
        best = min(best, mean_over(ROUND, work))
        if best > SLOW:
            break
    return best
