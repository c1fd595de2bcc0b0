"""From arrays and data frames to the compiled module's tables."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genesift._options import word

Words = list[str | None]
Values = NDArray[np.float64] | tuple[Words, bool]
"""Numbers; or words, and whether they are categories whatever they look like."""
Frame = tuple[tuple[list[str], NDArray[np.float64]] | None, list[tuple[str, Values]], list[str] | None]
"""A matrix with its names, further columns, and the samples' names."""

_NUMBERS = ("int", "uint", "float", "double", "bool", "sparse")
_CATEGORIES = ("categor", "enum", "dictionary")
_DATES = ("date", "time", "duration", "period")
_ROLES = {"time": "time", "event": "event", "group": "patient", "batch": "batch"}
"""The options that may be given as values, and the heading that those get if they have none."""


def feature_names(X: Any, count: int) -> list[str]:
    """A data frame's column names, or else scikit-learn's `x0`, `x1`, ..."""
    columns = getattr(X, "columns", None)
    if columns is None:
        return [f"x{index}" for index in range(count)]
    return list(map(str, columns.tolist() if hasattr(columns, "tolist") else columns))


def frame(
    X: Any, y: Any, options: Mapping[str, Any], categories: Collection[str] | None = None
) -> tuple[Frame, dict[str, Any]]:
    """One table of `X`, `y` and the options that are values, and options that name those columns instead.

    `categories` is given for new samples, and names the features that held categories in training. New samples may
    have gaps in `y`, and columns that cannot be read.
    """
    is_new, options = categories is not None, dict(options)
    matrix, columns, n_rows = _features(X, {name.lower() for name in categories or ()}, is_new)
    taken = {name.lower() for name in [*(matrix[0] if matrix else ()), *dict(columns)]}

    def add(values: Any, option: str, usual: str) -> str:
        check_beside(X, n_rows, values, option, allows_gaps=is_new or option in ("covariates", "batch"))
        name = str(getattr(values, "name", None) or usual)
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        columns.append((name, _values(name, values, as_words=option != "covariates" and _is_boolean(values))))
        return name

    if y is not None and not options.keys().isdisjoint({"label", "time", "event"}):
        raise TypeError("give the outcome once: as y, as label, or as time and event")
    if fields := getattr(getattr(y, "dtype", None), "names", None):
        event, time = _survival_fields(y, fields)
        options |= {"time": add(y[time], "y", time), "event": add(y[event].astype(float), "y", event), "positive": 1}
    elif y is not None:
        options["label"] = add(y, "y", "class")
        if isinstance(columns[-1][1], tuple) and not is_new:
            options.setdefault("outcome", "classes")
    for option, usual in _ROLES.items():
        if np.ndim(options.get(option, 0)) > 0:
            options[option] = add(options[option], option, usual)
    if hasattr(covariates := options.get("covariates", ()), "columns") or isinstance(covariates, Mapping):
        names = getattr(covariates, "columns", covariates)
        options["covariates"] = [add(covariates[name], "covariates", str(name)) for name in names]
    ids = list(map(str, X.index.tolist())) if hasattr(X, "iloc") else None
    return (matrix, columns, ids), options


def words(values: Any) -> Words:
    """Each cell as text, or None for a gap."""
    cells = _cells(values)
    return [None if _is_gap(cell) else word(cell) for cell in cells]


def _features(
    X: Any, categories: set[str], is_new: bool
) -> tuple[tuple[list[str], NDArray[np.float64]] | None, list[tuple[str, Values]], int]:
    """The matrix if all columns hold numbers, or else the columns; and the number of rows."""
    if hasattr(X, "columns") and hasattr(X, "dtypes"):
        names, dtypes = feature_names(X, 0), list(X.dtypes)
        is_number = {dtype: _kind(dtype).startswith(_NUMBERS) for dtype in set(dtypes)}
        numeric = [at for at, name in enumerate(names) if is_number[dtypes[at]] and name.lower() not in categories]
        take = X.iloc if hasattr(X, "iloc") else X
        block = X if len(numeric) == len(names) else take[:, numeric]
        numbers = _floats(block.to_numpy(float, na_value=np.nan) if hasattr(X, "iloc") else block.to_numpy())
        if len(numeric) == len(names):
            return (names, numbers), [], len(X)
        # Checking many views of one array for overlap would take the compiled module quadratic time.
        known = dict(zip(numeric, map(np.array, numbers.T), strict=False))
        cells = [known[at] if at in known else take[:, at] for at in range(len(names))]
    else:
        X = np.asanyarray(X.toarray() if hasattr(X, "toarray") else X)
        if X.dtype.names and X.ndim == 1:
            names, cells = list(X.dtype.names), [X[name] for name in X.dtype.names]
        elif X.ndim != 2:
            raise ValueError(f"X must be a table of samples by features, but has {X.ndim} dimensions")
        elif X.dtype.kind in "iuf":
            return (feature_names(X, X.shape[1]), _floats(X)), [], len(X)
        else:
            names, cells = feature_names(X, X.shape[1]), list((X if np.ma.isMA(X) else np.asarray(X)).T)
    columns = []
    for name, column in zip(names, cells, strict=True):
        try:
            columns.append((name, _values(name, column, as_words=name.lower() in categories)))
        except TypeError:
            if not is_new:
                raise
    return None, columns, len(X)


def _values(name: str, column: Any, as_words: bool) -> Values:
    if not hasattr(column, "dtype"):
        column = np.array(column, dtype=object)
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf" and not as_words:
        return _floats(column)
    kind = _kind(column.dtype)
    if kind.startswith(_DATES):
        raise TypeError(f"column `{name}` holds dates or times; leave it out, or make numbers of it")
    if kind.startswith("complex"):
        raise ValueError("Complex data not supported")
    if as_words or kind.startswith(_CATEGORIES):
        return words(column), True
    cells = _cells(column)
    if any(isinstance(cell, str | bytes) for cell in cells):
        return words(column), False
    try:
        return np.array([np.nan if _is_gap(cell) else float(cell) for cell in cells], dtype=np.float64)
    except TypeError as error:
        raise TypeError(f"column `{name}` holds neither numbers nor text: {error}") from None


def _floats(values: NDArray[Any]) -> NDArray[np.float64]:
    """A masked cell is a gap. A view of packed records lies at odd addresses, and is copied."""
    filled = np.ma.filled(values.astype(np.float64), np.nan) if np.ma.isMA(values) else values
    return np.require(np.asarray(filled), np.float64, "A")


def _survival_fields(y: Any, fields: tuple[str, ...]) -> tuple[str, str]:
    """The names of the event and the time, in either order."""
    events = [name for name in fields if y.dtype[name].kind == "b"]
    if len(fields) != 2 or len(events) != 1:
        raise ValueError("a structured y needs two fields: the event as True or False, and the time")
    return events[0], fields[1 - fields.index(events[0])]


def check_beside(X: Any, n_rows: int, column: Any, option: str, allows_gaps: bool) -> None:
    if np.ndim(column) != 1:
        raise ValueError(f"{option} must be one column, but has shape {np.shape(column)}")
    if len(column) != n_rows:
        raise ValueError(f"{option} has {len(column)} labels for {n_rows} samples")
    is_indexed = hasattr(X, "iloc") and hasattr(column, "iloc")
    if is_indexed and not X.index.equals(column.index) and set(X.index) == set(column.index):
        raise ValueError(f"X and {option} have the same index in another order; align them with .loc[X.index]")
    if not allows_gaps and None in words(column):
        raise ValueError(f"{option} has missing values; leave those rows out")


def _kind(dtype: Any) -> str:
    kind = str(dtype).lower()
    return "object" if kind.startswith("interval") else kind


def _is_boolean(column: Any) -> bool:
    return _kind(column.dtype if hasattr(column, "dtype") else np.asarray(column).dtype).startswith("bool")


def _is_gap(cell: Any) -> bool:
    try:
        return cell is None or bool(cell != cell)
    except TypeError:  # pandas.NA has no truth value
        return True


def _cells(column: Any) -> list[Any]:
    """Plain Python values, with None for a masked one."""
    return list(column.tolist() if hasattr(column, "tolist") else column)
