"""From arrays and data frames to the compiled module's tables."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genesift import _native


def feature_names(X: Any, count: int) -> list[str]:
    """A data frame's column names, or else scikit-learn's `x0`, `x1`, ..."""
    columns = getattr(X, "columns", None)
    if columns is None:
        return [f"x{index}" for index in range(count)]
    return list(map(str, columns.tolist() if hasattr(columns, "tolist") else columns))


def table(X: Any, categories: Collection[str] = ()) -> _native.Table:
    """`X` as a table. Columns of text, and those named in `categories`, hold categories."""
    _refuse_dates(X)
    values = np.asarray(X)
    if values.ndim != 2:
        raise ValueError(f"X must be a dense table of samples by features, but has {values.ndim} dimensions")
    if values.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    names = feature_names(X, values.shape[1])
    ids = list(map(str, X.index.tolist())) if hasattr(X, "iloc") else None
    if values.dtype.kind in "biuf" and not categories:
        return _native.Table.from_matrix(values.astype(np.float64, copy=False), names, ids)
    columns = [(name, _column(name, column, name in categories)) for name, column in zip(names, values.T, strict=True)]
    return _native.Table.from_columns(columns, list(categories), ids)


def labelled(X: Any, y: Any, groups: Any = None, positive: object = None) -> _native.Labelled:
    """`X` with a class, and perhaps a patient, for each row."""
    classes = np.asarray(y)
    if classes.dtype.kind == "f" and (classes % 1 > 0).any():
        raise ValueError("Unknown label type: y is continuous, and genesift predicts classes")
    for name, column in (("y", y), ("groups", groups)):
        if _has_same_rows_in_another_order(X, column):
            raise ValueError(f"X and {name} have the same index in another order; align them with {name}.loc[X.index]")
    return _native.Labelled(
        table(X),
        _words(classes, "y"),
        str(getattr(y, "name", None) or "class"),
        None if groups is None else _words(np.asarray(groups), "groups"),
        None if positive is None else _word(positive),
    )


def _refuse_dates(X: Any) -> None:
    """A frame's dates would otherwise become numbers, or fail, according to the columns beside them."""
    kinds = list(getattr(X, "dtypes", ()))
    for kind in dict.fromkeys(kinds):
        if str(kind).lower().startswith(("date", "time", "duration", "period")):
            name = X.columns[kinds.index(kind)]
            raise TypeError(f"column `{name}` holds dates or times; leave it out, or make numbers of it")


def _has_same_rows_in_another_order(X: Any, column: Any) -> bool:
    if not (hasattr(X, "iloc") and hasattr(column, "iloc")) or X.index.equals(column.index):
        return False
    return set(X.index) == set(column.index)


def _column(name: str, cells: NDArray[Any], is_category: bool) -> NDArray[np.float64] | list[str | None]:
    if not is_category:
        try:
            return cells.astype(np.float64)
        except (TypeError, ValueError):
            if not any(isinstance(cell, str) for cell in cells):
                return _numbers(name, cells)
    return [None if _is_gap(cell) else _word(cell) for cell in cells.tolist()]


def _numbers(name: str, cells: NDArray[Any]) -> NDArray[np.float64]:
    try:
        return np.array([np.nan if _is_gap(cell) else float(cell) for cell in cells])
    except TypeError as error:
        raise TypeError(f"column `{name}` holds neither numbers nor text: {error}") from None


def _words(cells: NDArray[Any], name: str) -> list[str]:
    if cells.ndim != 1:
        raise ValueError(f"{name} must be one column, but has shape {cells.shape}")
    values = cells.tolist()
    words = {value: _word(value) for value in set(values) if not _is_gap(value)}
    try:
        return [words[value] for value in values]
    except KeyError:
        raise ValueError(f"{name} has missing values; leave those rows out") from None


def _word(cell: object) -> str:
    """A whole number is written as a file would have it, whatever its type here."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _is_gap(cell: Any) -> bool:
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas.NA has no truth value
        return True
