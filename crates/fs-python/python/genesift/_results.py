"""Results with typed attributes. Each is also the dictionary that the command's `--json` prints."""

import html
import types
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

Outcome = Literal["classes", "number", "survival"]


class Record(dict[str, Any]):
    """`record["auc"]` gives the JSON as it is, and `record.auc` a typed value: None if there is none."""

    # A type checker that saw this would accept any misspelt name.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in _fields(type(self)):
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
            return _typed(_fields(type(self))[name], self.get(name))

    def __dir__(self) -> list[str]:
        return [*_fields(type(self)), *super().__dir__()]


@cache
def _fields(record: type) -> dict[str, Any]:
    return get_type_hints(record)


def _typed(hint: Any, value: Any) -> Any:
    if get_origin(hint) is list:
        return [_typed(get_args(hint)[0], item) for item in value or ()]
    if value is None:
        return None
    if get_origin(hint) in (types.UnionType, Union):
        return _typed(get_args(hint)[0], value)
    if hint is Interval:
        return Interval(*value)
    return hint(value) if isinstance(hint, type) and issubclass(hint, Record) else value


class Interval(NamedTuple):
    """A 95% interval."""

    low: float
    high: float


class Estimate(Record):
    """A value with its interval."""

    value: float
    interval: Interval


class Intervals(Record):
    """The intervals of the scores of classes."""

    auc: Interval | None
    sensitivity: Interval | None
    specificity: Interval | None


class Scores(Record):
    """How well patients were predicted, as fractions. The scores of another kind of outcome are None.

    `interval` belongs to the headline: `balanced_accuracy`, `r2` or `concordance`.
    """

    interval: Interval | None
    balanced_accuracy: float | None
    accuracy: float | None
    auc: float | None
    sensitivity: float | None
    specificity: float | None
    precision: float | None
    f1: float | None
    mcc: float | None
    chance: float | None
    intervals: Intervals | None
    confusion: list[list[int]]
    r2: float | None
    rmse: float | None
    rmse_interval: Interval | None
    concordance: float | None
    uno: float | None
    brier: float | None
    horizon: float | None


class PredictiveValues(Record):
    """How often positive and negative calls are right, where the positive class has this prevalence."""

    prevalence: float
    ppv: Estimate | None
    npv: Estimate | None


class AddedValue(Record):
    """The headline score of the covariates `alone`, and the `difference` that the panel makes."""

    baseline: list[str]
    alone: float
    alone_interval: Interval
    difference: float
    interval: Interval


class Permutation(Record):
    """The whole assessment, repeated on shuffled outcomes."""

    p_value: float
    shuffled: list[float]


class Search(Record):
    """The final search's own score, which is optimistic."""

    score: float
    accuracy: float | None
    balanced_accuracy: float | None
    evaluations: int


class Cohort(Record):
    """One training cohort, and its score when it was held out."""

    name: str
    samples: int
    score: float | None
    interval: Interval | None


class Data(Record):
    """The training table in a few numbers, with what the reader decided and what looks wrong."""

    name: str
    label: str
    samples: int
    patients: int | None
    features: int
    missing: int
    events: int | None
    classes: list[str]
    class_counts: list[int]
    notes: list[str]
    warnings: list[str]


class Summary(Record):
    """The document that `genesift select --json` prints."""

    outcome: Outcome
    features: list[str]
    reference: list[str]
    covariates: list[str]
    model: str
    rule: str | None
    held_out: Scores | None
    ordinary: Scores | None
    signal: bool | None
    predictive_values: PredictiveValues | None
    added_value: AddedValue | None
    cohorts: list[Cohort]
    stability: float | None
    permutation: Permutation | None
    search: Search
    seed: int
    data: Data


class Gene(Record):
    """One feature of a panel. Its `effect` is Hedges' g, a correlation or a hazard ratio."""

    name: str
    level: str | None
    frequency: float | None
    effect: float | None
    interval: Interval | None


class Baseline(Record):
    """A simpler procedure on the same folds."""

    name: str
    score: float
    interval: Interval | None


class SampleFolds(Record):
    """The fold, from 0, that held a sample out in each repeat."""

    id: str
    folds: list[int | None]


class Details(Record):
    """The numbers behind a report. Its curves and each sample's prediction are there by key."""

    genes: list[Gene]
    baselines: list[Baseline]
    folds: list[SampleFolds]
    fold_sizes: list[int]


class Calibration(Record):
    """The mean prediction beside what was observed. The ideal intercept is 0, and the ideal slope 1."""

    predicted: float
    observed: float
    intercept: Estimate | None
    slope: Estimate | None


class Tested(Scores):
    """The scores of so many new samples."""

    samples: int
    patients: int


class Subgroup(Tested):
    """The scores of the samples that share a value."""

    name: str
    events: int | None


class Overlap(Record):
    """The samples of a validation that have the values, or only the name, of a training sample."""

    same_values: list[str]
    same_name: list[str]
    is_left_out: bool


class ValidationSummary(Tested):
    """The document that `genesift validate --json` prints."""

    outcome: Outcome
    held_out: Scores | None
    added_value: AddedValue | None
    predictive_values: PredictiveValues | None
    calibration: list[Calibration]
    subgroups: list[Subgroup]
    in_training: Overlap | None
    notes: list[str]
    warnings: list[str]


def framed(page: str) -> str:
    """A report for a notebook. A frame keeps its styles away from the notebook's."""
    style = "width:100%;height:80vh;border:0;background:white"
    return f'<iframe sandbox srcdoc="{html.escape(page)}" style="{style}"></iframe>'
