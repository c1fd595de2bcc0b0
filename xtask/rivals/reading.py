"""Reading a CSV file with polars, which is told the type of every column."""

import polars as pl

from timing import seconds


def csv(path: str) -> float:
    with open(path, encoding="utf-8") as file:
        names = file.readline().strip().split(",")
    schema = pl.Schema({name: pl.String() if name == "class" else pl.Float64() for name in names})
    return seconds(lambda: pl.read_csv(path, schema=schema))
