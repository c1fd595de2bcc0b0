//! Matching the ids of two files, which tools often spell in two ways.

use foldhash::HashMap;

/// How alike two ids must be to name the same sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Exact,
    /// Apart from letter case, the kind of punctuation, and the `X` that R puts before a leading digit.
    Punctuation,
    /// Also apart from a folder and an ending, like `.CEL`, that our ids share. Only one side may have such
    /// an ending: `P1_tumour` is not `P1_normal`.
    OurAffix,
    /// The same, for their ids.
    TheirAffix,
    /// Theirs name patients, and ours begin with those, as `TCGA-A8-A08X-01A` does with `TCGA-A8-A08X`.
    Patient,
}

impl Likeness {
    /// From the strictest to the loosest.
    pub const ALL: [Self; 5] =
        [Self::Exact, Self::Punctuation, Self::OurAffix, Self::TheirAffix, Self::Patient];

    /// For each of `ours`, the index of its first match among `theirs`.
    pub fn rows(self, ours: &[String], theirs: &[String]) -> Vec<Option<usize>> {
        let (our_keys, their_keys) = (self.keys(ours, Self::OurAffix), self.keys(theirs, Self::TheirAffix));
        let (our_owners, their_owners) = (owners(ours, &our_keys), owners(theirs, &their_keys));
        let row = |key: &String| {
            if self == Self::Patient {
                return key
                    .rmatch_indices('.')
                    .find_map(|(end, _)| *their_owners.get(&key[..end]).filter(|_| end > 0)?);
            }
            our_owners[key.as_str()].and(*their_owners.get(key.as_str())?).filter(|_| !key.is_empty())
        };
        our_keys.iter().map(row).collect()
    }

    fn keys(self, ids: &[String], with_affix: Self) -> Vec<String> {
        if self == Self::Exact {
            return ids.to_vec();
        }
        if self != with_affix {
            return ids.iter().map(|id| loosen(id)).collect();
        }
        let ending = shared_ending(ids);
        let stems = ids.iter().map(|id| id.strip_suffix(ending).unwrap_or(id));
        stems.map(|stem| loosen(stem.rsplit(['/', '\\']).next().unwrap_or(stem))).collect()
    }
}

/// For each key, the first id that has it; `None` if different ids do, since then it names no one sample.
fn owners<'a>(ids: &[String], keys: &'a [String]) -> HashMap<&'a str, Option<usize>> {
    let mut owners = HashMap::default();
    for (index, key) in keys.iter().enumerate() {
        let owner = owners.entry(key.as_str()).or_insert(Some(index));
        *owner = owner.filter(|&first| ids[first] == ids[index]);
    }
    owners
}

fn loosen(id: &str) -> String {
    let id = id.strip_prefix('X').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(id);
    id.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '+', ".")
}

/// The digit-free ending that the later half of the ids share; a header's first names may be no samples.
fn shared_ending(ids: &[String]) -> &str {
    let [others @ .., last] = &ids[ids.len() / 2..] else { return "" };
    let start = last.rfind(|c: char| c.is_ascii_digit()).map_or(0, |digit| digit + 1);
    let mut endings = last[start..].char_indices().map(|(at, _)| &last[start + at..]);
    endings.find(|ending| !others.is_empty() && others.iter().all(|id| id.ends_with(ending))).unwrap_or("")
}
