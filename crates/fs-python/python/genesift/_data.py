"""Reading tables."""

import os
import warnings
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from genesift import _convert, _native
from genesift._options import ReadOptions, as_json, given

_OF_EACH_COHORT = {"y", "labels", "annotation", "time", "event", "group", "batch"}


class Dataset:
    """A table with an outcome, as `read` returns it. Pass it to `select`, or take its arrays.

    `pandas.DataFrame(data.X, data.samples, data.features)` makes a data frame of it.
    """

    def __init__(self, native: _native.Labelled) -> None:
        self._native = native

    @cached_property
    def X(self) -> NDArray[Any]:
        """Samples by features, with NaN for a gap: floats, or objects if some columns hold text."""
        values = self._native.values()
        categories = {index: levels for index, (_, levels) in enumerate(self._native.features()) if levels}
        cells = values.astype(object) if categories else values
        for index, levels in categories.items():
            codes = np.nan_to_num(values[:, index], nan=len(levels)).astype(int)
            cells[:, index] = np.array([*levels, np.nan], dtype=object)[codes]
        return cells

    @cached_property
    def y(self) -> NDArray[Any]:
        """Each sample's class or number; or its `event` and `time`, as scikit-survival takes them."""
        if classes := self._native.classes():
            return np.array(classes)[self._native.labels()]
        numbers, events = self._native.numbers(), self._native.events()
        if events is None:
            return numbers
        return np.array(list(zip(events, numbers, strict=True)), dtype=[("event", bool), ("time", float)])

    @property
    def groups(self) -> NDArray[np.int_] | None:
        """Each sample's patient, by number, if patients have several samples."""
        groups = self._native.groups()
        return None if groups is None else np.array(groups)

    @cached_property
    def features(self) -> list[str]:
        """The names of the columns."""
        return [name for name, _ in self._native.features()]

    @cached_property
    def samples(self) -> list[str]:
        """The names of the rows."""
        return self._native.samples()

    @property
    def notes(self) -> list[str]:
        """Each decision that the reader took, as a sentence."""
        return self._native.notes()

    def __repr__(self) -> str:
        other = "numbers" if self._native.events() is None else "survival"
        outcome = f"classes {classes}" if (classes := self._native.classes()) else other
        return f"Dataset({len(self.samples)} samples, {len(self.features)} features, {outcome})"


def read(path: Any, y: Any = None, **options: Unpack[ReadOptions]) -> Dataset:
    """Read a table as the `genesift` command would: a file in any of its formats, a data frame, or an array.

    The options are its flags: `read("counts.tsv", labels="samples.csv", label="condition")`. Beside a table in
    memory, `y` may give the outcome, and `time`, `event`, `group` and `batch` may be values in place of names.

    A list of tables, or a dictionary of named ones, is joined as cohorts that each have a scale of their own. `y` and
    any other values are then given for each in the same way.
    """
    return Dataset(labelled(path, y, reading_options(options), threads=0))


def reading_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, with scikit-learn's `groups` under the command's name for it."""
    options = given(options, ReadOptions.__annotations__)
    if {"group", "groups"} <= options.keys():
        raise TypeError("give group or groups, not both")
    return {"group" if name == "groups" else name: value for name, value in options.items()}


def labelled(X: Any, y: Any, options: dict[str, Any], threads: int) -> _native.Labelled:
    """Whatever `read` takes, as the compiled module holds it."""
    if isinstance(X, Dataset):
        if y is not None or options:
            raise TypeError("a Dataset has been read already; give its outcome and reading options to genesift.read")
        return X._native
    if isinstance(X, str | os.PathLike):
        return _native.Labelled.from_file(X, file_options(y, options), threads)
    if cohorts := _cohorts(X):
        parts = [_of_cohort({"y": y, **options}, place, name, len(cohorts)) for place, name in enumerate(cohorts)]
        tables = [
            labelled(own, part.pop("y"), part, threads) for own, part in zip(cohorts.values(), parts, strict=True)
        ]
        return _native.Labelled.join(list(zip(map(str, cohorts), tables, strict=True)), threads)
    frame, options = _convert.frame(X, y, options)
    data = _native.Labelled.from_frame(frame, as_json(options), threads)
    if y is not None:
        _warn_of_losses(data, len(y))
    return data


def _warn_of_losses(data: _native.Labelled, n_rows: int) -> None:
    """Whoever parts `X` from `y` expects every row to be used, and every column to be a feature."""
    losses = []
    if names := data.left_out():
        losses.append(f"these columns of X are no features: {names}; `drop` or `as_feature` settles it")
    if (kept := len(data.labels()) or len(data.numbers())) < n_rows:
        losses.append(f"only {kept} of the {n_rows} rows of X are used")
    if losses:
        warnings.warn("\n".join([*losses, *data.notes()]), stacklevel=4)


def file_options(y: Any, options: Mapping[str, Any]) -> str:
    """The options for a file, which can only name its columns."""
    if y is not None or any(np.ndim(options.get(name, 0)) > 0 for name in ("time", "event", "group", "batch")):
        raise TypeError("a file brings its own values; name their columns with label, time, event, group and batch")
    return as_json(options)


def _cohorts(X: Any) -> Mapping[Any, Any] | None:
    """The tables by name, if `X` is several. Files are named as the command names them."""
    if isinstance(X, Mapping):
        return X
    if not isinstance(X, list | tuple) or not all(map(_is_table, X)):
        return None
    paths = [os.fspath(own) if isinstance(own, str | os.PathLike) else None for own in X]
    for shorten in (lambda path: Path(path).name.split(".")[0], str):
        names = [f"cohort {place + 1}" if path is None else shorten(path) for place, path in enumerate(paths)]
        if len(set(names)) == len(X):
            return dict(zip(names, X, strict=True))
    raise ValueError("the same file is given twice")


def _is_table(X: Any) -> bool:
    return isinstance(X, Dataset | str | os.PathLike) or len(getattr(X, "shape", ())) == 2


def _of_cohort(options: dict[str, Any], place: int, name: Any, count: int) -> dict[str, Any]:
    own = dict(options)
    for option in _OF_EACH_COHORT & options.keys():
        if isinstance(values := options[option], Mapping):
            own[option] = values[name]
        elif isinstance(values, list | tuple):
            if len(values) != count:
                raise ValueError(f"{option} needs one item for each of the {count} cohorts, but has {len(values)}")
            own[option] = values[place]
    return own
