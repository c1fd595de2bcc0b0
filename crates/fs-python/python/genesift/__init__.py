"""Small feature panels from medical data, with an honest estimate of how well they predict."""

from typing import TYPE_CHECKING

from genesift._data import Dataset, read
from genesift._minimize import Minimum, minimize
from genesift._panel import Panel
from genesift._select import Selection, select

if TYPE_CHECKING:
    from genesift._selector import PanelSelector

__all__ = ["Dataset", "Minimum", "Panel", "PanelSelector", "Selection", "minimize", "read", "select"]


def __getattr__(name: str) -> object:
    # Importing scikit-learn takes longer than most selections, so only the selector pays for it.
    if name == "PanelSelector":
        from genesift._selector import PanelSelector

        return PanelSelector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
