//! A cursor over the fields of delimited text.
//!
//! It follows RFC 4180 as the `csv` crate does, which the tests compare it with. It exists for runs of blanks
//! and ARFF's quotes, and so that the scanner can take over and hand back at any field.

use std::borrow::Cow;

use crate::limits::MAX_COLUMNS;

/// How fields are separated and quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub separator: u8,
    /// Single quotes work too, a backslash escapes, and `%` starts a comment.
    pub is_arff: bool,
}

impl Dialect {
    pub const TABS: Self = Self::separated_by(b'\t');
    pub const ARFF: Self = Self { separator: b',', is_arff: true };

    pub const fn separated_by(separator: u8) -> Self {
        Self { separator, is_arff: false }
    }

    /// The bytes, beside line ends, that end a field with no quotes.
    pub fn separators(self) -> [u8; 2] {
        match self.separator {
            b' ' => *b" \t",
            _ if self.is_arff => *b",%",
            separator => [separator; 2],
        }
    }
}

pub(crate) struct Fields<'a> {
    text: &'a [u8],
    dialect: Dialect,
    position: usize,
    lines: usize,
    has_ended_record: bool,
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect) -> Self {
        Self { text, dialect, position: 0, lines: 0, has_ended_record: false }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// The number of line ends passed.
    pub fn lines(&self) -> usize {
        self.lines
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    /// Whether the field just read was the last of its record.
    #[inline(always)]
    pub fn has_ended_record(&self) -> bool {
        self.has_ended_record
    }

    /// The next record, or `None` at the end of the text or if a quote is still open there. A record with too
    /// many fields is cut off just past the limit.
    pub fn record(&mut self) -> Option<Vec<Cow<'a, [u8]>>> {
        self.rest().first()?;
        let mut fields = vec![self.field()?];
        while !self.has_ended_record && fields.len() <= MAX_COLUMNS {
            fields.push(self.field()?);
        }
        Some(fields)
    }

    /// Moves past the field that ends at `position`, in the same record.
    #[inline(always)]
    pub fn pass_field_at(&mut self, position: usize) {
        self.position = position;
        self.end_field();
    }

    /// The next field without its padding and quotes, or `None` if the text ends inside the quotes.
    pub fn field(&mut self) -> Option<Cow<'a, [u8]>> {
        self.skip_padding();
        let field = match self.rest().first() {
            Some(&quote) if quote == b'"' || quote == b'\'' && self.dialect.is_arff => {
                let mut field = self.quoted()?;
                let tail = self.bare();
                if !tail.is_empty() {
                    field.to_mut().extend(tail);
                }
                field
            }
            _ => self.bare().into(),
        };
        self.end_field();
        Some(field)
    }

    fn skip_padding(&mut self) {
        let is_padding = |&&byte: &&u8| byte == b' ' || byte == b'\t' && self.dialect.separator != b'\t';
        self.position += self.rest().iter().take_while(is_padding).count();
    }

    fn bare(&mut self) -> &'a [u8] {
        let (rest, [separator, other]) = (self.rest(), self.dialect.separators());
        let ends_field = |&byte: &u8| [separator, other, b'\n', b'\r'].contains(&byte);
        let length = rest.iter().position(ends_field).unwrap_or(rest.len());
        self.position += length;
        rest[..length].trim_ascii_end()
    }

    /// The text between the quote at the cursor and the one that closes it.
    pub fn quoted(&mut self) -> Option<Cow<'a, [u8]>> {
        let (&quote, mut rest) = self.rest().split_first()?;
        let escape = if self.dialect.is_arff { b'\\' } else { quote };
        let mut field = Cow::Borrowed(&[][..]);
        loop {
            let (part, after) = rest.split_at(memchr::memchr2(quote, escape, rest)?);
            if field.is_empty() {
                field = part.into()
            } else {
                field.to_mut().extend(part)
            }
            match *after {
                [b'\\', escaped, ..] => field.to_mut().push(escaped),
                [b'\\'] => return None,
                [_, second, ..] if second == escape && escape == quote => field.to_mut().push(quote),
                _ => {
                    let line_ends = memchr::memchr2_iter(b'\n', b'\r', &field);
                    self.lines += line_ends.filter(|&at| !field[at..].starts_with(b"\r\n")).count();
                    self.position = self.text.len() - after.len() + 1;
                    return Some(field);
                }
            }
            rest = &after[2..];
        }
    }

    #[inline(always)]
    fn end_field(&mut self) {
        if self.dialect.separator == b' ' {
            self.skip_padding();
            self.has_ended_record = matches!(self.rest().first(), None | Some(b'\n' | b'\r'));
        } else {
            self.has_ended_record = self.rest().first() != Some(&self.dialect.separator);
            self.position += usize::from(!self.has_ended_record);
        }
        if self.has_ended_record {
            self.position += match self.rest() {
                [b'\n', ..] => 1,
                rest => line_length(rest),
            };
            self.lines += 1;
        }
    }
}

/// The length of the first line, with its LF, CR or CRLF.
pub(crate) fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text)
        .map_or(text.len(), |at| at + 1 + usize::from(text[at..].starts_with(b"\r\n")))
}
