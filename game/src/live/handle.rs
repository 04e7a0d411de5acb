//! How a window follows a match that runs on another thread.
//!
//! The match never waits for the window: it only posts its newest states, and the window turns
//! those that it wants to draw into frames on its own time.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use crumple_net::webrtc::RoomStatus;
use crumple_net::{Derby, PeerInfo, PredictedTick, Stats, Status, TICKS_PER_SECOND, Tick};
use crumple_sim::view::{Event, Frame, Mark, Stage};
use crumple_sim::{Content, Controls, SeatId, State};

use super::invite::{Invite, Inviter};
use super::lobby::{Ask, LobbyView};
use super::{Ending, Network};

/// What to draw now.
#[derive(Clone)]
pub(crate) struct Picture {
    /// The same `Arc` until the content changes.
    pub stage: Arc<Stage>,
    pub earlier: Arc<Frame>,
    pub later: Arc<Frame>,
    /// The newest frame that no rollback can undo.
    pub settled: Option<Arc<Frame>>,
    /// How far to go from `earlier` to `later`, from 0 to 1.
    pub blend: f32,
    /// Set once after a rollback has changed the `later` of the picture before this one.
    pub correction: Option<Correction>,
}

/// One tick, as it was shown and as it turned out.
#[derive(Clone)]
pub(crate) struct Correction {
    pub mistaken: Arc<Frame>,
    pub corrected: Arc<Frame>,
}

/// Something to play or announce.
#[derive(Clone, Debug)]
pub(crate) enum News {
    /// Each event comes as predicted exactly once, and later as final or retracted.
    Event(Mark, Event),
    /// A plain sentence, such as who joined or left. It may hold a player's name.
    Notice(String),
}

/// How this peer stands in the match.
#[derive(Clone, Debug)]
pub(crate) struct Connection {
    pub status: Status,
    /// `status` as a phrase, with the progress of a join and whatever holds it up.
    pub description: String,
    /// `None` while watching.
    pub seat: Option<SeatId>,
    /// `None` offline. While it is `Outside`, the match goes on but nobody can join.
    pub room: Option<RoomStatus>,
    pub stats: Stats,
    pub peers: Vec<PeerInfo>,
    /// The mean time that the match's thread spends on a tick, rollbacks included.
    pub tick_cost: std::time::Duration,
}

impl Connection {
    /// Whether the room's server has gone, so that nobody new can join.
    pub(crate) fn is_shut(&self) -> bool {
        matches!(self.room, Some(RoomStatus::Outside { .. }))
            && !matches!(self.status, Status::Leaving | Status::Finished)
    }
}

/// What the two threads share.
#[derive(Default)]
pub(super) struct Board {
    pub controls: Controls,
    /// Buttons that were down at any time since the match last looked.
    pub pressed: u8,
    pub wants_to_spectate: Option<bool>,
    pub wants_to_leave: bool,
    pub is_paused: bool,
    /// The latest round that the window has had on its screen.
    pub pictured_round: Option<u32>,
    pub asks: Vec<Ask>,
    pub lobby: Option<Arc<LobbyView>>,
    pub round: Option<u32>,
    /// The latest ticks, oldest first.
    pub ticks: VecDeque<PredictedTick<Derby>>,
    /// The newest final tick.
    pub settled: Option<(Arc<Content>, Arc<State>)>,
    /// While this peer catches up, older events are not told. `None` until the window has said.
    pub max_event_age_ticks: Option<Tick>,
    /// When the match last moved forward.
    pub advanced_at: Option<Instant>,
    pub news: VecDeque<News>,
    pub connection: Option<Connection>,
    pub failure: Option<String>,
    pub replay: Option<PathBuf>,
    pub is_over: bool,
}

#[derive(Clone, Default)]
pub(super) struct SharedBoard(Arc<Mutex<Board>>);

impl SharedBoard {
    pub(super) fn lock(&self) -> MutexGuard<'_, Board> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The window's end of a lobby and its matches.
pub(crate) struct MatchHandle {
    board: SharedBoard,
    /// The match's thread, unless whoever started it waits for it.
    thread: Option<JoinHandle<Ending>>,
    address: Option<String>,
    inviter: Option<Inviter>,
    stage: Option<(Arc<Content>, Arc<Stage>)>,
    /// The round of the last picture.
    shown_round: Option<u32>,
    /// The last picture's frames, `later` last, so that none is made twice.
    shown: Vec<(Arc<State>, Arc<Frame>)>,
}

impl Drop for MatchHandle {
    /// Leaves, and waits until nothing is running. Once the run is over, that takes no time.
    fn drop(&mut self) {
        self.leave();
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

impl MatchHandle {
    pub(super) fn new(network: Option<&Network>) -> Self {
        let host = network.and_then(|network| network.host.as_ref());
        let room = network.map(|network| network.address.to_string());
        Self {
            board: SharedBoard::default(),
            thread: None,
            address: host.map(|host| host.address.clone()).or(room),
            inviter: network.and_then(|network| network.inviter.clone()),
            stage: None,
            shown_round: None,
            shown: Vec::new(),
        }
    }

    pub(super) fn board(&self) -> SharedBoard {
        self.board.clone()
    }

    pub(super) fn owning(mut self, thread: JoinHandle<Ending>) -> Self {
        self.thread = Some(thread);
        self
    }

    /// The address at which friends find the room. `None` offline.
    pub(crate) fn address(&self) -> Option<&str> {
        self.address.as_deref()
    }

    /// Only if the room is by invite, and then its address alone lets nobody in.
    pub(crate) fn invite(&self) -> Option<Invite> {
        self.inviter.as_ref().map(Inviter::invite)
    }

    pub(crate) fn is_online(&self) -> bool {
        self.address.is_some()
    }

    /// A number that changes with every match. `None` in the lobby, and before it.
    pub(crate) fn round(&self) -> Option<u32> {
        self.board.lock().round
    }

    /// The same `Arc` until something changes. `None` until the lobby has been found.
    pub(crate) fn lobby(&self) -> Option<Arc<LobbyView>> {
        self.board.lock().lobby.clone()
    }

    /// If it cannot be done, a notice says why.
    pub(crate) fn ask(&self, ask: Ask) {
        self.board.lock().asks.push(ask);
    }

    /// Stops time, if the match is offline.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        self.board.lock().is_paused = is_paused;
    }

    /// Sets the age beyond which an event that this peer runs through to catch up is not news.
    pub(crate) fn set_max_event_age(&self, ticks: Tick) {
        self.board.lock().max_event_age_ticks = Some(ticks);
    }

    /// Lets the match of the last picture run, if it was waiting for that to be on the screen.
    pub(crate) fn picture_is_ready(&self) {
        self.board.lock().pictured_round = self.shown_round;
    }

    /// Holds these controls until the next call. A button that was down in any call counts for at
    /// least one tick.
    pub(crate) fn set_controls(&self, controls: Controls) {
        let mut board = self.board.lock();
        board.controls = controls;
        board.pressed |= controls.buttons;
    }

    /// Takes a free seat, or gives ours to a bot and watches.
    pub(crate) fn set_spectating(&self, spectating: bool) {
        self.board.lock().wants_to_spectate = Some(spectating);
    }

    /// Leaves politely, which takes up to 2 s. Closing the window does the same.
    pub(crate) fn leave(&self) {
        self.board.lock().wants_to_leave = true;
    }

    /// Whether the run has ended, well or badly. The last picture stays.
    pub(crate) fn is_over(&self) -> bool {
        self.board.lock().is_over
    }

    /// Once the run is over: why it failed, as the terminal will also say.
    pub(crate) fn failure(&self) -> Option<String> {
        self.board.lock().failure.clone()
    }

    /// Once the run is over: the replay of its last match.
    pub(crate) fn replay(&self) -> Option<PathBuf> {
        self.board.lock().replay.clone()
    }

    /// `None` for the first moment only.
    pub(crate) fn connection(&self) -> Option<Connection> {
        self.board.lock().connection.clone()
    }

    /// Everything since the last call, oldest first.
    pub(crate) fn take_news(&self) -> Vec<News> {
        self.board.lock().news.drain(..).collect()
    }

    /// Call once for each drawn frame. `None` until the match has arrived.
    pub(crate) fn picture(&mut self) -> Option<Picture> {
        let board = self.board.lock();
        let find = |tick: Tick| board.ticks.iter().find(|it| it.tick == tick).cloned();
        let later = board.ticks.back()?.clone();
        if std::mem::replace(&mut self.shown_round, board.round) != board.round {
            self.shown.clear();
        }
        let earlier = (later.tick.checked_sub(1).and_then(find)).unwrap_or_else(|| later.clone());
        let rerun = self.shown.last().and_then(|(_, shown)| find(shown.tick));
        let settled = board.settled.clone();
        let age_ticks = board.advanced_at?.elapsed().as_secs_f32() * TICKS_PER_SECOND as f32;
        drop(board);

        let mistaken = self.shown.last().map(|(_, frame)| Arc::clone(frame));
        let corrected = rerun.map(|tick| self.frame(&tick.content, &tick.state));
        let correction = (mistaken.zip(corrected))
            .filter(|(mistaken, corrected)| !Arc::ptr_eq(mistaken, corrected))
            .map(|(mistaken, corrected)| Correction {
                mistaken,
                corrected,
            });
        let stage = self.stage(&later.content);
        let settled = settled.map(|(content, state)| (self.frame(&content, &state), state));
        let shown =
            [earlier, later].map(|it| (Arc::clone(&it.state), self.frame(&it.content, &it.state)));
        let [earlier, later] = shown.each_ref().map(|(_, frame)| Arc::clone(frame));
        let kept = settled.clone().map(|(frame, state)| (state, frame));
        self.shown = kept.into_iter().chain(shown).collect();
        Some(Picture {
            stage,
            earlier,
            later,
            settled: settled.map(|(frame, _)| frame),
            blend: age_ticks.min(1.0),
            correction,
        })
    }

    fn frame(&mut self, content: &Content, state: &Arc<State>) -> Arc<Frame> {
        let mut made = self.shown.iter();
        if let Some((_, frame)) = made.find(|(it, _)| Arc::ptr_eq(it, state)) {
            return Arc::clone(frame);
        }
        let frame = Arc::new(Frame::new(content, state));
        self.shown.push((Arc::clone(state), Arc::clone(&frame)));
        frame
    }

    fn stage(&mut self, content: &Arc<Content>) -> Arc<Stage> {
        self.stage
            .take_if(|(staged, _)| !Arc::ptr_eq(staged, content));
        let new = || (Arc::clone(content), Arc::new(Stage::new(content)));
        Arc::clone(&self.stage.get_or_insert_with(new).1)
    }
}
