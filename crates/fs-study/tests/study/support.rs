use std::path::PathBuf;

use fs_core::Seed;
use fs_meta::Random;
use fs_select::Toolbox;
use fs_study::document::Document;
use fs_study::{Choices, Experiment, Plan, Results, Shard, Store, StudyError, Tally};
use serde_json::Value;

/// A scratch folder that holds `noise.csv`: 40 rows of 200 features that say nothing of the two classes.
pub struct Lab(tempfile::TempDir);

/// The start of an experiment on that file.
pub const HEAD: &str = "format = 1\nruns = 5\ndata = [{ name = 'noise', path = 'noise.csv' }]\n";

pub fn bundled(name: &str) -> PathBuf {
    format!("{}/../../data/{name}.csv.gz", env!("CARGO_MANIFEST_DIR")).into()
}

/// A method's block with one search of 20 evaluations.
pub fn method(name: &str, search: &str) -> String {
    format!("[[methods]]\nname = '{name}'\nrecipe.stages = [{{ search = '{search}', evaluations = 20 }}]\n")
}

pub fn noise(seed: u64) -> String {
    let mut random = Random::new(Seed(seed));
    let mut text = String::from_iter((0..200).map(|feature| format!("g{feature},"))) + "class\n";
    for class in ["normal", "tumor"].repeat(20) {
        text.extend((0..200).map(|_| format!("{:.3},", random.normal())));
        text += &format!("{class}\n");
    }
    text
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        lab.write("noise.csv", noise(1));
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs_files::write_whole(&self.path(name), contents).unwrap();
    }

    pub fn plan_with(
        &self,
        text: impl AsRef<[u8]>,
        choices: &Choices,
        toolbox: &Toolbox,
    ) -> Result<Plan, StudyError> {
        self.write("trial.toml", text);
        Plan::new(&Experiment::read(self.path("trial.toml"))?, choices, toolbox)
    }

    pub fn plan(&self, text: impl AsRef<[u8]>) -> Plan {
        self.plan_with(text, &Choices::default(), &Toolbox::default()).unwrap()
    }

    /// Runs a plan into the folder `out`.
    pub fn run(&self, plan: &Plan) -> Tally {
        plan.run_into(&Store::create(self.path("out"), plan, false).unwrap(), Shard::default(), |_| {})
            .unwrap()
    }

    pub fn document(&self) -> Document {
        Results::read(self.path("out")).unwrap().document()
    }

    /// The files of a method's cells under a protocol.
    pub fn cells(&self, method: &str, protocol: &str) -> Vec<PathBuf> {
        let plan = json(&self.path("out/plan.json"));
        let arms = plan["arms"].as_array().unwrap().iter();
        let arms = arms.filter(|arm| arm["entrant"]["method"] == method && arm["protocol"] == protocol);
        let keys = arms.flat_map(|arm| arm["cells"].as_array().unwrap());
        keys.map(|key| self.path(&format!("out/cells/{}.json", key.as_str().unwrap()))).collect()
    }

    /// A method's stored runs, less their timings.
    pub fn runs(&self, method: &str, protocol: &str) -> Vec<Value> {
        let cells = self.cells(method, protocol).into_iter().map(|path| json(&path));
        let runs_of =
            |cell: Value| cell["runs"].as_array().unwrap_or_else(|| panic!("{method}: {cell}")).clone();
        let mut runs = Vec::from_iter(cells.flat_map(runs_of));
        runs.iter_mut().for_each(|run| run["seconds"] = 0.into());
        runs
    }
}

pub fn json(path: &std::path::Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The printed cell of a table, in the first row that has `key`.
pub fn cell(document: &Document, id: &str, key: &str, column: &str) -> String {
    let table = document.tables().find(|table| table.id == id).unwrap_or_else(|| panic!("no table {id}"));
    let column =
        table.columns.iter().position(|heading| heading == column).unwrap_or_else(|| panic!("{table:?}"));
    let row = table.rows.iter().find(|row| row.iter().any(|value| value.to_string() == key));
    row.unwrap_or_else(|| panic!("no row {key}"))[column].to_string()
}

/// Every table that does not hold timings.
pub fn repeatable(document: &Document) -> Vec<fs_study::document::Table> {
    document.tables().filter(|table| !table.timing).cloned().collect()
}
