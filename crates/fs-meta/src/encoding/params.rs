//! The parameters, such as `transfer=v2`, with which users change an optimiser's encoding.

use fs_core::{Param, Params, SpecError};

use crate::{Encoding, Optimizer, Repair, Rule, Scheme, Transfer};

/// The parameters of a registry [`Entry`](crate::Entry): those given, then [`Encoding::PARAMS`].
#[macro_export]
macro_rules! with_encoding {
    ($($own:expr),* $(,)?) => {
        &{
            let [encoding, slots, transfer, rule, write_back, lower, upper, repair] = $crate::Encoding::PARAMS;
            [$($own,)* encoding, slots, transfer, rule, write_back, lower, upper, repair]
        }
    };
}

const TRANSFERS: [(&str, Transfer); 9] = [
    ("s1", Transfer::S1),
    ("s2", Transfer::S2),
    ("s3", Transfer::S3),
    ("s4", Transfer::S4),
    ("v1", Transfer::V1),
    ("v2", Transfer::V2),
    ("v3", Transfer::V3),
    ("v4", Transfer::V4),
    ("steep", Transfer::Steep),
];
const RULES: [(&str, Rule); 4] =
    [("cut", Rule::Cut), ("set", Rule::Set), ("flip", Rule::Flip), ("unset", Rule::Unset)];

impl Encoding {
    /// The parameters that choose an encoding. `auto` leaves the method's own setting.
    pub const PARAMS: [Param; 8] = [
        Param::new(
            "encoding",
            "auto",
            "threshold (a coordinate for each feature) or index (slots name features)",
        ),
        Param::new("slots", "auto", "slots of the index encoding"),
        Param::new("transfer", "auto", "transfer function: s1 to s4, v1 to v4, or steep"),
        Param::new("rule", "auto", "how a transfer function gives a bit: cut, set, flip or unset"),
        Param::new("write-back", "auto", "whether the bits overwrite the position"),
        Param::new("lower", "auto", "lower bound of the coordinates"),
        Param::new("upper", "auto", "upper bound of the coordinates"),
        Param::new("repair", "auto", "how size limits are met: guided (by the best subset) or strongest"),
    ];

    /// The `own` parameters of a method and then [`Self::PARAMS`], which are `N` in all.
    pub(crate) const fn params_after<const N: usize>(own: &[Param]) -> [Param; N] {
        let mut all = [Self::PARAMS[0]; N];
        let (first, rest) = all.split_at_mut(own.len());
        first.copy_from_slice(own);
        rest.copy_from_slice(&Self::PARAMS);
        all
    }

    /// Builds a registry entry's optimiser, with its own encoding changed by [`Self::PARAMS`].
    pub fn configure(
        params: &Params<'_>,
        optimizer: impl Optimizer + 'static,
    ) -> Result<Box<dyn Optimizer>, SpecError> {
        Ok(optimizer.encoding().changed_by(params)?.apply_to(Box::new(optimizer)))
    }

    fn changed_by(mut self, params: &Params<'_>) -> Result<Self, SpecError> {
        let scheme = self.scheme.changed_by(params)?;
        // Writing back is part of a method's own scheme, and is not carried over to another kind.
        self.write_back &= std::mem::discriminant(&scheme) == std::mem::discriminant(&self.scheme);
        self.scheme = scheme;
        if is_given(params, "write-back") {
            self.write_back = params.flag("write-back")?;
        }
        if is_given(params, "repair") {
            self.repair =
                params.choice("repair", &[("guided", Repair::Guided), ("strongest", Repair::Strongest)])?;
        }
        let mut bounds = self.bounds();
        for (name, bound) in [("lower", &mut bounds.lower), ("upper", &mut bounds.upper)] {
            if is_given(params, name) {
                *bound = params.number(name, -1e6..=1e6)?;
            }
        }
        if bounds.width() < 1e-6 {
            return Err(match is_given(params, "upper") {
                true => params.invalid("upper", &format!("above the lower bound, {}", bounds.lower)),
                false => params.invalid("lower", &format!("below the upper bound, {}", bounds.upper)),
            });
        }
        if is_given(params, "lower") || is_given(params, "upper") {
            self.bounds = Some(bounds);
        }
        Ok(self)
    }
}

impl Scheme {
    fn changed_by(self, params: &Params<'_>) -> Result<Self, SpecError> {
        let mut scheme = self;
        if is_given(params, "encoding") {
            scheme =
                params.choice("encoding", &[("threshold", Self::Threshold), ("index", Self::Index(None))])?;
        }
        if is_given(params, "slots") {
            if params.text("encoding") == "threshold" {
                return Err(params.invalid("slots", "left out unless the encoding is `index`"));
            }
            scheme = Self::Index(Some(params.number("slots", 1..=1_000_000)?));
        }
        if is_given(params, "transfer") {
            if is_given(params, "encoding") || is_given(params, "slots") {
                return Err(params.invalid("transfer", "left out when `encoding` or `slots` is given"));
            }
            let transfer = params.choice("transfer", &TRANSFERS)?;
            scheme = match self {
                Self::Transfer(own, rule) if own.usual_rule() == transfer.usual_rule() => {
                    Self::Transfer(transfer, rule)
                }
                _ => Self::Transfer(transfer, transfer.usual_rule()),
            };
        }
        match scheme {
            _ if !is_given(params, "rule") => Ok(scheme),
            Self::Transfer(transfer, _) => Ok(Self::Transfer(transfer, params.choice("rule", &RULES)?)),
            _ => Err(params.invalid("rule", "left out unless there is a `transfer` function")),
        }
    }
}

fn is_given(params: &Params<'_>, name: &str) -> bool {
    params.text(name) != "auto"
}
