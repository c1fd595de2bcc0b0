#![doc = include_str!("../README.md")]

mod lock;
mod text;
mod whole;

pub use lock::FolderLock;
pub use text::read_text;
pub use whole::{finish_writing, write_regenerable, write_together, write_whole};
