"""The scikit-learn selector and classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from genesift import _convert, _native
from genesift._data import labelled, reading_options
from genesift._options import Names, ReadOptions, StrPath, recipe_json, word
from genesift._select import select


class _Recipe(BaseEstimator):
    """The flags of `genesift select` as parameters."""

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
        include: Names | None = None,
        evaluations: int | None = None,
        inner: int | str | None = None,
        metric: str | None = None,
        scale: str | None = None,
        impute: str | None = None,
        encode: str | None = None,
        balance: str | None = None,
        sensitivity: float | None = None,
        specificity: float | None = None,
        reading: ReadOptions | None = None,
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
        self.sensitivity = sensitivity
        self.specificity = specificity
        self.reading = reading
        self.random_state = random_state
        self.threads = threads

    def _checked(self, X: Any, y: Any = "no_validation", reset: bool = True) -> Any:
        # These go through unchecked, to keep their text and their mask; the compiled module checks their values.
        keeps = hasattr(X, "columns") or np.ma.isMA(X) or getattr(getattr(y, "dtype", None), "names", None)
        return validate_data(self, X, y, reset, skip_check_array=bool(keeps), dtype=None, ensure_all_finite=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        return tags


class PanelSelector(SelectorMixin, _Recipe):
    """Keeps the features that a genesift recipe chooses: the panel of `genesift select` with the same seed.

    The parameters are that command's flags, with `random_state` for `--seed` and a dictionary `reading` for the options
    of `genesift.read`. The outcome may be classes, numbers or scikit-survival's. The selector makes no estimate of its
    own: cross-validate the whole pipeline, or use `genesift.select`. Gaps and text columns are allowed, and
    `transform` passes all values on as they are.

    Attributes:
        support_: Which columns were chosen, with any covariates.
        features_: Their names, in the panel's order.
        model_: The model that the recipe would pair them with.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the panel. With `groups`, no inner split separates a patient's samples."""
        X, y = self._checked(X, y)
        data = labelled(X, y, reading_options({"groups": groups, **(self.reading or {})}), self.threads or 0)
        recipe = recipe_json(self.get_params())
        self.features_, self.model_ = _native.choose(data, recipe, self.random_state or 0, self.threads or 0)
        names = [name.strip() for name in _convert.feature_names(X, self.n_features_in_)]
        self.support_: NDArray[np.bool_] = np.isin(names, self.features_)
        if self.support_.sum() != len(self.features_):
            raise ValueError(f"the columns of X need distinct names, to find the panel among them: {self.features_}")
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class PanelClassifier(ClassifierMixin, _Recipe):
    """Chooses a panel and classifies with it, as `genesift select` and `genesift predict --align none` do.

    It has the parameters of `PanelSelector`. Each fit cross-validates the whole procedure once, to calibrate the
    probabilities. The default method weighs the classes equally, and `sensitivity` or `specificity` sets a threshold,
    so the class predicted need not be the most probable one.

    Attributes:
        classes_: The classes, in the order of `predict_proba`'s columns.
        features_: The names of the panel's features.
        panel_: The fitted `Panel`, to save or to validate.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the panel and fit its model. With `groups`, no split separates a patient's samples."""
        X, y = self._checked(X, y)
        check_classification_targets(labels := column_or_1d(y, warn=True))
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise ValueError("a classifier needs two classes or more, but y has one class")
        options = self.get_params()
        options |= {"seed": options.pop("random_state") or 0, "groups": groups, **(options.pop("reading") or {})}
        options |= {"outcome": "classes", "assess": _folds(labels, groups), "permutations": 0, "details": False}
        selection = select(X, y if np.ndim(y) == 1 else labels, **options)
        self.features_, self.panel_ = selection.features, selection.panel
        names = [word(label).strip() for label in self.classes_.tolist()]
        if sorted(names) != sorted(self.panel_.classes):
            raise ValueError(f"the classes {names} were read as {self.panel_.classes}; give them plainer names")
        self._columns = [self.panel_.classes.index(name) for name in names]
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's class."""
        rows = self._rows(X)
        called = self.panel_.predict(rows, align="none")
        return np.asarray(self.classes_[(called[:, None] == np.array(self.panel_.classes)[self._columns]).argmax(1)])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Calibrated probabilities, rows by classes. They assume the training prevalence."""
        rows = self._rows(X)
        return self.panel_.predict_proba(rows, align="none")[:, self._columns]

    def _rows(self, X: Any) -> Any:
        """The panel finds its features by name, and scikit-learn by position."""
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        if hasattr(self, "feature_names_in_") and not hasattr(X, "columns"):
            return np.rec.fromarrays(list(X.T), dtype=[(name, X.dtype) for name in self.feature_names_in_])
        is_unnamed = hasattr(X, "columns") and self.panel_.features[0] not in _convert.feature_names(X, 0)
        return np.asarray(X) if is_unnamed and not hasattr(self, "feature_names_in_") else X


def _folds(y: NDArray[Any], groups: Any) -> int:
    """Five, unless there are fewer patients."""
    return min(5, len(y) if groups is None else len(set(_convert.words(groups))))
