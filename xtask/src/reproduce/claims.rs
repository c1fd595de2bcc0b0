//! The committed summary tables, and the table in the docs that is made from them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fs_study::document::{Claim, Document, Value, Verdict};

use super::{root, studies};

const PAGE: &str = "docs/reproduction.md";
const START: &str = "<!-- claims: written by `cargo xtask claims` -->\n";
const END: &str = "<!-- end of claims -->";

/// The tables of each study that are committed.
const TABLES: [&str; 2] = ["claims", "summary"];

fn committed(study: &str, table: &str) -> PathBuf {
    root().join(format!("experiments/results/{study}-{table}.csv"))
}

pub fn publish(documents: &[Document]) -> Result<()> {
    for document in documents {
        for file in fs_report::study_files(document) {
            if let Some(table) = TABLES.iter().find(|table| file.name == format!("tables/{table}.csv")) {
                fs_files::write_whole(&committed(&document.name, table), file.contents)?;
            }
        }
    }
    rewrite_docs()
}

pub fn rewrite_docs() -> Result<()> {
    Ok(fs_files::write_whole(&root().join(PAGE), page()?)?)
}

/// The page with the committed claims between its markers.
fn page() -> Result<String> {
    let mut documents = Vec::new();
    for study in studies()? {
        let path = committed(study.name(), "claims");
        if path.exists() {
            documents.push(read_claims(study.name(), &path).with_context(|| path.display().to_string())?);
        }
    }
    let page = std::fs::read_to_string(root().join(PAGE))?;
    let around = page.split_once(START).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    let (before, after) = around.with_context(|| format!("{PAGE} has lost the markers around its claims"))?;
    Ok(format!("{before}{START}\n{}\n{END}{after}", fs_report::claims_markdown(&documents)))
}

fn read_claims(name: &str, path: &Path) -> Result<Document> {
    let mut document = Document { name: name.to_owned(), ..Document::default() };
    for row in csv::Reader::from_path(path)?.deserialize() {
        let [text, published, as_published, nested, shuffled, verdict, remark, profile]: [String; 8] = row?;
        let [published, as_published, nested, shuffled] =
            [published, as_published, nested, shuffled].map(Value::Text);
        let known = Verdict::ALL.into_iter().find(|known| known.label() == verdict);
        let verdict = known.with_context(|| format!("`{verdict}` is no verdict"))?;
        document.claims.push(Claim { text, published, as_published, nested, shuffled, verdict, remark });
        document.profile = profile;
    }
    Ok(document)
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
