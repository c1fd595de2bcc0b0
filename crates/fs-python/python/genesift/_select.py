"""The main job."""

import json
import warnings
from functools import cached_property
from typing import Any, Unpack

from genesift import _native
from genesift._data import labelled, reading_options
from genesift._options import RecipeOptions, SelectOptions, StrPath, as_json, given, recipe_json
from genesift._panel import Panel
from genesift._results import Details, Scores, Summary, framed


class Selection:
    """All that `genesift select` finds. Printed, it gives the verdict; a notebook shows the whole report."""

    def __init__(self, answer: _native.Answer, panel: Panel) -> None:
        self._answer = answer
        self.panel = panel

    @cached_property
    def summary(self) -> Summary:
        """The document that `genesift select --json` prints."""
        return Summary(json.loads(self._answer.json(False)))

    @cached_property
    def details(self) -> Details | None:
        """The numbers behind the report: baselines, curves, genes and samples."""
        details = json.loads(self._answer.json(True)).get("details")
        return None if details is None else Details(details)

    @property
    def features(self) -> list[str]:
        """The panel, chosen from all rows. Covariates and reference genes are listed in `summary`."""
        return self.summary.features

    @property
    def held_out(self) -> Scores | None:
        """The honest estimate: `balanced_accuracy`, `concordance` or `r2`, its `interval`, and more."""
        return self.summary.held_out

    @property
    def signal(self) -> bool | None:
        """Whether that estimate is better than chance."""
        return self.summary.signal

    def save(self, folder: StrPath, *, force: bool = False) -> None:
        """Write the files of `genesift select --out`. Earlier results are replaced only with `force`."""
        self._answer.save(self.panel._native, folder, force)

    def __repr__(self) -> str:
        return "\n".join([self._answer.text(), *(f"note: {note}" for note in self.summary.data.notes)])

    def _repr_html_(self) -> str:
        return framed(self._answer.html())


def select(
    X: Any,
    y: Any = None,
    *,
    assess: int | str | None = "auto",
    permutations: int | None = None,
    prevalence: float | None = None,
    details: bool = True,
    seed: int = 0,
    threads: int | None = None,
    **options: Unpack[SelectOptions],
) -> Selection:
    """Pick a panel, and estimate by nested cross-validation how well it will predict new patients.

    Args:
        X: Samples by features, as an array or a data frame; a file or a `Dataset`; or a list or dictionary of
            cohorts. It is read as `read` would.
        y: Each sample's class or number, or its event and time as scikit-survival holds them; unless `X` has them.
        assess: The outer folds: `5`, `"5x10"`, `"loo"`, `"holdout:0.3"` or `"cohorts"`; `None` for no estimate.
            `"auto"` is five folds, repeated on small tables, or each of several cohorts.
        permutations: How often to repeat the whole assessment on shuffled labels, for a p-value. By
            default that is done only where the interval leaves the verdict open; 0 never does.
        prevalence: Gives the predictive values where this share of patients has the positive class.
        details: Whether to work out the baselines, curves, gene table and formula of the report.
        seed: Fixes the result.
        threads: By default, all cores. The result is the same for any number.
        **options: The command's flags, such as `max_size=10`, `sensitivity=0.9` or `covariates=["age"]`. `groups`
            names each sample's patient, and `positive` the class that sensitivity refers to.
    """
    chosen = given(options, SelectOptions.__annotations__)
    reading = reading_options({name: chosen[name] for name in chosen if name not in RecipeOptions.__annotations__})
    settings = {
        "assess": "none" if assess is None else str(assess),
        "permutations": permutations,
        "prevalence": prevalence,
        "seed": seed,
        "details": details,
    }
    data = labelled(X, y, reading, threads or 0)
    answer, panel = _native.select(data, recipe_json(chosen), as_json(settings), threads or 0)
    selection = Selection(answer, Panel(panel))
    for warning in selection.summary.data.warnings:
        warnings.warn(warning, stacklevel=2)
    return selection
