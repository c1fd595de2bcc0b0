"""The main job."""

import html
import json
import operator
import os
import warnings
from functools import cached_property
from typing import Any, Unpack

from genesift import _convert, _native
from genesift._data import Dataset, read
from genesift._options import RecipeOptions, StrPath, recipe_json
from genesift._panel import Panel


class Selection:
    """All that `genesift select` finds. Printed, it gives the verdict; a notebook shows the whole report."""

    def __init__(self, answer: _native.Answer, panel: Panel) -> None:
        self._answer = answer
        self.panel = panel

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The document that `genesift select --json` prints."""
        return dict(json.loads(self._answer.json(False)))

    @cached_property
    def details(self) -> dict[str, Any] | None:
        """The numbers behind the report: baselines, curves, genes and samples."""
        details: dict[str, Any] | None = json.loads(self._answer.json(True)).get("details")
        return details

    @property
    def features(self) -> list[str]:
        """The panel, chosen from all rows."""
        return self.panel.features

    @property
    def held_out(self) -> dict[str, Any] | None:
        """The honest estimate: `accuracy`, `balanced_accuracy`, its `interval`, `auc` and more."""
        held_out: dict[str, Any] | None = self.summary["held_out"]
        return held_out

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Write the files of `genesift select --out`. Earlier results are replaced only with `force`."""
        self._answer.save(self.panel._native, folder, force)

    def __repr__(self) -> str:
        return self._answer.text()

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles away from the notebook's.
        page = html.escape(self._answer.html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:80vh;border:0;background:white"></iframe>'


def select(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    positive: object = None,
    assess: int | str | None = "auto",
    permutations: int | None = None,
    details: bool = True,
    seed: int = 0,
    threads: int | None = None,
    **recipe: Unpack[RecipeOptions],
) -> Selection:
    """Pick a panel, and estimate by nested cross-validation how well it will predict new patients.

    Args:
        X: Samples by features, as an array or a data frame in which every column is a feature; or a `Dataset` or a
            file, which bring their own labels and groups.
        y: Each sample's class.
        groups: Each sample's patient. No split separates a patient's samples.
        positive: The class that sensitivity refers to.
        assess: The outer folds: `5`, `"5x10"`, `"loo"` or `"holdout:0.3"`; `None` for no estimate. `"auto"` is five
            folds, repeated on small tables.
        permutations: How often to repeat the whole assessment on shuffled labels, for a p-value. By
            default that is done only where the interval leaves the verdict open; 0 never does.
        details: Whether to work out the baselines, curves and gene table of the report.
        seed: Fixes the result.
        threads: By default, all cores. The result is the same for any number.
        **recipe: The command's flags, such as `max_size=10` or `filter="ig", keep="5%", search="de"`.
    """
    if isinstance(X, Dataset | str | os.PathLike):
        if not (y is None and groups is None and positive is None):
            raise TypeError("a Dataset or file brings its own labels; give label, group and positive to genesift.read")
        data = (X if isinstance(X, Dataset) else read(X))._native
    elif y is None:
        raise TypeError("y is needed, unless X is a Dataset or a file")
    else:
        data = _convert.labelled(X, y, groups, positive)
    settings = {
        "assess": "none" if assess is None else str(assess),
        "permutations": permutations,
        "seed": seed,
        "details": details,
    }
    answer, panel = _native.select(
        data, recipe_json(recipe), json.dumps(settings, default=operator.index), threads or 0
    )
    for warning in answer.warnings():
        warnings.warn(warning, stacklevel=2)
    return Selection(answer, Panel(panel))
