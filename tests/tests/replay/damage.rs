//! Files that are cut, flipped, foreign, from the future, or made to hurt.

use std::io::Cursor;

use crumple_net::replay::{Ending, ReplayError, Summary};
use crumple_tests::replay::{Chunk, Chunks, exercise, fingerprint, open, verdict};

use crate::{BRAWL, BRAWL_TICKS};

#[test]
fn a_file_cut_anywhere_plays_and_verifies_up_to_the_cut_and_says_so() {
    let (mut whole, mut reached) = (open(&BRAWL).unwrap(), None);
    assert_eq!(whole.ending(), Ending::Closed);
    for length in (1..BRAWL.len())
        .step_by(BRAWL.len() / 40)
        .chain([BRAWL.len() - 1])
    {
        let file = &BRAWL[..length];
        let mut cut = match open(file) {
            Err(ReplayError::Empty) if reached.is_none() => continue,
            opened => opened.unwrap(),
        };
        let tick = cut.last_tick();
        assert!(
            matches!(cut.ending(), Ending::CutShort { whole_bytes } if whole_bytes <= length as u64)
        );
        assert!(reached.replace(tick) <= Some(tick));
        assert_eq!(
            fingerprint(&cut.frame(tick).unwrap()),
            fingerprint(&whole.frame(tick).unwrap())
        );
        let verdict = verdict(file).unwrap();
        assert_eq!(
            (verdict.fault, verdict.stretches[0].last_tick),
            (None, tick)
        );
    }
    assert_eq!(reached, Some(BRAWL_TICKS));
}

#[test]
fn a_summary_has_a_duration_unless_the_file_was_cut() {
    let duration = |file: &[u8]| Summary::read(Cursor::new(file)).unwrap().duration_ticks;
    assert_eq!(duration(&BRAWL), Some(BRAWL_TICKS));
    assert_eq!(duration(&BRAWL[..BRAWL.len() - 5]), None);
}

#[test]
fn any_flipped_byte_is_reported_with_its_place() {
    let ends = (0..8).chain(12..100).chain(BRAWL.len() - 40..BRAWL.len());
    for at in ends.chain((100..BRAWL.len()).step_by(331)) {
        let mut file = BRAWL.clone();
        file[at] ^= 1 << (at % 8);
        match open(&file).err() {
            Some(ReplayError::Damaged { bytes, .. }) => assert!(bytes.contains(&(at as u64))),
            other => panic!("byte {at}: {other:?}"),
        }
    }
}

#[test]
fn other_kinds_newer_formats_and_huge_sizes_are_refused_by_cause() {
    for foreign in [
        &b""[..],
        b"ticks = 300\n[[car]]\n",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ] {
        assert!(matches!(open(foreign), Err(ReplayError::NotAReplay)));
    }
    let mut newer = BRAWL.clone();
    newer[8] = 2;
    assert!(matches!(open(&newer), Err(ReplayError::NewerFormat(2))));
    for sizes in [[u32::MAX, 9], [9, u32::MAX]] {
        let huge = [
            &BRAWL[..12],
            &Chunks::header(*b"HEAD", [0, 0, sizes[0], sizes[1], 0]),
        ]
        .concat();
        assert!(matches!(
            open(&huge),
            Err(ReplayError::TooLarge {
                offset: 12,
                claimed_bytes: u32::MAX
            })
        ));
    }
}

/// The last 28 bytes of a file that this game wrote are its end.
#[test]
fn zeros_that_a_power_cut_leaves_count_as_a_cut() {
    let file = [&BRAWL[..BRAWL.len() - 28], &[0; 4096]].concat();
    assert!(matches!(
        open(&file).unwrap().ending(),
        Ending::CutShort { .. }
    ));
}

#[test]
fn what_a_later_version_adds_is_passed_over() {
    let mut later = Chunks::of(&BRAWL);
    // One more column in the header, whose first is its length, doubled to make room for a sign.
    let header = &mut later.find(b"HEAD", 0).payload;
    header[0] += 2;
    header.push(99);
    // A row of three columns in table 200, and an event of kind 60 at tick 61.
    let keyframe = &mut later.find(b"FULL", 0).payload;
    keyframe[0] += 1;
    keyframe.extend([200, 1, 0, 1, 0, 3, 0b01_01_01, 6, 2, 4]);
    let chunk = |tag: &[u8; 4], payload: &[u8]| Chunk {
        tag: *tag,
        ticks: [61, 120],
        payload: payload.into(),
    };
    later
        .0
        .retain(|it| (it.tag, it.ticks) != (*b"EVNT", [61, 120]));
    let at = later.0.iter().position(|it| it.ticks == [61, 120]).unwrap();
    later.0.splice(
        at..at,
        [chunk(b"CHAT", b"hello"), chunk(b"EVNT", &[8, 122, 4, 120])],
    );

    let later = later.to_bytes();
    let [mut later, mut ours] = [&later, &*BRAWL].map(|file| open(file).unwrap());
    assert_eq!(later.header(), ours.header());
    assert_eq!(later.events(61).unwrap(), []);
    for tick in [0, 61, 130, BRAWL_TICKS] {
        assert_eq!(
            fingerprint(&later.frame(tick).unwrap()),
            fingerprint(&ours.frame(tick).unwrap())
        );
    }
}

/// The fuzz target, with seeded patches.
#[test]
fn no_edit_behind_sound_checksums_makes_the_reader_panic() {
    let mut sound = Chunks::of(&BRAWL);
    sound.0.retain(|chunk| chunk.ticks[1] <= 60);
    let (mut rng, mut caught) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..300 {
        // The start of a payload has its counts.
        let reach = [1, 4, 40, u16::MAX][rng.usize(..4)];
        let edit = |_| {
            let [low, high] = rng.u16(..reach).to_le_bytes();
            [rng.u8(..), low, high, rng.u8(..)]
        };
        let patch = Vec::from_iter((0..2).flat_map(edit));
        let outcome = exercise(&sound.clone().patched(&patch).to_bytes());
        caught += u32::from(outcome.ok().is_none_or(|verdict| verdict.fault.is_some()));
    }
    assert!(caught > 250, "{caught}");
}
