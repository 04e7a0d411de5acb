//! Makes text and figures fit to show.

use crumple_sim::TICKS_PER_SECOND;

use super::settings::Units;

/// No text on the screen is longer.
const MAX_CHARS: usize = 400;
/// Vietnamese and Greek put up to three marks on a letter. More would climb over other lines.
const MAX_MARKS: usize = 3;
/// Stands in for whatever a stream must not show.
pub(super) const HIDDEN: &str = "••••••";
pub(super) const ROOM_IS_SHUT: &str = "The host or server has gone, so nobody new can join";

/// One paragraph of bounded length that reads from left to right and stays on its lines.
pub(super) fn harmless(text: &str) -> String {
    let mut marks = 0;
    let mut letters = text.chars().filter_map(|letter| {
        if turns_text(letter) {
            return None;
        }
        marks = if is_mark(letter) { marks + 1 } else { 0 };
        let breaks_line = letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
        (marks <= MAX_MARKS).then_some(if breaks_line { ' ' } else { letter })
    });
    let mut shown: String = letters.by_ref().take(MAX_CHARS).collect();
    shown.extend(letters.next().map(|_| '…'));
    shown
}

fn turns_text(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Joiners and variation selectors count, since a tower of accents goes on through them.
fn is_mark(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}' | '\u{483}'..='\u{489}' | '\u{1ab0}'..='\u{1aff}')
        || matches!(letter, '\u{591}'..='\u{5bd}' | '\u{610}'..='\u{61a}' | '\u{64b}'..='\u{65f}')
        || matches!(letter, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
        || matches!(letter, '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}' | '\u{fe20}'..='\u{fe2f}')
}

/// A message as it is or, for a stream, with every word hidden that could be an address or a path.
pub(super) fn for_audience(message: &str, is_streaming: bool) -> String {
    let words = message.split(' ').map(|word| {
        let bare = word.trim_end_matches(['.', ':', ',', ';', ')']);
        if is_streaming && bare.contains(['.', ':', '/', '\\']) {
            word.replacen(bare, HIDDEN, 1)
        } else {
            word.to_owned()
        }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// A phrase with its first letter in capitals.
pub(super) fn sentence(phrase: &str) -> String {
    let mut letters = phrase.chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    capital.chain(letters).collect()
}

/// The name of a file or an option, such as `proving-ground`, as a menu shows it.
pub(super) fn title(name: &str) -> String {
    sentence(&name.replace(['-', '_'], " "))
}

/// Whole seconds, rounded up, so that a countdown reads 0 only when it has ended.
pub(super) fn seconds(ticks: u32) -> u32 {
    ticks.div_ceil(TICKS_PER_SECOND)
}

pub(super) fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub(super) fn ordinal(place: u8) -> String {
    let ending = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}

impl Units {
    /// The figure, and its unit.
    pub(super) fn speed(self, speed_mps: f32) -> (String, &'static str) {
        let (factor, unit) = self.pick((3.6, "km/h"), (2.236_94, "mph"));
        (format!("{:.0}", factor * speed_mps), unit)
    }

    pub(super) fn distance(self, metres: f32) -> String {
        let (factor, unit) = self.pick((1.0, "m"), (1.093_61, "yd"));
        format!("{:.0} {unit}", factor * metres)
    }

    pub(super) fn depth(self, metres: f32) -> String {
        let (factor, unit) = self.pick((100.0, "cm"), (39.370_1, "in"));
        format!("{:.0} {unit}", factor * metres)
    }

    pub(super) fn size(self, metres: f32) -> String {
        let (factor, unit) = self.pick((1.0, "m"), (3.280_84, "ft"));
        format!("{:.1} {unit}", factor * metres)
    }

    pub(super) fn mass(self, mass_kg: f32) -> String {
        let (factor, unit) = self.pick((1.0, "kg"), (2.204_62, "lb"));
        format!("{:.0} {unit}", factor * mass_kg)
    }

    fn pick(
        self,
        metric: (f32, &'static str),
        imperial: (f32, &'static str),
    ) -> (f32, &'static str) {
        match self {
            Self::Metric => metric,
            Self::Imperial => imperial,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_in_any_alphabet_is_shown_as_it_is() {
        for text in [
            "Zoë Nguyễn",
            "Nguye\u{302}\u{303}n",
            "Αθηνά",
            "Фёдор",
            "=SUM(A1)",
            "../../etc",
        ] {
            assert_eq!(harmless(text), text);
        }
    }

    #[test]
    fn strange_text_stays_on_one_short_line() {
        assert_eq!(harmless("a\nb\u{1b}[2J\u{202e}c\u{2028}"), "a b [2Jc ");
        for storey in ["\u{301}\u{200f}", "\u{301}\u{fe0f}", "\u{64b}"] {
            let tower = format!("e{}", storey.repeat(50));
            assert_eq!(harmless(&tower).chars().count(), 1 + MAX_MARKS);
        }
        let long = harmless(&"я".repeat(100_000));
        assert_eq!(long, "я".repeat(MAX_CHARS) + "…");
    }

    #[test]
    fn figures_read_as_people_say_them() {
        assert_eq!(Units::Metric.speed(27.78), ("100".into(), "km/h"));
        assert_eq!(Units::Imperial.speed(27.78), ("62".into(), "mph"));
        assert_eq!(crate::replays::fine_clock(3_690), "1:01.5");
        assert_eq!([1, 12, 22].map(ordinal), ["1st", "12th", "22nd"]);
    }

    #[test]
    fn a_stream_keeps_the_reason_and_loses_the_address() {
        for address in [
            "10.0.0.2:3536",
            "wss://a.example/room",
            "[::1]:80",
            "den:3536",
        ] {
            assert_eq!(
                for_audience(&format!("cannot join {address}: wrong password."), true),
                format!("cannot join {HIDDEN}: wrong password.")
            );
        }
    }
}
