//! Limits on size, well above real use, so that a damaged or hostile file is refused quickly.

use crate::error::{ErrorKind, FormatError, Result};

const MAX_ROWS: usize = 10_000_000;
pub(crate) const MAX_COLUMNS: usize = 2_000_000;
const MAX_CELLS: usize = 500_000_000;
const MAX_LINE_BYTES: usize = 128 << 20;
const MAX_BYTES: u64 = 16 << 30;

/// Up to this size, contents may be any number of times larger than the file that stores them.
const FREE_BYTES: u64 = 256 << 20;
/// Real tables of mostly zeros compress some hundred times; a run of one byte, a thousand times.
const MAX_EXPANSION: u64 = 500;

fn refuse_if(exceeded: bool, what: impl FnOnce() -> String) -> Result<()> {
    if !exceeded {
        return Ok(());
    }
    Err(FormatError::new(
        ErrorKind::TooLarge,
        format!("the file is too large: it passes the limit of {}", what()),
    )
    .help("if it is not damaged, keep only the samples and features that you need"))
}

pub(crate) fn check_shape(rows: usize, columns: usize) -> Result<()> {
    refuse_if(rows > MAX_ROWS, || format!("{MAX_ROWS} rows"))?;
    refuse_if(columns > MAX_COLUMNS, || format!("{MAX_COLUMNS} columns"))?;
    refuse_if(rows.saturating_mul(columns) > MAX_CELLS, || format!("{MAX_CELLS} cells"))
}

pub(crate) fn check_line(bytes: usize) -> Result<()> {
    refuse_if(bytes > MAX_LINE_BYTES, || format!("{} MB a line", MAX_LINE_BYTES >> 20))
}

/// Checks the size that `stored` bytes have once decompressed, or with their omitted cells filled in.
pub(crate) fn check_expansion(stored: u64, expanded: u64) -> Result<()> {
    refuse_if(expanded > MAX_BYTES, || format!("{} GB, decompressed", MAX_BYTES >> 30))?;
    refuse_if(expanded > FREE_BYTES.max(stored * MAX_EXPANSION), || {
        format!("{MAX_EXPANSION} times its stored size, once unpacked")
    })
}

/// Checks the full shape of a table whose file, of `stored` bytes, omits cells.
pub(crate) fn check_sparse(stored: u64, rows: usize, columns: usize) -> Result<()> {
    check_shape(rows, columns)?;
    check_expansion(stored, (rows * columns * size_of::<f64>()) as u64)
}

/// The room that the contents of one binary file may take, as they are unpacked.
#[cfg(any(feature = "excel", feature = "mat", feature = "r"))]
pub(crate) struct Budget {
    stored: u64,
    spent: u64,
}

#[cfg(any(feature = "excel", feature = "mat", feature = "r"))]
impl Budget {
    pub fn new(stored: u64) -> Self {
        Self { stored, spent: 0 }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes as u64);
        check_expansion(self.stored, self.spent)
    }
}
