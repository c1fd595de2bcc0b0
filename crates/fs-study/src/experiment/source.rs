//! The text of an experiment file, for errors that name the line.

use std::fmt::Display;
use std::path::Path;

use crate::StudyError;

/// A file's name and decoded text.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads UTF-8, or UTF-16 with the byte-order mark that Windows editors write.
    pub fn read(path: &Path) -> Result<Self, StudyError> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path)
            .map_err(|error| StudyError::Experiment(format!("cannot read {name}: {error}")))?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self { name, text: text.into_owned() };
        match source.text.find([char::REPLACEMENT_CHARACTER, '\0']) {
            Some(offset) if malformed || source.text.contains('\0') => {
                Err(source.error_at(offset, "this is not UTF-8 text\nhelp: save the file as UTF-8"))
            }
            _ => Ok(source),
        }
    }

    /// An error at a byte offset.
    pub fn error_at(&self, offset: usize, message: impl Display) -> StudyError {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        StudyError::Experiment(format!("{}, line {line}: {}", self.name, message.to_string().trim_end()))
    }

    /// An error in the block that starts at `offset`. Filling in variables loses positions, so the line is
    /// that of the first word which the message quotes: in the block or after it, else in a grid before it.
    pub fn error_near(&self, offset: usize, message: impl Display) -> StudyError {
        let message = message.to_string();
        let quoted = message.split('`').nth(1).filter(|word| !word.is_empty());
        let found = quoted.and_then(|word| self.find(word, offset).or_else(|| self.find(word, 0)));
        self.error_at(found.unwrap_or(offset), message)
    }

    fn find(&self, word: &str, from: usize) -> Option<usize> {
        let joins = |symbol: char| symbol.is_alphanumeric() || symbol == '-';
        let starts = self.text.get(from..)?.match_indices(word).map(|(start, _)| from + start);
        starts.into_iter().find(|&start| {
            !self.text[..start].ends_with(joins) && !self.text[start + word.len()..].starts_with(joins)
        })
    }
}
