"""Reading files."""

from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from genesift import _native
from genesift._options import ReadOptions, StrPath, as_json


class Dataset:
    """A labelled table, as `read` returns it. Pass it to `select`, or take its arrays.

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
    def y(self) -> NDArray[np.str_]:
        """Each sample's class."""
        return np.array(self._native.classes())[self._native.labels()]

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
        return f"Dataset({len(self.samples)} samples, {len(self.features)} features, classes {self._native.classes()})"


def read(path: StrPath, **options: Unpack[ReadOptions]) -> Dataset:
    """Read a labelled table in any format that the `genesift` command reads.

    The options are its flags: `read("counts.tsv", labels="samples.csv", label="condition")`.
    """
    return Dataset(_native.Labelled.read(path, as_json(options, ReadOptions.__annotations__)))
