//! The match's end of a [`MatchHandle`].

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crumple_net::{Derby, FinalTick, Lobby, Output, PredictedTick, Runner, Session, Status};
use crumple_sim::view::EventQueue;
use crumple_sim::{Controls, SeatId};

use super::commentary::describe;
use super::handle::{Board, Connection, MatchHandle, News, SharedBoard};
use super::lobby::{ChatLine, LobbyView};
use super::{Audience, Ending, Plan, Wishes, driver};
use crate::failure::Failure;

/// A window that looks at least this often gets every correction.
const KEPT_TICKS: usize = 32;
/// Minutes of a busy match. A window that has not looked for so long loses the oldest.
const MAX_NEWS: usize = 16_384;
/// The tick cost is the mean over about this many ticks.
const COST_TICKS: u32 = 30;
const KEPT_CHAT_LINES: usize = 100;
/// The view of the lobby is renewed this often, and whenever the player has asked for something.
const LOBBY_INTERVAL: Duration = Duration::from_millis(100);
const CRASHED: &str = "the match stopped because of a bug in the game";

impl Plan {
    /// Plays on a new thread while `window` runs on this one. Whichever ends first ends the other.
    pub(crate) fn run_watched(
        self,
        window: impl FnOnce(MatchHandle) -> Result<(), Failure>,
    ) -> Ending {
        let (handle, playing) = match self.spawn(true) {
            Ok(started) => started,
            Err(failure) => return failure.into(),
        };
        let board = handle.board();
        let shown = window(handle);
        board.lock().wants_to_leave = true;
        let mut ending = playing
            .join()
            .unwrap_or_else(|_| Failure::run(CRASHED).into());
        ending.outcome = ending.outcome.and(shown);
        ending
    }

    pub(super) fn spawn(
        self,
        waits_for_picture: bool,
    ) -> Result<(MatchHandle, JoinHandle<Ending>), Failure> {
        let handle = MatchHandle::new(self.network.as_ref());
        let mut broadcast = Broadcast::new(handle.board(), waits_for_picture);
        let play = move || {
            let ending = driver::drive(self, false, &mut broadcast);
            broadcast.board.lock().failure = ending.outcome.as_ref().err().map(Failure::to_string);
            broadcast.board.lock().replay.clone_from(&ending.replay);
            ending
        };
        match thread::Builder::new().name("match".into()).spawn(play) {
            Ok(playing) => Ok((handle, playing)),
            Err(cause) => Err(Failure::Run(format!("cannot start the match: {cause}"))),
        }
    }
}

struct Broadcast {
    board: SharedBoard,
    waits_for_picture: bool,
    rounds: u32,
    chat: Vec<ChatLine>,
    lobby_due_at: Instant,
    events: EventQueue,
    turn_began: Instant,
    /// Time spent in updates since the match last moved forward.
    busy: Duration,
    tick_cost: Duration,
}

impl Broadcast {
    fn new(board: SharedBoard, waits_for_picture: bool) -> Self {
        Self {
            board,
            waits_for_picture,
            rounds: 0,
            chat: Vec::new(),
            lobby_due_at: Instant::now(),
            events: EventQueue::default(),
            turn_began: Instant::now(),
            busy: Duration::ZERO,
            tick_cost: Duration::ZERO,
        }
    }

    fn predict(&mut self, tick: &PredictedTick<Derby>, board: &mut Board) {
        self.events.simulated(&tick.state);
        board.ticks.retain(|older| older.tick < tick.tick);
        if board.ticks.len() == KEPT_TICKS {
            board.ticks.pop_front();
        }
        board.ticks.push_back(tick.clone());
    }

    fn finalise(&mut self, tick: &FinalTick<Derby>, board: &mut Board) {
        board.settled = Some((Arc::clone(&tick.content), Arc::clone(&tick.state)));
        let is_history = (board.max_event_age_ticks).is_some_and(|most| tick.age_ticks > most);
        if tick.inputs.is_none() {
            self.events = EventQueue::default();
        } else if !is_history {
            self.events.finalised(&tick.state);
        }
    }

    fn clear_match(&mut self, round: Option<u32>, board: &mut Board) {
        self.events = EventQueue::default();
        board.round = round;
        board.ticks.clear();
        board.settled = None;
        board.news.retain(|news| matches!(news, News::Notice(_)));
    }

    fn hear(&mut self, line: &crumple_net::ChatLine) {
        let serial = self.chat.last().map_or(1, |last| last.serial + 1);
        if self.chat.len() == KEPT_CHAT_LINES {
            self.chat.remove(0);
        }
        self.chat.push(ChatLine {
            serial,
            name: line.name.clone(),
            seat: line.seat.map(|seat| SeatId(seat.0)),
            text: line.text.clone(),
        });
    }

    fn show_lobby(&mut self, lobby: &Lobby<Derby>, board: &mut Board) {
        if lobby.is_open() && self.turn_began >= self.lobby_due_at {
            self.lobby_due_at = self.turn_began + LOBBY_INTERVAL;
            let view = LobbyView::of(lobby, &self.chat);
            if board.lobby.as_deref() != Some(&view) {
                board.lobby = Some(Arc::new(view));
            }
        }
    }

    fn connection(&self, runner: &Runner<Derby>, before: Option<&Connection>) -> Connection {
        let (lobby, room) = (runner.lobby(), runner.room());
        let seat = match lobby.status() {
            // The last pictures of a match stay the player's own.
            Status::Switching => before.and_then(|before| before.seat),
            _ => lobby
                .session()
                .and_then(Session::seat)
                .map(|it| SeatId(it.0)),
        };
        Connection {
            status: lobby.status(),
            description: describe(lobby.status(), room.as_ref()),
            seat,
            room,
            stats: lobby.stats().clone(),
            peers: lobby.session().map(Session::peers).unwrap_or_default(),
            tick_cost: self.tick_cost,
        }
    }
}

impl Audience for Broadcast {
    fn wishes(&mut self) -> Wishes {
        self.turn_began = Instant::now();
        let mut board = self.board.lock();
        let buttons = board.controls.buttons | std::mem::take(&mut board.pressed);
        if !board.asks.is_empty() {
            self.lobby_due_at = self.turn_began;
        }
        Wishes {
            controls: Controls {
                buttons,
                ..board.controls
            },
            spectate: board.wants_to_spectate.take(),
            pause: board.is_paused
                || (self.waits_for_picture && board.pictured_round != board.round),
            leave: board.wants_to_leave,
            asks: std::mem::take(&mut board.asks),
        }
    }

    fn witness(&mut self, runner: &Runner<Derby>, outputs: &[Output<Derby>]) {
        self.busy += self.turn_began.elapsed();
        let board = self.board.clone();
        let board = &mut *board.lock();
        let newest = |board: &Board| board.ticks.back().map(|newest| newest.tick);
        let newest_before = newest(board);
        for output in outputs {
            match output {
                Output::Began => {
                    self.rounds += 1;
                    self.clear_match(Some(self.rounds), board);
                }
                Output::Chat(line) => self.hear(line),
                Output::Predicted(tick) => self.predict(tick, board),
                Output::Final(tick) => self.finalise(tick, board),
                Output::Notice(notice) => board.news.push_back(News::Notice(notice.to_string())),
                _ => {}
            }
            let events = self.events.drain();
            (board.news).extend(events.map(|(mark, event)| News::Event(mark, event)));
        }
        board
            .news
            .drain(..board.news.len().saturating_sub(MAX_NEWS));
        if runner.lobby().status() == Status::InLobby && board.round.is_some() {
            self.clear_match(None, board);
        }
        self.show_lobby(runner.lobby(), board);
        board.connection = Some(self.connection(runner, board.connection.as_ref()));
        if newest(board) != newest_before {
            // From when the tick was due, so that a long rollback does not show as a judder.
            board.advanced_at = Some(self.turn_began);
            let busy = std::mem::take(&mut self.busy);
            self.tick_cost = (self.tick_cost * (COST_TICKS - 1) + busy) / COST_TICKS;
        }
    }

    fn tell(&mut self, sentence: String) {
        (self.board.lock().news).push_back(News::Notice(sentence));
    }
}

impl Drop for Broadcast {
    /// Also after a panic, so that the window never outlives its match.
    fn drop(&mut self) {
        let mut board = self.board.lock();
        board.is_over = true;
        if thread::panicking() {
            board.failure = Some(CRASHED.to_owned());
        }
    }
}
