//! What the recordings must show. Where a measure could pass by being blind, a control shows that it sees.

use bevy::prelude::*;
use crumple_assets::look::{Presentation, RollingSound};
use crumple_sim::view::EventQueue;

use crate::measure::{RATE_HZ, Recording, clickiness, highest, median, rms};
use crate::studio::Studio;
use crate::take::Take;

/// Whether it passed, and its figures.
type Verdict = Result<(bool, String)>;
type Check = fn(&mut Studio) -> Verdict;

pub(crate) const ALL: [(&str, Check); 9] = [
    ("surfaces", surfaces_differ),
    ("empty-row", an_empty_row_is_silent),
    ("revs", pitch_follows_revs),
    ("loops", loops_do_not_click),
    ("crash", a_crash_stands_out),
    ("pile-up", a_pile_up_does_not_clip),
    ("rollback", a_hit_sounds_once),
    ("cabin", the_cabin_muffles),
    ("tour", nothing_else_clips),
];

/// Coasting on rows that differ in nothing but this column.
fn rolling(ticks: u32, column: &str) -> Result<Take> {
    Take::of_text(&format!(
        "ticks = {ticks}; ground.surface = 'test'; [[surface]]; name = 'test'; grip = 0.9; drag = 0.01; {column}
        [[car]]; speed_kmh = 60"
    ))
}

fn tyres(studio: &mut Studio, name: &str, column: &str) -> Result<Recording> {
    studio.record(name, &rolling(150, column)?.with_only(|it| it.tyres = 1.0))
}

fn surfaces_differ(studio: &mut Studio) -> Verdict {
    let mut spectra = Vec::new();
    for sound in RollingSound::ALL.into_iter().chain([RollingSound::Water]) {
        let name = format!("{sound:?}").to_lowercase();
        let recording = tyres(
            studio,
            &format!("surface-{name}"),
            &format!("sound = '{name}'"),
        )?;
        spectra.push((name, recording.spectrum_db(0.2..2.3)));
    }
    let apart_db = |a: usize, b: usize| {
        let gaps = spectra[a].1.iter().zip(spectra[b].1).map(|(a, b)| a - b);
        rms(&gaps.collect::<Vec<_>>())
    };
    let count = RollingSound::ALL.len();
    let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let nearest = pairs.min_by(|&(a, b), &(c, d)| apart_db(a, b).total_cmp(&apart_db(c, d)));
    let (a, b) = nearest.ok_or("there are no surfaces")?;
    let (nearest_db, again_db) = (apart_db(a, b), apart_db(count - 1, count));
    let (a, b) = (&spectra[a].0, &spectra[b].0);
    Ok((
        nearest_db > 3.0 && again_db < 1.5,
        format!(
            "the most alike, {a} and {b}, are {nearest_db:.1} dB an octave apart; two takes of water, {again_db:.1} dB"
        ),
    ))
}

fn an_empty_row_is_silent(studio: &mut Studio) -> Verdict {
    let empty = tyres(studio, "surface-empty", "")?.peak;
    let filled = tyres(studio, "surface-asphalt", "sound = 'asphalt'")?.peak;
    Ok((
        empty == 0.0 && filled > 0.03,
        format!("peak {empty}; with a sound, {filled:.2}"),
    ))
}

fn pitch_follows_revs(studio: &mut Studio) -> Verdict {
    let take = Take::of_text(
        "ticks = 600; [[car]]; input = [{ tick = 40, throttle = 1 }, { tick = 420, brake = 0.5 }]",
    )?;
    let take = take.with_only(|it| it.engines = 1.0);
    let recording = studio.record("revs", &take)?;
    let cylinders = Presentation::decode(&take.stage.models[0].look)?
        .sound
        .cylinders;
    let firing_hz =
        |tick: usize| take.ticks[tick].frame.cars[0].engine.rpm / 120.0 * f32::from(cylinders);
    // In a gear change the revs fall too fast to have any one pitch.
    let is_steady = |&tick: &usize| (firing_hz(tick + 8) / firing_hz(tick - 8) - 1.0).abs() < 0.15;
    let ticks = (12..take.ticks.len() - 12).step_by(6).filter(is_steady);
    let errors = ticks.clone().map(|tick| {
        let (time_s, due_hz) = (tick as f32 / 60.0, firing_hz(tick));
        let heard_hz =
            recording.pitch_hz(time_s - 0.05..time_s + 0.13, 0.6 * due_hz..1.45 * due_hz);
        100.0 * (heard_hz / due_hz - 1.0).abs()
    });
    let errors: Vec<_> = errors.collect();
    let near = errors.iter().filter(|&&error| error < 5.0).count();
    let (error, top_hz) = (
        median(errors.iter().copied()),
        highest(ticks.map(firing_hz)),
    );
    Ok((
        error < 2.0 && 10 * near >= 9 * errors.len(),
        format!(
            "from {:.0} to {top_hz:.0} Hz, the median error is {error:.1}%, and {near} of {} moments are within 5%",
            firing_hz(12),
            errors.len()
        ),
    ))
}

fn loops_do_not_click(studio: &mut Studio) -> Verdict {
    let recording = studio.record("loops", &rolling(480, "sound = 'asphalt'")?)?;
    let samples = recording.during(0.3..7.7);
    let seconds = samples.chunks_exact(RATE_HZ);
    let spliced: Vec<_> = seconds
        .flat_map(|second| &second[RATE_HZ / 50..])
        .copied()
        .collect();
    let (heard, control) = (clickiness(samples), clickiness(&spliced));
    Ok((
        heard < 3.0 && control > 3.0,
        format!("the sharpest kink is {heard:.1} times the usual; with splices, {control:.1}"),
    ))
}

fn a_crash_stands_out(studio: &mut Studio) -> Verdict {
    let take = Take::of_text(
        "ticks = 240; [[wall]]; at = [0, -28]; size = [30, 3, 1]
        [[car]]; speed_kmh = 45; input = [{ throttle = 1 }, { tick = 110 }]",
    )?;
    let recording = studio.record("crash", &take)?;
    let quarters = (0..50)
        .map(|step| 0.05 * step as f32)
        .map(|at_s| at_s..at_s + 0.25);
    let loudest = highest(quarters.map(|time_s| rms(recording.during(time_s))));
    let over_db = 20.0 * (loudest / rms(recording.during(0.3..1.2))).log10();
    let figures = format!(
        "{over_db:.0} dB over full throttle; peak {:.2}",
        recording.peak
    );
    Ok((over_db > 6.0 && recording.peak < 0.99, figures))
}

fn a_pile_up_does_not_clip(studio: &mut Studio) -> Verdict {
    let peak = studio.record("pile-up", &Take::of_file("pile-up")?)?.peak;
    Ok(((0.3..0.99).contains(&peak), format!("peak {peak:.2}")))
}

fn a_hit_sounds_once(studio: &mut Studio) -> Verdict {
    let nudge =
        "ticks = 120; [[wall]]; at = [0, -3.2]; size = [30, 3, 0.2]; [[car]]; speed_kmh = 6";
    let nudge = || Take::of_text(nudge).map(|take| take.with_only(|it| it.crashes = 1.0));
    let once_s = studio.record("hit", &nudge()?)?.loud_for_s();
    let again = nudge()?.with_rollbacks(Some(EventQueue::default()));
    let again_s = studio.record("hit-run-again", &again)?.loud_for_s();
    let unguarded = nudge()?.with_rollbacks(None);
    let unguarded_s = studio.record("hit-unguarded", &unguarded)?.loud_for_s();
    Ok((
        again_s > 0.0 && again_s < once_s + 0.07 && unguarded_s > once_s + 0.2,
        format!(
            "loud for {once_s:.2} s; run 31 times, {again_s:.2} s; with no event queue, {unguarded_s:.2} s"
        ),
    ))
}

fn the_cabin_muffles(studio: &mut Studio) -> Verdict {
    let mut take = rolling(150, "sound = 'dirt'")?;
    let mut tilt_db = |name, in_cabin| -> Result<f32> {
        take.listener.in_cabin = in_cabin;
        let spectrum = studio.record(name, &take)?.spectrum_db(0.2..2.3);
        Ok(spectrum[6] - spectrum[1])
    };
    let lost_db = tilt_db("cabin-outside", false)? - tilt_db("cabin-inside", true)?;
    Ok((
        lost_db > 20.0,
        format!("4 kHz falls by {lost_db:.0} dB more than 120 Hz"),
    ))
}

/// These are mostly for listening to.
fn nothing_else_clips(studio: &mut Studio) -> Verdict {
    let mut peaks = Vec::new();
    for name in ["wall", "rollover", "tree", "gauntlet", "hazards"] {
        peaks.push((name, studio.record(name, &Take::of_file(name)?)?.peak));
    }
    peaks.push((
        "bowl",
        studio.record("bowl", &Take::of_match("bowl", 1200)?)?.peak,
    ));
    let figures: Vec<_> = (peaks.iter().map(|(name, peak)| format!("{name} {peak:.2}"))).collect();
    let has_passed = peaks.iter().all(|(_, peak)| (0.2..0.99).contains(peak));
    Ok((has_passed, format!("peaks: {}", figures.join(", "))))
}
