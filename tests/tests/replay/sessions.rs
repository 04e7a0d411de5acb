//! What peers record through joins, absences, heals and splits, and who has signed it.

use std::cell::RefCell;
use std::rc::Rc;

use crumple_net::replay::{Cause, Ending, Entry, Stretch, Verdict};
use crumple_net::{Config, Derby, Identity, Notice, Output, Tick};
use crumple_sim::{Mode, Setup};
use crumple_tests::faults::{INTERNET, World, match_of_bots, seconds};
use crumple_tests::process::crumple_with_bytes;
use crumple_tests::replay::{Chunks, Shelf, bots, fingerprint, open, simulate, verdict};

/// A room whose peers all record.
struct Room {
    world: World<Derby>,
    shelves: Vec<Shelf>,
    closers: Vec<Box<dyn Fn()>>,
}

impl Room {
    fn new(players: usize, duration_ticks: Option<Tick>, seed: u64) -> Self {
        let mut setup = Setup::new(Mode::Deathmatch);
        setup.duration_ticks = duration_ticks;
        let mut room = Self {
            world: World::new(Derby, INTERNET, seed),
            shelves: Vec::new(),
            closers: Vec::new(),
        };
        room.world.new_match = match_of_bots(&setup, &["sedan"]).1;
        (0..players).for_each(|_| room.add(|config| config.players = players));
        room
    }

    fn add(&mut self, change: impl FnOnce(&mut Config)) {
        let (index, shelf) = (
            self.world.add_with(self.shelves.len(), change),
            Shelf::default(),
        );
        let recorder = Rc::new(RefCell::new(shelf.recorder()));
        let closer = Rc::clone(&recorder);
        self.world.peers[index].witness = Some(Box::new(move |output| {
            if let Some(entry) = Entry::of(output) {
                recorder.borrow_mut().record(entry).unwrap();
            }
        }));
        self.closers
            .push(Box::new(move || closer.borrow_mut().finish().unwrap()));
        self.shelves.push(shelf);
    }

    fn run_to(&mut self, tick: Tick) {
        let has_reached = |world: &World<Derby>| world.peers[0].stats().final_tick >= tick;
        self.world.run_until(seconds(60), has_reached);
    }

    fn close(self) -> Vec<Shelf> {
        self.closers.iter().for_each(|close| close());
        self.shelves
    }
}

#[track_caller]
fn sound(file: &[u8]) -> Verdict {
    let verdict = verdict(file).unwrap();
    assert_eq!((&verdict.fault, verdict.false_signatures), (&None, 0));
    verdict
}

/// For each player by name, the tick that they signed up to.
fn signed(stretch: &Stretch) -> Vec<Option<Tick>> {
    let mut players = stretch.players.clone();
    players.sort_by_key(|player| player.name.clone());
    players.iter().map(|player| player.signed_through).collect()
}

fn causes(verdict: &Verdict) -> Vec<Cause> {
    verdict
        .stretches
        .iter()
        .map(|stretch| stretch.cause)
        .collect()
}

#[test]
fn players_a_joiner_and_a_spectator_record_one_match_whose_result_all_players_sign() {
    let mut room = Room::new(2, Some(1000), 1);
    room.run_to(200);
    room.add(|_| {});
    room.add(|config| config.spectate = true);
    room.run_to(700);
    room.world.kill(1);
    room.run_to(1060);
    let files: Vec<_> = room.close().iter().map(Shelf::only_file).collect();
    // A spectator gets only every third signature.
    let recorders = [
        (0, Cause::Started, Some(600)),
        (2, Cause::Joined, Some(600)),
        (3, Cause::Joined, None),
    ];
    for (index, cause, of_the_killed) in recorders {
        let verdict = sound(&files[index]);
        assert_eq!(
            (causes(&verdict), verdict.result_tick),
            (vec![cause], Some(1000))
        );
        assert_eq!(
            signed(&verdict.stretches[0]),
            [Some(1000), of_the_killed, Some(1000)]
        );
        let p2 = verdict.stretches[0]
            .players
            .iter()
            .find(|it| it.name == "p2");
        assert_eq!(
            p2.unwrap().key,
            Some(Identity::from_bytes([2; 32]).public_key())
        );
    }
    let result = |file: &Vec<u8>| fingerprint(&open(file).unwrap().frame(1002).unwrap());
    assert_eq!(
        [result(&files[2]), result(&files[3])],
        [result(&files[0]); 2]
    );
}

#[test]
fn peers_who_stop_at_a_tick_wait_for_each_other_to_sign_it() {
    let mut room = Room::new(0, None, 1);
    (0..3).for_each(|_| room.add(|config| (config.players, config.stop_at) = (3, Some(100))));
    room.world
        .run_until(seconds(10), |world| world.alive().is_empty());
    for shelf in room.close() {
        assert_eq!(
            signed(&sound(&shelf.only_file()).stretches[0]),
            [Some(100); 3]
        );
    }
}

#[test]
fn a_healed_peer_keeps_none_of_its_wrong_ticks() {
    let mut room = Room::new(3, None, 1);
    room.world.peers[2].corrupt_at.set(Some(355));
    room.run_to(660);
    let shelves = room.close();
    assert_eq!(causes(&sound(&shelves[0].only_file())), [Cause::Started]);
    let healed = sound(&shelves[2].only_file());
    assert_eq!(causes(&healed)[1..], [Cause::Healed]);
    assert!((300..355).contains(&healed.stretches[0].last_tick));
    assert_eq!(signed(&healed.stretches[1]), [Some(600); 3]);
}

#[test]
fn a_spectator_who_was_away_has_a_gap_that_playback_steps_over() {
    let mut room = Room::new(1, None, 1);
    room.add(|config| config.spectate = true);
    room.run_to(300);
    room.world.suspend(1, seconds(20));
    room.run_to(1900);
    let file = room.close()[1].only_file();
    let verdict = sound(&file);
    assert_eq!(causes(&verdict)[1..], [Cause::Returned]);
    let (left, back) = (
        verdict.stretches[0].last_tick,
        verdict.stretches[1].first_tick,
    );
    assert!(back > left + 600);
    let mut replay = open(&file).unwrap();
    for (tick, shown) in [
        (back, back),
        (left + 300, left),
        (back + 1, back + 1),
        (back - 1, left),
    ] {
        assert_eq!(replay.frame(tick).unwrap().tick, shown);
    }
    assert_eq!(replay.tick_after(left).unwrap(), Some(back));
    let verify_to = |tick: Tick| {
        crumple_with_bytes(&format!("verify r --json --ticks {tick}"), &[("r", &file)])
    };
    assert_eq!(verify_to(left).succeeded().count("ticks"), u64::from(left));
    verify_to(left + 1).assert_failed(2, &format!("the next that it has is {back}"));
}

#[test]
fn the_loser_of_a_split_closes_its_replay_and_begins_another() {
    let mut room = Room::new(3, None, 1);
    room.run_to(330);
    room.world.separate(&[2], &[0, 1]);
    room.world.run_for(seconds(12));
    room.world.network.unblock_all();
    room.run_to(1860);
    let fork_tick = room.world.first_fork().map(|tick| tick - 1);
    let shelves = room.close();
    assert_eq!(
        signed(&sound(&shelves[0].only_file()).stretches[0]),
        [Some(1800); 3]
    );
    let [lost, rejoined] = &shelves[2].files()[..] else {
        panic!("two files")
    };
    assert_eq!(
        open(lost).unwrap().ending(),
        Ending::LostSplit { fork_tick }
    );
    assert_eq!(
        signed(&sound(lost).stretches[0]),
        [Some(300), Some(300), Some(600)]
    );
    let rejoined = sound(rejoined);
    assert_eq!(causes(&rejoined), [Cause::LostSplit]);
    assert_eq!(signed(&rejoined.stretches[0]), [Some(1800); 3]);
}

#[test]
fn a_match_that_ends_because_its_lobby_gave_way_is_marked_as_the_loser() {
    let shelf = Shelf::default();
    let mut recorder = shelf.recorder();
    let start = bots("bowl", 1, &Setup::new(Mode::Deathmatch));
    simulate(start, 5, |_, _, entry| recorder.record(entry).unwrap());
    let news = Output::<Derby>::Notice(Notice::SplitLost { fork_tick: None });
    recorder.record(Entry::of(&news).unwrap()).unwrap();
    recorder.finish().unwrap();
    let ending = open(&shelf.only_file()).unwrap().ending();
    assert_eq!(ending, Ending::LostSplit { fork_tick: None });
}

/// The forger plays another match from the same start, and has the true one's signatures to hand.
#[test]
fn an_invented_match_is_consistent_and_unsigned() {
    let [true_one, invented] = [1, 2].map(|seed| {
        let mut room = Room::new(2, Some(120), seed);
        room.run_to(170);
        Chunks::of(&room.close()[0].only_file())
    });
    let mut forged = invented;
    forged.0.retain(|chunk| chunk.tag != *b"SIGN");
    assert_eq!(signed(&sound(&forged.to_bytes()).stretches[0]), [None; 2]);

    let end = forged.0.len() - 1;
    forged.0.splice(
        end..end,
        true_one.0.into_iter().filter(|chunk| chunk.tag == *b"SIGN"),
    );
    let verdict = verdict(&forged.to_bytes()).unwrap();
    assert_eq!(
        (verdict.false_signatures, signed(&verdict.stretches[0])),
        (2, vec![None; 2])
    );
}
