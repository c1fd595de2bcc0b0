//! What a column's heading says about whom it names.

use super::Naming;
use crate::read::ReadOptions;
use fs_formats::spelling::{is_in, words};

const PATIENTS: &str = "patient pat pt subject subj participant donor individual person animal mouse case";
const SAMPLES: &str = "sample specimen record";
const SUFFIXES: &str = "id no nr num number code name barcode identifier codenumber";
/// What tools call a column with no name, with or without a number; and last words that may announce an id.
const PLACEHOLDERS: &str = "x v var column unnamed level index";
const SERIALS: &str = "no nr number sno slno serial pid eid rid sid uid seqn";
/// Registers that number their patients, and short names for such numbers.
const REGISTERS: &str = "hospital hosp nhs chi chart clinic medicalrecord medrec mr study registration reg registry \
                         file folder insurance screening enrolment enrollment randomisation randomization";
const RECORD_NUMBERS: &str = "pid ptid ssn uhid upn urn";
const REMARKS: &str = "remark remarks comment comments notes";

/// Whether a column with this heading may name samples or patients.
pub(in crate::read) fn may_name_samples(heading: &str, options: &ReadOptions) -> bool {
    let is_chosen =
        [&options.id, &options.group].into_iter().flatten().any(|name| name.eq_ignore_ascii_case(heading));
    is_chosen || naming_by(heading).is_some()
}

/// What a heading promises. `ID1` and `PID1` are genes.
pub(super) fn naming_by(heading: &str) -> Option<Naming> {
    let has_number = heading.bytes().any(|byte| byte.is_ascii_digit()) && !heading.ends_with(['d', 'D']);
    if has_number { naming_by_numbered(heading) } else { naming_by_words(heading) }
}

fn naming_by_numbered(heading: &str) -> Option<Naming> {
    if heading.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("unnamed")) {
        return Some(Naming::RowNumber);
    }
    // `patient_id_1` is what a merge of two tables leaves, but `patient_1` is one patient.
    let stem = without_number(heading);
    let is_id = stem.len() > 3 && stem.len() < heading.len() && stem.ends_with(['d', 'D']);
    is_id.then(|| naming_by_words(stem)).flatten()
}

fn naming_by_words(heading: &str) -> Option<Naming> {
    let words = words(heading);
    let joined = words.concat();
    let names = |nouns: &str| {
        let mut rests = nouns.split(' ').filter_map(|noun| joined.strip_prefix(noun));
        rests.any(|rest| rest.is_empty() || is_in(SUFFIXES, rest))
    };
    let has_word = |list| words.iter().any(|word| is_in(list, word));
    let is_of_patient = has_word(PATIENTS) && !has_word(SAMPLES);
    // By themselves, `PT` and `PAT` are clinical tests.
    if names(PATIENTS) && !is_in("pt pat", &joined)
        || is_in("mrn subjid usubjid patientnbr", &joined)
        || is_of_register(&joined, heading)
    {
        Some(Naming::Patient)
    } else if names(SAMPLES) || is_in("id ids identifier name barcode accession geoaccession", &joined) {
        Some(Naming::Sample)
    } else if is_in("index idx no nr row rowid rownumber rownames obs", &joined) || heading == "#" {
        Some(Naming::RowNumber)
    } else if words.len() > 1 && words.last().is_some_and(|last| is_in("id barcode", last)) {
        Some(if is_of_patient { Naming::Patient } else { Naming::Other })
    } else {
        is_in(REMARKS, &joined).then_some(Naming::Other)
    }
}

/// Whether a heading, like `Hospital number` or `PID`, names patients but could also name a site or a disease.
pub(super) fn may_head_record_number(heading: &str) -> bool {
    is_of_register(&words(heading).concat(), heading)
}

fn is_of_register(joined: &str, heading: &str) -> bool {
    let register = ["no", "nr", "num", "number"].iter().find_map(|suffix| joined.strip_suffix(suffix));
    is_in(RECORD_NUMBERS, joined)
        || register
            .or(heading.ends_with('#').then_some(joined))
            .is_some_and(|register| is_in(REGISTERS, register))
}

fn without_number(heading: &str) -> &str {
    heading.trim_end_matches(|c: char| !c.is_alphabetic())
}

/// Whether a heading that could be a measurement's, like `X`, `...1` or `Lab No`, could also stand over row
/// numbers.
pub(super) fn may_head_serial(heading: &str) -> bool {
    heading.starts_with("...")
        || is_in(PLACEHOLDERS, without_number(heading))
        || words(heading).last().is_some_and(|last| is_in(SERIALS, last))
}
