//! A colour, as files write it.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Red, green and blue in sRGB, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub struct Colour(pub [u8; 3]);

// With `serde(try_from)` a fault would come after the reader had left the field, and name only its table.
impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        struct Text;

        impl Visitor<'_> for Text {
            type Value = Colour;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a colour such as \"#ff7a1a\"")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Colour, E> {
                text.to_owned().try_into().map_err(E::custom)
            }
        }

        reader.deserialize_str(Text)
    }
}

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, red, green, blue] = value
            .ok_or("a colour is `#` and six hex digits, such as \"#ff7a1a\"")?
            .to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_six_hex_digits_are_a_colour() {
        let colour = Colour::try_from("#FF7a01".to_owned()).unwrap();
        assert_eq!(
            (colour.0, String::from(colour).as_str()),
            ([255, 122, 1], "#ff7a01")
        );
        for text in [
            "",
            "red",
            "ff7a1a",
            "#fff",
            "#+f7a1a",
            "#ff7a1g",
            "#ffééé",
            "#ff7a1a00",
        ] {
            assert!(Colour::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
