//! What a heading says. This is the weakest evidence: it counts only where the values fit it, and never for a gene.

use fs_formats::spelling::{is_in, is_named, words};

const LABELS: &str = "class classes classlabel label labels target";
const LIKELY_LABELS: &str = "y classification diagnosis dx outcome status condition group phenotype response \
                             disease diseasestate diseasestatus subtype selector";
const PATIENTS: &str =
    "patient pat pt subject subj usubj participant donor individual person animal mouse case";
const SAMPLES: &str = "sample specimen record";
const FEATURES: &str =
    "gene genes probe probeset feature ensembl entrez hugo symbol protein transcript otu idref";
const BATCHES: &str = "batch plate run centre center flowcell lane sentrix";
/// What may follow any of those nouns. The first two, and then the numbers, make an id of any other noun too.
const IDS: &str = "id barcode";
const NUMBERS: &str = "no nr nbr num number";
const NAMES: &str = "code name identifier codenumber";
/// What is known of a patient beforehand: seldom the label, and never an id or a follow-up time.
const TRAITS: &str =
    "sex gender age race ethnicity weight height bmi smoker smoking pack education prothrombin protime";
const UNITS: &str = "time duration period day days week weeks wks month months mths year years yr yrs";
/// What tells of follow-up, in a heading or in the name of a class: the first anywhere in a word, the second as one.
const AFTERWARDS: &str = "surviva survive survivo follow death deceased mortal censor relaps recur progress";
const AFTERWARDS_IN_SHORT: &str = "surv survt os dfs pfs rfs mfs dss efs pfi dfi dmfs tte ttp fu fup contact event events \
                                   vital dead died die dod alive living cens cnsr";
/// A word of up to this many letters may be a unit, as in `OS (mo)` and `dfs_t`, or a gene's symbol, as `IDS` is.
pub(super) const SHORT_WORD: usize = 3;
const ANATOMY: &str = "tumor tumour primary anatomic anatomical biopsy body";

/// What a heading promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Says {
    Nothing,
    /// A name that can only mean the label.
    Label,
    LikelyLabel,
    Sample,
    Patient,
    /// The id of something else, such as a slide.
    Id,
    /// `Lab No`, but also `copy number`.
    Number,
    /// What tools call a column of row numbers.
    Index,
    Remarks,
    Batch,
    /// A centre, or a part of the body.
    Site,
    Date,
    Trait,
    /// A duration that is known only afterwards, such as `OS_MONTHS`.
    FollowUp,
    /// Any other duration.
    Duration,
    /// What happened during follow-up, such as `vital status`.
    Event,
}

impl Says {
    pub fn of(heading: &str) -> Self {
        let mut words = words(heading);
        // A merge of two tables leaves `patient_id_1`, but `patient_1` is one patient.
        if words.len() > 2 && words.last().is_some_and(|last| last.parse::<u8>().is_ok()) {
            words.pop();
        }
        let joined = words.concat();
        let has = |list| words.iter().any(|word| is_in(list, word));
        let ends_in = |list| words.len() > 1 && words.last().is_some_and(|last| is_in(list, last));
        let noun = words.iter().rfind(|word| !is_suffix(word)).map_or("", String::as_str);
        let is_duration = !has("per") && words.iter().any(|word| without_unit(word).len() < word.len());
        let is_afterwards = words.iter().any(|word| is_afterwards(without_unit(word)));
        // By themselves, `PT` and `PAT` are clinical tests.
        let is_patient = is_one_of(PATIENTS, &joined) && !is_in("pt pat", &joined) || joined == "mrn";
        match () {
            () if is_in(LABELS, &joined) => Self::Label,
            () if is_in(LIKELY_LABELS, &joined) => Self::LikelyLabel,
            () if has("date datum timestamp") || joined == "dob" => Self::Date,
            () if is_patient || ends_in(IDS) && has(PATIENTS) && !has(SAMPLES) => Self::Patient,
            () if is_one_of(SAMPLES, &joined) || is_in("id identifier name barcode accession", &joined) => {
                Self::Sample
            }
            () if words.len() <= 2 && joined.contains("batch")
                || [noun, &joined].iter().any(|name| is_one_of(BATCHES, name)) =>
            {
                Self::Batch
            }
            () if is_one_of("site", noun) && !has(ANATOMY) || joined == "hospital" => Self::Site,
            () if ends_in(IDS) => Self::Id,
            () if ends_in(NUMBERS) || joined == "pid" || heading.ends_with('#') && !words.is_empty() => {
                Self::Number
            }
            () if joined.starts_with("unnamed")
                || joined.is_empty()
                || is_in("index idx row obs", &joined) =>
            {
                Self::Index
            }
            () if is_in("remark remarks comment comments notes", &joined) => Self::Remarks,
            () if (is_afterwards || has("free")) && (is_duration || has("age interval length")) => {
                Self::FollowUp
            }
            () if has(TRAITS) => Self::Trait,
            () if is_duration => Self::Duration,
            () if is_afterwards => Self::Event,
            () => Self::Nothing,
        }
    }

    pub fn names_rows(self) -> bool {
        matches!(self, Self::Sample | Self::Patient | Self::Id | Self::Number)
    }

    /// Whether no gene, protein or pathway is called so. `cell death` may be one.
    pub fn is_unmistakable(self) -> bool {
        self.names_label() || matches!(self, Self::Patient | Self::Batch | Self::FollowUp)
    }

    pub fn names_label(self) -> bool {
        matches!(self, Self::Label | Self::LikelyLabel)
    }
}

/// Whether a heading is like `gene`, `ProbeID` or `Hugo_Symbol`.
pub(in crate::read) fn names_features(heading: &str) -> bool {
    let words = words(heading);
    let is_known = |word: &String| is_one_of(FEATURES, word) || is_suffix(word);
    is_one_of(FEATURES, &words.concat())
        || words.iter().all(is_known) && words.iter().any(|word| is_one_of(FEATURES, word))
}

/// Whether the name of a class, or the end of a heading, tells of follow-up.
pub(super) fn tells_of_follow_up(text: &str) -> bool {
    let words = words(text);
    let last = words.iter().rposition(|word| word.len() > SHORT_WORD).unwrap_or(0);
    words.iter().skip(last).any(|word| is_afterwards(word))
}

fn is_afterwards(word: &str) -> bool {
    is_in(AFTERWARDS_IN_SHORT, word) || AFTERWARDS.split(' ').any(|stem| word.contains(stem))
}

/// Whether a heading is like `status` or `Outcome`, under which codes such as 0 and 1 usually stand for an event.
pub(super) fn is_a_fate(heading: &str) -> bool {
    is_named("status outcome prognosis", heading)
}

/// Whether a heading is like `Final diagnosis`: too weak to name the label, but a rival to one that does.
pub(super) fn ends_like_a_label(heading: &str) -> bool {
    matches!(&words(heading)[..], [_, last] if is_in("outcome diagnosis response", last))
}

/// Whether a duration is the time until the event, like a plain `time`, `days to X`, or `graft days` beside
/// `graft failure`.
pub(super) fn is_time_until(duration: &str, event: &str) -> bool {
    let of_event = words(event);
    [String::new(), subject(event)].contains(&subject(duration))
        || words(duration).iter().any(|word| is_in("to until", word) || of_event.contains(word))
}

/// Whether a column of events with this heading marks those who did *not* have the event.
pub(in crate::read) fn marks_censoring(heading: &str) -> bool {
    let denies = |word: &String| word.starts_with("cens") || is_in("cnsr alive living survived", word);
    words(heading).iter().any(denies)
}

/// What a duration or an event is about: `os` for `OS_MONTHS` and `OS_STATUS`, and nothing for `time` and `status`.
pub(super) fn subject(heading: &str) -> String {
    let words = words(heading);
    let rest =
        words.iter().map(|word| without_unit(word).trim_end_matches("status").trim_end_matches("stat"));
    rest.filter(|word| !is_in("event censor censored cens cnsr to in", word)).collect()
}

/// `fu` for `futime`, and nothing for `days`.
fn without_unit(word: &str) -> &str {
    let glued = || ["time", "days", "months", "years"].iter().find_map(|unit| word.strip_suffix(unit));
    if is_in(UNITS, word) { "" } else { glued().unwrap_or(word) }
}

/// Whether `word` is one of the `nouns`, alone or as in `patientid`.
fn is_one_of(nouns: &str, word: &str) -> bool {
    nouns.split(' ').filter_map(|noun| word.strip_prefix(noun)).any(|rest| rest.is_empty() || is_suffix(rest))
}

fn is_suffix(word: &str) -> bool {
    [IDS, NUMBERS, NAMES].iter().any(|list| is_in(list, word))
}
