//! The compiled part of the `genesift` Python package. The typed front in `python/` is what users import.

mod data;
mod minimize;
mod panel;
mod select;
mod wording;
mod work;

use pyo3::prelude::*;

/// Runs the `genesift` command, and returns its exit code.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> PyResult<u8> {
    let launcher = [py.import("sys")?.getattr("executable")?.extract()?, "-m".into(), "genesift".into()];
    fs_cli::finish_files_on_signals();
    Ok(py.detach(|| fs_cli::run_hosted(&launcher, arguments, fs_select::Toolbox::default())))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        data::Labelled,
        minimize::{minimize_point, minimize_subset},
        panel::{Panel, Predicted, Validation},
        run_command,
        select::{Answer, choose, select},
    };
}
