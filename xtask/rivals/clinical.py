"""Held-out balanced accuracy of class-balanced logistic regression and random forest on all features.

    python clinical.py DATA.csv.gz ... > clinical.jsonl

The folds and the preparation are those of panels.py; categories become indicator columns.
"""

from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from panels import all_features, read, record, recorded_folds

MODELS = {
    "logistic": LogisticRegression(class_weight="balanced", max_iter=1000),
    "forest": RandomForestClassifier(class_weight="balanced", random_state=0),
}


def assess(path: Path) -> dict[str, object]:
    x, y = read(path)
    scores = {name: all_features(x, y, model) for name, model in MODELS.items()}
    return {"folds": recorded_folds(y), "all_features": scores}


if __name__ == "__main__":
    record(assess)
