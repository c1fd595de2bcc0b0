"""Selectors that were pickled by version 0.1.0 look for their class here."""

from genesift._estimators import PanelSelector

__all__ = ["PanelSelector"]
