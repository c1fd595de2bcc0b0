"""A spreadsheet program, given `calculator.xlsx`, works out what `predict` does."""

import csv
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

import genesift

SOFFICE = shutil.which("soffice")
RANDOM = np.random.default_rng(0)
AWKWARD = ["<5", "=1+1", "a*", "ab"]


def panels(study):
    """Each kind of panel, with samples to type in."""

    def awkward(outcome):
        X, y = study(0, outcome)
        X = X.assign(g0=np.exp(X.g0), sex=np.resize(AWKWARD, len(X))).rename(columns={"g1": "=g1()"})
        new = X[:4].assign(sex=["<5", "unheard of", "a*", "=1+1"], g2=[np.nan, 0.1, -2, 1])
        return X, y, new

    for outcome in ("number", "survival", "classes"):
        X, y, new = awkward(outcome)
        yield genesift.select(X, y, include=["sex", "g0", "=g1()", "g2"], size=4, assess=3, **linear(outcome)), new, {}
    three = np.where(X.g2 > 0.7, "=other", y)
    yield genesift.select(X, three, model="lda", size=3, assess=3), new, {}
    yield genesift.select(X, three, model="logistic", size=3, assess=3, positive="tumor", sensitivity=0.99), new, {}

    levels = RANDOM.gamma(3, 200, 200) * np.where((y == "tumor")[:, None] & (np.arange(200) < 5), 2, 1)
    counts = RANDOM.poisson(levels * RANDOM.uniform(0.5, 2, (len(y), 1)) * RANDOM.gamma(20, 0.05, levels.shape))
    counts = pd.DataFrame(counts).add_prefix("gene")
    for normalize in ("auto", "cpm"):
        result = genesift.select(counts, y, model="lda", size=3, assess=3, normalize=normalize)
        assert bool(result.panel.reference) == (normalize == "auto")
        yield result, (counts[:1] * 3).assign(**{"Total count of the sample": 3 * counts[:1].sum(axis=1)}), {}

    first, (other, outcomes) = study(0)[0].drop(columns=["age", "sex"]), study(1)
    other = np.exp(other[first.columns] + 6)
    result = genesift.select([first, other], [y, outcomes], model="lda", size=3, permutations=0)
    yield result, other[:2], {"Measured as in cohort": 2}


def linear(outcome):
    return {"model": "logistic", "specificity": 0.9} if outcome == "classes" else {}


@pytest.mark.skipif(SOFFICE is None, reason="LibreOffice is not installed")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_typed_values_give_the_panels_predictions(study, tmp_path):
    expected = {}
    for number, (result, new, extra) in enumerate(panels(study)):
        result.save(tmp_path / str(number))
        predictions = result.panel.predictions(new, align="none")
        for row, sample in enumerate(new.to_dict("records")):
            book = openpyxl.load_workbook(tmp_path / f"{number}/calculator.xlsx")
            for name, cell in book.active.iter_rows(max_col=2):
                if cell.fill.fill_type == "solid" and not pd.isna(value := (sample | extra)[name.value]):
                    cell.value = value
                    cell.data_type = "s" if isinstance(value, str) else "n"
                cell.number_format = "General"
            book.save(tmp_path / f"{number}-{row}.xlsx")
            expected[f"{number}-{row}"] = printed(predictions, row)

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    sheets = [f"{name}.xlsx" for name in expected]
    subprocess.run([SOFFICE, profile, "--headless", "--convert-to", "csv", *sheets], cwd=tmp_path, check=True)
    for name, wanted in expected.items():
        with (tmp_path / f"{name}.csv").open(errors="replace") as file:
            cells = [row[1] for row in csv.reader(file)][3:]
        found = [cell if isinstance(own, str) else float(cell) for cell, own in zip(cells, wanted, strict=False)]
        assert found == pytest.approx(wanted, abs=1e-4), name


def printed(own, row):
    if own.survival is not None:
        return [own.predicted[row], own.risk_group[row], own.survival[row]]
    return [own.predicted[row], *([] if own.score is None else [*own.probabilities[row], own.score[row]])]
