"""The scikit-learn selector."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from genesift import _convert, _native
from genesift._options import RecipeOptions, StrPath, recipe_json


class PanelSelector(SelectorMixin, BaseEstimator):
    """Keeps the features that a genesift recipe chooses: the panel of `genesift select` with the same seed.

    The parameters are that command's flags, with `random_state` for `--seed`. The selector makes no estimate of its
    own: cross-validate the whole pipeline, or use `genesift.select`. Gaps and text columns are allowed, and
    `transform` passes them on as they are.

    Attributes:
        support_: Which columns were chosen.
        features_: Their names, in the panel's order.
        model_: The classifier that the recipe would pair them with.
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        recipe: StrPath | None = None,
        filter: str | None = None,
        keep: int | str | None = None,
        search: str | None = None,
        model: str | None = None,
        size: int | None = None,
        max_size: int | None = None,
        include: Sequence[str] | None = None,
        evaluations: int | None = None,
        inner: int | str | None = None,
        metric: str | None = None,
        scale: str | None = None,
        impute: str | None = None,
        encode: str | None = None,
        balance: str | None = None,
        random_state: int = 0,
        threads: int | None = None,
    ) -> None:
        self.method = method
        self.recipe = recipe
        self.filter = filter
        self.keep = keep
        self.search = search
        self.model = model
        self.size = size
        self.max_size = max_size
        self.include = include
        self.evaluations = evaluations
        self.inner = inner
        self.metric = metric
        self.scale = scale
        self.impute = impute
        self.encode = encode
        self.balance = balance
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the panel. With `groups`, no inner split separates a patient's samples."""
        # A data frame goes through unchecked, to keep its text columns; the compiled module checks its values.
        is_frame = hasattr(X, "columns")
        X, y = validate_data(self, X, y, skip_check_array=is_frame, dtype=None, ensure_all_finite=False)
        recipe = recipe_json({name: getattr(self, name) for name in RecipeOptions.__annotations__})
        data = _convert.labelled(X, y, groups)
        chosen, self.model_ = _native.choose(data, recipe, self.random_state or 0, self.threads or 0)
        self.features_ = [str(X.columns[index]) if is_frame else f"x{index}" for index in chosen]
        self.support_ = np.zeros(self.n_features_in_, dtype=bool)
        self.support_[chosen] = True
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
