//! From stored bytes to contents: checksummed, decompressed and decoded as they stream past.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;
use sha2::{Digest, Sha256};

use crate::error::{FormatError, Result};
use crate::limits;

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The contents of `stored`, with UTF-16 turned into UTF-8, and a tally that follows their reading.
pub(crate) fn unpack<'a>(stored: impl Read + Send + 'a) -> Result<(Stream<'a>, Tally)> {
    let tally = Tally::default();
    let tallied = Box::new(Tallied { stream: stored, tally: tally.clone() });
    // Twice, because a compressed R file or download is often compressed once more.
    let limited = Limited { stream: decompress(decompress(tallied)?)?, stored: tally.clone(), expanded: 0 };
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(limited);
    Ok((Box::new(decoded), tally))
}

/// The SHA-256 of `bytes` in hexadecimal, as in [`Grid::checksum`](crate::Grid::checksum).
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
pub(crate) struct Tally(Arc<Mutex<(u64, Sha256)>>);

impl Tally {
    pub fn n_bytes(&self) -> u64 {
        self.lock().0
    }

    pub fn checksum(&self) -> String {
        hex(&self.lock().1.clone().finalize())
    }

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

/// Fails once the contents are too large for their stored size.
struct Limited<'a> {
    stream: Stream<'a>,
    stored: Tally,
    expanded: u64,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        self.expanded += read as u64;
        limits::check_expansion(self.stored.n_bytes(), self.expanded)
            .map_err(io::Error::other::<FormatError>)?;
        Ok(read)
    }
}
