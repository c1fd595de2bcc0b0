//! The lines of a file or pipe, a batch at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::Result;
use crate::limits;
use crate::text::line_length;
use crate::unpack::{Stream, Tally, unpack};

/// What to give in place of a path, for the Wisconsin diagnostic breast cancer set (Street, Wolberg and
/// Mangasarian, 1993), in scikit-learn's copy.
pub const EXAMPLE: &str = "example:wdbc";
/// That set, and the overall survival of The Cancer Genome Atlas's melanoma patients.
const EXAMPLES: [(&str, &[u8]); 2] = [
    (EXAMPLE, include_bytes!("../data/wdbc.csv.gz")),
    ("example:melanoma", include_bytes!("../data/melanoma.csv.gz")),
];

/// The contents of the built-in data set that `path` stands for, if it stands for one.
pub fn example(path: &Path) -> Option<&'static [u8]> {
    EXAMPLES.iter().find(|(name, _)| path == Path::new(name)).map(|&(_, contents)| contents)
}

/// How much is read at a time, unless the caller asks for more.
pub(crate) const BATCH_BYTES: usize = 1 << 20;

/// A buffered stream that hands out whole lines.
pub struct Source<'a> {
    stream: Stream<'a>,
    stored: Tally,
    buffer: Vec<u8>,
    /// Takes what follows the whole lines while those are being parsed. Then the two swap.
    incoming: Vec<u8>,
    /// The unread whole lines are `buffer[start..end]`.
    start: usize,
    end: usize,
    is_exhausted: bool,
    line: usize,
}

impl<'a> Source<'a> {
    /// Opens a file, standard input for `-`, or an [`example`].
    pub fn open(path: &Path) -> Result<Self> {
        match example(path) {
            Some(contents) => Self::new(contents),
            None if path == Path::new("-") => Self::new(io::stdin()),
            None => Self::new(File::open(path)?),
        }
    }

    /// Reads from any stream, which may be compressed.
    pub fn new(bytes: impl Read + Send + 'a) -> Result<Self> {
        let (stream, stored) = unpack(bytes)?;
        let mut source = Self {
            stream,
            stored,
            buffer: Vec::new(),
            incoming: Vec::new(),
            start: 0,
            end: 0,
            is_exhausted: false,
            line: 1,
        };
        source.fill()?;
        Ok(source)
    }

    /// The next bytes, whether or not they end a line.
    pub fn peek(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// The whole lines that are buffered. The last line of a file need not be terminated.
    pub(crate) fn lines(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The number of the next line, from 1.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// Whether the buffer holds all that is left.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub(crate) fn stored_bytes(&self) -> u64 {
        self.stored.n_bytes()
    }

    pub(crate) fn consume(&mut self, bytes: usize, lines: usize) -> Result<()> {
        self.start += bytes;
        self.line += lines;
        limits::check_shape(self.line, 0)
    }

    /// Buffers more. What is unread at least doubles, so retrying on a long line takes linear time.
    pub(crate) fn fill(&mut self) -> Result<()> {
        self.fill_during(BATCH_BYTES.max(self.peek().len()), |_| ())?;
        self.next_batch()
    }

    /// Reads `wanted` more bytes while `work` runs on the buffered lines. [`Self::next_batch`] comes next.
    pub(crate) fn fill_during<T: Send>(
        &mut self,
        wanted: usize,
        work: impl FnOnce(&[u8]) -> T + Send,
    ) -> Result<T> {
        let Self { stream, buffer, incoming, start, end, .. } = self;
        incoming.clear();
        incoming.extend_from_slice(&buffer[*end..]);
        incoming.reserve(wanted);
        let (read, result) =
            rayon::join(|| stream.take(wanted as u64).read_to_end(incoming), || work(&buffer[*start..*end]));
        self.is_exhausted = read? < wanted;
        Ok(result)
    }

    /// Frees what was consumed, and makes what was read since available as [`Self::lines`].
    pub(crate) fn next_batch(&mut self) -> Result<()> {
        self.incoming.splice(..0, self.buffer[self.start..self.end].iter().copied());
        std::mem::swap(&mut self.buffer, &mut self.incoming);
        self.start = 0;
        // A last CR may be half of a CRLF.
        let settled = self.buffer.strip_suffix(b"\r").unwrap_or(&self.buffer);
        let terminated = memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |last| last + 1);
        self.end = if self.is_exhausted { self.buffer.len() } else { terminated };
        self.check_lines()
    }

    /// Fails on a buffered line that is too long, whether or not its end has been read.
    fn check_lines(&self) -> Result<()> {
        let (mut rest, mut line) = (self.peek(), self.line);
        while limits::check_line(rest.len()).is_err() {
            let length = line_length(rest);
            limits::check_line(length).map_err(|error| error.at(line))?;
            (rest, line) = (&rest[length..], line + 1);
        }
        Ok(())
    }

    /// All that is left, for formats that cannot be streamed.
    #[cfg(any(feature = "mat", feature = "r", feature = "excel"))]
    pub(crate) fn rest(&mut self) -> Result<Vec<u8>> {
        let mut rest = std::mem::take(&mut self.buffer).split_off(self.start);
        (self.start, self.end, self.is_exhausted) = (0, 0, true);
        self.stream.read_to_end(&mut rest)?;
        Ok(rest)
    }

    /// Reads to the end, which lets a decompressor verify the data, and gives the SHA-256 of the stored
    /// bytes.
    pub(crate) fn checksum(mut self) -> Result<String> {
        io::copy(&mut self.stream, &mut io::sink())?;
        Ok(self.stored.checksum())
    }
}
