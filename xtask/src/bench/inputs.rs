//! The tables that are timed. Each is a file, so that both sides see the same numbers.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use fs_core::Seed;
use fs_data::{Dataset, Planted, Preparation, ReadOptions, Samples, Scale};
use tempfile::TempDir;

pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data");

pub const SEED: Seed = Seed(0);
/// The rows and features of the breast microarray.
pub const WIDE: (usize, usize) = (97, 24_481);
/// The rows and features of the SEER registry extract.
pub const TALL: (usize, usize) = (137_386, 17);

pub struct Input {
    pub name: String,
    pub path: PathBuf,
    pub data: Dataset,
}

impl Input {
    fn read(name: &str, path: PathBuf) -> Result<Rc<Self>> {
        let data = fs_data::read(&path, &ReadOptions::default())?.data;
        Ok(Rc::new(Self { name: name.to_owned(), path, data }))
    }

    /// Every row and feature, with gaps filled.
    pub fn samples(&self, scale: Scale) -> Samples {
        samples(&self.data, scale)
    }
}

pub fn samples(data: &Dataset, scale: Scale) -> Samples {
    let features = Vec::from_iter(0..data.table().n_features());
    Preparation { scale, ..Preparation::default() }.samples(&data.all_rows(), &features)
}

pub struct Inputs {
    scratch: TempDir,
    wide: Option<PathBuf>,
}

impl Inputs {
    pub fn new(wide: Option<PathBuf>) -> Result<Self> {
        let fetched = Path::new(DATA).join("cache/breast.csv.gz");
        Ok(Self { scratch: TempDir::new()?, wide: wide.or(fetched.exists().then_some(fetched)) })
    }

    /// A folder that goes with these inputs.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn packaged(&self, name: &str) -> Result<Rc<Input>> {
        Input::read(name, Path::new(DATA).join(format!("{name}.csv.gz")))
    }

    pub fn wide(&self) -> Result<Rc<Input>> {
        let Some(path) = &self.wide else { return self.synthetic(WIDE) };
        Input::read(&path.file_prefix().unwrap_or_default().to_string_lossy(), path.clone())
    }

    /// Normal noise to three decimals, with a few features that carry two classes.
    pub fn synthetic(&self, (samples, features): (usize, usize)) -> Result<Rc<Input>> {
        let path = self.scratch.path().join(format!("{samples}x{features}.csv"));
        if !path.exists() {
            write_csv(&Planted { samples, features, ..Planted::default() }.generate(SEED)?, &path)?;
        }
        Input::read(&format!("synthetic {samples} x {features}"), path)
    }
}

fn write_csv(data: &Dataset, path: &Path) -> Result<()> {
    let mut file = csv::Writer::from_path(path)?;
    let names = (0..data.table().n_features()).map(|feature| format!("x{feature}"));
    file.write_record(names.chain(["class".to_owned()]))?;
    for (row, label) in data.table().values().rows().into_iter().zip(data.labels()) {
        file.write_record(row.iter().map(|value| format!("{value:.3}")).chain([format!("c{label}")]))?;
    }
    Ok(file.flush()?)
}
