"""Saved panels."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genesift import _convert, _native
from genesift._data import Dataset
from genesift._options import StrPath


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

    def predict(self, X: Any) -> NDArray[np.str_]:
        """The class name of each row of a data frame, array, `Dataset` or file. Features are matched by name."""
        return np.array(self.classes)[self._predict(X)[0]]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Calibrated probabilities, rows by classes. They assume the training prevalence."""
        return self._predict(X)[1]

    def _predict(self, X: Any) -> tuple[list[int], NDArray[np.float64]]:
        labels, probabilities, doubts = self._native.predict(self._rows(X))
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=3)
        return labels, probabilities

    def _rows(self, X: Any) -> _native.Table | _native.Labelled | StrPath:
        if isinstance(X, Dataset):
            return X._native
        if isinstance(X, str | os.PathLike):
            return X
        if hasattr(X, "columns"):
            # Other columns may hold anything, such as dates.
            wanted = set(self.features)
            X = X[[column for column in X.columns if str(column) in wanted] or list(X.columns)]
        return _convert.table(X, {name for name, is_category in self._native.features() if is_category})

    def __repr__(self) -> str:
        return f"Panel({self.features}, model={self._native.model()!r})"
