"""External validation."""

import json
import os
import warnings
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

from genesift import _convert, _native
from genesift._data import reading_options
from genesift._options import Align, Column, ReadOptions, StrPath, as_json
from genesift._panel import Panel
from genesift._results import ValidationSummary, framed
from genesift._select import Selection


class Validation:
    """All that `genesift validate` finds. Printed, it gives the verdict; a notebook shows the whole report."""

    def __init__(self, native: _native.Validation) -> None:
        self._native = native

    @cached_property
    def summary(self) -> ValidationSummary:
        """The scores, calibration and subgroups: the document that `genesift validate --json` prints."""
        return ValidationSummary(json.loads(self._native.json()))

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Write the files of `genesift validate --out`. Earlier results are replaced only with `force`."""
        self._native.save(folder, force)

    def __repr__(self) -> str:
        return self._native.text()

    def _repr_html_(self) -> str:
        return framed(self._native.html())


def validate(
    panel: Panel | Selection | StrPath,
    X: Any,
    y: Any = None,
    *,
    by: Column = None,
    prevalence: float | None = None,
    align: Align | None = None,
    horizon: float | None = None,
    **options: Unpack[ReadOptions],
) -> Validation:
    """Test a fixed panel on a new cohort. Samples that were in training are recognised and left out.

    Args:
        panel: A panel, the selection that made it, or its file or folder.
        X: The new samples: a data frame, array, `Dataset` or file.
        y: Their outcomes, unless `X` has them.
        by: The name or the values of a column, to score each of its subgroups too.
        prevalence: Gives the predictive values where this share of patients has the positive class.
        align: `"cohort"` maps the samples onto the training scale, and `"none"` insists on their values as they are.
        horizon: For survival, the time to predict it to, if not the panel's.
        **options: Those of `read`.
    """
    if not isinstance(panel, Panel):
        panel = panel.panel if isinstance(panel, Selection) else Panel.load(panel)
    panel, is_named = panel._with_horizon(horizon), isinstance(by, str)
    reading = reading_options(options) | ({"by": by} if is_named else {})
    predicted = panel._predicted(X, y, align, reading)
    subgroups = None
    if by is not None and not is_named:
        _convert.check_beside(X, len(predicted.samples()), by, "by", allows_gaps=True)
        subgroups = _convert.words(by)
    question = {
        "name": Path(X).name if isinstance(X, str | os.PathLike) else "",
        "by": by if is_named or by is None else str(getattr(by, "name", None) or "subgroup"),
        "positive": options.get("positive"),
        "prevalence": prevalence,
    }
    validation = panel._native.validate(predicted, as_json(question), subgroups)
    for warning in validation.warnings():
        warnings.warn(warning, stacklevel=2)
    return Validation(validation)
