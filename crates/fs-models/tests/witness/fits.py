"""Records what scikit-learn's linear models, trees and networks predict, into fits.json.

Every fifth row, from the first, is held out; the models are fitted on the others, in single precision.
"""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

HERE = Path(__file__).resolve().parent
# The leading columns of each set: tall and unscaled, wide, wide with four classes, and tall with five.
SETS = [("wdbc", 30), ("colon", 300), ("srbct", 200), ("lung-harvard-1543", 12)]
RECORDED_ROWS = 12
SEEDS = range(20)
Record = dict[str, Any]


def rounded(values: NDArray) -> list[Any]:
    return list(np.round(values, 6).tolist())


def spread(values: list[float]) -> Record:
    return {"mean": round(float(np.mean(values)), 6), "sd": round(float(np.std(values, ddof=1)), 6)}


class Split:
    def __init__(self, name: str, n_columns: int) -> None:
        table = pd.read_csv(HERE.parents[3] / "data" / f"{name}.csv.gz")
        self.classes, y = np.unique(table.pop("class"), return_inverse=True)
        x = table.to_numpy(np.float32)[:, :n_columns].astype(float)
        held_out = np.arange(len(y)) % 5 == 0
        self.x, self.y, self.test_x, self.test_y = x[~held_out], y[~held_out], x[held_out], y[held_out]

    def lda(self, shrinkage: float, balanced: bool) -> list[Any]:
        """scikit-learn shrinks towards a multiple of I, which is the diagonal once variances are pooled to 1."""
        counts = np.bincount(self.y)
        priors = np.full(len(counts), 1 / len(counts)) if balanced else counts / len(self.y)
        scale = np.sqrt(sum(prior * self.x[self.y == k].var(0) for k, prior in enumerate(priors)))
        model = LinearDiscriminantAnalysis("lsqr", shrinkage, priors).fit(self.x / scale, self.y)
        return rounded(model.predict_proba(self.test_x[:RECORDED_ROWS] / scale))

    def logistic(self, c: float, balanced: bool) -> list[Any]:
        weights, centre = "balanced" if balanced else None, self.x.mean(0)
        model = LogisticRegression(C=c, class_weight=weights, solver="newton-cholesky", tol=1e-13, max_iter=500)
        return rounded(model.fit(self.x - centre, self.y).predict_proba(self.test_x[:RECORDED_ROWS] - centre))

    def tree(self, leaf: int, weights: str | None) -> Record:
        """The deepest tree, up to 8, in which no splits tie: every order of the columns gives the same one."""
        record: Record = {}
        for depth in range(1, 9):
            options = {"max_depth": depth, "min_samples_leaf": leaf, "class_weight": weights}
            fits = [DecisionTreeClassifier(random_state=seed, **options).fit(self.x, self.y) for seed in SEEDS]
            if any(not np.array_equal(fit.tree_.feature, fits[0].tree_.feature) for fit in fits):
                break
            importances = fits[0].feature_importances_
            record = {
                "model": f"dt:depth={depth},leaf={leaf},weights={weights or 'none'}",
                "probabilities": rounded(fits[0].predict_proba(self.test_x[:RECORDED_ROWS])),
                "importances": {str(j): round(importances[j], 6) for j in np.flatnonzero(importances)},
            }
        return record

    def forest(self) -> Record:
        """The Brier score on the held-out rows."""
        truth = np.eye(len(self.classes))[self.test_y]
        fits = (RandomForestClassifier(random_state=seed).fit(self.x, self.y) for seed in SEEDS)
        return spread([((fit.predict_proba(self.test_x) - truth) ** 2).sum(1).mean() for fit in fits])

    def network(self) -> Record:
        """The training loss after ten epochs of Adam on standardised columns."""
        x = (self.x - self.x.mean(0)) / self.x.std(0)
        options = {"alpha": 0, "batch_size": 32, "learning_rate_init": 0.001, "max_iter": 10, "epsilon": 1e-7}
        fits = (MLPClassifier((14, 16), random_state=seed, **options).fit(x, self.y) for seed in SEEDS)
        return spread([log_loss(self.y, fit.predict_proba(x)) for fit in fits])


def record(name: str, n_columns: int) -> Record:
    split = Split(name, n_columns)
    trees = [split.tree(1, None), split.tree(7, None), split.tree(4, "balanced")]
    return {
        "data": name,
        "columns": n_columns,
        "classes": [str(label) for label in split.classes],
        "linear": {
            "lda": split.lda(0.5, balanced=False),
            "lda:shrinkage=0.1,weights=balanced": split.lda(0.1, balanced=True),
            "logistic": split.logistic(1, balanced=False),
            "logistic:c=0.01,weights=balanced": split.logistic(0.01, balanced=True),
        },
        "trees": [tree for tree in trees if tree],
        "forest": split.forest(),
        "network": split.network(),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    lines = (json.dumps(record(*arguments), separators=(",", ":")) for arguments in SETS)
    (HERE / "fits.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
