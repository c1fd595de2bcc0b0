"""Survival, numbers, cohorts and validation."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import genesift

QUICK = {"size": 3, "assess": 5, "permutations": 0}


def test_survival_is_the_commands_however_it_is_given(study, command, tmp_path):
    X, y = study(0, "survival")
    table = X.assign(months=y["months"], died=y["died"].astype(int))
    table.to_csv(tmp_path / "in.csv", index=False)
    flags = ("--time", "months", "--event", "died", "--covariates", "age", "--size", 3, "--horizon", 1)
    expected = command("select", tmp_path / "in.csv", *flags)
    options = {"covariates": "age", "size": 3, "horizon": 1, "details": False}
    for result in (
        genesift.select(X, y, **options),
        genesift.select(table, time="months", event="died", **options),
        genesift.select(
            X.drop(columns="age"), time=y["months"], event=y["died"], **options | {"covariates": X[["age"]]}
        ),
    ):
        assert result.features == expected["features"]
        assert result.held_out.concordance == pytest.approx(expected["held_out"]["concordance"])
        assert result.summary.added_value.baseline == ["age"]
    early, late = (result.panel.predictions(X, horizon=time) for time in (0.5, 2))
    assert (early.survival > late.survival).all() and set(early.risk_group) == {"low", "intermediate", "high"}


def test_results_have_typed_attributes_and_are_still_the_json(study):
    result = pickle.loads(pickle.dumps(genesift.select(*study(0), sensitivity=0.9, prevalence=0.1, **QUICK)))
    scores = result.held_out
    assert isinstance(scores, genesift.Scores) and scores == json.loads(json.dumps(scores))
    assert list(scores.intervals.auc) == scores["intervals"]["auc"] and scores.interval.low < scores.balanced_accuracy
    assert scores.concordance is None and result.summary.predictive_values.prevalence == 0.1
    with pytest.raises(AttributeError):
        _ = scores.acuracy
    predictions = result.panel.predictions(study(1)[0])
    np.testing.assert_array_equal(predictions.predicted == "tumor", predictions.score > result.panel.threshold)


def test_a_validation_of_classes_agrees_with_scikit_learn(study, tmp_path):
    result, (X, y) = genesift.select(*study(0), **QUICK), study(1)
    validation = genesift.validate(result, X, y, by="sex")
    found, risks = validation.summary, result.panel.predict_proba(X)[:, 1]
    line = LogisticRegression(C=np.inf, tol=1e-10).fit(np.log(risks / (1 - risks))[:, None], y)
    assert found.auc == pytest.approx(roc_auc_score(y, risks))
    assert found.calibration[0].slope.value == pytest.approx(line.coef_[0, 0], abs=1e-4)
    assert found.subgroups[0].auc == pytest.approx(roc_auc_score(y[X.sex == "f"], risks[X.sex == "f"]))
    assert genesift.validate(result, genesift.read(X, y), by=X.sex).summary.subgroups == found.subgroups
    validation.save(tmp_path)
    assert json.loads((tmp_path / "validation.json").read_text()) == found
    with pytest.warns(UserWarning, match="150 samples from training"):
        genesift.validate(result, *study(0))


def test_a_validation_of_numbers_agrees_with_least_squares(study):
    result, (X, y) = genesift.select(*study(0, "number"), **QUICK), study(1, "number")
    predicted, found = result.panel.predict(X), genesift.validate(result, X, y).summary
    assert found.r2 == pytest.approx(1 - np.mean((y - predicted) ** 2) / np.var(y))
    assert found.calibration[0].slope.value == pytest.approx(np.polyfit(predicted, y, 1)[0])


def test_a_cohort_that_dies_twice_as_fast_has_that_calibration_intercept(study):
    result, (X, y) = genesift.select(*study(0, "survival", 600), **QUICK), study(1, "survival", 600)
    as_it_is = genesift.validate(result, X, y).summary.calibration[0].intercept.value
    y["months"] /= 2
    faster = genesift.validate(result, X, y).summary.calibration[0].intercept.value
    assert as_it_is == pytest.approx(0, abs=0.2) and faster - as_it_is == pytest.approx(np.log(2), abs=0.2)


@pytest.mark.filterwarnings("ignore:the samples were aligned")
def test_cohorts_are_joined_and_a_new_one_must_be_aligned(study):
    tables, outcomes = zip(*map(study, range(3)), strict=True)
    old, other, new = (
        table.drop(columns="sex") * scale + scale for table, scale in zip(tables, (1, 5, 90), strict=True)
    )
    result = genesift.select({"oslo": old, "rome": other}, outcomes[:2], size=3, permutations=0)
    assert [cohort.name for cohort in result.summary.cohorts] == ["oslo", "rome"]
    with pytest.raises(ValueError, match='align="cohort"'):
        result.panel.predict(new)
    assert genesift.validate(result, new, outcomes[2], align="cohort").summary.balanced_accuracy > 0.65


def test_batches_and_candidates_reach_the_selection(study, tmp_path):
    X, y = study(0)
    (tmp_path / "genes.txt").write_text("g5\ng6\ng7\ng1\n")
    result = genesift.select(X, y, batch=pd.Series(np.arange(len(y)) % 3), candidates=tmp_path / "genes.txt", **QUICK)
    assert result.summary.ordinary is not None and set(result.features) < {"g1", "g5", "g6", "g7"}
