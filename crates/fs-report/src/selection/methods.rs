//! A methods paragraph, ready to paste into a paper.

use fs_core::{Registry, Spec};
use fs_data::{Balance, Impute, Scale};
use fs_select::{Answer, Comparison, ResolvedRecipe, ResolvedStage, Summary, Toolbox};

use super::{Shown, table_in_words, verdict};
use crate::measure::Units;
use crate::page::Page;
use crate::words::{capitalised, count, grouped, listed, p_value, sentence};

pub(super) fn paragraph<E: Shown>(answer: &Answer<E>, toolbox: &Toolbox) -> String {
    let source = &answer.data.source;
    let mut sentences = vec![format!(
        "We used genesift {} to select a panel from a table of {}.",
        answer.genesift,
        table_in_words(&answer.data)
    )];
    sentences.extend(super::cohorts::methods(answer));
    sentences.extend(preparation(answer));
    sentences.extend(answer.resolved.stages.iter().flat_map(|stage| steps(stage, answer, toolbox)));
    sentences.extend(limits(&answer.resolved));
    if !answer.covariates.is_empty() {
        let covariates = listed(answer.covariates.clone());
        sentences.push(format!("The covariates ({covariates}) were in every model, unpenalised, and features were chosen for what they added."));
    }
    sentences.push(format!(
        "The final panel of {} was chosen from all samples, and its model was {}.",
        count(answer.features.len(), "feature"),
        described(&answer.model, &toolbox.models).unwrap_or_else(|| answer.model.to_string())
    ));
    sentences.extend(answer.resolved.aim.map(|aim| {
        let aim = super::classes::aim_in_words(aim);
        format!("Its threshold was set for a {aim}, from scores of samples that were held out of the selection too.")
    }));
    sentences.extend(assessment(answer));
    sentences.push("Settings that are not stated had their default values.".to_owned());
    let checksum = format!(
        ", and the checksum of the data was {} (the SHA-256 of the file or, for several, of their own in a row)",
        source.checksum
    );
    let checksum = if source.checksum.is_empty() { "" } else { &checksum };
    sentences.push(format!("The random seed was {}{checksum}.", answer.seed));
    sentences.join(" ")
}

pub(super) fn section<E: Shown>(page: &mut Page, answer: &Answer<E>, toolbox: &Toolbox) {
    page.section("Methods");
    page.styled("prose", &paragraph(answer, toolbox));
    if !answer.data.source.command.is_empty() {
        page.paragraph("To run it again:");
        page.code(&answer.data.source.command);
    }
}

/// As in "rf (Random forest; Breiman 2001)"; `None` if the registry does not know the method.
fn described<T: ?Sized>(method: &Spec, registry: &Registry<T>) -> Option<String> {
    let entry = registry.find(method.name())?;
    let settings: Vec<String> = method.params().map(|(name, value)| format!("{name} = {value}")).collect();
    let caveat = if entry.reconstruction { "reconstructed from the published description" } else { "" };
    let mut parts = vec![
        entry.summary.to_owned(),
        settings.join(", "),
        short_citation(entry.citation),
        caveat.to_owned(),
    ];
    parts.retain(|part| !part.is_empty());
    Some(format!("“{}” ({})", entry.name, parts.join("; ")))
}

/// Authors and year, if the citation starts with them; otherwise all of it.
fn short_citation(citation: &str) -> String {
    let authors_and_year = citation.split_once(" (").and_then(|(authors, rest)| {
        let year: u16 = rest.split_once(')')?.0.parse().ok()?;
        Some(format!("{authors} {year}"))
    });
    authors_and_year.unwrap_or_else(|| citation.to_owned())
}

fn preparation<E: Shown>(answer: &Answer<E>) -> Vec<String> {
    let recipe = &answer.resolved;
    let depth = match answer.data.thinned_to {
        Some(total) => Some(format!("Each sample's counts were thinned at random to a total of {total}.")),
        None if answer.data.per_million => {
            Some("Each sample's counts were divided by their total, to counts per million.".to_owned())
        }
        None => (!answer.reference.is_empty()).then(|| {
            format!(
                "Each sample's counts were divided by the mean level of steady reference genes, which were chosen on \
                 the training samples (for the final panel, {}).",
                listed(answer.reference.clone())
            )
        }),
    };
    let gaps = (answer.data.missing > 0).then(|| {
        let filling = match recipe.impute {
            Impute::Mean => "the training mean",
            Impute::Median => "the training median",
            Impute::Adjacent => "the mean of the adjacent training rows",
        };
        let missing = grouped(answer.data.missing);
        format!("Missing values ({missing} in all) were replaced by {filling}, or by the commonest category.")
    });
    let scaling = match recipe.scale {
        Scale::None => None,
        Scale::MinMax => Some("scaled to their training range"),
        Scale::Standard => Some("standardised"),
        Scale::Robust => Some("scaled by their median and interquartile range"),
        Scale::Ranks => Some("replaced by their ranks within each sample"),
        Scale::Soft => Some("asinh-transformed if mostly positive, softly clipped and standardised"),
    };
    let balancing = match recipe.balance {
        Balance::None => None,
        Balance::Over => Some("random oversampling"),
        Balance::Under => Some("random undersampling"),
        Balance::Both => Some("random over- and undersampling"),
        Balance::Smote => Some("SMOTE (Chawla et al. 2002)"),
    };
    let scaling = scaling.map(|how| format!("Numeric features were {how} for the model."));
    let balancing = balancing.map(|how| format!("Classes were balanced by {how} of the training samples."));
    [depth, gaps, scaling, balancing].into_iter().flatten().collect()
}

fn steps<E: Shown>(stage: &ResolvedStage, answer: &Answer<E>, toolbox: &Toolbox) -> Vec<String> {
    let filter = stage.filter.as_ref().map(|filter| {
        let filter = described(filter, &toolbox.filters).unwrap_or_else(|| filter.to_string());
        let kept = stage.keep.map_or("best".to_owned(), |keep| format!("top {keep}"));
        format!("Features were ranked by the filter {filter}, and the {kept} were kept.")
    });
    let search = stage.search.as_ref().map(|search| {
        if let Some(selector) = described(search, &toolbox.selectors) {
            return format!("Features were chosen by the method {selector}.");
        }
        let search = described(search, &toolbox.optimizers).unwrap_or_else(|| search.to_string());
        format!("Subsets were searched by {search}{}.", search_settings(stage, answer))
    });
    let substitutions = stage.substitutions.iter().map(|part| sentence(&capitalised(&part.to_string())));
    filter.into_iter().chain(search).chain(substitutions).collect()
}

fn search_settings<E: Shown>(stage: &ResolvedStage, answer: &Answer<E>) -> String {
    let budget = match (stage.iterations, stage.evaluations) {
        (Some(iterations), _) => format!(" for up to {}", count(iterations, "iteration")),
        (None, Some(evaluations)) => format!(" for up to {}", count(evaluations, "evaluation")),
        (None, None) => String::new(),
    };
    let tuned = listed(stage.tune.keys().cloned());
    let tuned = if tuned.is_empty() { tuned } else { format!(", whose {tuned} were searched too,") };
    let penalty = if stage.size_weight == 0.0 { "" } else { ", with a penalty on its size" };
    let inner = stage.inner.map(|inner| format!(" under {}", inner.in_words())).unwrap_or_default();
    format!(
        "{budget}, each subset being scored by the {} of the model “{}”{tuned}{inner}{penalty}",
        answer.resolved.measure.in_words(),
        stage.model,
    )
}

fn limits(recipe: &ResolvedRecipe) -> Option<String> {
    let size = recipe.size.map(|size| format!("exactly {}", count(size, "feature")));
    let size = size.or_else(|| recipe.max_size.map(|size| format!("at most {}", count(size, "feature"))));
    let included =
        (!recipe.include.is_empty()).then(|| format!("include {}", listed(recipe.include.clone())));
    let demands = listed(size.map(|size| format!("have {size}")).into_iter().chain(included));
    (!demands.is_empty()).then(|| format!("Every panel had to {demands}."))
}

fn assessment<E: Shown>(answer: &Answer<E>) -> Vec<String> {
    let Some(held_out) = &answer.held_out else {
        return vec!["Its performance was not assessed on held-out samples.".to_owned()];
    };
    let (headline, units) = (held_out.scores.headline(), Units(E::KIND));
    let grouping =
        if answer.data.patients.is_some() { ", keeping each patient's samples together" } else { "" };
    let mut sentences = vec![
        format!(
            "Performance was estimated by {}{grouping}; every step, including preparation and feature \
             selection, was repeated on the training samples of each fold alone (Ambroise and McLachlan 2002).",
            held_out.cv.in_words()
        ),
        format!(
            "The {} of the held-out predictions was {}; the interval {}.",
            headline.name,
            units.with_interval(headline.value, headline.interval),
            E::INTERVAL
        ),
    ];
    let batches = answer.batches.as_ref();
    sentences.extend(batches.filter(|_| answer.cohorts.is_empty()).map(verdict::batches_in_words));
    if batches.is_some_and(|own| own.comparison == Comparison::Within) && !answer.data.classes.is_empty() {
        let unit = if answer.cohorts.is_empty() { "batch" } else { "cohort" };
        sentences.push(format!(
            "In the scores, every class of a {unit} weighed as much as the harmonic mean of their sizes."
        ));
    }
    sentences.extend(answer.added_value.as_ref().map(|added| {
        let (alone, gain) = (
            units.with_interval(added.alone, added.alone_interval),
            units.difference(added.difference, added.interval),
        );
        format!(
            "On the same folds, {} alone scored {alone}, so the difference{} was {gain}.",
            listed(added.baseline.clone()),
            verdict::against(added, &headline)
        )
    }));
    sentences.extend(answer.permutation.as_ref().map(|test| {
        let permutations = count(test.shuffled.len(), "permutation");
        format!(
            "Repeating the whole assessment on {permutations} of the outcomes gave p = {}.",
            p_value(test.p_value)
        )
    }));
    sentences.extend(answer.stability.map(|index| {
        format!("The stability of the folds' panels was {index:.2} (Nogueira, Sechidis and Brown 2018).")
    }));
    sentences
}
