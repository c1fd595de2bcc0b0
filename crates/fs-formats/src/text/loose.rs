//! The fields of lines that no CSV tokenizer reads: ARFF, columns between blanks, and quotes that are padded or
//! escaped with a backslash.

use std::borrow::Cow;

use super::{Dialect, line_length};

const ARFF_STOPS: [u8; 3] = *b",\t%";

/// A cursor over the fields of one record.
pub(crate) struct Loose<'a> {
    rest: &'a [u8],
    dialect: Dialect,
    /// The bytes, beside line ends, that end a field with no quotes.
    stops: [u8; 3],
    has_ended_record: bool,
}

impl<'a> Loose<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect) -> Self {
        let stops = match dialect {
            Dialect::Separated(separator) => [separator; 3],
            Dialect::Blanks => *b" \t\t",
            // Between commas, KEEL leaves values with spaces unquoted.
            Dialect::Arff
                if text[..line_length(text)]
                    .iter()
                    .take_while(|&&byte| byte != b'%')
                    .any(|&byte| byte == b',') =>
            {
                ARFF_STOPS
            }
            Dialect::Arff => *b" \t%",
        };
        Self { rest: text, dialect, stops, has_ended_record: false }
    }

    /// Keeps spaces within ARFF's fields, even in a line with no comma.
    pub fn between_commas(self) -> Self {
        Self { stops: ARFF_STOPS, ..self }
    }

    /// Skips to `rest`, which is the end of the same text.
    pub fn continue_at(&mut self, rest: &'a [u8]) {
        self.rest = rest;
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn has_ended_record(&self) -> bool {
        self.has_ended_record
    }

    /// The next field without its padding and quotes, or `None` if the text ends inside the quotes. ARFF's gap,
    /// a `?` with no quotes, is an empty field.
    pub fn field(&mut self) -> Option<Cow<'a, [u8]>> {
        self.skip_padding();
        let field = match (self.rest.first(), self.dialect) {
            (Some(b'"'), _) | (Some(b'\''), Dialect::Arff) => {
                let mut field = self.quoted()?;
                if let tail @ [_, ..] = self.bare() {
                    field.to_mut().extend(tail);
                }
                field
            }
            (_, Dialect::Arff) => Some(self.bare()).filter(|&text| text != b"?").unwrap_or_default().into(),
            _ => self.bare().into(),
        };
        self.end_field();
        Some(field)
    }

    /// The text between the quote at the cursor and the one that closes it.
    pub fn quoted(&mut self) -> Option<Cow<'a, [u8]>> {
        let (&quote, mut rest) = self.rest.split_first()?;
        let mut field = Vec::new();
        loop {
            field.extend(rest.split_off(..memchr::memchr2(quote, b'\\', rest)?)?);
            let skipped = match *rest {
                [b'\\', ..] => usize::from(self.escapes(&rest[1..])),
                [_, second, ..] if second == quote => 1,
                _ => break,
            };
            field.push(*rest.get(skipped)?);
            rest = &rest[skipped + 1..];
        }
        self.rest = &rest[1..];
        Some(field.into())
    }

    /// Whether a backslash escapes what comes `after` it. R escapes only quotes, and in CSV `"C:\data\"` is whole.
    fn escapes(&self, after: &[u8]) -> bool {
        let ends_field = |rest: &[u8]| rest.first().is_none_or(|next| self.is_stop(*next));
        match (self.dialect, after) {
            (Dialect::Arff, _) | (Dialect::Blanks, [b'"', ..]) => true,
            (_, [b'"', b'"', rest @ ..]) => ends_field(rest),
            (_, [b'"', rest @ ..]) => !ends_field(rest),
            _ => false,
        }
    }

    fn is_stop(&self, byte: u8) -> bool {
        let [a, b, c] = self.stops;
        byte == a || byte == b || byte == c || byte == b'\n' || byte == b'\r'
    }

    fn bare(&mut self) -> &'a [u8] {
        let length = self.rest.iter().position(|&byte| self.is_stop(byte)).unwrap_or(self.rest.len());
        self.rest.split_off(..length).unwrap_or_default().trim_ascii_end()
    }

    fn skip_padding(&mut self) {
        let is_padding = |&&byte: &&u8| byte == b' ' || byte == b'\t' && self.dialect != Dialect::TABS;
        self.rest = &self.rest[self.rest.iter().take_while(is_padding).count()..];
    }

    fn end_field(&mut self) {
        self.skip_padding();
        match (self.rest.first(), self.dialect) {
            (None | Some(b'\n' | b'\r'), _) | (Some(b'%'), Dialect::Arff) => {
                self.has_ended_record = true;
                self.rest = &self.rest[line_length(self.rest)..];
            }
            (Some(&next), dialect) if next == dialect.separator() => self.rest = &self.rest[1..],
            _ => {}
        }
    }
}
