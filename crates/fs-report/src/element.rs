//! HTML and SVG elements. All text and attribute values are escaped here, and there is no other way in.

use std::fmt::{self, Display};

/// An element, with its attributes and content already written out.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    name: &'static str,
    attributes: String,
    content: String,
}

/// An empty element.
pub(crate) fn tag(name: &'static str) -> Element {
    Element { name, attributes: String::new(), content: String::new() }
}

/// A style sheet, which must be part of the program.
pub(crate) fn style(sheet: &'static str) -> Element {
    Element { content: sheet.to_owned(), ..tag("style") }
}

impl Element {
    pub(crate) fn attr(mut self, name: &'static str, value: impl Display) -> Self {
        self.attributes.extend([" ", name, "=\""]);
        escape(&value.to_string(), &mut self.attributes);
        self.attributes.push('"');
        self
    }

    /// Sets the classes, of which some may be empty.
    pub(crate) fn class(self, classes: &str) -> Self {
        if classes.trim().is_empty() { self } else { self.attr("class", classes.trim()) }
    }

    pub(crate) fn text(mut self, text: impl Display) -> Self {
        escape(&text.to_string(), &mut self.content);
        self
    }

    pub(crate) fn child(mut self, child: Element) -> Self {
        self.push(child);
        self
    }

    pub(crate) fn children(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.extend(children);
        self
    }

    pub(crate) fn push(&mut self, child: Element) {
        self.content += &child.to_string();
    }
}

impl Extend<Element> for Element {
    fn extend<I: IntoIterator<Item = Element>>(&mut self, children: I) {
        children.into_iter().for_each(|child| self.push(child));
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, content } = self;
        match *name {
            "meta" | "line" | "rect" | "circle" | "path" => writeln!(f, "<{name}{attributes}/>"),
            // A line break after one of these would show as a space, or only lengthen the file.
            "a" | "b" | "span" | "td" | "th" => write!(f, "<{name}{attributes}>{content}</{name}>"),
            _ => writeln!(f, "<{name}{attributes}>{content}</{name}>"),
        }
    }
}

fn escape(text: &str, out: &mut String) {
    for symbol in text.chars() {
        match symbol {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\n' => out.push('\n'),
            // XML has no way to write these, and one of them makes a whole figure unreadable.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.push(' '),
            _ => out.push(symbol),
        }
    }
}
