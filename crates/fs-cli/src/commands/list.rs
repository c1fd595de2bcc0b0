//! `genesift list`.

use anyhow::Result;
use fs_core::{Entry, Param, Registry};
use fs_meta::Encoding;
use fs_select::{Preset, Toolbox};
use serde::Serialize;

use crate::output::{print, print_json};

const MARKDOWN_TITLE: &str =
    "# Catalogue\n\nWritten by `genesift list --markdown`. `genesift list` also explains each parameter.\n\n";

/// Stands last among the searches, so that the parameters which optimisers share are shown once.
const ANY_OPTIMISER: Item = Item {
    name: "*",
    summary: "every optimiser that moves positions also takes these",
    citation: "",
    reconstruction: false,
    parameters: &Encoding::PARAMS,
};

type Layout = fn(&str, &[Item]) -> String;

#[derive(clap::Args)]
pub struct List {
    /// Show one kind only
    kind: Option<Kind>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Print Markdown tables
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Methods,
    Filters,
    #[value(alias = "optimizers", alias = "optimisers")]
    Searches,
    Models,
}

#[derive(Serialize)]
struct Item {
    name: &'static str,
    summary: &'static str,
    citation: &'static str,
    reconstruction: bool,
    parameters: &'static [Param],
}

impl List {
    pub fn run(self, toolbox: &Toolbox) -> Result<()> {
        let mut kinds = std::collections::BTreeMap::from([
            (Kind::Methods, Preset::ALL.iter().map(preset).collect()),
            (Kind::Filters, items(&toolbox.filters)),
            (
                Kind::Searches,
                items(&toolbox.selectors).into_iter().chain(items(&toolbox.optimizers)).collect(),
            ),
            (Kind::Models, items(&toolbox.models)),
        ]);
        kinds.retain(|kind, _| self.kind.is_none_or(|wanted| wanted == *kind));
        if self.json {
            return print_json(&kinds);
        }
        kinds.entry(Kind::Searches).and_modify(|searches| searches.push(ANY_OPTIMISER));
        let (title, section) =
            if self.markdown { (MARKDOWN_TITLE, markdown as Layout) } else { ("", text as Layout) };
        let sections = Vec::from_iter(kinds.iter().map(|(kind, items)| section(kind.title(), items)));
        print(format_args!("{title}{}", sections.join("\n\n")))
    }
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::Methods => "Methods (--method)",
            Self::Filters => "Filters (--filter)",
            Self::Searches => "Searches (--search)",
            Self::Models => "Models (--model)",
        }
    }
}

fn preset(preset: &Preset) -> Item {
    let &Preset { name, summary, citation, reconstruction, .. } = preset;
    Item { name, summary, citation, reconstruction, parameters: &[] }
}

fn items<T: ?Sized>(registry: &Registry<T>) -> Vec<Item> {
    let item = |entry: &Entry<T>| {
        let &Entry { name, summary, citation, reconstruction, params, .. } = entry;
        Item { name, summary, citation, reconstruction, parameters: params }
    };
    registry.entries().iter().map(item).collect()
}

impl Item {
    /// Its parameters, less those of the encoding, which every optimiser has.
    fn own_parameters(&self) -> impl Iterator<Item = &Param> {
        let is_shared = |own: &Param| Encoding::PARAMS.iter().any(|shared| shared.help == own.help);
        self.parameters.iter().filter(move |own| self.name == ANY_OPTIMISER.name || !is_shared(own))
    }

    fn source(&self) -> String {
        format!("{}{}", self.citation, if self.reconstruction { " (a reconstruction)" } else { "" })
    }
}

fn text(title: &str, items: &[Item]) -> String {
    let mut lines = vec![title.to_owned()];
    for item in items {
        lines.push(format!("  {:<12} {}", item.name, item.summary));
        let settings =
            item.own_parameters().map(|Param { name, default, help }| format!("  {name}={default}: {help}"));
        let below = Some(item.source()).filter(|source| !source.is_empty()).into_iter().chain(settings);
        lines.extend(below.map(|line| format!("  {:<12} {line}", "")));
    }
    lines.join("\n")
}

fn markdown(title: &str, items: &[Item]) -> String {
    let row = |item: &Item| {
        let settings = item.own_parameters().map(|param| format!("`{}={}`", param.name, param.default));
        let cells = [
            format!("`{}`", item.name),
            item.summary.to_owned(),
            item.source(),
            Vec::from_iter(settings).join(" "),
        ];
        format!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let rows: Vec<String> = items.iter().map(row).collect();
    format!(
        "## {title}\n\n| name | what it does | source | defaults |\n| --- | --- | --- | --- |\n{}",
        rows.join("\n")
    )
}
