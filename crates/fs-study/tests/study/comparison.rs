use fs_core::Spec;
use fs_select::Toolbox;
use fs_study::document::Plot;
use fs_study::{Choices, Comparison, Plan};

use crate::support::{Lab, bundled, cell, noise};

#[test]
fn every_search_gets_the_same_budget_and_the_baselines_always_take_part() {
    let (lab, toolbox) = (Lab::new(), Toolbox::default());
    lab.write("it's \"odd\".csv", noise(2));
    let data = [lab.path("noise.csv"), lab.path("it's \"odd\".csv"), bundled("hepatitis")];
    let comparison = Comparison {
        runs: 3,
        evaluations: 45,
        ..Comparison::new(data, ["hho", "gwo-hho", "hho"].map(Spec::new))
    };
    let experiment = comparison.experiment(&toolbox).unwrap();
    let document = Plan::new(&experiment, &Choices::default(), &toolbox).unwrap().run(|_| {}).document();

    assert_eq!(document.warnings, [] as [String; 0]);
    for search in ["hho", "gwo-hho", "random"] {
        assert_eq!(cell(&document, "scores", search, "evaluations, nested"), "45");
    }
    let ids =
        Vec::from_iter(document.sections[0].tables.iter().map(|table| (table.id.as_str(), table.rows.len())));
    assert_eq!(
        ids,
        [("ranking-noise", 4), ("ranking-it-s-odd", 4), ("ranking-hepatitis", 4), ("friedman", 4)]
    );
    let Plot::CriticalDifference { methods, critical_difference, .. } = &document.sections[0].figures[0].plot
    else {
        panic!("no diagram")
    };
    // Demšar's q of 2.569 for four methods, times sqrt(4 * 5 / (6 * 3)).
    approx::assert_abs_diff_eq!(*critical_difference, 2.708, epsilon = 1e-3);
    approx::assert_abs_diff_eq!(
        methods.iter().map(|method| method.mean_rank).sum::<f64>(),
        10.0,
        epsilon = 1e-9
    );
}

#[test]
fn an_unknown_method_or_a_repeated_data_set_is_refused() {
    let error = |data: &[&str], method| {
        let comparison = Comparison::new(data.iter().map(|name| bundled(name)), [Spec::new(method)]);
        comparison.experiment(&Toolbox::default()).unwrap_err().to_string()
    };
    assert!(error(&["wdbc"], "gow").starts_with("unknown method `gow`"));
    assert!(error(&["wdbc", "wdbc"], "gwo").contains("given twice"));
}
