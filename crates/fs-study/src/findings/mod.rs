//! From results to a [`Document`]. Each kind of table or figure is one function of an [`Exhibit`].

mod anova;
mod bars;
mod claims;
mod classes;
mod curves;
mod distributions;
mod exhibit;
mod lens;
mod ranking;
mod scores;
mod setup;
mod significance;
mod tuned;

use std::collections::BTreeSet;

use fs_eval::Protocol;

use self::exhibit::Exhibit;
use self::lens::Lens;
use crate::Results;
use crate::document::{Document, Figure, Section, Table};
use crate::experiment::layout::{Item, Kind, PerData, SectionSpec};

/// The level of every test.
const ALPHA: f64 = 0.05;

pub(crate) fn document(results: &Results) -> Document {
    let outline = &results.outline;
    let mut sections = Vec::from_iter(outline.sections.iter().map(|spec| section(results, spec)));
    sections.retain(|section| !(section.tables.is_empty() && section.figures.is_empty()));
    make_ids_unique(&mut sections);
    let pending = (results.n_pending() > 0).then(|| {
        format!(
            "Cells not yet run, or damaged: {}. Their methods are left out; run again to finish them.",
            results.n_pending()
        )
    });
    let mut document = Document {
        name: outline.name.clone(),
        title: outline.title.clone(),
        citation: outline.citation.clone(),
        summary: outline.summary.clone(),
        profile: outline.profile.clone(),
        warnings: outline.warnings.iter().chain(results.failures()).cloned().chain(pending).collect(),
        notes: outline.notes.clone(),
        sections,
        ..Document::default()
    };
    claims::add_to(&mut document, results);
    document
}

fn section(results: &Results, spec: &SectionSpec) -> Section {
    let mut section = Section { title: spec.title.clone(), text: spec.text.clone(), ..Section::default() };
    spec.show.iter().for_each(|item| show(results, item, &mut section));
    section
}

fn show(results: &Results, item: &Item, section: &mut Section) {
    let whole = Exhibit::new(item, Lens::new(results, &item.data, &item.classifiers, &item.published));
    if whole.lens.data.is_empty() {
        return;
    }
    let apart = whole.each_data();
    let as_asked = if item.per_data == PerData::Apart { apart.clone() } else { vec![whole.clone()] };
    let tables = |exhibits: &[Exhibit<'_>], make: fn(&Exhibit<'_>) -> Option<Table>| {
        Vec::from_iter(exhibits.iter().filter_map(make))
    };
    let figures = |make: fn(&Exhibit<'_>, Protocol) -> Option<Figure>| {
        Vec::from_iter(apart.iter().flat_map(|exhibit| exhibit.figure_per_protocol(make)))
    };
    match item.kind {
        Kind::Data => section.tables.extend(setup::data(&whole)),
        Kind::Recipes => section.tables.extend(setup::recipes(&whole)),
        Kind::Scores => section.tables.extend(tables(&as_asked, scores::scores)),
        Kind::Classes => section.tables.extend(tables(&apart, classes::classes)),
        Kind::Tuned => section.tables.extend(tables(&as_asked, tuned::tuned)),
        Kind::Ranking => section.tables.extend(tables(&apart, ranking::within_data)),
        Kind::Anova => section.tables.extend(tables(&as_asked, anova::anova)),
        Kind::RankSum => section.tables.extend(tables(&as_asked, significance::rank_sum)),
        Kind::SignedRank => section.tables.extend(tables(&as_asked, significance::signed_rank)),
        Kind::Friedman => {
            for (exhibit, protocol) in whole.each_protocol() {
                let (table, figure) = ranking::across_data(&exhibit, protocol).unzip();
                section.tables.extend(table);
                section.figures.extend(figure);
            }
        }
        Kind::Bars if item.per_data == PerData::Mean => section.figures.extend(bars::bars(&whole)),
        Kind::Bars => section.figures.extend(apart.iter().flat_map(bars::bars)),
        Kind::BestOf => section.figures.extend(bars::best_of(&whole)),
        Kind::Boxes => section.figures.extend(figures(distributions::boxes)),
        Kind::Histogram => section.figures.extend(figures(distributions::histogram)),
        Kind::Residuals => section.figures.extend(figures(distributions::residuals)),
        Kind::Qq => section.figures.extend(figures(distributions::qq)),
        Kind::Convergence => section.figures.extend(figures(curves::convergence)),
        Kind::Training => section.figures.extend(figures(curves::training)),
    }
}

/// Different names may give one id, and ids become file names.
fn make_ids_unique(sections: &mut [Section]) {
    let mut taken =
        BTreeSet::from(["claims", "claims-by-reading", "claims-time", "headline"].map(str::to_owned));
    for section in sections {
        let tables = section.tables.iter_mut().map(|table| &mut table.id);
        for id in tables.chain(section.figures.iter_mut().map(|figure| &mut figure.id)) {
            let stem = id.clone();
            for copy in 2.. {
                if taken.insert(id.clone()) {
                    break;
                }
                *id = format!("{stem}-{copy}");
            }
        }
    }
}
