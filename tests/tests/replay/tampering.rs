//! Verifying finds whatever in a file its inputs do not produce, and says where.

use crumple_net::replay::ReplayError;
use crumple_tests::replay::{Chunks, fingerprint, open, verdict};

use crate::{BRAWL, BRAWL_TICKS, brawl};

fn fault_after(change: impl FnOnce(&mut Chunks)) -> (u32, String) {
    let mut chunks = Chunks::of(&BRAWL);
    change(&mut chunks);
    let fault = verdict(&chunks.to_bytes())
        .unwrap()
        .fault
        .expect("it must not verify");
    (fault.tick, fault.section)
}

#[test]
fn a_wrong_checksum_names_its_tick_and_section() {
    let fault = fault_after(|file| {
        let checksums = &mut file.find(b"SUMS", 130).payload;
        let entry = (130 - 121) * checksums.len() / 60;
        checksums[entry] ^= 1;
        checksums[entry + 8 + 1] ^= 1;
    });
    assert_eq!(fault, (130, "seats".into()));
}

#[test]
fn frames_and_keyframes_from_another_match_are_caught() {
    let mut other = Chunks::of(&brawl(2));
    for (tag, ticks) in [(b"PLAY", 121..=123), (b"KEYF", 240..=240), (b"FULL", 0..=0)] {
        let at = *ticks.start();
        let (tick, section) = fault_after(|file| *file.find(tag, at) = other.find(tag, at).clone());
        assert!(
            ticks.contains(&tick) && section.starts_with("playback: "),
            "{tick} {section}"
        );
    }
}

#[test]
fn missing_events_models_and_inputs_are_caught() {
    let without = |tag: &[u8; 4]| fault_after(|file| file.0.retain(|chunk| chunk.tag != *tag));
    let mut replay = open(&BRAWL).unwrap();
    let first_event = (0..BRAWL_TICKS).find(|&tick| !replay.events(tick).unwrap().is_empty());
    assert_eq!(
        without(b"EVNT"),
        (first_event.unwrap(), "playback: events".into())
    );
    assert_eq!(without(b"MODL"), (0, "playback: stage".into()));
    assert_eq!(without(b"STEP"), (1, "missing inputs".into()));
}

#[test]
fn a_model_slipped_in_after_the_last_frame_is_caught() {
    let fault = fault_after(|file| {
        let (model, end) = (file.find(b"MODL", 0).clone(), file.0.len() - 1);
        file.0.insert(end, model);
    });
    assert_eq!(fault, (BRAWL_TICKS, "playback: stage".into()));
}

#[test]
fn a_replay_of_another_version_plays_without_its_input_track_and_names_the_version() {
    let mut old = Chunks::of(&BRAWL);
    old.find(b"HEAD", 0).payload[1] = 2;
    let input_track = [*b"DEFA", *b"DEFV", *b"OPEN", *b"SNAP", *b"STEP"];
    (old.0.iter_mut().filter(|it| input_track.contains(&it.tag)))
        .for_each(|it| it.payload.fill(0xff));
    let old = old.to_bytes();
    let last_frame = |file| fingerprint(&open(file).unwrap().frame(BRAWL_TICKS).unwrap());
    assert_eq!(last_frame(&old), last_frame(&BRAWL));
    let error = verdict(&old).unwrap_err();
    assert!(matches!(error, ReplayError::OtherVersion(_)));
    assert!(error.to_string().contains("needs simulation version 1 "));
}
