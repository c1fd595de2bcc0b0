"""Small feature panels from medical data, with an honest estimate of how well they predict."""

from typing import TYPE_CHECKING

from genesift._data import Dataset, read
from genesift._minimize import Minimum, minimize
from genesift._panel import Panel, Predictions
from genesift._results import Details, Interval, Scores, Summary, ValidationSummary
from genesift._select import Selection, select
from genesift._validate import Validation, validate

if TYPE_CHECKING:
    from genesift._estimators import PanelClassifier, PanelSelector

__all__ = [
    "Dataset",
    "Details",
    "Interval",
    "Minimum",
    "Panel",
    "PanelClassifier",
    "PanelSelector",
    "Predictions",
    "Scores",
    "Selection",
    "Summary",
    "Validation",
    "ValidationSummary",
    "minimize",
    "read",
    "select",
    "validate",
]


def __getattr__(name: str) -> object:
    # Importing scikit-learn takes longer than most selections, so only the estimators pay for it.
    if name in ("PanelClassifier", "PanelSelector"):
        from genesift import _estimators

        return getattr(_estimators, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
