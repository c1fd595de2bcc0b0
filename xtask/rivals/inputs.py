"""The benchmark's tables, prepared as genesift prepares them. None of this is timed."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@cache
def filled(path: str) -> tuple[NDArray, NDArray]:
    """Rows by features with each gap filled by the median, and each row's class."""
    table = pd.read_csv(path)
    y = pd.factorize(table.pop("class"))[0]
    x = table.to_numpy(float)
    return np.ascontiguousarray(np.where(np.isnan(x), np.nan_to_num(np.nanmedian(x, axis=0)), x)), y


@cache
def standardised(path: str) -> tuple[NDArray, NDArray]:
    x, y = filled(path)
    spread = x.std(0)
    return (x - x.mean(0)) / np.where(spread > 0, spread, 1), y
