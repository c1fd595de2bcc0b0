//! Bioconductor's containers: matrices with features in rows, and a data frame about each side.
//!
//! They are known by their slots, so that subclasses such as SingleCellExperiment and DESeqDataSet are too.

use super::matrix;
use super::object::Object;
use crate::ParseOptions;
use crate::column::Declared;
use crate::error::Result;
use crate::formats::vectors::Vector;
use crate::grid::Grid;

/// What edgeR, DESeq2 and scran compute about each sample's depth.
const DEPTHS: [&str; 3] = ["lib.size", "norm.factors", "sizeFactor"];

#[derive(Clone)]
pub(super) struct Container<'a> {
    /// The matrices, with the usual one first.
    pub assays: Vec<(&'a str, &'a Object)>,
    samples: Option<&'a Object>,
    features: Option<&'a Object>,
    feature_names: Option<&'a Object>,
}

impl<'a> Container<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        Self::summarized_experiment(object)
            .or_else(|| Self::expression_set(object))
            .or_else(|| Self::list(object))
    }

    fn summarized_experiment(object: &'a Object) -> Option<Self> {
        let (assays, samples) = (object.attribute("assays")?, object.attribute("colData")?);
        // Before Bioconductor 3.10, the assays lay in the environment of a reference class.
        let in_environment = || {
            ["data", ".->data"]
                .iter()
                .filter_map(|name| assays.attribute(".xData")?.member(name))
                .find(|list| !list.members().is_empty())
        };
        let names: [&[&str]; 3] =
            [&["rowRanges", "ranges", "NAMES"], &["rowRanges", "partitioning", "NAMES"], &["NAMES"]];
        Some(Self {
            assays: assays.attribute("data").or_else(in_environment)?.members(),
            samples: Some(samples),
            features: object.attribute("rowRanges").unwrap_or(object).attribute("elementMetadata"),
            feature_names: names.iter().filter_map(|path| object.slot(path)).find(|names| names.length() > 0),
        })
    }

    fn expression_set(object: &'a Object) -> Option<Self> {
        let mut assays = object.attribute("assayData")?.members();
        assays.sort_by_key(|&(name, _)| (name != "exprs", name));
        let [samples, features] = ["phenoData", "featureData"].map(|name| object.slot(&[name, "data"]));
        Some(Self { assays, samples, features, feature_names: None })
    }

    /// edgeR's DGEList and limma's EList.
    fn list(object: &'a Object) -> Option<Self> {
        let kinds =
            [("DGEList", "counts", "samples"), ("EList", "E", "targets"), ("EListRaw", "E", "targets")];
        let (_, values, samples) = kinds.into_iter().find(|(class, ..)| object.is_a(class))?;
        let assays = vec![(values, object.member(values)?)];
        Some(Self {
            assays,
            samples: object.member(samples),
            features: object.member("genes"),
            feature_names: None,
        })
    }

    /// One of the matrices, with samples in rows.
    pub fn grid(&self, assay: &Object, stored_bytes: u64, options: &ParseOptions<'_>) -> Result<Grid> {
        let (n_features, n_samples) = matrix::shape(assay).unwrap_or_default();
        let sample_names = self.samples.and_then(Object::row_names).filter(|names| names.len() == n_samples);
        let has_own_names = assay
            .attribute("dimnames")
            .is_some_and(|names| names.items().get(1).is_some_and(|names| names.length() > 0));
        let names = [self.feature_names.and_then(Object::texts), sample_names.filter(|_| !has_own_names)];
        let mut grid = matrix::grid(assay, names, stored_bytes, options)?;
        // The containers keep their data frames in the order of the matrix.
        let columns = |frame: Option<&'a Object>, length: usize| {
            frame
                .into_iter()
                .flat_map(Object::columns)
                .filter(move |vector| vector.texts.len() == length)
                .map(Vector::into_column)
        };

        grid.columns.extend(columns(self.features, n_features));
        let mut grid = grid.turned(&[]);
        for mut column in columns(self.samples, n_samples) {
            if DEPTHS.contains(&column.name.as_str()) {
                column.declared = Declared::Ignored("a measure of depth");
            }
            grid.columns.push(column);
        }
        Ok(grid)
    }
}
