//! Sums a tournament up, and holds it to its targets.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use crumple_sim::view::OutReason;
use crumple_sim::{BotLevel, Mode};

use super::{Entrant, HARD_AND_EASY, Outcome};

const LATEST_CONTACT_SECONDS: f32 = 10.0;
const MEDIAN_DERBY_SECONDS: RangeInclusive<f32> = 180.0..=360.0;
const LONGEST_STUCK_SECONDS: f32 = 10.0;
const MOST_WINS_OVER_SHARE: f32 = 2.0;

/// Some matches that have been played.
pub struct Report(pub Vec<Outcome>);

/// A vehicle's wins, and those that it would have by chance.
#[derive(Default)]
struct Record {
    wins: f32,
    share: f32,
}

impl Report {
    /// Each target that a single match missed.
    pub fn misses_in_matches(&self) -> Vec<String> {
        let misses = self.0.iter().flat_map(|outcome| {
            let is_late = outcome.heat.mode != Mode::Race
                && outcome.contact_seconds() > LATEST_CONTACT_SECONDS;
            let faults = [
                (is_late, "first contact came late"),
                (!outcome.ended, "it did not end by itself"),
                (
                    outcome.stuck_seconds() >= LONGEST_STUCK_SECONDS,
                    "a working car was stuck",
                ),
            ];
            let found = faults.into_iter().filter(|(is_missed, _)| *is_missed);
            found.map(|(_, fault)| format!("seed {}: {fault}", outcome.heat.seed))
        });
        misses.collect()
    }

    /// Each target that the matches missed, singly or together. Some need many matches to mean anything.
    pub fn misses(&self) -> Vec<String> {
        let mut misses = self.misses_in_matches();
        if let Some(median) = self
            .median_derby_seconds()
            .filter(|it| !MEDIAN_DERBY_SECONDS.contains(it))
        {
            misses.push(format!("the median derby took {median:.0} s"));
        }
        for &mode in Mode::PLAYABLE {
            let (won, played) = self.hard_wins(mode);
            if played > 0 && won * 2 <= played {
                misses.push(format!(
                    "hard bots did not beat easy ones in a {}",
                    mode.name()
                ));
            }
        }
        for (vehicle, record) in records(self.0.iter()) {
            if record.wins > record.share * MOST_WINS_OVER_SHARE {
                misses.push(format!("the {vehicle} won over twice its share"));
            }
        }
        misses
    }

    fn median_derby_seconds(&self) -> Option<f32> {
        let mut lengths: Vec<_> = self.of(Mode::Derby).map(|it| it.seconds).collect();
        lengths.sort_by(f32::total_cmp);
        lengths.get(lengths.len() / 2).copied()
    }

    /// How many of a mode's matches between the two levels a hard bot won, and how many there were.
    pub fn hard_wins(&self, mode: Mode) -> (usize, usize) {
        let mixed = || self.of(mode).filter(|it| it.heat.levels == HARD_AND_EASY);
        let won = mixed().filter(|it| it.winners().all(|it| it.level == BotLevel::Hard));
        (won.count(), mixed().count())
    }

    fn of(&self, mode: Mode) -> impl Iterator<Item = &Outcome> + Clone {
        self.0.iter().filter(move |it| it.heat.mode == mode)
    }
}

impl Outcome {
    /// Over all its working cars.
    pub fn mean_speed_mps(&self) -> f32 {
        self.sum(|it| it.driven_m) / self.sum(|it| it.driven_seconds)
    }

    fn contact_seconds(&self) -> f32 {
        self.first_contact_seconds.unwrap_or(f32::INFINITY)
    }

    fn stuck_seconds(&self) -> f32 {
        highest(self.entrants.iter().map(|it| it.stuck_seconds))
    }

    fn winners(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|it| it.seat.place == 1)
    }

    fn sum(&self, figure: impl Fn(&Entrant) -> f32) -> f32 {
        self.entrants.iter().map(figure).sum()
    }

    fn count_out(&self, reason: OutReason) -> usize {
        self.entrants
            .iter()
            .filter(|it| it.is_out_for(reason))
            .count()
    }
}

fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

fn records<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> BTreeMap<&'static str, Record> {
    let mut records = BTreeMap::<_, Record>::new();
    for outcome in outcomes {
        let (cars, winners) = (outcome.entrants.len(), outcome.winners().count());
        for entrant in &outcome.entrants {
            let record = records.entry(entrant.vehicle).or_default();
            record.share += 1.0 / cars as f32;
            record.wins += f32::from(entrant.seat.place == 1) / winners as f32;
        }
    }
    records
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heat = &self.heat;
        write!(
            out,
            "{:3} {:10} {:14} {:3.0} s, contact {:4.1} s, stuck {:4.1} s, {:4.1} m/s, ",
            heat.seed,
            heat.mode.name(),
            heat.arena,
            self.seconds,
            self.contact_seconds(),
            self.stuck_seconds(),
            self.mean_speed_mps(),
        )?;
        write!(
            out,
            "{:2} hard hits, {:2} spins, {:2} wrecks, {} counted out, {} finished; won by",
            self.sum(|it| it.seat.standing.hard_hits as f32),
            self.sum(|it| it.seat.standing.spins as f32),
            self.sum(|it| it.seat.standing.times_wrecked as f32),
            self.count_out(OutReason::CountedOut),
            self.count_out(OutReason::Finished),
        )?;
        (self.winners()).try_for_each(|it| write!(out, " {} {}", it.level.name(), it.vehicle))?;
        if heat.levels == HARD_AND_EASY {
            let hard = (self.entrants.iter()).filter(|it| it.level == BotLevel::Hard);
            let mut places: Vec<_> = hard.map(|it| it.seat.place).collect();
            places.sort_unstable();
            write!(out, "; hard came {places:?}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fights = self.0.iter().filter(|it| it.heat.mode != Mode::Race);
        let ended = self.0.iter().filter(|it| it.ended).count();
        writeln!(
            out,
            "{ended} of {} matches ended by themselves",
            self.0.len()
        )?;
        let contact = highest(fights.map(Outcome::contact_seconds));
        writeln!(out, "latest first contact, races apart: {contact:.1} s")?;
        let stuck = highest(self.0.iter().map(Outcome::stuck_seconds));
        writeln!(out, "longest that a working car was stuck: {stuck:.1} s")?;
        if let Some(median) = self.median_derby_seconds() {
            writeln!(out, "median derby: {median:.0} s")?;
        }
        for mode in Mode::PLAYABLE
            .iter()
            .copied()
            .filter(|&mode| self.of(mode).next().is_some())
        {
            let (matches, (won, played)) = (self.of(mode), self.hard_wins(mode));
            let speeds: f32 = matches.clone().map(Outcome::mean_speed_mps).sum();
            let speed = speeds / matches.clone().count() as f32;
            let name = mode.name();
            writeln!(
                out,
                "{name}: mean speed {speed:.1} m/s; hard beat easy in {won} of {played}"
            )?;
            write_records(out, matches)?;
        }
        writeln!(out, "all modes:")?;
        write_records(out, self.0.iter())
    }
}

fn write_records<'a>(
    out: &mut fmt::Formatter<'_>,
    outcomes: impl Iterator<Item = &'a Outcome>,
) -> fmt::Result {
    write!(out, "  wins over share:")?;
    for (vehicle, Record { wins, share }) in records(outcomes) {
        write!(out, " {vehicle} {:.2}", wins / share)?;
    }
    writeln!(out)
}
