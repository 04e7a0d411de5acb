//! A serde reader of TOML values that knows the simulation's numbers.
//!
//! It reads an `Fx` from any number and a `Vec3` from three, so definitions need no twins made of floats.
//! It also refuses unknown fields and numbers that are not finite, everywhere, and names each fault's path.

use std::fmt::Display;

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use toml::{Table, Value};

use super::nearest;

/// Larger numbers are outside every field's range, and would not fit an `Fx`.
const LARGEST: f64 = 1e9;

pub(crate) fn read<T: DeserializeOwned>(value: &Value) -> Result<T, DataError> {
    read_rest(value, &[])
}

/// Reads what is left of a table. `taken` lists the fields that were dealt with before, for the hint to a
/// typo: `version` is one of the table's own, and `part.preset` is one of any table called `part`.
pub(crate) fn read_rest<T: DeserializeOwned>(
    value: &Value,
    taken: &[&str],
) -> Result<T, DataError> {
    read_within(&Checker::default(), value, taken)
}

/// The same, for a table further down a file.
pub(crate) fn read_within<T: DeserializeOwned>(
    check: &Checker,
    value: &Value,
    taken: &[&str],
) -> Result<T, DataError> {
    let path = String::new();
    T::deserialize(Reader { value, path, taken }).map_err(|fault| {
        let field = fault.path.unwrap_or_default();
        check.error(field.trim_start_matches('.'), fault.problem)
    })
}

#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
struct Fault {
    path: Option<String>,
    problem: String,
    /// The field of the table at `path` that the fault is about.
    missing: Option<&'static str>,
}

impl de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self {
            path: None,
            problem: format!("is wrong: {cause}"),
            missing: None,
        }
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_value(found, wanted)
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let wanted = wanted.to_string();
        let wanted = match &*wanted {
            "u8" => "a whole number from 0 to 255",
            "u16" => "a whole number from 0 to 65535",
            "u32" | "u64" | "usize" => "a whole number, 0 or more",
            "i32" | "i64" => "a whole number",
            "f32" | "f64" => "a number",
            "a boolean" => "true or false",
            "a string" => "text in quotes",
            "a sequence" => "a list, in [ ] or under [[ ]]",
            other => other,
        };
        Self::custom(format_args!("it must be {wanted}, not this {found}"))
    }

    fn missing_field(field: &'static str) -> Self {
        Self {
            path: None,
            problem: "is missing".into(),
            missing: Some(field),
        }
    }
}

struct Reader<'a> {
    value: &'a Value,
    path: String,
    taken: &'a [&'a str],
}

impl<'a> Reader<'a> {
    fn refuse<T>(&self, problem: impl Display) -> Result<T, Fault> {
        Err(Fault {
            path: Some(self.path.clone()),
            problem: problem.to_string(),
            missing: None,
        })
    }

    /// Gives this value's path to a fault that has none.
    fn own<T>(&self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| {
            let here = || {
                fault
                    .missing
                    .map_or(self.path.clone(), |field| format!("{}.{field}", self.path))
            };
            Fault {
                path: Some(fault.path.unwrap_or_else(here)),
                missing: None,
                problem: fault.problem,
            }
        })
    }

    fn number(&self) -> Result<f64, Fault> {
        let number = match *self.value {
            Value::Integer(whole) => whole as f64,
            Value::Float(number) => number,
            _ => return self.refuse(format_args!("is {}, and must be a number", self.value)),
        };
        if number.abs() <= LARGEST {
            Ok(number)
        } else {
            self.refuse(format_args!("is {number}, which is out of range"))
        }
    }

    fn refuse_unknown(&self, table: &Table, fields: &[&str]) -> Result<(), Fault> {
        let Some(unknown) = table.keys().find(|key| !fields.contains(&key.as_str())) else {
            return Ok(());
        };
        let own_name = self
            .path
            .rsplit('.')
            .next()
            .and_then(|it| it.split('[').next());
        let taken = self.taken.iter().filter_map(|path| {
            let (table, field) = path.split_once('.').unwrap_or(("", path));
            (own_name == Some(table)).then_some(field)
        });
        let fields: Vec<_> = taken.chain(fields.iter().copied()).collect();
        let hint = match nearest(unknown, fields.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the fields here are {}", fields.join(", ")),
        };
        Reader {
            path: format!("{}.{unknown}", self.path),
            ..*self
        }
        .refuse(format_args!("is not a field; {hint}"))
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Reader<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let path = &self.path;
        self.own(match self.value {
            Value::String(text) => visitor.visit_str(text),
            &Value::Boolean(truth) => visitor.visit_bool(truth),
            &Value::Integer(whole) => visitor.visit_i64(whole),
            Value::Float(_) => match self.number()? {
                whole if whole.fract() == 0.0 => visitor.visit_i64(whole as i64),
                number => visitor.visit_f64(number),
            },
            Value::Datetime(_) => self.refuse("is a date, which no field takes"),
            Value::Array(list) => {
                let items = list.iter().enumerate().map(|(index, value)| Reader {
                    value,
                    path: format!("{path}[{index}]"),
                    taken: self.taken,
                });
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Value::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    (
                        key.as_str(),
                        Reader {
                            value,
                            path: format!("{path}.{key}"),
                            taken: self.taken,
                        },
                    )
                });
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &'static [&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match (name, self.value) {
            ("FixedI64", _) => visitor.visit_seq(SeqDeserializer::new(
                [Fx::from_num(self.number()?).to_bits()].into_iter(),
            )),
            ("Vec3", Value::Array(list)) if list.len() == 3 => self.deserialize_any(visitor),
            ("Vec3", other) => self.refuse(format_args!("is {other}, and must be three numbers")),
            (_, Value::Table(table)) => self
                .refuse_unknown(table, fields)
                .and_then(|()| self.deserialize_any(visitor)),
            (_, other) => self.refuse(format_args!(
                "must be a table, not this {}",
                other.type_str()
            )),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    /// A name, in any letter case; or a table of one entry, for a choice that has fields.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let Value::String(text) = self.value else {
            return self.own(
                self.value
                    .clone()
                    .deserialize_enum(name, variants, visitor)
                    .map_err(de::Error::custom),
            );
        };
        match variants
            .iter()
            .find(|variant| variant.eq_ignore_ascii_case(text.trim()))
        {
            Some(&variant) => self.own(visitor.visit_enum(variant.into_deserializer())),
            None => self.refuse(format_args!(
                "is {text:?}, and must be one of: {}",
                variants.join(", ").to_lowercase()
            )),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map identifier ignored_any
    }
}
