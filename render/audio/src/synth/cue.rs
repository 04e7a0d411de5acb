//! The interface's sounds: a few notes on a small chime, all in one key.

use super::signal::Signal;
use crate::Cue;

const A_HZ: f32 = 440.0;
/// Each overtone's pitch and level, over the note's.
const OVERTONES: [(f32, f32); 4] = [(1.0, 1.0), (2.0, 0.35), (3.0, 0.2), (4.0, 0.08)];

pub(super) fn record(cue: Cue) -> Signal {
    // Semitones above A, the time from one note to the next, and how long each rings.
    let (notes, gap_s, decay_s): (&[i8], f32, f32) = match cue {
        Cue::Move => (&[7], 0.0, 0.012),
        Cue::Confirm => (&[7, 12], 0.055, 0.045),
        Cue::Back => (&[7, 0], 0.055, 0.035),
        Cue::Refuse => (&[-11, -12], 0.09, 0.04),
        Cue::Count => (&[0], 0.0, 0.11),
        Cue::Go => (&[12, 19, 0], 0.0, 0.26),
        Cue::Score => (&[19, 24], 0.06, 0.07),
        Cue::Finish => (&[0, 4, 7, 12, 16], 0.11, 0.3),
    };
    let mut chime = Signal::once(gap_s * notes.len() as f32 + 6.0 * decay_s);
    for (index, &semitones) in notes.iter().enumerate() {
        let pitch_hz = A_HZ * (f32::from(semitones) / 12.0).exp2();
        for (overtone, level) in OVERTONES {
            let decay_s = decay_s / overtone.sqrt();
            chime.ring(gap_s * index as f32, pitch_hz * overtone, decay_s, level);
        }
    }
    chime.master(1.6)
}
