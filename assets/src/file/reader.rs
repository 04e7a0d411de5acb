//! A serde reader of TOML values that knows the simulation's numbers.
//!
//! It reads an `Fx` from any number and a `Vec3` from three, so definitions need no twins made of floats.
//! It also refuses unknown fields and numbers that are not finite, everywhere, and names each fault's path.

use std::fmt::Display;

use crumple_sim::DataError;
use crumple_sim::definition::Fx;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use toml::{Table, Value};

/// Larger numbers are outside every field's range, and would not fit an `Fx`.
const LARGEST: f64 = 1e9;

pub(crate) fn read<T: DeserializeOwned>(value: &Value) -> Result<T, DataError> {
    T::deserialize(Reader {
        value,
        path: String::new(),
    })
    .map_err(|fault| DataError::Invalid {
        field: fault
            .path
            .unwrap_or_default()
            .trim_start_matches('.')
            .to_owned(),
        problem: fault.problem,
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
        let likeness =
            |field: &&&str| (strsim::jaro_winkler(&unknown.to_lowercase(), field) * 100.0) as u32;
        let hint = match fields
            .iter()
            .max_by_key(likeness)
            .filter(|field| likeness(field) >= 80)
        {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the fields here are {}", fields.join(", ")),
        };
        Reader {
            value: self.value,
            path: format!("{}.{unknown}", self.path),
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
