//! Stored cells are reused for as long as `RESULTS_VERSION` stays, so no result may change without it.

use std::collections::BTreeMap;

use fs_select::Toolbox;
use fs_study::RESULTS_VERSION;
use sha2::{Digest, Sha256};

use crate::support::{Lab, bundled};

/// A short recipe for each registered method, and for each kind of preparation.
fn recipes() -> BTreeMap<String, String> {
    let toolbox = Toolbox::default();
    let mut recipes = BTreeMap::new();
    let mut add = |name: &str, recipe: String| recipes.insert(name.to_owned(), recipe);
    for name in toolbox.optimizers.entries().iter().map(|entry| entry.name) {
        // Exhaustive search refuses a budget that does not cover every subset.
        let limit = if name == "exhaustive" { "max-size = 2, " } else { "" };
        let stage = format!("search = '{name}', evaluations = 130, inner = 'holdout:0.3'");
        add(name, format!("{limit}stages = [{{ {stage} }}]"));
    }
    for name in toolbox.selectors.entries().iter().map(|entry| entry.name) {
        add(name, format!("size = 3, stages = [{{ search = '{name}' }}]"));
    }
    for name in toolbox
        .filters
        .entries()
        .iter()
        .map(|entry| entry.name)
        .filter(|name| toolbox.filters.parse(name).unwrap().handles(fs_core::OutcomeKind::Classes))
    {
        add(name, format!("stages = [{{ filter = '{name}', keep = 5 }}]"));
    }
    for name in toolbox
        .models
        .entries()
        .iter()
        .map(|entry| entry.name)
        .filter(|name| toolbox.models.parse(name).unwrap().regression().is_none())
    {
        add(name, format!("model = '{name}'"));
    }
    add("smote", "scale = 'robust', impute = 'mean', balance = 'smote'".to_owned());
    add("both", "scale = 'minmax', impute = 'adjacent', balance = 'both'".to_owned());
    recipes
}

#[test]
fn results_change_only_with_the_results_version() {
    let (lab, recipes) = (Lab::new(), recipes());
    let mut text = format!(
        "format = 1\nruns = 1\nprotocols = {{ shuffled = {{}}, nested.folds = 2 }}\ndata = [{{ name = 'd', path = '{}' }}]\n",
        bundled("heart-cleveland").display()
    );
    for (name, recipe) in &recipes {
        text += &format!("[[methods]]\nname = '{name}'\nrescore = 2\nrecipe = {{ {recipe} }}\n");
    }
    lab.run(&lab.plan(text));
    let line = |name: &String| {
        let digest = Sha256::digest(
            serde_json::json!([lab.runs(name, "nested"), lab.runs(name, "shuffled")]).to_string(),
        );
        format!("{name} {}\n", String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}"))))
    };
    let found = String::from_iter(recipes.keys().map(line));

    let path = format!("{}/tests/fixtures/results-v{RESULTS_VERSION}.txt", env!("CARGO_MANIFEST_DIR"));
    let Ok(recorded) = std::fs::read_to_string(&path) else {
        fs_files::write_whole(path.as_ref(), found).unwrap();
        panic!("recorded {path}: commit it in place of the last version's");
    };
    // A method that was added since has no stored cells to go stale.
    let changed = Vec::from_iter(recorded.lines().filter(|line| !found.contains(line)));
    assert!(
        changed.is_empty(),
        "these results changed, so raise RESULTS_VERSION and run this again: {changed:?}"
    );
}
