//! Named methods. One registry drives the command line, validation, the docs and the conformance tests.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Domain, FLAG, Spec, SpecError};

/// A parameter that a method accepts.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Param {
    /// The name, in lower case.
    pub name: &'static str,
    /// The value when none is given.
    pub default: &'static str,
    /// What it does, in a few words.
    pub help: &'static str,
}

impl Param {
    /// A parameter from its name, default and help.
    pub const fn new(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, default, help }
    }
}

/// One method: what to tell users about it, and how to build it.
pub struct Entry<T: ?Sized> {
    /// The name, in lower case.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
    /// Where it was published.
    pub citation: &'static str,
    /// Whether it was rebuilt from a description, with no equations or code to check against.
    pub reconstruction: bool,
    /// The parameters that it accepts.
    pub params: &'static [Param],
    /// Checks the parameters and builds the method.
    pub build: fn(&Params<'_>) -> Result<Box<T>, SpecError>,
}

impl<T: ?Sized> Clone for Entry<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Entry<T> {}

/// The methods of one kind, by name. Callers may add their own.
pub struct Registry<T: ?Sized> {
    kind: &'static str,
    entries: Vec<Entry<T>>,
}

impl<T: ?Sized> Clone for Registry<T> {
    fn clone(&self) -> Self {
        Self { kind: self.kind, entries: self.entries.clone() }
    }
}

impl<T: ?Sized> Registry<T> {
    /// A registry of `entries`; `kind` names them in messages, as in "unknown filter".
    pub fn new(kind: &'static str, entries: impl Into<Vec<Entry<T>>>) -> Self {
        Self { kind, entries: entries.into() }
    }

    /// Adds a method, in place of any of the same name.
    pub fn add(&mut self, entry: Entry<T>) {
        self.entries.retain(|known| known.name != entry.name);
        self.entries.push(entry);
    }

    /// Every method, in the order added.
    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }

    /// The method of this name.
    pub fn find(&self, name: &str) -> Option<&Entry<T>> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// Builds the method that `spec` names.
    pub fn build(&self, spec: &Spec) -> Result<Box<T>, SpecError> {
        let name = spec.name();
        let known = self.entries.iter().map(|entry| entry.name);
        let entry = self.find(name).ok_or_else(|| SpecError::unknown(self.kind, name, known))?;
        let declared = || entry.params.iter().map(|param| param.name);
        if let Some((param, _)) = spec.params().find(|(given, _)| !declared().any(|name| name == *given)) {
            let known = declared().collect();
            return Err(SpecError::UnknownParam { method: name.into(), param: param.into(), known });
        }
        (entry.build)(&Params { spec, declared: entry.params })
    }

    /// Builds a method from text such as `knn:k=7`.
    pub fn parse(&self, text: &str) -> Result<Box<T>, SpecError> {
        self.build(&text.parse()?)
    }
}

/// The parameters given for a method, with its defaults behind them.
pub struct Params<'a> {
    spec: &'a Spec,
    declared: &'static [Param],
}

impl Params<'_> {
    /// A parameter as written.
    ///
    /// # Panics
    /// If the method's [`Entry`] does not declare it.
    pub fn text(&self, name: &str) -> &str {
        let declared = self.declared.iter().find(|param| param.name == name);
        self.spec.param(name).unwrap_or(declared.expect("a method reads only parameters it declares").default)
    }

    /// A value of `domain`.
    pub fn read<T>(&self, name: &str, domain: &impl Domain<T>) -> Result<T, SpecError> {
        domain.read(self.text(name)).ok_or_else(|| self.invalid(name, &domain.describe()))
    }

    /// A number within `range`.
    pub fn number<N>(&self, name: &str, range: RangeInclusive<N>) -> Result<N, SpecError>
    where
        N: FromStr + PartialOrd + Debug,
    {
        self.read(name, &range)
    }

    /// The value that goes with one of several words.
    pub fn choice<C: Clone, const N: usize>(
        &self,
        name: &str,
        choices: &[(&str, C); N],
    ) -> Result<C, SpecError> {
        self.read(name, choices)
    }

    /// `true` or `false`.
    pub fn flag(&self, name: &str) -> Result<bool, SpecError> {
        self.read(name, &FLAG)
    }

    /// The error for a parameter that is not what was `expected`.
    pub fn invalid(&self, name: &str, expected: &str) -> SpecError {
        let (method, value) = (self.spec.name().into(), self.text(name).into());
        SpecError::Invalid { method, param: name.into(), value, expected: expected.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KNN: Entry<usize> = Entry {
        name: "knn",
        summary: "",
        citation: "",
        reconstruction: false,
        params: &[Param::new("k", "5", "neighbours")],
        build: |params| params.number("k", 1..=99).map(Box::new),
    };

    #[test]
    fn defaults_apply_and_mistakes_name_the_remedy() {
        let registry = Registry::new("model", [KNN]);
        assert_eq!(*registry.parse("knn").unwrap(), 5);
        assert_eq!(*registry.parse("KNN:K=7").unwrap(), 7);
        for (text, expected) in [
            ("svm", "unknown model `svm`\nhelp: choose from knn"),
            ("knn:n=3", "`knn` has no parameter `n`\nhelp: it takes k"),
            ("knn:k=0", "`k` of `knn` is `0`, but must be a number from 1 to 99"),
            ("knn:k=1,k=2", "`knn:k=1,k=2` sets `k` twice"),
        ] {
            assert_eq!(registry.parse(text).unwrap_err().to_string(), expected);
        }
    }
}
