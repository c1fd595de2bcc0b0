//! Recipes that have a name.

use fs_core::SpecError;

use super::Recipe;
use crate::error::Result;

/// A built-in recipe file.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// What `--method` calls it.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
    /// Where it was published.
    pub citation: &'static str,
    /// Whether parts were rebuilt from a description, with no equations or code to check against.
    pub reconstruction: bool,
    /// The recipe file.
    pub toml: &'static str,
}

impl Preset {
    /// The default method, established ones, and the five studies'.
    pub const ALL: &[Self] = &[
        Self {
            name: "auto",
            summary: "the default: chooses genes, panel size and classifier inside the training rows",
            citation: "",
            reconstruction: false,
            toml: include_str!("../../presets/auto.toml"),
        },
        Self {
            name: "pairs",
            summary: "votes among comparisons of genes within each sample, which need no common scale",
            citation: "after Tan et al. 2005",
            reconstruction: false,
            toml: include_str!("../../presets/pairs.toml"),
        },
        Self {
            name: "lasso",
            summary: "the first features to enter the lasso path, refitted by ridge regression",
            citation: "Tibshirani 1996",
            reconstruction: false,
            toml: include_str!("../../presets/lasso.toml"),
        },
        Self {
            name: "elastic-net",
            summary: "as lasso, with half of the penalty a ridge",
            citation: "Zou and Hastie 2005",
            reconstruction: false,
            toml: include_str!("../../presets/elastic-net.toml"),
        },
        Self {
            name: "filter-de",
            summary: "information gain keeps 5% of the genes, then binary differential evolution with KNN",
            citation: "Cancers 16(23):3913, 2024",
            reconstruction: false,
            toml: include_str!("../../presets/filter-de.toml"),
        },
        Self {
            name: "gwo-hho",
            summary: "grey wolves with KNN gather a pool, then Harris hawks with an SVM pick up to 12 genes",
            citation: "AlShamlan and AlMazrua 2024, Computers, Materials & Continua 79(1):675",
            reconstruction: true,
            toml: include_str!("../../presets/gwo-hho.toml"),
        },
        Self {
            name: "gahba-dnn",
            summary: "a genetic honey badger search picks features and network settings together",
            citation: "Kamala Devi and Raja Sekar 2024, J. Intelligent & Fuzzy Systems, no. 4, 8037",
            reconstruction: true,
            toml: include_str!("../../presets/gahba-dnn.toml"),
        },
        Self {
            name: "igndo",
            summary: "generalized normal distribution optimisation with restarts, with KNN",
            citation: "Abdel-Basset et al. 2021, Computers, Materials & Continua 69:2883",
            reconstruction: true,
            toml: include_str!("../../presets/igndo.toml"),
        },
        Self {
            name: "gw-dto",
            summary: "guided whales alternate with dipper-throated optimisation, with KNN",
            citation: "Atteia et al. 2023, Computers, Materials & Continua 75(1):1883",
            reconstruction: true,
            toml: include_str!("../../presets/gw-dto.toml"),
        },
    ];
}

impl Recipe {
    /// The [`Preset`] of this name.
    pub fn preset(name: &str) -> Result<Self> {
        let preset = Preset::ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()));
        let preset = preset
            .ok_or_else(|| SpecError::unknown("method", name, Preset::ALL.iter().map(|known| known.name)))?;
        Self::from_toml(preset.toml)
    }
}
