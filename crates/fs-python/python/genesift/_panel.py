"""Saved panels."""

import os
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from genesift import _convert, _native
from genesift._data import Dataset
from genesift._options import ReadOptions, StrPath, as_json


class Panel:
    """Named features with their preparation, classifier and calibration: the command's `panel.json`."""

    def __init__(self, native: _native.Panel) -> None:
        self._native = native

    @classmethod
    def load(cls, path: StrPath) -> "Panel":
        """Open a panel file."""
        return cls(_native.Panel(Path(path).read_text(encoding="utf-8-sig")))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write a panel file. An existing file is replaced only with `force`."""
        if not force and Path(path).exists():
            raise FileExistsError(f"{os.fspath(path)} exists; pass force=True to replace it")
        self._native.save(path)

    @property
    def features(self) -> list[str]:
        """The features that new samples must have."""
        return [name for name, _ in self._native.features()]

    @property
    def classes(self) -> list[str]:
        """The class names, in the order of `predict_proba`'s columns."""
        return self._native.classes()

    def predict(self, X: Any, **options: Unpack[ReadOptions]) -> NDArray[np.str_]:
        """The class name of each row of a data frame, array, `Dataset` or file. A file needs no labels.

        Features are matched by name. A gap or an unknown category is filled as in training, with a warning. The
        default method weighs the classes equally, so the class predicted need not be the most probable one.
        The options are those of `read`, for a file.
        """
        return np.array(self.classes)[self._predict(X, options)[0]]

    def predict_proba(self, X: Any, **options: Unpack[ReadOptions]) -> NDArray[np.float64]:
        """Calibrated probabilities, rows by classes. They assume the training prevalence."""
        return self._predict(X, options)[1]

    def _predict(self, X: Any, options: ReadOptions) -> tuple[list[int], NDArray[np.float64]]:
        labels, probabilities, doubts = self._native.predict(self._rows(X, options))
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=3)
        return labels, probabilities

    def _rows(self, X: Any, options: ReadOptions) -> _native.Table | _native.Labelled | tuple[StrPath, str]:
        if isinstance(X, str | os.PathLike):
            return X, as_json(options, ReadOptions.__annotations__)
        if options:
            raise TypeError("reading options apply only to a file")
        if isinstance(X, Dataset):
            return X._native
        categories = {name for name, is_category in self._native.features() if is_category}
        if hasattr(X, "columns"):
            # Other columns may hold anything, such as dates.
            X = X[_columns_like(X, [*self.features, *self._native.profile()]) or list(X.columns)]
            categories = set(map(str, _columns_like(X, categories)))
        return _convert.table(X, categories)

    def __repr__(self) -> str:
        return f"Panel({self.features}, model={self._native.model()!r})"


def _columns_like(frame: Any, names: Collection[str]) -> list[Any]:
    """The columns that have one of these names, or else have it in another letter case."""
    lacking = {name.strip().lower() for name in set(names).difference(map(str, frame.columns))}
    exact = set(names)
    return [column for column in frame.columns if str(column) in exact or str(column).strip().lower() in lacking]
