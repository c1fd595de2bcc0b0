import json
import os
import subprocess
import sys
from pathlib import Path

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
