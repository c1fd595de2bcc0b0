//! The ways in which an ordinary file can carry its outcome with no marker.

use fs_core::Stream;
use rand::Rng;
use rand_distr::Exp1;

use super::study::{GENES, Study, normal};

/// One kind of study.
pub struct Flaw {
    pub name: &'static str,
    /// How far a real marker moves each of its genes, in standard deviations.
    pub effect: f64,
    pub draw: fn(f64, &mut Stream) -> Study,
    /// What a user who knows of the flaw would set.
    pub flags: &'static str,
}

const BY_PATIENT: &str = "group = 'patient'";
const PER_MILLION: &str = "normalize = 'cpm'";
const BY_BATCH: &str = "batch = 'batch'";

pub const FLAWS: [Flaw; 14] = [
    Flaw {
        name: "no flaw, 60 x 300",
        effect: 0.65,
        draw: |effect, stream| Study::of_classes(60, 300, effect, stream),
        flags: "",
    },
    Flaw {
        name: "replicates named `P01_rep1`",
        effect: 1.3,
        draw: |effect, stream| {
            replicates(effect, 0.8, stream)
                .with("sample", |row| format!("P{:02}_rep{}", row / 2, row % 2 + 1))
        },
        flags: BY_PATIENT,
    },
    Flaw {
        name: "patients under an unknown heading",
        effect: 1.3,
        draw: |effect, stream| replicates(effect, 0.8, stream).with("Proband", |row| row / 2 * 7 % 31),
        flags: "group = 'patient'\ndrop = ['Proband']",
    },
    Flaw {
        name: "replicates with no ids",
        effect: 1.3,
        draw: |effect, stream| replicates(effect, 0.5, stream),
        flags: BY_PATIENT,
    },
    Flaw {
        name: "one patient with 100 of 120 samples",
        effect: 1.8,
        draw: one_large_patient,
        flags: BY_PATIENT,
    },
    Flaw {
        name: "estimated counts of unequal depth",
        effect: 1.2,
        draw: estimated_counts,
        flags: PER_MILLION,
    },
    Flaw {
        name: "50 counted probes beside age",
        effect: 1.2,
        draw: |effect, stream| {
            Study::of_classes(40, 50, effect, stream)
                .counted(5.0, stream)
                .with("age", |_| stream.random_range(40..80))
        },
        flags: PER_MILLION,
    },
    Flaw {
        name: "sparse counts of unequal depth",
        effect: 2.5,
        draw: |effect, stream| Study::of_classes(60, 300, effect, stream).counted(-1.0, stream),
        flags: PER_MILLION,
    },
    Flaw {
        name: "a batch that follows the class",
        effect: 1.5,
        draw: |effect, stream| {
            let batch = |row: usize| usize::from((row < 30) == row.is_multiple_of(5));
            Study::of_classes(60, GENES, effect, stream).in_batches(batch, stream).with_sheet()
        },
        flags: BY_BATCH,
    },
    Flaw {
        name: "follow-up time beside the status",
        effect: 1.2,
        draw: follow_up,
        flags: "drop = ['OS_MONTHS']",
    },
    Flaw {
        name: "dates as `20230601`",
        effect: 1.2,
        draw: |effect, stream| {
            let date = |row: usize| 20_230_100 + 100 * (row / 4) + row * 11 % 28 + 1;
            Study::of_classes(40, GENES, effect, stream).with("drawn", date)
        },
        flags: "drop = ['drawn']",
    },
    Flaw {
        name: "a serial number under `Code`",
        effect: 1.2,
        draw: |effect, stream| {
            Study::of_classes(40, GENES, effect, stream).with("Code", |row| 1000 + 3 * row)
        },
        flags: "drop = ['Code']",
    },
    Flaw { name: "survival that differs by batch", effect: 1.0, draw: survival_in_batches, flags: BY_BATCH },
    Flaw { name: "a number, with replicates", effect: 1.0, draw: replicated_numbers, flags: BY_PATIENT },
];

/// Two samples from each of 30 patients.
fn replicates(effect: f64, noise: f64, stream: &mut Stream) -> Study {
    in_pairs(Study::of_classes(30, GENES, effect, stream), noise, stream)
}

fn in_pairs(patients: Study, noise: f64, stream: &mut Stream) -> Study {
    let rows = Vec::from_iter((0..2 * patients.genes.nrows()).map(|row| row / 2));
    patients.sampled(&rows, noise, stream).with("patient", |row| format!("K{}", row / 2)).hiding("patient")
}

fn one_large_patient(effect: f64, stream: &mut Stream) -> Study {
    let rows = Vec::from_iter((0..120).map(|row: usize| row.min(20)));
    Study::of_classes(21, 130, effect, stream)
        .sampled(&rows, 0.5, stream)
        .with("patient", |row| format!("K{}", rows[row]))
}

fn estimated_counts(effect: f64, stream: &mut Stream) -> Study {
    let mut study = Study::of_classes(40, 300, effect, stream).counted(4.0, stream);
    study.genes.mapv_inplace(|count| count * stream.random_range(0.9..1.0));
    study.with_sheet()
}

fn follow_up(effect: f64, stream: &mut Stream) -> Study {
    Study::new(&Vec::from_iter((0..40).map(|row| f64::from(row / 20))), GENES, effect, stream)
        .with("OS_STATUS", |row| ["0:LIVING", "1:DECEASED"][row / 20])
        .with("OS_MONTHS", |row| format!("{:.1}", [80.0, 20.0][row / 20] * stream.random_range(0.3..1.5)))
        .predicting("label = 'OS_STATUS'")
}

fn survival_in_batches(effect: f64, stream: &mut Stream) -> Study {
    let causes = Vec::from_iter((0..60).map(|_| normal(stream)));
    let mut lifetime = |row: usize| stream.sample::<f64, _>(Exp1) * [0.3, 1.5][row % 2] / causes[row].exp();
    let lifetimes = Vec::from_iter((0..60).map(&mut lifetime));
    Study::new(&causes, GENES, effect, stream)
        .in_batches(|row| row % 2, stream)
        .with("time", |row| format!("{:.4}", lifetimes[row].min(2.0)))
        .with("event", |row| u8::from(lifetimes[row] < 2.0))
        .predicting("time = 'time'\nevent = 'event'")
}

fn replicated_numbers(effect: f64, stream: &mut Stream) -> Study {
    let causes = Vec::from_iter((0..30).map(|_| normal(stream)));
    let patients = Study::new(&causes, GENES, effect, stream)
        .with("response", |row| format!("{:.3}", causes[row] + 0.5 * normal(stream)));
    in_pairs(patients, 0.5, stream).predicting("label = 'response'")
}
