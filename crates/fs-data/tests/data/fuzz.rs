//! A seeded mutation fuzzer. Whatever the bytes, reading must end, without a panic and in little memory.
//!
//! `FUZZ_FORMAT=arff FUZZ_SECONDS=600 cargo test -p fs-data --all-features --test data fuzz -- --ignored --nocapture`
//!
//! `FUZZ_FORMAT` may list several, with commas; without it, all take turns. `FUZZ_SEED` gives another sequence of inputs.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use fs_core::Seed;
use fs_data::{inspect, read_for_prediction};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::assays::{DIA_NN, MAXQUANT, OLINK, QUANTSTUDIO, SHEET};
use super::declared::{CBIOPORTAL, KEEL, MIXED_ARFF};
use super::formats::{ARFF, GCT, GEO, LIBSVM, SPARSE_ARFF};
use super::text::CLEAN;
use super::*;

const PATIENCE: Duration = Duration::from_secs(60);
const MAX_MEMORY_KB: u64 = 2 << 20;
const TOKENS: &[u8] = b",~;~\t~ ~\n~\r~\"~'~\\~{~}~%~#~:~?~-~.~0~1e999~4000000000~class~id~Total~\xc3\xa9~\0~\xff~\x7f\xff\xff\xff";

struct Target {
    format: &'static str,
    seeds: Vec<Vec<u8>>,
    /// Reads a mutant, and tells whether it was accepted.
    read: fn(&[u8], &ReadOptions) -> bool,
}

fn targets() -> Vec<Target> {
    let texts = |format, seeds: &[&str], read| Target {
        format,
        seeds: seeds.iter().map(|&seed| seed.into()).collect(),
        read,
    };
    let (european, in_rows) =
        (CLEAN.replace(',', ";").replace('.', ","), "S1 S2 S3\nclass a b b\nTP53 1 2 3\nMYC 4 5 6\n");
    vec![
        texts(
            "csv",
            &[CLEAN, &european, in_rows, "842302,\"M\",1.5\n857010,B,2\n85713,M,3\n", CBIOPORTAL],
            as_data,
        ),
        texts("assays", &[MAXQUANT, DIA_NN, OLINK, QUANTSTUDIO], beside_a_sheet),
        texts(
            "schema",
            &[&visits(), &visits().replace("class", "OS_STATUS,y").replace(",c", ",1,")],
            as_data,
        ),
        texts("predict", &[CLEAN, in_rows, LIBSVM], as_new_samples),
        texts("sheet", &["id,class,patient\nS3,b,P1\nS1,a,P2\nS2,b,P1\n", "3 2 1\n# a b\n0 1 1\n"], as_sheet),
        texts("arff", &[ARFF, SPARSE_ARFF, MIXED_ARFF, KEEL], as_data),
        texts("geo", &[GEO], as_data),
        texts("gct", &[GCT], as_data),
        texts("libsvm", &[LIBSVM], as_data),
        #[cfg(feature = "r")]
        Target {
            format: "r",
            seeds: [
                "frame.rds",
                "workspace.RData",
                "workspace-xz.RData",
                "expression-set.rds",
                "summarized.rds",
                "sparse.RData",
                "special.rds",
            ]
            .map(witness)
            .into(),
            read: as_data,
        },
        #[cfg(feature = "mat")]
        Target {
            format: "mat",
            seeds: [
                "samples-in-rows.mat",
                "genes-in-rows.mat",
                "cells.mat",
                "structure.mat",
                "sparse.mat",
                "cube.mat",
            ]
            .map(witness)
            .into(),
            read: as_data,
        },
        #[cfg(feature = "excel")]
        Target {
            format: "xlsx",
            seeds: vec![workbook::worksheet()],
            read: |sheet, options| as_data(&workbook::around(sheet), options),
        },
        #[cfg(feature = "excel")]
        Target {
            format: "xls",
            seeds: ["book.xls", "merged.xls", "formula.xls"].map(witness).into(),
            read: as_data,
        },
    ]
}

/// A table with a column of every role.
fn visits() -> String {
    let row = |row: usize| {
        let (patient, day) = (row / 2, 1 + row * 7 % 28);
        format!(
            "P{patient}_V{},{},202303{day:02},{day}.5,b{},<{day},{patient}.25,c{}\n",
            row % 2,
            100 + 3 * row,
            row % 3,
            patient % 2
        )
    };
    format!("sample,Code,seen,OS_MONTHS,plate,crp,TP53,class\n{}", String::from_iter((0..24).map(row)))
}

fn as_data(bytes: &[u8], options: &ReadOptions) -> bool {
    read_bytes("in", bytes, options).map(|reading| inspect(&reading.data)).is_ok()
}

fn beside_a_sheet(bytes: &[u8], options: &ReadOptions) -> bool {
    let sheet = file(SHEET);
    as_data(bytes, &ReadOptions { labels: Some(sheet.to_path_buf()), ..options.clone() })
}

fn as_new_samples(bytes: &[u8], options: &ReadOptions) -> bool {
    read_for_prediction(file(bytes), options, &[Feature::numeric("TP53")], Some("class"), &Origin::default())
        .is_ok()
}

fn as_sheet(bytes: &[u8], options: &ReadOptions) -> bool {
    let sheet = file(bytes);
    as_data(
        b"gene,S1,S2,S3\nMYC,1,2,3\nID1,4,5,6\n",
        &ReadOptions { labels: Some(sheet.to_path_buf()), ..options.clone() },
    )
}

/// A mutant archive would only fail its checksum, so the worksheet is mutated and packed again.
#[cfg(feature = "excel")]
mod workbook {
    use std::io::{Cursor, Write};

    const SHEET: &str = "xl/worksheets/sheet2.xml";

    fn archive() -> zip::ZipArchive<Cursor<Vec<u8>>> {
        zip::ZipArchive::new(Cursor::new(crate::witness("book.xlsx"))).unwrap()
    }

    pub fn worksheet() -> Vec<u8> {
        std::io::read_to_string(archive().by_name(SHEET).unwrap()).unwrap().into_bytes()
    }

    pub fn around(sheet: &[u8]) -> Vec<u8> {
        let (mut archive, mut writer) = (archive(), zip::ZipWriter::new(Cursor::new(Vec::new())));
        let replaced = archive.index_for_name(SHEET);
        for index in (0..archive.len()).filter(|&index| Some(index) != replaced) {
            writer.raw_copy_file(archive.by_index(index).unwrap()).unwrap();
        }
        writer
            .start_file(
                SHEET,
                zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
        writer.write_all(sheet).unwrap();
        writer.finish().unwrap().into_inner()
    }
}

fn mutant(target: &Target, rng: &mut impl Rng) -> (Vec<u8>, ReadOptions) {
    let tokens: Vec<&[u8]> = TOKENS.split(|&byte| byte == b'~').collect();
    let mut bytes = target.seeds.choose(rng).unwrap().clone();
    for _ in 0..rng.random_range(1..6) {
        let start = rng.random_range(0..=bytes.len());
        let span = |length: usize| start..bytes.len().min(start + length);
        let token = tokens.choose(rng).unwrap().to_vec();
        let (replaced, replacement) = match rng.random_range(0..12) {
            0..3 => (span(1), vec![rng.random()]),
            3..5 => (span(token.len()), token),
            5..8 => (span(0), token),
            8..10 => (span(rng.random_range(1..20)), Vec::new()),
            10 => (span(0), bytes[span(rng.random_range(1..60))].repeat(rng.random_range(1..10))),
            _ => (span(bytes.len()), Vec::new()),
        };
        bytes.splice(replaced, replacement);
    }
    (
        bytes,
        ReadOptions {
            transpose: rng.random_bool(0.1),
            no_header: rng.random_bool(0.1),
            ..ReadOptions::default()
        },
    )
}

/// Reads mutants while `go_on` says so of their count; gives how many were read, and how many accepted.
fn fuzz(targets: &[Target], seed: u64, go_on: impl Fn(usize) -> bool) -> (usize, usize) {
    // A thread of its own reads them, so that this one can notice a hang or a panic and show the input.
    let ((send_job, jobs), (send_verdict, verdicts)) = (channel(), channel());
    std::thread::spawn(move || {
        jobs.iter().try_for_each(|job: Box<dyn FnOnce() -> bool + Send>| send_verdict.send(job()))
    });
    let (mut rng, mut tried, mut accepted) = (Seed(seed).stream(), 0, 0);
    while go_on(tried) {
        let target = &targets[tried % targets.len()];
        let (bytes, options) = mutant(target, &mut rng);
        let (read, job) = (target.read, (bytes.clone(), options.clone()));
        send_job.send(Box::new(move || read(&job.0, &job.1))).unwrap();
        match verdicts.recv_timeout(PATIENCE) {
            Ok(verdict) => (tried, accepted) = (tried + 1, accepted + usize::from(verdict)),
            Err(failure) => {
                let what = if failure == RecvTimeoutError::Timeout { "hung" } else { "panicked" };
                panic!("{} {what} on \"{}\" with {options:?}", target.format, bytes.escape_ascii());
            }
        }
    }
    (tried, accepted)
}

/// The most memory that this process has used, where the system tells.
fn peak_memory_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

#[test]
fn mutants_are_read_or_refused() {
    let (tried, accepted) = fuzz(&targets(), 1, |tried| tried < 3000);
    assert!((tried / 20..tried / 2).contains(&accepted), "{accepted} of {tried} is no fair mixture");
}

#[test]
#[ignore = "runs for FUZZ_SECONDS of CPU time"]
fn a_long_run_of_mutants_is_read_or_refused_in_little_memory() {
    let number = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut targets = targets();
    if let Ok(formats) = std::env::var("FUZZ_FORMAT") {
        targets.retain(|target| formats.split(',').any(|format| format == target.format));
    }
    assert!(!targets.is_empty(), "FUZZ_FORMAT names no format that is compiled in");
    let (start, length) = (cpu_time::ProcessTime::now(), Duration::from_secs(number("FUZZ_SECONDS", 10)));
    let (tried, accepted) = fuzz(&targets, number("FUZZ_SEED", 2), |_| start.elapsed() < length);
    let peak = peak_memory_kb().unwrap_or(0);
    println!("{tried} mutants, {accepted} accepted, peak memory {} MB", peak >> 10);
    assert!(peak < MAX_MEMORY_KB);
}
