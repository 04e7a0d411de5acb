//! The handle, as a menu uses it.

use std::time::{Duration, Instant};

use crumple_net::{Config, Identity, Status};
use crumple_sim::view::Frame;
use crumple_sim::{Driver, SeatId};
use tempfile::TempDir;

use super::handle::{MatchHandle, News};
use super::lobby::Ask;
use super::request::{How, Request, start};
use super::{Plan, Programme};
use crate::cli::{MatchOptions, RunOptions};
use crate::data_dir::DataDir;
use crate::files::Recorder;
use crate::interrupt::Interrupt;
use crate::new_match::load_vehicle;

fn request(how: How) -> Request {
    Request {
        how,
        name: "Ada".into(),
        vehicle: crumple_assets::DEFAULT_VEHICLE.into(),
        colour: Some(SeatId(5)),
        password: String::new(),
        spectate: false,
        options: MatchOptions {
            bots: Some(3),
            teams: Some(2),
            ..MatchOptions::default()
        },
        use_lobby: true,
        waits_for_picture: false,
    }
}

fn open(request: Request, folder: &TempDir) -> MatchHandle {
    let data_dir = DataDir::new(Some(folder.path().to_owned()));
    start(request, &data_dir, Interrupt::default()).unwrap()
}

/// Only a hang takes as long as this waits.
#[track_caller]
fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(90));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn frame_at(handle: &mut MatchHandle, round: u32, tick: u32) -> std::sync::Arc<Frame> {
    wait_for(|| (handle.round() == Some(round)).then_some(()));
    wait_for(|| Some(handle.picture()?.later).filter(|frame| frame.tick >= tick))
}

#[track_caller]
fn wait_for_notice(handle: &MatchHandle, text: &str) {
    let says_it = |news: &News| matches!(news, News::Notice(notice) if notice.contains(text));
    wait_for(|| handle.take_news().into_iter().find(says_it));
}

#[test]
fn offline_play_goes_from_the_lobby_to_a_match_to_the_next_arena_and_back() {
    let folder = TempDir::new().unwrap();
    let mut handle = open(request(How::Offline), &folder);
    let lobby = wait_for(|| handle.lobby());
    assert!(lobby.is_organiser && handle.round().is_none());

    handle.ask(Ask::Start);
    let first = frame_at(&mut handle, 1, 5);
    let players = first.seats.iter().filter(|it| it.driver == Driver::Player);
    assert_eq!(Vec::from_iter(players.map(|it| it.id)), [SeatId(5)]);
    let in_first_team = first.seats.iter().filter(|it| it.id.0 % 2 == 0);
    assert_eq!((first.seats.len(), in_first_team.count()), (4, 2));

    handle.ask(Ask::NextArena);
    let second = frame_at(&mut handle, 2, 5);
    assert_ne!(first.round.match_id, second.round.match_id);
    let arenas = crumple_assets::stock_arenas().chain(crumple_assets::stock_arenas());
    let next = arenas.skip_while(|&it| it != lobby.options.arena).nth(1);
    assert_eq!(Some(&*handle.lobby().unwrap().options.arena), next);

    handle.ask(Ask::BackToLobby);
    wait_for(|| handle.round().is_none().then_some(()));
    assert!(handle.picture().is_none());
    handle.ask(Ask::Vehicle("no such car".into()));
    wait_for_notice(&handle, "no such car");
    handle.leave();
    wait_for(|| handle.is_over().then_some(()));
    assert_eq!(handle.failure(), None);
}

#[test]
fn an_offline_match_waits_for_its_picture_and_can_be_paused_and_left_while_paused() {
    let folder = TempDir::new().unwrap();
    let mut request = request(How::Offline);
    (request.use_lobby, request.waits_for_picture) = (false, true);
    let mut handle = open(request, &folder);
    let tick_after_a_while = |handle: &mut MatchHandle| {
        std::thread::sleep(Duration::from_millis(300));
        handle.picture().unwrap().later.tick
    };
    frame_at(&mut handle, 1, 1);
    assert_eq!(tick_after_a_while(&mut handle), 1);
    handle.picture_is_ready();
    frame_at(&mut handle, 1, 10);

    handle.set_paused(true);
    handle.ask(Ask::Say("now".into()));
    wait_for(|| handle.lobby().filter(|it| !it.chat.is_empty()));
    let paused_at = handle.picture().unwrap().later.tick;
    assert_eq!(tick_after_a_while(&mut handle), paused_at);
    handle.leave();
    wait_for(|| handle.is_over().then_some(()));
}

#[test]
fn a_rematch_takes_over_the_files_and_the_last_result_is_kept_beside_them() {
    let folder = TempDir::new().unwrap();
    let files = RunOptions {
        checksums: Some(folder.path().join("checksums")),
        results: Some(folder.path().join("results.json")),
        ..RunOptions::default()
    };
    let options = MatchOptions {
        duration: Some(10),
        countdown: Some(0),
        ..MatchOptions::default()
    };
    let vehicle = load_vehicle(crumple_assets::DEFAULT_VEHICLE).unwrap();
    let identity = Identity::from_bytes([1; 32]);
    let mut plan = Plan {
        watch: None,
        config: Config::new(identity, "Ada", vehicle.to_bytes().to_vec()).unwrap(),
        vehicle_name: "sedan".into(),
        colour: None,
        programme: Programme::new(options, 1),
        network: None,
        has_autopilot: true,
        recorder: Recorder::create(&files).unwrap(),
        data_dir: DataDir::new(Some(folder.path().to_owned())),
        interrupt: Interrupt::default(),
    };
    plan.programme.open_when_in(1).unwrap();
    let mut ids = Vec::new();
    let ending = plan.run_watched(|mut handle| {
        for round in [1, 2] {
            if round == 2 {
                handle.ask(Ask::Start);
            }
            frame_at(&mut handle, round, 1);
            handle.picture_is_ready();
            ids.push(frame_at(&mut handle, round, 20).round.match_id);
        }
        Ok(())
    });
    ending.outcome.unwrap();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let [first, second] = [0, 1].map(|index| format!("m{:016x}", ids[index]));
    assert!(read(&format!("results-{first}.json")).contains(&first));
    assert!(read("results.json").contains(&second));
    let replays = DataDir::new(Some(folder.path().to_owned())).folder("replays");
    assert_eq!(replays.unwrap().read_dir().unwrap().count(), 2);
    let mut rematch = crate::replays::open(&ending.replay.unwrap()).unwrap();
    assert_eq!(rematch.frame(0).unwrap().round.match_id, ids[1]);
    assert_eq!(rematch.header().label.recorded_by, "Ada");
    let last_tick = ending.last.unwrap().tick as usize;
    assert_eq!(rematch.last_tick() as usize, last_tick);
    assert_eq!(read("checksums").lines().count(), last_tick + 1);
}

/// WebRTC needs a network of its own, so the test runs itself again inside one.
#[cfg(target_os = "linux")]
#[test]
fn one_process_hosts_and_joins_again_and_again_and_leaves_nothing_running() {
    const INSIDE: &str = "CRUMPLE_TEST_HAS_NETWORK";
    if std::env::var_os(INSIDE).is_none() {
        let name = std::thread::current().name().unwrap().to_owned();
        let script = "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip link add lan type veth peer name far \
            && ip addr add 10.0.0.1/24 dev lan && ip link set lan up && ip link set far up \
            && ip route add 224.0.0.0/4 dev lan && exec \"$@\"";
        let mut command = std::process::Command::new("unshare");
        command.args(["--map-root-user", "--net", "sh", "-c", script, "sh"]);
        command.arg(std::env::current_exe().unwrap());
        let status = command.args(["--exact", &name]).env(INSIDE, "1").status();
        return assert!(status.unwrap().success());
    }
    let count = |what: &str| {
        std::fs::read_dir(format!("/proc/self/{what}"))
            .unwrap()
            .count()
    };
    // The first leaves a few idle threads, which WebRTC's libraries start once for the process.
    evening_together();
    let (threads, files) = (count("task"), count("fd"));
    evening_together();
    wait_for(|| (count("task") <= threads && count("fd") <= files).then_some(()));
}

#[cfg(target_os = "linux")]
fn evening_together() {
    let folders = [(); 2].map(|()| TempDir::new().unwrap());
    let listen = "0.0.0.0:3536".parse().unwrap();
    let mut host = open(request(How::Host { listen }), &folders[0]);
    wait_for(|| host.lobby());
    let address = host.address().unwrap().to_owned();
    let mut joining = request(How::Join { address });
    let mut guest = open(joining.clone(), &folders[1]);
    let lobby = wait_for(|| host.lobby().filter(|it| it.members.len() == 2));
    wait_for(|| guest.lobby().filter(|it| it.options == lobby.options));
    guest.ask(Ask::Start);
    wait_for_notice(&guest, "only the organiser");

    for round in 1..=2 {
        host.ask(Ask::Start);
        let [ours, theirs] = [&mut host, &mut guest].map(|it| frame_at(it, round, 30));
        assert_eq!(ours.round.match_id, theirs.round.match_id);
        wait_for(|| guest.connection().filter(|it| it.status == Status::Playing));
    }
    guest.ask(Ask::Say("again?".into()));
    let said = wait_for(|| host.lobby()?.chat.first().cloned());
    assert_eq!((&*said.name, &*said.text), ("Ada 2", "again?"));

    host.ask(Ask::Remove(lobby.members[1].id));
    assert!(wait_for(|| guest.failure()).contains("removed you"));
    let replay = crate::replays::open(&wait_for(|| guest.replay())).unwrap();
    assert_eq!(replay.header().label.recorded_by, "Ada 2");
    joining.password = "sesame".into();
    let stranger = open(joining, &folders[1]);
    assert!(wait_for(|| stranger.failure()).contains("no password"));
}
