//! A self-contained page: no script, and nothing to fetch.

use crate::element::{Element, style, tag};
use crate::svg::Drawing;
use crate::words::sentence;

/// A page under construction.
pub(crate) struct Page {
    title: String,
    /// What comes before the first section.
    opening: Element,
    sections: Vec<(String, Element)>,
    /// Figures that wait to be set side by side.
    figures: Vec<Element>,
    /// How many tables and figures there are so far, if they are numbered.
    n_tables: Option<usize>,
    n_figures: Option<usize>,
}

/// The words that go with a table or figure.
#[derive(Default)]
pub(crate) struct Caption {
    pub(crate) title: String,
    pub(crate) text: String,
    /// The label and path of each file that holds the same thing.
    pub(crate) files: Vec<(&'static str, String)>,
}

impl Caption {
    pub(crate) fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), files: Vec::new() }
    }

    fn element(&self, kind: &str, number: Option<usize>) -> Element {
        let number = number.map(|number| format!("{kind} {number}. ")).unwrap_or_default();
        let title = tag("b").text(number).text(sentence(&self.title));
        let links = self.files.iter().map(|(label, path)| link(label, path));
        tag("figcaption").child(title).text(" ").text(&self.text).children(links)
    }
}

impl Page {
    pub(crate) fn new(title: &str, subtitle: Option<&str>) -> Self {
        let subtitle = subtitle.map(|text| tag("p").class("subtitle").text(text));
        Self {
            title: title.to_owned(),
            opening: tag("header").child(tag("h1").text(title)).children(subtitle),
            sections: Vec::new(),
            figures: Vec::new(),
            n_tables: None,
            n_figures: None,
        }
    }

    /// Numbers the tables and figures. A study's page does not, since its titles cite the paper's numbers.
    pub(crate) fn numbered(self) -> Self {
        Self { n_tables: Some(0), n_figures: Some(0), ..self }
    }

    pub(crate) fn section(&mut self, heading: &str) {
        self.place_figures();
        let section = tag("section").attr("id", anchor(self.sections.len()));
        self.sections.push((heading.to_owned(), section.child(tag("h2").text(heading))));
    }

    pub(crate) fn add(&mut self, element: Element) {
        self.place_figures();
        self.current().push(element);
    }

    pub(crate) fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            self.add(tag("p").text(text));
        }
    }

    /// Lines that must not be missed; nothing if there are none.
    pub(crate) fn callout(&mut self, class: &str, lines: &[String]) {
        if !lines.is_empty() {
            let lines = lines.iter().map(|line| tag("p").text(line));
            self.add(tag("div").class(&format!("callout {class}")).children(lines));
        }
    }

    pub(crate) fn list(&mut self, items: &[String]) {
        self.add(tag("ul").children(items.iter().map(|item| tag("li").text(item))));
    }

    pub(crate) fn table(&mut self, caption: &Caption, table: Element) {
        self.n_tables = self.n_tables.map(|count| count + 1);
        let figure = tag("figure").child(caption.element("Table", self.n_tables));
        self.add(figure.child(tag("div").class("scroll").child(table)));
    }

    pub(crate) fn figure(&mut self, caption: &Caption, drawing: &Drawing) {
        self.n_figures = self.n_figures.map(|count| count + 1);
        let figure = tag("figure").class(if drawing.is_wide() { "wide" } else { "" });
        let picture = drawing.element(&caption.title);
        self.figures.push(figure.child(picture).child(caption.element("Figure", self.n_figures)));
    }

    pub(crate) fn finish(mut self) -> String {
        self.place_figures();
        let head = tag("head").children([
            tag("meta").attr("charset", "utf-8"),
            tag("meta").attr("name", "viewport").attr("content", "width=device-width, initial-scale=1"),
            tag("title").text(&self.title),
            style(include_str!("page.css")),
        ]);
        let headings = self.sections.iter().map(|(heading, _)| heading).enumerate();
        let contents = headings.map(|(index, heading)| link(heading, &format!("#{}", anchor(index))));
        let body = tag("body")
            .child(self.opening)
            .children((self.sections.len() > 2).then(|| tag("nav").children(contents)))
            .children(self.sections.into_iter().map(|(_, section)| section))
            .child(tag("footer").text(concat!("Made by genesift ", env!("CARGO_PKG_VERSION"), ".")));
        format!("<!DOCTYPE html>\n{}", tag("html").attr("lang", "en").child(head).child(body))
    }

    fn current(&mut self) -> &mut Element {
        self.sections.last_mut().map_or(&mut self.opening, |(_, section)| section)
    }

    fn place_figures(&mut self) {
        if !self.figures.is_empty() {
            let grid = tag("div").class("figures").children(self.figures.drain(..));
            self.current().push(grid);
        }
    }
}

pub(crate) fn link(label: &str, path: &str) -> Element {
    tag("a").attr("href", path).text(label)
}

fn anchor(section: usize) -> String {
    format!("section-{}", section + 1)
}
