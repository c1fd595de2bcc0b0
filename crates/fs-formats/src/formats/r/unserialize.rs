//! R's binary serialisation, versions 2 and 3 ("R Internals", section 1.8), as far as tables need it. Code
//! and pointers are parsed only to get past them.
//!
//! The `rds2rust` crate keeps one of several data frame columns of the same name, and allocates whatever
//! number of row names a file claims, so it cannot serve here.

use std::rc::Rc;

use super::object::{Object, Value};
use crate::error::{FormatError, Result};
use crate::limits::Budget;
use crate::spelling::decode;

/// R's codes for the types of object.
mod kind {
    pub const SYMBOL: u8 = 1;
    pub const PAIRS: u8 = 2;
    pub const CLOSURE: u8 = 3;
    pub const ENVIRONMENT: u8 = 4;
    pub const PROMISE: u8 = 5;
    pub const CALL: u8 = 6;
    pub const SPECIAL: u8 = 7;
    pub const BUILTIN: u8 = 8;
    pub const LOGICALS: u8 = 10;
    pub const INTEGERS: u8 = 13;
    pub const REALS: u8 = 14;
    pub const COMPLEXES: u8 = 15;
    pub const STRINGS: u8 = 16;
    pub const DOTS: u8 = 17;
    pub const LIST: u8 = 19;
    pub const EXPRESSIONS: u8 = 20;
    pub const BYTECODE: u8 = 21;
    pub const POINTER: u8 = 22;
    pub const WEAK_REFERENCE: u8 = 23;
    pub const RAW: u8 = 24;
    pub const S4: u8 = 25;
    pub const COMPACT: u8 = 238;
    pub const PAIRS_WITH_ATTRIBUTES: u8 = 239;
    pub const CALL_WITH_ATTRIBUTES: u8 = 240;
    pub const BASE_ENVIRONMENT: u8 = 241;
    pub const EMPTY_ENVIRONMENT: u8 = 242;
    pub const SHARED_CODE_USE: u8 = 243;
    pub const SHARED_CODE: u8 = 244;
    pub const PERSISTENT: u8 = 247;
    pub const NAMESPACE: u8 = 249;
    pub const BASE_NAMESPACE: u8 = 250;
    pub const NULL: u8 = 254;
    pub const REFERENCE: u8 = 255;
}

const HAS_ATTRIBUTES: i32 = 1 << 9;
const HAS_TAG: i32 = 1 << 10;
const MAX_DEPTH: usize = 300;

/// Parses a stream from just after its `X\n`.
pub(super) fn unserialize(bytes: &[u8]) -> Result<Object> {
    let mut stream = Stream {
        rest: bytes,
        references: Vec::new(),
        depth: 0,
        deepest: 0,
        budget: Budget::new(bytes.len() as u64),
    };
    let version = stream.integer()?;
    stream.take(8)?;
    match version {
        2 => {}
        3 => drop(stream.sized(1)?),
        _ => {
            return Err(FormatError::malformed(format!("the file is in version {version} of R's format"))
                .help("save it again with version = 3"));
        }
    }
    stream.object()
}

struct Stream<'a> {
    rest: &'a [u8],
    /// The symbols and environments met so far, which later objects refer to by number.
    /// Each comes with the depth of its own contents.
    references: Vec<(Object, usize)>,
    depth: usize,
    /// The greatest depth since the current environment began, counting what was referred to.
    deepest: usize,
    /// For compact vectors.
    budget: Budget,
}

impl<'a> Stream<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(|| FormatError::damaged("it ends within an R object"))
    }

    fn integer(&mut self) -> Result<i32> {
        Ok(self.take(4)?.iter().fold(0, |value, &byte| value << 8 | i32::from(byte)))
    }

    /// A length, then that many items of `size` bytes.
    fn sized(&mut self, size: usize) -> Result<&'a [u8]> {
        let length = self.integer()? as u32 as usize;
        self.take(length.saturating_mul(size))
    }

    /// A length, then that many items.
    fn repeated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.integer()? as u32).map(|_| item(self)).collect()
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(FormatError::malformed("its R objects are nested too deeply")
                .help("save the table alone, with saveRDS"));
        }
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn string(&mut self) -> Result<String> {
        self.integer()?;
        let length = self.integer()?;
        Ok(decode(self.take(length.max(0) as usize)?).into_owned())
    }

    fn remember(&mut self, value: Value) -> Object {
        let object = Object::from(value);
        self.references.push((object.clone(), 0));
        object
    }

    fn object(&mut self) -> Result<Object> {
        let flags = self.integer()?;
        let before = self.rest.len();
        let object = self.nested(|stream| stream.object_after(flags))?;
        Ok(Object { n_bytes: before - self.rest.len(), ..object })
    }

    fn object_after(&mut self, flags: i32) -> Result<Object> {
        match flags as u8 {
            kind::BASE_ENVIRONMENT | kind::EMPTY_ENVIRONMENT | kind::BASE_NAMESPACE..=kind::NULL => {
                Ok(Object::default())
            }
            kind::REFERENCE => {
                let number = if flags >> 8 == 0 { self.integer()? } else { flags >> 8 };
                let known = self.references.get((number as usize).wrapping_sub(1));
                let (object, height) =
                    known.ok_or_else(|| FormatError::damaged("it refers to an unknown R object"))?;
                // A long chain of environments could not be dropped without overflowing the stack.
                if self.depth + height > MAX_DEPTH {
                    return Ok(Object::default());
                }
                self.deepest = self.deepest.max(self.depth + height);
                Ok(object.clone())
            }
            kind::PERSISTENT..=kind::NAMESPACE => {
                self.integer()?;
                self.repeated(Self::string)?;
                Ok(self.remember(Value::Other))
            }
            kind::SYMBOL => self.string().map(|name| self.remember(Value::Symbol(name.into()))),
            kind::ENVIRONMENT => self.environment(),
            kind::PAIRS => self.pairs(flags),
            kind::CLOSURE | kind::PROMISE | kind::CALL | kind::DOTS => {
                self.pairs(flags).map(|_| Value::Code.into())
            }
            kind::COMPACT => self.compact(),
            other => {
                let value = Rc::new(self.vector(other)?);
                let attributes =
                    if flags & HAS_ATTRIBUTES == 0 { Rc::default() } else { self.object()?.value };
                Ok(Object { value, attributes, n_bytes: 0 })
            }
        }
    }

    fn vector(&mut self, kind: u8) -> Result<Value> {
        let integers = |bytes: &[u8]| {
            let integers = bytes.as_chunks().0.iter().copied().map(i32::from_be_bytes);
            integers.map(|value| if value == i32::MIN { f64::NAN } else { f64::from(value) }).collect()
        };
        match kind {
            kind::LOGICALS => return Ok(Value::Logicals(integers(self.sized(4)?))),
            kind::INTEGERS => return Ok(Value::Numbers(integers(self.sized(4)?))),
            kind::REALS => {
                return Ok(Value::Numbers(
                    self.sized(8)?.as_chunks().0.iter().copied().map(f64::from_be_bytes).collect(),
                ));
            }
            kind::STRINGS => return self.repeated(Self::string).map(Value::Strings),
            kind::LIST | kind::EXPRESSIONS => return self.repeated(Self::object).map(Value::List),
            kind::COMPLEXES => drop(self.sized(16)?),
            kind::SPECIAL | kind::BUILTIN | kind::RAW => drop(self.sized(1)?),
            kind::BYTECODE => self.integer().and_then(|_| self.skip_bytecode())?,
            kind::POINTER => {
                self.remember(Value::Other);
                self.object()?;
                self.object()?;
            }
            kind::WEAK_REFERENCE => drop(self.remember(Value::Other)),
            kind::S4 => {}
            _ => return Err(FormatError::damaged(format!("{kind} is no type of R object"))),
        }
        Ok(Value::Other)
    }

    /// A linked list, read in a loop because it may be long.
    fn pairs(&mut self, mut flags: i32) -> Result<Object> {
        let mut pairs = Vec::new();
        loop {
            if flags & HAS_ATTRIBUTES != 0 {
                self.object()?;
            }
            let tag = if flags & HAS_TAG == 0 { Object::default() } else { self.object()? };
            let name = if let Value::Symbol(name) = &*tag.value { name.clone() } else { Rc::default() };
            pairs.push((name, self.object()?));
            flags = self.integer()?;
            if flags as u8 != kind::PAIRS {
                self.nested(|stream| stream.object_after(flags))?;
                return Ok(Value::Pairs(pairs).into());
            }
        }
    }

    /// References from within an environment to itself see an empty object, so there are no cycles.
    fn environment(&mut self) -> Result<Object> {
        let (slot, deepest_before) =
            (self.references.len(), std::mem::replace(&mut self.deepest, self.depth));
        self.remember(Value::Other);
        let (_is_locked, _parent) = (self.integer()?, self.object()?);
        let (frame, table, _attributes) = (self.object()?, self.object()?, self.object()?);
        let bindings = table.items().iter().chain([&frame]).flat_map(Object::pairs);
        let environment = Object::from(Value::Environment(bindings.cloned().collect()));
        self.references[slot] = (environment.clone(), self.deepest - self.depth);
        self.deepest = self.deepest.max(deepest_before);
        Ok(environment)
    }

    /// An ALTREP vector: a sequence, numbers yet to be turned into strings, or a wrapper round a plain
    /// vector.
    fn compact(&mut self) -> Result<Object> {
        let (class, state, attributes) = (self.object()?, self.object()?, self.object()?.value);
        let class = class.pairs().first().map(|(_, symbol)| &*symbol.value);
        let inner = state.pairs().first().map(|(_, inner)| inner.value.clone()).unwrap_or_default();
        let value = match (class, &*state.value) {
            (Some(Value::Symbol(class)), Value::Numbers(state)) if class.starts_with("compact_") => {
                let &[length, first, step] = &state[..] else {
                    return Err(FormatError::damaged("a sequence is malformed"));
                };
                self.budget.spend((length * 8.0) as usize)?;
                Rc::new(Value::Numbers(
                    (0..length as usize).map(|index| first + step * index as f64).collect(),
                ))
            }
            (Some(Value::Symbol(class)), _)
                if class.starts_with("wrap_") || &**class == "deferred_string" =>
            {
                inner
            }
            _ => Rc::default(),
        };
        Ok(Object { value, attributes, n_bytes: 0 })
    }

    fn skip_bytecode(&mut self) -> Result<()> {
        self.object()?;
        self.repeated(|stream| match stream.integer()? as u8 {
            kind::BYTECODE => stream.nested(Self::skip_bytecode),
            other => stream.skip_code(other),
        })
        .map(drop)
    }

    /// A constant of compiled code, whose calls have an encoding of their own.
    fn skip_code(&mut self, mut code: u8) -> Result<()> {
        loop {
            match code {
                kind::SHARED_CODE_USE => return self.integer().map(drop),
                kind::SHARED_CODE => self.integer().map(drop)?,
                kind::PAIRS | kind::CALL | kind::PAIRS_WITH_ATTRIBUTES | kind::CALL_WITH_ATTRIBUTES => {
                    if code >= kind::PAIRS_WITH_ATTRIBUTES {
                        self.object()?;
                    }
                    let (_tag, head) = (self.object()?, self.integer()? as u8);
                    self.nested(|stream| stream.skip_code(head))?;
                }
                _ => return self.object().map(drop),
            }
            code = self.integer()? as u8;
        }
    }
}
