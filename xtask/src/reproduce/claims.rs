//! The committed results, and the parts of the docs that are made from them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fs_study::document::Document;
use serde::de::DeserializeOwned;

use super::seeds::SeedCheck;
use super::studies;
use crate::root;

const PAGE: &str = "docs/reproduction.md";

/// A study's findings less its sections, which is all that the docs need.
const FINDINGS: &str = "findings.json";
const SEEDS: &str = "seeds.json";

fn committed(study: &str, file: &str) -> PathBuf {
    root().join(format!("experiments/results/{study}-{file}"))
}

pub fn publish(documents: &[Document], checks: &[SeedCheck]) -> Result<()> {
    for document in documents {
        // What opens the report: the headline figure, the claims, and the tables of the first section.
        let tables = document.sections.iter().take(1).flat_map(|section| &section.tables);
        let ids = tables.map(|table| table.id.as_str()).chain(["claims"]);
        let copied = Vec::from_iter(
            ids.map(|id| format!("tables/{id}.csv")).chain(["figures/headline.svg".to_owned()]),
        );
        for file in fs_report::study_files(document).into_iter().filter(|file| copied.contains(&file.name)) {
            let name = file.name.rsplit('/').next().unwrap_or_default();
            fs_files::write_whole(&committed(&document.name, name), &file.contents)?;
        }
        let findings = Document { sections: Vec::new(), notes: Vec::new(), ..document.clone() };
        fs_files::write_whole(
            &committed(&document.name, FINDINGS),
            serde_json::to_string(&findings)? + "\n",
        )?;
    }
    for check in checks {
        fs_files::write_whole(&committed(&check.study, SEEDS), serde_json::to_string(check)? + "\n")?;
    }
    rewrite_docs()
}

pub fn rewrite_docs() -> Result<()> {
    Ok(fs_files::write_whole(&root().join(PAGE), page()?)?)
}

/// The page with the committed results between its markers.
fn page() -> Result<String> {
    let (documents, checks) = (read_each::<Document>(FINDINGS)?, read_each::<SeedCheck>(SEEDS)?);
    let parts = [
        ("overview", Vec::from_iter(documents.iter().map(overview)).join("\n")),
        ("seeds", checks.iter().map(|check| format!("- {}\n", check.sentence())).collect()),
        ("claims", fs_report::claims_markdown(&documents)),
    ];
    parts.into_iter().try_fold(std::fs::read_to_string(root().join(PAGE))?, |page, (name, text)| {
        let (start, end) = (
            format!("<!-- {name}: written by `cargo xtask claims` -->\n"),
            format!("<!-- end of {name} -->"),
        );
        let around =
            page.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(&end)?.1)));
        let (before, after) =
            around.with_context(|| format!("{PAGE} has lost the markers around its {name}"))?;
        Ok(format!("{before}{start}\n{text}\n{end}{after}"))
    })
}

fn overview(Document { name, title, overview, profile, .. }: &Document) -> String {
    format!(
        "**{name}: {title}** ([claims](#claims-of-{name}); profile {profile}). {}\n\n\
         ![The headline figures of {name}, and ours](../experiments/results/{name}-headline.svg)\n",
        overview.join(" ")
    )
}

/// This committed file of each study that has one.
fn read_each<T: DeserializeOwned>(file: &str) -> Result<Vec<T>> {
    let paths = Vec::from_iter(studies()?.iter().map(|study| committed(study.name(), file)));
    let read = |path: &PathBuf| {
        serde_json::from_slice(&std::fs::read(path)?).with_context(|| path.display().to_string())
    };
    paths.iter().filter(|path| path.exists()).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_docs_show_the_committed_claims() {
        let written = std::fs::read_to_string(root().join(PAGE)).unwrap();
        assert!(written == page().unwrap(), "run `cargo xtask claims`");
    }
}
