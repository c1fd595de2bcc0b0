//! An experiment file: data sets, methods, protocols, and what to show.

pub(crate) mod claim;
pub(crate) mod file;
pub(crate) mod layout;
pub(crate) mod source;
pub(crate) mod template;

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use self::file::File;
use self::layout::SectionSpec;
use self::source::Source;
use crate::{Mistake, StudyError};

/// The version of the file format that is written. Version 1 differs only in that it reads its data literally.
pub(crate) const FORMAT: u32 = 2;

/// An experiment as written. A [`Plan`](crate::Plan) resolves it into cells.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub(crate) name: String,
    pub(crate) file: File,
    pub(crate) source: Source,
    /// Where relative paths start.
    pub(crate) folder: PathBuf,
}

impl Experiment {
    /// Reads an experiment file. Paths in it are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, StudyError> {
        let path = path.as_ref();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::from_source(Source::read(path)?, &stem, path.parent().unwrap_or(Path::new("")))
    }

    /// Reads an experiment from text. Paths in it are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self, StudyError> {
        Self::parse_in(Path::new(""), text)
    }

    pub(crate) fn parse_in(folder: &Path, text: &str) -> Result<Self, StudyError> {
        let source = Source { name: "the experiment".to_owned(), text: text.to_owned() };
        Self::from_source(source, "experiment", folder)
    }

    fn from_source(source: Source, stem: &str, folder: &Path) -> Result<Self, StudyError> {
        check_format(&source)?;
        let file: File = deserialize(&source)?;
        let name = slug(file.name.as_ref().map_or(stem, |name| name.get_ref()));
        Ok(Self { name, file, source, folder: folder.to_owned() })
    }

    /// The same experiment, with its root seed raised by `step`.
    #[must_use]
    pub fn reseeded(mut self, step: u64) -> Self {
        self.file.seed = self.file.seed.wrapping_add(step);
        self
    }

    /// Its name, safe as a file name: the `name` key, or else the file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its data sets.
    pub fn data_names(&self) -> Vec<&str> {
        self.file.data.iter().map(|data| data.get_ref().name.as_str()).collect()
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Its own sections, or else the standard ones.
    pub(crate) fn sections(&self) -> Vec<SectionSpec> {
        #[derive(Deserialize)]
        struct Standard {
            sections: Vec<SectionSpec>,
        }
        if self.file.sections.is_empty() {
            let standard = toml::from_str::<Standard>(include_str!("standard.toml"));
            return standard.expect("the standard sections are valid").sections;
        }
        self.file.sections.iter().map(|section| section.get_ref().clone()).collect()
    }
}

/// Looks at the version first, so that a newer file is not blamed for its new keys.
fn check_format(source: &Source) -> Result<(), StudyError> {
    #[derive(Deserialize)]
    struct Head {
        format: Option<Spanned<u32>>,
    }
    match deserialize::<Head>(source)?.format {
        Some(format) if (1..=FORMAT).contains(format.get_ref()) => Ok(()),
        Some(format) => {
            let cause = format!("this is format {}, which this genesift does not read", format.get_ref());
            Err(source.error_at(format.span().start, Mistake::new(cause).help("upgrade genesift")))
        }
        None => Err(source.error_at(
            0,
            Mistake::new("`format` is missing").help(format!("start with `format = {FORMAT}`")),
        )),
    }
}

fn deserialize<T: DeserializeOwned>(source: &Source) -> Result<T, StudyError> {
    toml::from_str(&source.text).map_err(|error| {
        source.error_at(error.span().map_or(0, |span| span.start), Mistake::new(error.message()))
    })
}

/// Lower-case letters, digits and single hyphens, for use in a file's name.
pub(crate) fn slug(text: &str) -> String {
    const MAX_LENGTH: usize = 80;
    let words = text.split(|symbol: char| !symbol.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = Vec::from_iter(words).join("-").to_ascii_lowercase();
    slug.truncate(MAX_LENGTH);
    if slug.is_empty() { "unnamed".to_owned() } else { slug }
}
