//! The playback track holds every field and variant of the view. The view's types can grow, so no compiler
//! error says when the track has missed one.

use std::collections::BTreeMap;

use crumple_net::TickInputs;
use crumple_net::replay::Entry;
use crumple_sim::view::{Event, Frame, LatticeView, Stage};
use crumple_tests::golden;
use crumple_tests::replay::{Shelf, open};

/// Every one of these is a sample, and so is not interpolated.
const COMPARED_EVERY_TICKS: u32 = 57;

/// For each float of a frame, by its path: the sum of its errors, and of its sizes.
#[derive(Default)]
struct Errors(BTreeMap<String, [f64; 2]>);

impl Errors {
    /// Expects all but the floats to be the same.
    fn add(&mut self, played: Frame, live: Frame) {
        let [played, live] = [played, live].map(spelt_out);
        assert_eq!(played.lines().count(), live.lines().count());
        let mut path = Vec::new();
        for (played, live) in played.lines().zip(live.lines()) {
            let words = live.trim_start();
            path.truncate((live.len() - words.len()) / 4);
            path.push(words.split_once(':').map_or("", |(field, _)| field));
            let Some((played, live)) = float_in(played).zip(float_in(live)) else {
                assert_eq!(played, live, "{path:?}");
                continue;
            };
            let [error, size] = self.0.entry(path.join(" ")).or_default();
            (*error, *size) = (*error + (played - live).abs(), *size + live.abs());
        }
    }
}

/// A line for each value. Lattices show their innards, so `playback` compares those.
fn spelt_out(mut frame: Frame) -> String {
    (frame.cars.iter_mut()).for_each(|car| car.lattice = LatticeView::default());
    (frame.props.iter_mut().flat_map(|prop| &mut prop.lattice))
        .for_each(|lattice| *lattice = LatticeView::default());
    format!("{frame:#?}")
}

fn float_in(line: &str) -> Option<f64> {
    let value = line.rsplit(' ').next()?.trim_end_matches(',');
    value.parse().ok().filter(|_| value.contains(['.', 'e']))
}

#[test]
fn every_system_plays_back_with_all_its_fields_and_events() {
    let mut errors = Errors::default();
    for case in golden::cases() {
        let (shelf, content) = (Shelf::default(), case.content().unwrap());
        let (mut recorder, mut frames, mut events) = (shelf.recorder(), Vec::new(), Vec::new());
        let played = case.play(|state| {
            // Only the playback track is read, so the inputs may be any.
            let inputs = (state.tick() > 1).then(TickInputs::default);
            events.extend(Event::of(state).filter(|_| inputs.is_some()));
            let entry = Entry::simulated(&content, state, inputs);
            recorder.record(entry).unwrap();
            let is_compared = state.tick().is_multiple_of(COMPARED_EVERY_TICKS);
            frames.extend(is_compared.then(|| Frame::new(&content, state)));
        });
        played.unwrap();
        recorder.finish().unwrap();

        let file = shelf.only_file();
        let mut replay = open(&file).unwrap();
        let stages = [replay.stage(), &Stage::new(&content)].map(|it| format!("{it:?}"));
        assert!(stages[0] == stages[1], "the stage of {}", case.name);
        let played = (1..=case.ticks).flat_map(|tick| replay.events(tick).unwrap());
        assert!(played.eq(events), "the events of {}", case.name);
        for live in frames {
            errors.add(replay.frame(live.tick).unwrap(), live);
        }
    }
    // Rounding costs a field little. One that is missing is wrong by its whole size.
    errors.0.retain(|_, [error, size]| *error >= 0.25 * *size);
    assert!(errors.0.is_empty(), "lost, or never used: {:?}", errors.0);
}
