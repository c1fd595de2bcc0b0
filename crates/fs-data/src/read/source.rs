//! The bytes of a file or pipe: checksummed, decompressed and decoded as they stream past.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;
use sha2::{Digest, Sha256};

use super::error::{ReadError, Result};
use super::limits;

type Stream<'a> = Box<dyn Read + Send + 'a>;

/// What to give in place of a path, for the Wisconsin diagnostic breast cancer set (Street, Wolberg and
/// Mangasarian, 1993), in scikit-learn's copy.
pub const EXAMPLE: &str = "example:wdbc";

/// How much is read at a time, unless the caller asks for more.
pub(super) const BATCH_BYTES: usize = 1 << 20;

/// A buffered stream that hands out whole lines.
pub(super) struct Source<'a> {
    stream: Stream<'a>,
    stored: Tally,
    buffer: Vec<u8>,
    /// Takes the next bytes while the buffer is being parsed. Reusing it spares page faults.
    incoming: Vec<u8>,
    /// The unread whole lines are `buffer[start..end]`.
    start: usize,
    end: usize,
    is_exhausted: bool,
    line: usize,
}

impl<'a> Source<'a> {
    /// Opens a file, standard input for `-`, or the [`EXAMPLE`].
    pub fn open(path: &Path) -> Result<Self> {
        match path.to_str() {
            Some("-") => Self::new(io::stdin()),
            Some(EXAMPLE) => Self::new(&include_bytes!("../../data/wdbc.csv.gz")[..]),
            _ => Self::new(File::open(path)?),
        }
    }

    pub fn new(bytes: impl Read + Send + 'a) -> Result<Self> {
        let stored = Tally::default();
        let tallied = Box::new(Tallied { stream: bytes, tally: stored.clone() });
        // Twice, because a compressed R file or download is often compressed once more.
        let limited =
            Limited { stream: decompress(decompress(tallied)?)?, stored: stored.clone(), expanded: 0 };
        let stream =
            Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(limited));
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
    pub fn lines(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The number of the next line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether the buffer holds all that is left.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub fn stored_bytes(&self) -> u64 {
        self.stored.lock().0
    }

    pub fn consume(&mut self, bytes: usize, lines: usize) -> Result<()> {
        self.start += bytes;
        self.line += lines;
        limits::check_shape(self.line, 0)
    }

    /// Buffers more. What is unread at least doubles, so retrying on a long line takes linear time.
    pub fn fill(&mut self) -> Result<()> {
        self.fill_during(BATCH_BYTES.max(self.peek().len()), |_| ())?;
        self.drop_consumed()
    }

    /// Reads `wanted` more bytes while `work` runs on the buffered lines.
    pub fn fill_during<T: Send>(&mut self, wanted: usize, work: impl FnOnce(&[u8]) -> T + Send) -> Result<T> {
        let Self { stream, buffer, incoming, start, end, .. } = self;
        incoming.reserve(wanted);
        let (read, result) =
            rayon::join(|| stream.take(wanted as u64).read_to_end(incoming), || work(&buffer[*start..*end]));
        self.is_exhausted = read? < wanted;
        self.buffer.append(&mut self.incoming);
        Ok(result)
    }

    /// Frees what was consumed, and makes what was read since available as [`Self::lines`].
    pub fn drop_consumed(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        // A last CR may be half of a CRLF.
        let settled = self.buffer.strip_suffix(b"\r").unwrap_or(&self.buffer);
        let terminated = memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |last| last + 1);
        self.end = if self.is_exhausted { self.buffer.len() } else { terminated };
        limits::check_line(self.buffer.len() - terminated).map_err(|error| error.at(self.line))
    }

    /// All that is left, for formats that cannot be streamed.
    #[cfg(any(feature = "mat", feature = "r", feature = "excel"))]
    pub fn rest(&mut self) -> Result<Vec<u8>> {
        let mut rest = std::mem::take(&mut self.buffer).split_off(self.start);
        (self.start, self.end, self.is_exhausted) = (0, 0, true);
        self.stream.read_to_end(&mut rest)?;
        Ok(rest)
    }

    /// Reads to the end, which lets a decompressor verify the data, and gives the SHA-256 of the stored bytes.
    pub fn checksum(mut self) -> Result<String> {
        io::copy(&mut self.stream, &mut io::sink())?;
        Ok(hex(&self.stored.lock().1.finalize_reset()))
    }
}

/// The SHA-256 of `bytes` in hexadecimal, as in [`Reading::checksum`](super::Reading::checksum).
pub fn checksum(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Undoes the compression that the first bytes announce, whatever the file is called.
fn decompress(mut stream: Stream<'_>) -> Result<Stream<'_>> {
    let mut magic = Vec::new();
    stream.by_ref().take(6).read_to_end(&mut magic)?;
    let whole = Cursor::new(magic.clone()).chain(stream);
    Ok(match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(whole)),
        #[cfg(feature = "compression")]
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A'] => Box::new(bzip2::read::MultiBzDecoder::new(whole)),
        #[cfg(feature = "compression")]
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            const DICTIONARY_KB: u32 = 256 << 10;
            Box::new(lzma_rust2::XzReader::new_mem_limit(io::BufReader::new(whole), true, DICTIONARY_KB))
        }
        _ => Box::new(whole),
    })
}

/// The count and the hash of the stored bytes, shared with the reader at the bottom of the stack.
#[derive(Clone, Default)]
struct Tally(Arc<Mutex<(u64, Sha256)>>);

impl Tally {
    fn lock(&self) -> MutexGuard<'_, (u64, Sha256)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Tallied<R> {
    stream: R,
    tally: Tally,
}

impl<R: Read> Read for Tallied<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        let (count, hash) = &mut *self.tally.lock();
        *count += read as u64;
        hash.update(&buffer[..read]);
        Ok(read)
    }
}

struct Limited<'a> {
    stream: Stream<'a>,
    stored: Tally,
    expanded: u64,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        self.expanded += read as u64;
        limits::check_expansion(self.stored.lock().0, self.expanded)
            .map_err(io::Error::other::<ReadError>)?;
        Ok(read)
    }
}
