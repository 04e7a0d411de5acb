//! The interface's sounds, which have voices of their own that no crash can take.

use super::bank::Bank;
use super::{Candidate, Clock, Voice, VoiceId};
use crate::synth::{Air, Clip};
use crate::{Cue, Listener};

pub(super) const BUDGET: usize = 4;

#[derive(Default)]
pub(super) struct Cues {
    /// Oldest first.
    sounding: Vec<Chime>,
    started: u64,
}

struct Chime {
    id: VoiceId,
    cue: Cue,
    played_s: f32,
}

impl Cues {
    pub(super) fn advance(&mut self, clock: &Clock) {
        for chime in &mut self.sounding {
            chime.played_s = clock.played_s(chime.id, chime.played_s, 1.0);
        }
    }

    /// Like cues that begin together are one. The oldest give up their voices.
    pub(super) fn start(&mut self, cues: &[Cue]) {
        for &cue in cues {
            let is_twin = |chime: &Chime| chime.cue == cue && chime.played_s == 0.0;
            if !self.sounding.iter().any(is_twin) {
                self.started += 1;
                let (id, played_s) = (VoiceId::Cue(self.started), 0.0);
                self.sounding.push(Chime { id, cue, played_s });
            }
        }
        let excess = self.sounding.len().saturating_sub(BUDGET);
        self.sounding.drain(..excess);
    }

    pub(super) fn hear(&mut self, listener: &Listener, bank: &mut Bank) -> Vec<Candidate> {
        let mut heard = Vec::new();
        self.sounding.retain(|chime| {
            let voice = Voice {
                id: chime.id,
                clip: Clip::Cue(chime.cue),
                air: Air::Clear,
                gain: gain(chime.cue) * listener.balance.interface.clamp(0.0, 1.0),
                rate: 1.0,
                pan: 0.0,
            };
            let ahead = bank.get(voice.clip, voice.air).level_after(chime.played_s);
            heard.push(Candidate {
                voice,
                level: ahead.times(voice.gain),
                priority: 1.0,
            });
            ahead.peak > 0.0
        });
        heard
    }
}

fn gain(cue: Cue) -> f32 {
    match cue {
        Cue::Move => 0.1,
        Cue::Confirm | Cue::Back | Cue::Refuse | Cue::Score => 0.14,
        Cue::Count | Cue::Go | Cue::Finish => 0.24,
    }
}
