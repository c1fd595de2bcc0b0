"""Saved panels."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from genesift import _convert, _native
from genesift._data import Dataset, file_options, reading_options
from genesift._options import Align, ReadOptions, StrPath, as_json
from genesift._results import Outcome


@dataclass(frozen=True)
class Predictions:
    """All that `genesift predict` prints. What belongs to another kind of outcome is None.

    Attributes:
        samples: The samples' names.
        predicted: Each one's class, its number, or its risk: the log hazard ratio against the average in training.
        probabilities: Calibrated, rows by classes. They assume the training prevalence.
        score: The model's own log odds of the positive class, or with none of the class predicted.
        risk_group: `low`, `intermediate` or `high`, by thirds of the training risks.
        survival: The probability of no event by the `horizon`.
    """

    samples: list[str]
    predicted: NDArray[Any]
    probabilities: NDArray[np.float64] | None = None
    score: NDArray[np.float64] | None = None
    risk_group: NDArray[np.str_] | None = None
    survival: NDArray[np.float64] | None = None
    horizon: float | None = None


class Panel:
    """Named features with their preparation, model and calibration: the command's `panel.json`.

    It predicts the rows of a data frame, array, `Dataset` or file. Features are matched by name, and a gap or an
    unknown category is filled as in training, with a warning. Samples that are plainly on another scale are an error,
    unless `align` is `"cohort"`, which maps ten or more onto the training scale, or `"none"`. The other options are
    those of `read`.
    """

    def __init__(self, native: _native.Panel) -> None:
        self._native = native

    @classmethod
    def load(cls, path: StrPath) -> "Panel":
        """Open a panel file, or the one in a folder of results."""
        file = Path(path) / "panel.json" if Path(path).is_dir() else Path(path)
        return cls(_native.Panel(file.read_text(encoding="utf-8-sig")))

    def save(self, path: StrPath, *, force: bool = False) -> None:
        """Write a panel file. An existing file is replaced only with `force`."""
        if not force and Path(path).exists():
            raise FileExistsError(f"{os.fspath(path)} exists; pass force=True to replace it")
        self._native.save(path)

    @property
    def outcome(self) -> Outcome:
        """What it predicts."""
        return self._native.outcome()

    @property
    def features(self) -> list[str]:
        """The features that new samples must have, with any covariates first."""
        return [name for name, _ in self._native.features()]

    @property
    def reference(self) -> list[str]:
        """For counts, the genes that new samples need too, to measure their depth."""
        return self._native.reference()

    @property
    def classes(self) -> list[str]:
        """The class names, in the order of `predict_proba`'s columns."""
        return self._native.classes()

    @property
    def threshold(self) -> float | None:
        """The score above which a sample is called positive, if a sensitivity or specificity set one."""
        return self._native.threshold()

    def predict(self, X: Any, *, align: Align | None = None, **options: Unpack[ReadOptions]) -> NDArray[Any]:
        """Each row's class name, number or risk.

        The default method weighs the classes equally, so the class predicted need not be the most probable one.
        """
        return self._predictions(X, align, options).predicted

    def predict_proba(
        self, X: Any, *, align: Align | None = None, **options: Unpack[ReadOptions]
    ) -> NDArray[np.float64]:
        """Calibrated probabilities, rows by classes. They assume the training prevalence."""
        probabilities = self._predictions(X, align, options).probabilities
        if probabilities is None:
            raise TypeError("only a panel of classes has their probabilities; see Panel.predictions")
        return probabilities

    def predictions(
        self, X: Any, *, align: Align | None = None, horizon: float | None = None, **options: Unpack[ReadOptions]
    ) -> Predictions:
        """All that the panel says of each row. `horizon` is the time to predict survival to, if not the panel's."""
        return self._with_horizon(horizon)._predictions(X, align, options)

    def _with_horizon(self, horizon: float | None) -> "Panel":
        return self if horizon is None else Panel(_native.Panel(self._native.json(), horizon))

    def _predictions(self, X: Any, align: Align | None, options: ReadOptions) -> Predictions:
        found = self._predicted(X, None, align, reading_options(options))
        for doubt in found.warnings():
            warnings.warn(doubt, stacklevel=3)
        if self.outcome == "classes":
            labels, probabilities, scores = found.classes()
            return Predictions(found.samples(), np.array(self.classes)[labels], probabilities, np.array(scores))
        if (prognosis := found.prognosis()) is None:
            return Predictions(found.samples(), np.array(found.values()))
        horizon, groups, survival = prognosis
        risks = np.array(found.values())
        return Predictions(found.samples(), risks, None, None, np.array(groups), np.array(survival), horizon)

    def _predicted(self, X: Any, y: Any, align: Align | None, options: dict[str, Any]) -> _native.Predicted:
        """`options` may also have the column that a validation is broken down `by`."""
        if isinstance(X, Dataset):
            if y is not None or options.keys() - {"positive"}:
                raise TypeError(
                    "a Dataset has been read already; give `by` as values, and other options to genesift.read"
                )
            return self._native.predict(X._native, "{}", align, None)
        if isinstance(X, str | os.PathLike):
            by = options.pop("by", None)
            return self._native.predict(X, file_options(y, options), align, by)
        categories = {name for name, is_category in self._native.features() if is_category}
        frame, options = _convert.frame(X, y, options, categories)
        by = options.pop("by", None)
        return self._native.predict(frame, as_json(options), align, by)

    def __repr__(self) -> str:
        return f"Panel({self.features}, model={self._native.model()!r})"
