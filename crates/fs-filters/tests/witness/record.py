"""Records what scikit-learn and SciPy make of two real sets, as scores.json.

pip install numpy pandas scikit-learn scipy
python record.py
"""

import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import chi2_contingency, pearsonr
from sklearn.feature_selection import f_classif
from sklearn.tree import DecisionTreeClassifier

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[3] / "data"
FEATURES = {"wdbc": 30, "srbct": 110}


def stump_gain(column: NDArray, y: NDArray, criterion: str) -> float:
    ranks = np.unique(column, return_inverse=True)[1]  # a tree takes values within 1e-7 for equal
    tree = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(ranks[:, None], y).tree_
    return float(tree.impurity[0] - tree.impurity[1:] @ tree.n_node_samples[1:] / len(y))


def binned_chi2(column: NDArray, y: NDArray) -> float:
    values = [Fraction(str(np.float32(value))) for value in column]  # as written, so that an edge is exact
    least, span = min(values), max(values) - min(values)
    bins = np.array([max(1, math.ceil(10 * (value - least) / span)) for value in values])
    return float(chi2_contingency(pd.crosstab(bins, y), correction=False).statistic)


def scores(name: str) -> dict[str, list[float]]:
    table = pd.read_csv(DATA / f"{name}.csv.gz")
    y = pd.factorize(table.pop("class"))[0]
    x = table.to_numpy("f4").astype(float)[:, : FEATURES[name]]
    found = {
        "anova": f_classif(x, y)[0],
        "correlation:classes=index": [abs(pearsonr(column, y).statistic) for column in x.T],
        "ig": [stump_gain(column, y, "entropy") for column in x.T],
        "gini": [stump_gain(column, y, "gini") for column in x.T],
        "chi2": [binned_chi2(column, y) for column in x.T],
    }
    return {spec: [float(f"{score:.9g}") for score in values] for spec, values in found.items()}


if __name__ == "__main__":
    (HERE / "scores.json").write_text(json.dumps({name: scores(name) for name in FEATURES}) + "\n")
