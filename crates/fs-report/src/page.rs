//! A self-contained page, with no script and nothing to fetch, and the files that hold its tables and figures.

use askama::Template;

use crate::File;
use crate::document::Table;
use crate::plot::{Drawing, HALF};
use crate::table::csv;
use crate::table::html::HtmlTable;
use crate::words::sentence;

/// A page under construction. Its template escapes all text.
#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    title: String,
    /// The first is the opening, which has no heading.
    sections: Vec<Section>,
    /// How many tables and figures there are so far, if they are numbered.
    n_tables: Option<usize>,
    n_figures: Option<usize>,
    files: Vec<File>,
}

#[derive(Default)]
struct Section {
    heading: String,
    blocks: Vec<Block>,
}

enum Block {
    Paragraph {
        class: &'static str,
        text: String,
    },
    Link {
        before: String,
        label: String,
        path: String,
    },
    Code(String),
    Callout {
        class: &'static str,
        lines: Vec<String>,
    },
    List(Vec<String>),
    Table(Caption, HtmlTable),
    /// Side by side, as far as they fit.
    Figures(Vec<Picture>),
}

struct Picture {
    caption: Caption,
    svg: String,
    narrow: Option<String>,
    width: f64,
}

impl Picture {
    fn is_wide(&self) -> bool {
        self.width > HALF && self.narrow.is_none()
    }
}

/// The words that go with a table or figure.
pub(crate) struct Caption {
    title: String,
    pub(crate) text: String,
    /// The label and path of each file that holds the same thing.
    files: Vec<(&'static str, String)>,
}

impl Caption {
    pub(crate) fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: sentence(&title.into()), text: text.into(), files: Vec::new() }
    }

    /// Links to a file that is written anyway.
    pub(crate) fn linking(mut self, label: &'static str, path: &str) -> Self {
        self.files.push((label, path.to_owned()));
        self
    }

    fn numbered(mut self, kind: &str, count: &mut Option<usize>) -> Self {
        if let Some(count) = count {
            *count += 1;
            self.title = format!("{kind} {count}. {}", self.title);
        }
        self
    }
}

impl Page {
    pub(crate) fn new(title: &str, subtitle: Option<&str>) -> Self {
        let sections = vec![Section::default()];
        let mut page =
            Self { title: title.to_owned(), sections, n_tables: None, n_figures: None, files: Vec::new() };
        page.styled("subtitle", subtitle.unwrap_or_default());
        page
    }

    /// Numbers the tables and figures. A study's page does not, since its titles cite the paper's numbers.
    pub(crate) fn numbered(self) -> Self {
        Self { n_tables: Some(0), n_figures: Some(0), ..self }
    }

    pub(crate) fn section(&mut self, heading: &str) {
        self.sections.push(Section { heading: heading.to_owned(), blocks: Vec::new() });
    }

    pub(crate) fn paragraph(&mut self, text: &str) {
        self.styled("", text);
    }

    /// A paragraph in one of the style sheet's classes; nothing if the text is empty.
    pub(crate) fn styled(&mut self, class: &'static str, text: &str) {
        if !text.is_empty() {
            self.blocks().push(Block::Paragraph { class, text: text.to_owned() });
        }
    }

    /// A paragraph that ends in a link.
    pub(crate) fn link(&mut self, before: &str, label: &str, path: &str) {
        let [before, label, path] = [before, label, path].map(str::to_owned);
        self.blocks().push(Block::Link { before, label, path });
    }

    pub(crate) fn code(&mut self, text: &str) {
        self.blocks().push(Block::Code(text.to_owned()));
    }

    /// Lines that must not be missed; nothing if there are none.
    pub(crate) fn callout(&mut self, class: &'static str, lines: &[String]) {
        if !lines.is_empty() {
            self.blocks().push(Block::Callout { class, lines: lines.to_vec() });
        }
    }

    pub(crate) fn list(&mut self, items: &[String]) {
        self.blocks().push(Block::List(items.to_vec()));
    }

    /// Shows a table, and keeps it as `tables/<id>.csv`.
    pub(crate) fn table(&mut self, id: &str, caption: Caption, table: &Table) {
        let caption = self.with_csv(id, caption, table);
        self.html_table(caption, HtmlTable::of(table));
    }

    pub(crate) fn html_table(&mut self, caption: Caption, table: HtmlTable) {
        let caption = caption.numbered("Table", &mut self.n_tables);
        self.blocks().push(Block::Table(caption, table));
    }

    /// Shows a figure, and keeps it as `figures/<id>.svg`.
    pub(crate) fn figure(&mut self, id: &str, caption: Caption, drawing: Drawing) {
        self.figure_in("", id, caption, drawing);
    }

    /// As [`figure`](Self::figure), with the file in `folder`, which is empty or ends in a slash.
    pub(crate) fn figure_in(&mut self, folder: &str, id: &str, caption: Caption, drawing: Drawing) {
        let (width, narrow, svg) = (drawing.width(), drawing.narrow.clone(), drawing.svg());
        let caption =
            self.attach(caption, "SVG", format!("{folder}figures/{}.svg", file_name(id)), svg.clone());
        let picture =
            Picture { caption: caption.numbered("Figure", &mut self.n_figures), svg, narrow, width };
        match self.blocks().last_mut() {
            Some(Block::Figures(row)) => row.push(picture),
            _ => self.blocks().push(Block::Figures(vec![picture])),
        }
    }

    /// Keeps a table as `tables/<id>.csv`, and links the caption to it.
    pub(crate) fn with_csv(&mut self, id: &str, caption: Caption, table: &Table) -> Caption {
        self.attach(caption, "CSV", format!("tables/{}.csv", file_name(id)), csv::render(table, None))
    }

    /// Keeps a file, and links the caption to it.
    pub(crate) fn attach(
        &mut self,
        caption: Caption,
        label: &'static str,
        path: String,
        contents: String,
    ) -> Caption {
        let caption = caption.linking(label, &path);
        self.files.push(File::new(path, contents));
        caption
    }

    /// The page under this file name, and then the files that it links to.
    pub(crate) fn finish(self, name: &str) -> Vec<File> {
        [File::new(name, format!("{self}\n"))].into_iter().chain(self.files).collect()
    }

    fn has_contents(&self) -> bool {
        const MOST_UNLISTED: usize = 2;
        self.sections.len() - 1 > MOST_UNLISTED
    }

    fn blocks(&mut self) -> &mut Vec<Block> {
        &mut self.sections.last_mut().expect("a page always has its opening").blocks
    }
}

/// Ids are meant to be safe already. Whatever they hold, no file or link leaves the output folder.
pub(crate) fn file_name(id: &str) -> String {
    id.replace(|symbol: char| !symbol.is_alphanumeric() && !"-_.".contains(symbol), "-")
}
