"""Records what SciPy and scikit-learn answer, in recorded.json. Run it from this folder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy
import sklearn
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

Case = dict[str, Any]
rng = np.random.default_rng(1)


def counts(size: int, levels: int) -> np.ndarray:
    """Whole numbers, so that SciPy sees every tie; few levels give many ties."""
    return rng.integers(0, levels, size)


def classification(rows: int, classes: int, tied: bool) -> Case:
    truth = rng.choice(classes, rows, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    evidence = np.exp(rng.normal(size=(rows, classes)) + 1.2 * np.eye(classes)[truth])
    votes = 8 if tied else 2**20  # a power of two, so that the probabilities are exact in single precision
    probabilities = np.array([rng.multinomial(votes, row / row.sum()) for row in evidence]) / votes
    predicted = probabilities.argmax(axis=1)
    last, score = truth == classes - 1, probabilities[:, -1]
    precision, recall, _ = metrics.precision_recall_curve(last, score)
    observed, forecast = calibration_curve(last, score, n_bins=4, strategy="quantile")
    averaged = {
        average: metrics.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)[:3]
        for average in ("macro", "weighted")
    }
    return averaged | {
        "truth": truth,
        "predicted": predicted,
        "probabilities": probabilities,
        "accuracy": metrics.accuracy_score(truth, predicted),
        "balanced-accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "mcc": metrics.matthews_corrcoef(truth, predicted),
        "auc": metrics.roc_auc_score(truth, score if classes == 2 else probabilities, multi_class="ovr"),
        "per-class": np.transpose(metrics.precision_recall_fscore_support(truth, predicted, zero_division=0)[:3]),
        "roc": np.transpose(metrics.roc_curve(last, score, drop_intermediate=False)[:2]),
        "precision-recall": np.transpose([recall, precision])[-2::-1],
        "average-precision": metrics.average_precision_score(last, score),
        "brier": metrics.brier_score_loss(truth, probabilities, scale_by_half=True),
        "calibration": None if tied else np.transpose([forecast, observed]),
    }


def paired(size: int, levels: int, exact: Any) -> Case:
    first, second = counts(size, levels) + levels // 4, counts(size, levels)
    gaps = first - second
    corrected = gaps.mean() / np.sqrt(gaps.var(ddof=1) * (1 / size + 1 / 4))
    return {
        "first": first,
        "second": second,
        "statistic": stats.wilcoxon(first, second, alternative="greater", method="asymptotic").statistic,
        "normal": stats.wilcoxon(first, second, method="asymptotic").pvalue,
        "exact": stats.wilcoxon(first, second, method=exact).pvalue,
        "corrected-t": [corrected, 2 * stats.t.sf(abs(corrected), size - 1)],
    }


def independent(sizes: tuple[int, int], levels: int, exact: Any) -> Case:
    first, second = counts(sizes[0], levels), counts(sizes[1], levels) + levels // 4
    normal = stats.mannwhitneyu(first, second, method="asymptotic", use_continuity=False)
    return {
        "first": first,
        "second": second,
        "statistic": normal.statistic,
        "normal": normal.pvalue,
        "exact": stats.mannwhitneyu(first, second, method=exact, use_continuity=False).pvalue,
        "cohens-d": stats.ttest_ind(first, second).statistic * np.sqrt(1 / sizes[0] + 1 / sizes[1]),
    }


def anova(sizes: list[int], step: int) -> Case:
    groups = [counts(size, 20) + step * index for index, size in enumerate(sizes)]
    return {"groups": groups, "test": list(stats.f_oneway(*groups))}


def friedman(sets: int, methods: int) -> Case:
    scores = counts(sets * methods, 6).reshape(sets, methods) + np.arange(methods) // 2
    mean_ranks = stats.rankdata(-scores, axis=1).mean(axis=0)
    error = np.sqrt(methods * (methods + 1) / (12 * sets))
    return {
        "scores": scores,
        "test": list(stats.friedmanchisquare(*scores.T)),
        "mean-ranks": mean_ranks,
        "critical-difference": stats.studentized_range.isf(0.05, methods, np.inf) * error,
        "first-against-third": stats.studentized_range.sf(abs(mean_ranks[0] - mean_ranks[2]) / error, methods, np.inf),
    }


def description(size: int) -> Case:
    values = np.round(rng.standard_t(2, size), 3)
    return {
        "values": values,
        "summary": [values.mean(), values.std(ddof=1), *np.quantile(values, [0, 0.25, 0.5, 0.75, 1])],
        "histogram": np.histogram(values, 7)[0],
        "qq": np.transpose(stats.probplot(values, fit=False)),
    }


def main() -> None:
    every_arrangement = stats.PermutationMethod(n_resamples=10**6)
    recorded = {
        "versions": {"scipy": scipy.__version__, "scikit-learn": sklearn.__version__},
        "classification": [classification(40, classes, tied) for classes in (2, 5) for tied in (False, True)],
        "paired": [paired(9, 5, every_arrangement), paired(12, 8, every_arrangement), paired(30, 10**6, "exact")],
        "independent": [independent((5, 8), 4, every_arrangement), independent((20, 25), 10**6, "exact")],
        "anova": [anova([5, 9, 7], 2), anova([15] * 5, 20)],
        "friedman": [friedman(4, 3), friedman(13, 9), friedman(3, 40)],
        "description": [description(2), description(25)],
    }
    Path("recorded.json").write_text(json.dumps(recorded, default=lambda value: value.tolist()) + "\n")


if __name__ == "__main__":
    main()
