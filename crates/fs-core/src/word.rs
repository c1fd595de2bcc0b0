//! Settings that users write as one word.

/// Gives an enum of unit variants its words: `WORDS`, `FromStr`, `Display`, and the conversions that
/// `#[serde(try_from = "String", into = "String")]` needs. Letter case does not matter.
///
/// ```
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Kernel { Linear, Rbf }
/// fs_core::words!(Kernel, "kernel", Linear = "linear", Rbf = "rbf");
/// assert_eq!("RBF".parse(), Ok(Kernel::Rbf));
/// ```
#[macro_export]
macro_rules! words {
    ($setting:ident, $what:literal, $($variant:ident = $word:literal),+ $(,)?) => {
        impl $setting {
            /// The word for each choice.
            pub const WORDS: &[&str] = &[$($word),+];
        }

        impl std::str::FromStr for $setting {
            type Err = $crate::SpecError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text.trim().to_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::SpecError::unknown($what, text, Self::WORDS)),
                }
            }
        }

        impl std::fmt::Display for $setting {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self { $(Self::$variant => $word),+ })
            }
        }

        $crate::stored_as_text!($setting);
    };
}

/// The conversions that `#[serde(try_from = "String", into = "String")]` needs, from `FromStr` and `Display`.
#[macro_export]
macro_rules! stored_as_text {
    ($setting:ident) => {
        impl TryFrom<String> for $setting {
            type Error = <Self as std::str::FromStr>::Err;

            fn try_from(text: String) -> Result<Self, <Self as std::str::FromStr>::Err> {
                text.parse()
            }
        }

        impl From<$setting> for String {
            fn from(setting: $setting) -> Self {
                setting.to_string()
            }
        }
    };
}
