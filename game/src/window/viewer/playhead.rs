//! Where in a replay the viewer is, and how that moves.

use std::ops::RangeInclusive;

use crumple_net::{TICKS_PER_SECOND, Tick};

const SPEEDS: [f32; 9] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const SECOND_TICKS: f64 = TICKS_PER_SECOND as f64;
const SKIP_TICKS: f64 = 5.0 * SECOND_TICKS;
/// A mark is watched from this long before it.
const LEAD_TICKS: f64 = 2.0 * SECOND_TICKS;
/// Each drawn frame of a run-up covers this much.
const STRIDE_TICKS: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    TogglePause,
    Reverse,
    Slower,
    Faster,
    /// One tick this way, and pause.
    Step(i8),
    Skip(i8),
    /// To this share of the way from the start to the end.
    Seek(f32),
}

#[derive(Debug)]
pub(super) struct Playhead {
    first: f64,
    last: f64,
    /// It goes no further, though the timeline may.
    stop: f64,
    /// In ticks. Slow motion is between two of them.
    position: f64,
    speed: f32,
    is_reversed: bool,
    is_paused: bool,
    has_jumped: bool,
    /// Where a run-up leads.
    goal: Option<f64>,
}

impl Playhead {
    pub(super) fn new(
        timeline: RangeInclusive<Tick>,
        played: RangeInclusive<Tick>,
        speed: f32,
    ) -> Self {
        Self {
            first: (*timeline.start()).into(),
            last: (*timeline.end()).into(),
            stop: (*played.end()).into(),
            position: (*played.start()).into(),
            speed,
            is_reversed: false,
            is_paused: false,
            has_jumped: true,
            goal: None,
        }
    }

    /// The tick that is shown: the later one, if it is between two.
    pub(super) fn tick(&self) -> Tick {
        self.position.ceil() as Tick
    }

    /// How far it has come from the tick before that one, up to 1.
    pub(super) fn blend(&self) -> f32 {
        1.0 - (self.position.ceil() - self.position) as f32
    }

    pub(super) fn last_tick(&self) -> Tick {
        self.last as Tick
    }

    pub(super) fn speed(&self) -> f32 {
        self.speed
    }

    pub(super) fn is_reversed(&self) -> bool {
        self.is_reversed
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.position >= self.stop
    }

    /// Seconds of the match in each second of viewing.
    pub(super) fn velocity(&self) -> f32 {
        match (self.is_paused, self.is_reversed) {
            (true, _) => 0.0,
            (_, true) => -self.speed,
            _ => self.speed,
        }
    }

    /// How far along the timeline a tick is, from 0 to 1.
    pub(super) fn share_at(&self, tick: Tick) -> f32 {
        ((f64::from(tick) - self.first) / (self.last - self.first).max(1.0)) as f32
    }

    pub(super) fn tick_at(&self, share: f32) -> Tick {
        (self.first + (self.last - self.first) * f64::from(share.clamp(0.0, 1.0))).round() as Tick
    }

    /// Whether leading up to a mark at this tick would move it forward.
    pub(super) fn is_before(&self, mark: Tick) -> bool {
        self.position + LEAD_TICKS < f64::from(mark)
    }

    /// A mark is past once it has been seen, so a press during the lead goes on to the one before.
    pub(super) fn is_past(&self, mark: Tick) -> bool {
        f64::from(mark) <= self.position
    }

    pub(super) fn lead_up_to(&mut self, mark: Tick) {
        self.is_reversed = false;
        self.jump(f64::from(mark) - LEAD_TICKS);
    }

    pub(super) fn make(&mut self, motion: Motion) {
        match motion {
            Motion::TogglePause if !self.is_paused => self.is_paused = true,
            Motion::TogglePause => {
                self.is_reversed &= self.position > self.first;
                if self.is_at_end() && !self.is_reversed {
                    self.jump(self.first);
                }
                self.is_paused = false;
            }
            Motion::Reverse => (self.is_reversed, self.is_paused) = (!self.is_reversed, false),
            Motion::Slower => {
                let slower = SPEEDS.into_iter().rfind(|&it| it < self.speed);
                self.speed = slower.unwrap_or(self.speed);
            }
            Motion::Faster => {
                let faster = SPEEDS.into_iter().find(|&it| it > self.speed);
                self.speed = faster.unwrap_or(self.speed);
            }
            Motion::Step(way) => {
                self.is_paused = true;
                self.glide(self.position.ceil() + f64::from(way));
            }
            Motion::Skip(way) => self.jump(self.position + f64::from(way) * SKIP_TICKS),
            Motion::Seek(share) => self.jump(self.tick_at(share).into()),
        }
    }

    /// It pauses at either end.
    pub(super) fn advance(&mut self, elapsed_s: f32) {
        let wanted = self.position + f64::from(self.velocity() * elapsed_s) * SECOND_TICKS;
        self.glide(wanted);
        self.is_paused |= wanted != self.position;
    }

    pub(super) fn take_run_up(&mut self) {
        self.goal = Some(self.position);
        self.glide(self.position - LEAD_TICKS);
    }

    /// Takes the next stride of a run-up, if one is under way. Its start is shown first: a stride that
    /// was part of the jump there would lose its events.
    pub(super) fn stride(&mut self) -> bool {
        self.goal.take_if(|goal| *goal <= self.position);
        if let Some(goal) = self.goal.filter(|_| !self.has_jumped) {
            self.glide(goal.min(self.position + STRIDE_TICKS));
        }
        self.goal.is_some()
    }

    /// Moves without showing what lies between.
    pub(super) fn jump(&mut self, position: f64) {
        let before = self.position;
        self.glide(position);
        self.has_jumped |= self.position != before;
    }

    /// Whether it has jumped since the last call.
    pub(super) fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_jumped)
    }

    fn glide(&mut self, position: f64) {
        self.position = position.clamp(self.first, self.stop);
    }
}

#[cfg(test)]
mod tests {
    use super::Motion::*;
    use super::*;

    /// A late joiner's minute, ten seconds in.
    fn after(motions: &[Motion]) -> Playhead {
        let mut playhead = Playhead::new(1_000..=4_600, 1_600..=4_600, 1.0);
        motions.iter().for_each(|&motion| playhead.make(motion));
        playhead
    }

    #[test]
    fn a_second_of_viewing_goes_as_far_as_the_speed_says() {
        for (motions, tick) in [
            (&[][..], 1_660),
            (&[Faster, Faster], 1_840),
            (&[Slower, Slower], 1_615),
            (&[Faster; 20], 2_560),
            (&[Reverse], 1_540),
            (&[TogglePause], 1_600),
            (&[Step(1), Step(1), Step(-1)], 1_601),
            (&[Skip(-1); 3], 1_060),
            (&[Seek(0.5), TogglePause], 2_800),
        ] {
            let mut playhead = after(motions);
            playhead.advance(1.0);
            assert_eq!(playhead.tick(), tick, "{motions:?}");
        }
    }

    #[test]
    fn slow_motion_is_between_ticks_and_a_step_lands_on_one() {
        let mut playhead = after(&[Slower, Slower]);
        playhead.advance(1.0 / 60.0);
        assert_eq!(playhead.tick(), 1_601);
        assert!((playhead.blend() - 0.25).abs() < 1e-3);
        playhead.make(Step(-1));
        assert_eq!((playhead.tick(), playhead.blend()), (1_600, 1.0));
    }

    #[test]
    fn it_pauses_at_either_end_and_then_plays_forward_from_the_start() {
        for motions in [&[][..], &[Reverse]] {
            let mut playhead = after(motions);
            playhead.advance(100.0);
            assert!(playhead.is_paused());
            playhead.make(TogglePause);
            playhead.advance(1.0);
            assert_eq!(playhead.tick(), 1_060);
        }
    }

    #[test]
    fn a_mark_that_was_just_gone_to_is_neither_the_next_nor_the_last() {
        let mut playhead = after(&[]);
        assert!(playhead.is_before(2_000));
        playhead.lead_up_to(2_000);
        assert!(!playhead.is_before(2_000) && !playhead.is_past(2_000));
        playhead.advance(3.0);
        assert!(playhead.is_past(2_000));
    }

    #[test]
    fn a_run_up_jumps_only_to_its_start_and_ends_exactly_where_it_was_taken_from() {
        let mut playhead = after(&[]);
        playhead.take_run_up();
        let mut shown = Vec::new();
        while playhead.stride() {
            shown.push((playhead.tick(), playhead.take_jump()));
        }
        let strides = (1_480..=1_600)
            .step_by(12)
            .map(|tick| (tick, tick == 1_480));
        assert_eq!(shown, Vec::from_iter(strides));
    }
}
