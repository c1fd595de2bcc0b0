//! The text of an experiment file, for errors that name the line.

use std::path::Path;

use crate::{Mistake, StudyError};

/// A file's name and decoded text.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads UTF-8, or UTF-16 with the byte-order mark that Windows editors write.
    pub fn read(path: &Path) -> Result<Self, StudyError> {
        let text = fs_files::read_text(path).map_err(Mistake::new)?;
        let source = Self { name: path.display().to_string(), text };
        match source.text.find([char::REPLACEMENT_CHARACTER, '\0']) {
            Some(offset) => Err(source
                .error_at(offset, Mistake::new("this is not UTF-8 text").help("save the file as UTF-8"))),
            None => Ok(source),
        }
    }

    /// An error at a byte offset.
    pub fn error_at(&self, offset: usize, mistake: Mistake) -> StudyError {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Mistake { cause: format!("{}, line {line}: {}", self.name, mistake.cause.trim_end()), ..mistake }
            .into()
    }

    /// An error in the block that starts at `offset`. Filling in variables loses positions, so the line is
    /// that of the first word which the cause quotes: in the block or after it, else in a grid before it.
    pub fn error_near(&self, offset: usize, mistake: Mistake) -> StudyError {
        let quoted = mistake.cause.split('`').nth(1).filter(|word| !word.is_empty());
        let found = quoted.and_then(|word| self.find(word, offset).or_else(|| self.find(word, 0)));
        self.error_at(found.unwrap_or(offset), mistake)
    }

    fn find(&self, word: &str, from: usize) -> Option<usize> {
        let joins = |symbol: char| symbol.is_alphanumeric() || symbol == '-';
        let starts = self.text.get(from..)?.match_indices(word).map(|(start, _)| from + start);
        starts.into_iter().find(|&start| {
            !self.text[..start].ends_with(joins) && !self.text[start + word.len()..].starts_with(joins)
        })
    }
}
