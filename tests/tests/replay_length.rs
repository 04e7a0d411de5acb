//! Length costs neither memory nor time to seek. This is the only test in its program, since it measures the
//! whole process.
#![cfg(target_os = "linux")]

use crumple_net::replay::{Label, Recorder, Replay};
use crumple_sim::{Mode, Setup};
use crumple_tests::process::resident_kb;
use crumple_tests::replay::{bots, fingerprint, simulate};

const FIVE_MINUTES: u32 = 5 * 60 * 60;
const TICKS: u32 = 10 * FIVE_MINUTES;
/// The file is several times this.
const ALLOWED_GROWTH_KB: u64 = 2000;

#[test]
fn fifty_minutes_are_recorded_played_and_sought_like_five() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut recorder = Recorder::new(|| Ok((file.reopen()?, Label::default())));
    let (mut setup, mut warm_kb) = (Setup::new(Mode::Deathmatch), 0);
    setup.duration_ticks = None;
    simulate(bots("bowl", 2, &setup), TICKS, |_, state, entry| {
        recorder.record(entry).unwrap();
        if state.tick() == FIVE_MINUTES {
            warm_kb = resident_kb();
        }
    });
    recorder.finish().unwrap();
    let file_kb = file.as_file().metadata().unwrap().len() / 1024;
    println!(
        "recording {file_kb} KB: {warm_kb} KB, then {} KB",
        resident_kb()
    );
    assert!(resident_kb() <= warm_kb + ALLOWED_GROWTH_KB && file_kb > 2 * ALLOWED_GROWTH_KB);

    let (mut replay, mut expected) = (Replay::open(file.reopen().unwrap()).unwrap(), Vec::new());
    for tick in 0..=TICKS {
        replay.events(tick).unwrap();
        if tick % 4799 == 0 || tick == TICKS {
            expected.push((tick, fingerprint(&replay.frame(tick).unwrap())));
        }
        if tick == FIVE_MINUTES {
            warm_kb = resident_kb();
        }
    }
    fastrand::Rng::with_seed(6).shuffle(&mut expected);
    for (tick, frame) in expected {
        let before = replay.decoded_ticks();
        assert_eq!(fingerprint(&replay.frame(tick).unwrap()), frame);
        assert!(replay.decoded_ticks() - before <= 300);
    }
    println!("playing: {warm_kb} KB, then {} KB", resident_kb());
    assert!(resident_kb() <= warm_kb + ALLOWED_GROWTH_KB);
}
