"""How well do established selectors' panels predict? Held-out balanced accuracy by panel size.

    pip install numpy pandas scikit-learn abess
    python panels.py DATA.csv.gz ... > panels.jsonl

Every selector is tried on standardised data, raw and clipped, and followed by class-balanced logistic regression.
The folds are recorded too, so that `cargo xtask bench panels` can use the very same ones.
"""

import json
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression, enet_path
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

SIZES = [3, 5, 6, 10, 20, 40]
FOLDS, REPEATS = 5, 4
Panels = dict[int, NDArray]


def splits(y: NDArray) -> Iterator[tuple[NDArray, NDArray]]:
    return RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=0).split(y, y)


def score(y: NDArray, predictions: list[NDArray]) -> float:
    """Balanced accuracy, pooled within each repeat; `predictions` has one entry per split."""
    pooled = np.empty((REPEATS, len(y)), y.dtype)
    for i, (_, test) in enumerate(splits(y)):
        pooled[i // FOLDS, test] = predictions[i]
    return float(np.mean([balanced_accuracy_score(y, p) for p in pooled]))


def recorded_folds(y: NDArray) -> list[str]:
    """For each repeat, one digit for each row: the fold that holds it out."""
    folds = np.empty((REPEATS, len(y)), int)
    for i, (_, test) in enumerate(splits(y)):
        folds[i // FOLDS, test] = i % FOLDS
    return ["".join(map(str, repeat)) for repeat in folds]


def all_features(x: NDArray, y: NDArray, model: BaseEstimator) -> float:
    predictions = []
    for train, test in splits(y):
        a, b = prepare(x[train], x[test], clip=False)
        predictions.append(model.fit(a, y[train]).predict(b))
    return round(score(y, predictions), 4)


def read(path: Path) -> tuple[NDArray, NDArray]:
    table = pd.read_csv(path)
    y = pd.factorize(table.pop("class"))[0]
    return pd.get_dummies(table).to_numpy(float), y


def prepare(train: NDArray, test: NDArray, clip: bool) -> tuple[NDArray, NDArray]:
    fill = np.nan_to_num(np.nanmedian(train, axis=0)) if np.isnan(train).any() or np.isnan(test).any() else 0.0
    train, test = np.where(np.isnan(train), fill, train), np.where(np.isnan(test), fill, test)
    if clip:
        low, high = np.percentile(train, [5, 95], axis=0)
        train, test = train.clip(low, high), test.clip(low, high)
    mean, spread = train.mean(0), train.std(0)
    spread[spread == 0] = 1
    return (train - mean) / spread, (test - mean) / spread


def relevance(x: NDArray, y: NDArray) -> NDArray:
    return np.nan_to_num(f_classif(x, y)[0])


def anova(x: NDArray, y: NDArray) -> Panels:
    order = np.argsort(-relevance(x, y))
    return {k: order[:k] for k in SIZES}


def mrmr(x: NDArray, y: NDArray) -> Panels:
    f, redundancy = relevance(x, y), np.zeros(x.shape[1])
    chosen = [int(f.argmax())]
    while len(chosen) < SIZES[-1]:
        redundancy += np.maximum(np.abs(x.T @ x[:, chosen[-1]]) / len(y), 1e-3)
        merit = f / redundancy
        merit[chosen] = -1
        chosen.append(int(merit.argmax()))
    return {k: np.array(chosen[:k]) for k in SIZES}


def svm_rfe(x: NDArray, y: NDArray) -> Panels:
    kept, panels = np.arange(x.shape[1]), {}
    while len(kept) > SIZES[0]:
        z = x[:, kept]
        gram, weight = z @ z.T, np.zeros(len(kept))
        for c in range(1 if y.max() == 1 else y.max() + 1):
            svm = SVC(kernel="precomputed", class_weight="balanced").fit(gram, y == c)
            weight += (svm.dual_coef_[0] @ z[svm.support_]) ** 2
        size = max(int(len(kept) * 0.7), max(k for k in SIZES if k < len(kept)))
        kept = panels[size] = kept[np.argsort(-weight)[:size]]
    return {k: panels[k] for k in SIZES}


def sparse_path(l1_ratio: float) -> Callable[[NDArray, NDArray], Panels]:
    def select(x: NDArray, y: NDArray) -> Panels:
        top, w = np.argsort(-relevance(x, y))[:1500], compute_sample_weight("balanced", y)
        z, t = ((m - np.average(m, 0, w)) * np.sqrt(w)[:, None] for m in (x[:, top], np.eye(y.max() + 1)[y]))
        path = enet_path(z, t[:, 0] if y.max() == 1 else t, l1_ratio=l1_ratio, alphas=25, eps=0.03, tol=1e-3)[1]
        size = np.abs(path) if path.ndim == 2 else np.linalg.norm(path, axis=0)
        active = (size > 0).sum(0)
        first = {k: (active >= k).argmax() if active.max() >= k else -1 for k in SIZES}
        return {k: top[np.argsort(-size[:, i], kind="stable")[:k]] for k, i in first.items()}

    return select


def best_subset(x: NDArray, y: NDArray) -> Panels:
    import abess

    top, panels = np.argsort(-relevance(x, y))[:500], {}
    for k in SIZES:
        model = (abess.LogisticRegression if y.max() == 1 else abess.MultinomialRegression)(
            support_size=[k], alpha=[1.0]
        )
        weight = np.abs(model.fit(x[:, top], y, sample_weight=compute_sample_weight("balanced", y)).coef_)
        panels[k] = top[np.flatnonzero(weight if weight.ndim == 1 else weight.sum(1))]
    return panels


SELECTORS = {
    "anova": anova,
    "mrmr": mrmr,
    "svm-rfe": svm_rfe,
    "lasso": sparse_path(1.0),
    "elastic net": sparse_path(0.5),
    "abess": best_subset,
}


def by_size(x: NDArray, y: NDArray) -> dict[str, dict[int, float]]:
    predictions: dict[str, dict[int, list[NDArray]]] = defaultdict(lambda: defaultdict(list))
    for train, test in splits(y):
        for clip in (False, True):
            a, b = prepare(x[train], x[test], clip)
            for name, select in SELECTORS.items():
                for k, panel in select(a, y[train]).items():
                    model = LogisticRegression(class_weight="balanced", max_iter=200).fit(a[:, panel], y[train])
                    predictions[name + ", clipped" * clip][k].append(model.predict(b[:, panel]))
    return {name: {k: round(score(y, p), 4) for k, p in sizes.items()} for name, sizes in predictions.items()}


def assess(path: Path) -> dict[str, object]:
    x, y = read(path)
    logistic = all_features(x, y, LogisticRegression(class_weight="balanced", max_iter=1000))
    return {"folds": recorded_folds(y), "all_features": {"logistic": logistic}, "by_size": by_size(x, y)}


def record(assess: Callable[[Path], dict[str, object]]) -> None:
    """Prints one line of JSON for each file on the command line."""
    warnings.filterwarnings("ignore")
    for path in map(Path, sys.argv[1:]):
        print(json.dumps({"name": path.name.split(".")[0]} | assess(path)), flush=True)


if __name__ == "__main__":
    record(assess)
