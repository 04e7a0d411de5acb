//! Chat: short lines of plain text, at a bounded rate.

use std::time::Duration;

use super::wire::Message;
use super::{Denied, Lobby};
use crate::game::{Game, Seat};
use crate::output::Output;
use crate::session::seats::{PeerId, clean_text};

/// The most characters in a line of chat.
pub const MAX_CHAT_CHARS: usize = 200;

/// A member may say this many lines at once, and then one in each interval.
const BURST_LINES: u32 = 5;
const LINE_INTERVAL: Duration = Duration::from_secs(2);

/// Something that a member said.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChatLine {
    /// The speaker's name, as the list of members shows it.
    pub name: String,
    /// The speaker's seat in that list.
    pub seat: Option<Seat>,
    /// One line of up to [`MAX_CHAT_CHARS`], with no control character.
    pub text: String,
}

pub(super) fn is_clean_line(text: &str) -> bool {
    !text.is_empty() && clean_text(text, MAX_CHAT_CHARS) == text
}

/// How much one member has said lately.
#[derive(Debug, Default)]
pub(super) struct Allowance {
    spent_until: Duration,
}

impl Allowance {
    fn spend(&mut self, burst_lines: u32, now: Duration) -> bool {
        let spent_until = self.spent_until.max(now) + LINE_INTERVAL;
        let is_allowed = spent_until <= now + LINE_INTERVAL * burst_lines;
        if is_allowed {
            self.spent_until = spent_until;
        }
        is_allowed
    }

    /// Listeners allow twice the burst, as a link that was held up delivers lines in a heap.
    pub(super) fn may_hear(&mut self, now: Duration) -> bool {
        self.spend(2 * BURST_LINES, now)
    }
}

impl<G: Game + Clone> Lobby<G> {
    /// Says a line to the room. Control characters are dropped, and it is cut to [`MAX_CHAT_CHARS`].
    pub fn say(&mut self, text: &str) -> Result<(), Denied> {
        let text = clean_text(text, MAX_CHAT_CHARS);
        if text.is_empty() {
            return Ok(());
        }
        if !self.chat.spend(BURST_LINES, self.company.now) {
            return Err(Denied::TooFast);
        }
        self.company.tell_all(&Message::Chat(text.clone()));
        self.hear(self.company.me(), text);
        Ok(())
    }

    pub(super) fn hear(&mut self, speaker: PeerId, text: String) {
        if let Some(member) = self.member(speaker) {
            self.outputs.push(Output::Chat(ChatLine {
                name: member.name,
                seat: member.seat,
                text,
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::codec;
    use crate::session::fragments::Reliable;

    #[test]
    fn a_line_that_its_sender_did_not_clean_is_refused() {
        let arrives =
            |text: &str| Message::decode(&codec::encode(&Message::Chat(text.to_owned()))).is_some();
        assert!(arrives("=SUM(A1) ../../etc Ж"));
        for text in ["", "a\nb", "\u{1b}[2J", "a\u{202e}b", &"x".repeat(201)] {
            assert!(!arrives(text), "{text:?}");
        }
    }

    #[test]
    fn a_listener_takes_ten_lines_of_a_flood_and_then_one_in_two_seconds() {
        let mut allowance = Allowance::default();
        let mut heard_at = |second| {
            let now = Duration::from_secs(second);
            (0..100).filter(|_| allowance.may_hear(now)).count()
        };
        assert_eq!([0, 1, 2, 6].map(&mut heard_at), [10, 0, 1, 2]);
    }
}
