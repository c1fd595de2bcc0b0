//! The declarations above ARFF's `@data`.

use foldhash::HashSet;

use crate::column::Declared;
use crate::error::{FormatError, Result};
use crate::limits;
use crate::source::Source;
use crate::spelling::{decode, is_in};
use crate::text::{Dialect, Loose};
use fs_core::wording::quoted;

pub(super) struct Attribute {
    pub name: String,
    pub declared: Declared,
    /// The declared values, if it is nominal.
    pub levels: Vec<String>,
}

/// Reads the declarations, up to `@data`.
pub(super) fn attributes(source: &mut Source<'_>) -> Result<Vec<Attribute>> {
    let (mut attributes, mut inputs, mut outputs) = (Vec::new(), HashSet::default(), HashSet::default());
    while let Some((line, text)) = source.next_line()? {
        let (keyword, rest) = text.split_once([' ', '\t']).unwrap_or((&text, ""));
        let unreadable = || {
            FormatError::malformed(format!("cannot read the declaration {}", quoted(&text))).at(line).help(
                "write @attribute NAME, then numeric, string, date or {a,b,c}; quote a name with spaces",
            )
        };
        match keyword.to_ascii_lowercase().as_str() {
            "@data" if !attributes.is_empty() => return with_roles(attributes, &inputs, &outputs),
            "@attribute" => attributes.push(attribute(rest.trim()).ok_or_else(unreadable)?),
            "@input" | "@inputs" => inputs.extend(list(rest).ok_or_else(unreadable)?),
            "@output" | "@outputs" => outputs.extend(list(rest).ok_or_else(unreadable)?),
            other if other.starts_with('%') || other == "@relation" => {}
            _ => {
                return Err(FormatError::malformed(format!("{} is not a declaration", quoted(&text)))
                    .at(line)
                    .help("@attribute lines come first, then @data, then the rows"));
            }
        }
        limits::check_shape(0, attributes.len())?;
    }
    Err(FormatError::damaged("it has no @data line"))
}

/// In Weka the last attribute is the label. KEEL lists its `inputs`, its `outputs`, or both.
fn with_roles(
    mut attributes: Vec<Attribute>,
    inputs: &HashSet<String>,
    outputs: &HashSet<String>,
) -> Result<Vec<Attribute>> {
    let lower =
        |names: &HashSet<String>| names.iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>();
    let (inputs, outputs, last) = (lower(inputs), lower(outputs), attributes.len() - 1);
    for (index, attribute) in attributes.iter_mut().enumerate() {
        let is_in = |names: &HashSet<String>| names.contains(&attribute.name.to_lowercase());
        match (inputs.is_empty(), outputs.is_empty()) {
            (true, true) if index == last => attribute.declared = Declared::Label,
            _ if is_in(&outputs) => attribute.declared = Declared::Label,
            (false, true) if !is_in(&inputs) => attribute.declared = Declared::Label,
            (false, false) if !is_in(&inputs) => {
                attribute.declared = Declared::Ignored("not among the inputs")
            }
            _ => {}
        }
    }
    if !outputs.is_empty() && attributes.iter().all(|attribute| attribute.declared != Declared::Label) {
        return Err(
            FormatError::malformed("@outputs names no attribute").help("spell it as in its @attribute line")
        );
    }
    Ok(attributes)
}

fn attribute(declaration: &str) -> Option<Attribute> {
    let (name, kind) = if declaration.starts_with(['\'', '"']) {
        let mut cursor = Loose::new(declaration.as_bytes(), Dialect::Arff);
        (decode(&cursor.quoted()?).into_owned(), str::from_utf8(cursor.rest()).ok()?.trim())
    } else {
        let (name, kind) = declaration.split_at(declaration.find([' ', '\t', '{'])?);
        (name.to_owned(), kind.trim())
    };
    if let Some(levels) = kind.strip_prefix('{') {
        let levels = list(&levels[..levels.rfind('}')?])?;
        // Two numbers carry the same information as two categories, and are what the table's CSV would give.
        let is_flag = levels.len() <= 2 && levels.iter().all(|level| level.parse::<f64>().is_ok());
        return Some(Attribute {
            name,
            declared: if is_flag { Declared::Numbers } else { Declared::Categories },
            levels,
        });
    }
    let declared = match kind.split(|c: char| !c.is_alphabetic()).next()? {
        kind if is_in("date", kind) => Declared::Dates,
        // Ids are declared as numeric or string too, so these say nothing about a column's role.
        kind if is_in("numeric real integer string", kind) => Declared::Nothing,
        _ => return None,
    };
    Some(Attribute { name, declared, levels: Vec::new() })
}

fn list(text: &str) -> Option<Vec<String>> {
    let (mut cursor, mut items) = (Loose::new(text.as_bytes(), Dialect::Arff), Vec::new());
    while !cursor.has_ended_record() {
        items.extend(Some(decode(&cursor.field()?).into_owned()).filter(|item| !item.is_empty()));
    }
    Some(items)
}
