//! Variables in a method's block: `{profile.evaluations}`, `{data.keep}`, and the points of a grid.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::Mistake;

/// A variable may hold variables, but not without end.
const MAX_DEPTH: usize = 8;

/// The variables in force.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope(BTreeMap<String, Value>);

impl Scope {
    /// Adds `name`, or `name.key` for each key of a table.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        match value.into() {
            Value::Table(table) => {
                self.0.extend(table.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)));
            }
            other => drop(self.0.insert(name.to_owned(), other)),
        }
        self
    }

    /// One scope for each combination of points of the grid's axes that `template` mentions. An axis in the
    /// method's name varies slowest.
    pub fn over_grid(self, grid: &BTreeMap<String, Vec<Value>>, template: &Table) -> Vec<Self> {
        let mut axes = Vec::new();
        template
            .get("name")
            .into_iter()
            .chain(template.values())
            .for_each(|value| mentions(value, &mut axes));
        let mut scopes = vec![self];
        for (axis, points) in axes.into_iter().filter_map(|axis| grid.get_key_value(axis)) {
            let extend = |scope: &Self| -> Vec<Self> {
                points.iter().map(|point| scope.clone().with(axis, point.clone())).collect()
            };
            scopes = scopes.iter().flat_map(extend).collect();
        }
        scopes
    }

    /// Fills in every variable. A string that is one variable takes its type, and a key whose variable is
    /// `false` is left out.
    pub fn fill(&self, template: &Table) -> Result<Table, Mistake> {
        self.fill_table(template, 0)
    }

    fn fill_table(&self, template: &Table, depth: usize) -> Result<Table, Mistake> {
        let mut table = Table::new();
        for (key, written) in template {
            let value = self.fill_value(written, depth)?;
            if !(written.is_str() && value == Value::Boolean(false)) {
                table.insert(key.clone(), value);
            }
        }
        Ok(table)
    }

    fn fill_value(&self, value: &Value, depth: usize) -> Result<Value, Mistake> {
        match value {
            Value::String(text) => self.fill_text(text, depth),
            Value::Array(items) => items
                .iter()
                .map(|item| self.fill_value(item, depth))
                .collect::<Result<_, _>>()
                .map(Value::Array),
            Value::Table(table) => self.fill_table(table, depth).map(Value::Table),
            other => Ok(other.clone()),
        }
    }

    fn fill_text(&self, text: &str, depth: usize) -> Result<Value, Mistake> {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, name, after)) = next_variable(rest) {
            let value = self.value_of(name, depth)?;
            if name.len() + "{}".len() == text.len() {
                return Ok(value);
            }
            filled += before;
            filled += &value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            rest = after;
        }
        Ok(Value::String(filled + rest))
    }

    fn value_of(&self, name: &str, depth: usize) -> Result<Value, Mistake> {
        if depth == MAX_DEPTH {
            return Err(Mistake::new(format!("`{{{name}}}` is defined by itself")));
        }
        let value = self.0.get(name).ok_or_else(|| {
            let known = Vec::from_iter(self.0.keys().map(String::as_str)).join(", ");
            Mistake::new(format!("unknown variable `{{{name}}}`")).help(format!("here there are {known}"))
        })?;
        self.fill_value(value, depth + 1)
    }
}

/// The text before the first variable, its name, and the text after it.
fn next_variable(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(start, _)| {
        let (name, after) = text[start + 1..].split_once('}')?;
        let is_name = name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "._-".contains(symbol));
        is_name.then_some((&text[..start], name, after))
    })
}

/// Adds the axis of each variable in `value`, once.
fn mentions<'a>(value: &'a Value, axes: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => {
            let mut rest = text.as_str();
            while let Some((_, name, after)) = next_variable(rest) {
                let axis = name.split_once('.').map_or(name, |(axis, _)| axis);
                if !axes.contains(&axis) {
                    axes.push(axis);
                }
                rest = after;
            }
        }
        Value::Array(items) => items.iter().for_each(|item| mentions(item, axes)),
        Value::Table(table) => table.values().for_each(|item| mentions(item, axes)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_repeated_over_the_axes_that_it_mentions() {
        let grid =
            toml::from_str("k = [3, 5]\ns = [{ name = 'A', n = 10 }, { name = 'B', n = false }]\nx = [1, 2]");
        let template: Table = toml::from_str("name = '{s.name}'\nmodel = 'knn:k={k}'\nn = '{s.n}'").unwrap();
        let scopes = Scope::default().over_grid(&grid.unwrap(), &template);
        let filled = scopes.iter().map(|scope| Value::Table(scope.fill(&template).unwrap()).to_string());
        let expected = [
            r#"{ model = "knn:k=3", n = 10, name = "A" }"#,
            r#"{ model = "knn:k=5", n = 10, name = "A" }"#,
            r#"{ model = "knn:k=3", name = "B" }"#,
            r#"{ model = "knn:k=5", name = "B" }"#,
        ];
        assert_eq!(Vec::from_iter(filled), expected);
    }

    #[test]
    fn a_variable_defined_by_itself_is_an_error_and_other_braces_are_text() {
        let scope = Scope::default().with("a", "x{a}");
        assert_eq!(scope.fill_text("{a}", 0).unwrap_err().cause, "`{a}` is defined by itself");
        assert_eq!(scope.fill_text("{TP53} {", 0).unwrap().as_str(), Some("{TP53} {"));
    }
}
