#![doc = include_str!("../README.md")]

mod assays;
mod cell;
mod coded;
mod column;
mod error;
mod formats;
mod grid;
mod lexicon;
mod limits;
pub mod lists;
mod note;
pub mod number;
mod options;
mod order;
mod source;
pub mod spelling;
mod text;
mod transpose;
mod unpack;
mod words;

pub use assays::NonDetect;
pub use cell::Cell;
pub use coded::Coded;
pub use column::{Column, Content, Declared};
pub use error::{ErrorKind, FormatError};
pub use formats::cls::{is_cls, parse_cls};
pub use formats::parse;
pub use grid::{Grid, Order};
pub use lexicon::{Lexicon, Meaning};
pub use note::Note;
pub use number::Decimal;
pub use options::ParseOptions;
pub use order::natural_order;
pub use source::{EXAMPLE, SURVIVAL_EXAMPLE, Source};
pub use unpack::checksum;
pub use words::Words;
