//! Which of two classes is the disease or the event.

use fs_formats::spelling::{is_in, words};

/// Words that deny the rest of a name, as in `no recurrence`, `disease free` and `adjacent normal tissue`.
const DENIALS: &str = "no non not without free neg negative absent none never false normal healthy control \
                       controls ctrl ctl sham adjacent benign alive living live survived survivor censored untreated wildtype wild";
/// Names, or beginnings as in `0:LIVING`, that stand for absence.
const NEGATIVE_CODES: &str = "0 -1 b n hc nc cn con wt nat good low";
/// Words for a disease or an event.
const CONDITIONS: &str = "yes true pos positive present case cases patient patients disease diseased tumor tumour \
                          cancer carcinoma malignant dead death deceased died die event relapse relapsed \
                          recurred recurrence progressed progression progressive metastatic";

/// Which of two classes their names show to be the disease or the event, if they do.
pub(crate) fn by_name(classes: [&str; 2]) -> Option<usize> {
    let leaning = |own: &str, other: &str| {
        let (words, other) = (words(own), words(other).concat());
        let negates_other = |start| words.concat().strip_prefix(start) == Some(other.as_str());
        let first = own.split([' ', '_', ':']).next().unwrap_or_default();
        if words.iter().any(|word| is_in(DENIALS, word)) || ["non", "un", "no"].into_iter().any(negates_other)
        {
            -2
        } else if words.iter().any(|word| is_in(CONDITIONS, word)) {
            1
        } else {
            -i32::from(is_in(NEGATIVE_CODES, first) || own.ends_with('-'))
        }
    };
    let (first, second) = (leaning(classes[0], classes[1]), leaning(classes[1], classes[0]));
    (first != second).then_some(usize::from(second > first))
}

/// The positive one of two classes: by their names, or else the rarer.
pub(crate) fn likely(classes: &[String], counts: &[usize]) -> usize {
    by_name([&classes[0], &classes[1]]).unwrap_or(usize::from(counts[1] <= counts[0]))
}
