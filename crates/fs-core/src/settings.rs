//! A method's settings, stated once: as fields for Rust, and as parameters for a [`Spec`](crate::Spec).

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Param, Params, SpecError};

/// A struct that [`settings!`](crate::settings) declared.
pub trait Settings: Sized {
    /// One parameter for each field.
    const PARAMS: &[Param];

    /// Reads and checks the parameters.
    fn from_params(params: &Params<'_>) -> Result<Self, SpecError>;

    /// Refuses fields that were given values outside their domains.
    fn check(&self) -> Result<(), SpecError>;
}

/// The values that a setting may take, and how they are written.
pub trait Domain<T> {
    /// The value that `text` stands for, if it is allowed.
    fn read(&self, text: &str) -> Option<T>;

    /// Whether a value is allowed.
    fn admits(&self, value: &T) -> bool;

    /// The allowed values, in words that follow "must be".
    fn describe(&self) -> String;
}

impl<N: FromStr + PartialOrd + Debug> Domain<N> for RangeInclusive<N> {
    fn read(&self, text: &str) -> Option<N> {
        text.parse().ok().filter(|value| self.contains(value))
    }

    fn admits(&self, value: &N) -> bool {
        self.contains(value)
    }

    fn describe(&self) -> String {
        // `Debug` writes very small and very large numbers with an exponent.
        let written = |end: &N| format!("{end:?}").trim_end_matches(".0").to_owned();
        format!("a number from {} to {}", written(self.start()), written(self.end()))
    }
}

/// A word for each value.
impl<C: Clone, const N: usize> Domain<C> for [(&str, C); N] {
    fn read(&self, text: &str) -> Option<C> {
        self.iter().find(|(word, _)| *word == text).map(|(_, value)| value.clone())
    }

    fn admits(&self, _: &C) -> bool {
        true
    }

    fn describe(&self) -> String {
        format!("one of {}", Vec::from_iter(self.iter().map(|(word, _)| *word)).join(", "))
    }
}

/// The domain of a `bool`.
pub const FLAG: [(&str, bool); 2] = [("true", true), ("false", false)];

/// The domain of an `Option`: a word for `None`, or a value from another domain.
pub struct WordOr<D>(pub &'static str, pub D);

impl<T, D: Domain<T>> Domain<Option<T>> for WordOr<D> {
    fn read(&self, text: &str) -> Option<Option<T>> {
        if text == self.0 { Some(None) } else { self.1.read(text).map(Some) }
    }

    fn admits(&self, value: &Option<T>) -> bool {
        value.as_ref().is_none_or(|value| self.1.admits(value))
    }

    fn describe(&self) -> String {
        format!("`{}` or {}", self.0, self.1.describe())
    }
}

/// Declares a struct of [`Settings`] with public fields. Each has its help, its default as users would write
/// it, and its [`Domain`].
///
/// ```
/// use fs_core::{Settings, WordOr};
///
/// fs_core::settings! {
///     /// A decision tree.
///     pub struct Tree {
///         /// fewest rows in a leaf
///         leaf: usize = 1 => 1..=1000,
///         /// most splits from the root to a leaf
///         depth: Option<usize> = "none" => WordOr("none", 1..=64),
///     }
/// }
/// assert_eq!(Tree::default(), Tree { leaf: 1, depth: None });
/// assert_eq!(Tree::PARAMS[1].default, "none");
/// assert!(Tree { leaf: 0, ..Tree::default() }.check().is_err());
/// ```
#[macro_export]
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:literal => $domain:expr),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            $(#[doc = concat!($($help,)+ " (default: `", $default, "`)")] pub $field: $type),+
        }

        const _: () = {
            use $crate::Domain as _;

            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: ($domain).read(concat!($default)).expect("a default is allowed")),+ }
                }
            }

            impl $crate::Settings for $name {
                const PARAMS: &[$crate::Param] = &[$(
                    $crate::Param::new(stringify!($field), concat!($default), concat!($($help),+).trim_ascii())
                ),+];

                fn from_params(params: &$crate::Params<'_>) -> Result<Self, $crate::SpecError> {
                    Ok(Self { $($field: params.read(stringify!($field), &$domain)?),+ })
                }

                fn check(&self) -> Result<(), $crate::SpecError> {
                    $(if !($domain).admits(&self.$field) {
                        return Err($crate::SpecError::Invalid {
                            method: stringify!($name).into(),
                            param: stringify!($field).into(),
                            value: format!("{:?}", self.$field),
                            expected: $crate::Domain::<$type>::describe(&$domain),
                        });
                    })+
                    Ok(())
                }
            }
        };
    };
}
