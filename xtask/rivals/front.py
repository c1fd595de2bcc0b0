"""genesift's own Python package, to set beside the same work in Rust."""

import pandas as pd

import genesift
from timing import seconds


def select(path: str) -> float:
    X = pd.read_csv(path)
    y = X.pop("class")
    return seconds(lambda: genesift.select(X, y, threads=1))
