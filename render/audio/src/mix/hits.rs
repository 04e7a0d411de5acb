//! The sounds that play once, from their start until they fade or lose their voice.

use std::collections::HashMap;

use fastrand::Rng;

use super::bank::Bank;
use super::ear::{Ear, Path};
use super::{Candidate, Clock, INAUDIBLE_GAIN, Voice, VoiceId, keep_foremost};
use crate::score::{Place, Role, Side, Source, Strike};
use crate::synth::{Air, Clip, Hit, signed};

pub(super) const BUDGET: usize = 24;
/// The most that start together. More would only blur, and peak before the limiter could act.
const MAX_STARTS: u64 = 8;
/// No two hits have quite the same pitch.
const DETUNE: f32 = 0.07;
/// Two strikes of one kind within this distance, and that kind's gap in time, are one.
const SAME_PLACE_M: f32 = 2.5;
/// Unless the second is this much louder.
const OUTSHINING: f32 = 1.5;
/// A crash that is louder than the first gain comes back from the walls, at the second of its own.
const LEAST_ECHOED_GAIN: f32 = 0.4;
const ECHO_GAIN: f32 = 0.16;

pub(super) struct Hits {
    ringing: Vec<Ringing>,
    /// What was struck lately, and for how much longer that keeps its like quiet.
    recent: Vec<(Strike, f32)>,
    last_takes: HashMap<Hit, u8>,
    started: u64,
    rng: Rng,
}

struct Ringing {
    id: VoiceId,
    role: Role,
    place: Place,
    source: Source,
    air: Air,
    /// Below zero while it is on its way.
    played_s: f32,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            ringing: Vec::new(),
            recent: Vec::new(),
            last_takes: HashMap::new(),
            started: 0,
            rng: Rng::with_seed(0),
        }
    }
}

impl Hits {
    pub(super) fn stop(&mut self) {
        self.ringing.clear();
        self.recent.clear();
    }

    pub(super) fn advance(&mut self, clock: &Clock) {
        let elapsed_s = clock.elapsed_s;
        for hit in &mut self.ringing {
            hit.played_s = match hit.played_s < 0.0 {
                true => (hit.played_s + elapsed_s).min(0.0),
                false => clock.played_s(hit.id, hit.played_s, hit.source.rate),
            };
        }
        self.recent.retain_mut(|(_, left_s)| {
            *left_s -= elapsed_s;
            *left_s > 0.0
        });
    }

    /// Starts the foremost strikes, and one echo of the loudest. `pitch` is that of slow motion.
    pub(super) fn strike(&mut self, strikes: &[Strike], ear: &Ear, pitch: f32) {
        let with_path = |&strike: &Strike| Some((strike, ear.path(strike.place, strike.role)?));
        let rank = |(strike, path): &(Strike, Path)| strike.layer.gain * path.gain * path.priority;
        let mut strikes: Vec<_> = strikes.iter().filter_map(with_path).collect();
        // However far off a replay puts a hit, it must not be kept waiting for ever.
        strikes.retain(|(strike, path)| strike.layer.gain * path.gain > INAUDIBLE_GAIN);
        strikes.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let (mut echo_gain, mut echo_delay_s) = (0.0, 0.0);
        let last = self.started + MAX_STARTS;
        for (strike, path) in strikes {
            if self.started == last {
                break;
            }
            let is_started = self.start(strike, path.air(false), path.delay_s(), pitch);
            let is_echoed = strike.role == Role::Crash && strike.layer.gain > LEAST_ECHOED_GAIN;
            let gain = ECHO_GAIN * strike.layer.gain * path.echo_gain();
            if is_started && is_echoed && gain > echo_gain {
                (echo_gain, echo_delay_s) = (gain, path.delay_s());
            }
        }
        for place in Side::BOTH.map(Place::Around) {
            let (role, layer) = (Role::Crash, Hit::Echo.at(echo_gain));
            if let Some(path) = ear.path(place, role).filter(|_| echo_gain > 0.0) {
                let echo = Strike { role, place, layer };
                self.start(echo, path.air(false), echo_delay_s, pitch);
            }
        }
    }

    fn start(&mut self, strike: Strike, air: Air, delay_s: f32, pitch: f32) -> bool {
        if self.recent.iter().any(|(it, _)| covers(it, &strike)) {
            return false;
        }
        let Strike { role, place, layer } = strike;
        self.recent.push((strike, gap_s(layer.hit)));
        // Any take but the last.
        let (takes, take) = (
            layer.hit.takes(),
            self.last_takes.entry(layer.hit).or_default(),
        );
        *take = (*take + self.rng.u8(1..takes)) % takes;
        let source = Source {
            clip: Clip::Hit {
                hit: layer.hit,
                take: *take,
            },
            gain: layer.gain,
            rate: layer.rate * pitch * (1.0 + DETUNE * signed(&mut self.rng)),
        };
        self.started += 1;
        self.ringing.push(Ringing {
            id: VoiceId::Hit(self.started),
            role,
            place,
            source,
            air,
            played_s: -delay_s,
        });
        true
    }

    /// A hit's pitch does not bend as the listener drives through it.
    pub(super) fn hear(&mut self, ear: &Ear, bank: &mut Bank) -> Vec<Candidate> {
        let hear = |hit: &Ringing| {
            let path = ear.path(hit.place, hit.role)?;
            let voice = Voice {
                id: hit.id,
                clip: hit.source.clip,
                air: hit.air,
                gain: hit.source.gain * path.gain,
                rate: hit.source.rate,
                pan: path.pan,
            };
            let ahead = bank.get(voice.clip, voice.air).level_after(hit.played_s);
            Some(Candidate {
                voice,
                level: ahead.times(voice.gain),
                priority: path.priority,
            })
        };
        let arrived = self.ringing.iter().filter(|hit| hit.played_s >= 0.0);
        let mut hits: Vec<_> = arrived.filter_map(hear).collect();
        keep_foremost(&mut hits, BUDGET);
        // A hit that has ended or lost its voice is gone for good.
        let has_voice = |hit: &Ringing| hits.iter().any(|kept| kept.voice.id == hit.id);
        self.ringing
            .retain(|hit| hit.played_s < 0.0 || has_voice(hit));
        hits
    }
}

/// One blow is often told twice: by a car's impact and a prop's damage, or by two sides of a rollback.
fn covers(earlier: &Strike, later: &Strike) -> bool {
    let is_there = match (earlier.place, later.place) {
        (Place::Point(a), Place::Point(b)) => a.distance(b) < SAME_PLACE_M,
        (a, b) => a == b,
    };
    is_there
        && earlier.layer.hit == later.layer.hit
        && later.layer.gain < OUTSHINING * earlier.layer.gain
}

/// The least time from one strike to the next of its kind in the same place.
fn gap_s(hit: Hit) -> f32 {
    match hit {
        Hit::Cheer => 2.2,
        Hit::Catch | Hit::Stall | Hit::Backfire => 0.9,
        Hit::Shift | Hit::Springs | Hit::Splash | Hit::Echo => 0.35,
        _ => 0.15,
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;
    use crumple_sim::view::Frame;

    use super::*;
    use crate::Listener;

    #[test]
    fn a_hit_too_far_off_to_be_heard_is_not_waited_for() {
        let (listener, frame) = (Listener::default(), Frame::default());
        for (distance_m, waiting) in [(500.0, 1), (1e12, 0)] {
            let strike = Strike {
                role: Role::Crash,
                place: Place::Point(distance_m * Vec3::X),
                layer: Hit::Thud.at(0.3),
            };
            let mut hits = Hits::default();
            hits.strike(&[strike], &Ear::new(&listener, &frame), 1.0);
            assert_eq!(hits.ringing.len(), waiting, "{distance_m} m");
        }
    }
}
