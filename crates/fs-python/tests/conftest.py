import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

# Without this, scikit-learn skips one of its estimator checks.
os.environ["SCIPY_ARRAY_API"] = "1"

DATA = Path(__file__).parents[3] / "data"


def bundled(name):
    path = DATA / f"{name}.csv.gz"
    X = pd.read_csv(path)
    return path, X, X.pop("class")


@pytest.fixture(scope="session")
def colon():
    return bundled("colon")


@pytest.fixture(scope="session")
def heart():
    return bundled("heart-cleveland")


@pytest.fixture
def command():
    def run(*words):
        program = Path(sys.executable).with_name("genesift")
        return json.loads(subprocess.run([program, *map(str, words), "--json"], capture_output=True, check=True).stdout)

    return run


@pytest.fixture(scope="session")
def study():
    """Draws patients whose outcome follows three of twenty genes."""

    def draw(seed, outcome="classes", n=150):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.normal(size=(n, 20)).round(5)).add_prefix("g")
        X = X.assign(age=random.integers(30, 80, n), sex=random.choice(["f", "m"], n))
        cause = (X.g0 + X.g1 - X.g2).to_numpy()
        if outcome == "survival":
            time, end = random.exponential(np.exp(-cause / 2)).round(4), random.exponential(3, n).round(4)
            return X, np.rec.fromarrays([time <= end, np.minimum(time, end)], names="died,months")
        number = cause + random.normal(size=n)
        return X, number if outcome == "number" else np.where(number > 0, "tumor", "normal")

    return draw
