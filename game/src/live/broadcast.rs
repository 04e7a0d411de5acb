//! The match's end of a [`MatchHandle`].

use std::thread;
use std::time::{Duration, Instant};

use crumple_net::{Derby, FinalTick, Output, PredictedTick, Runner, TICKS_PER_SECOND, Tick};
use crumple_sim::view::EventQueue;
use crumple_sim::{Controls, SeatId};

use super::commentary::describe;
use super::handle::{Board, Connection, MatchHandle, News, SharedBoard};
use super::{Audience, Ending, Plan, Wishes, driver};
use crate::failure::Failure;

/// A window that looks at least this often gets every correction.
const KEPT_TICKS: usize = 32;
/// Minutes of a busy match. A window that has not looked for so long loses the oldest.
const MAX_NEWS: usize = 16_384;
/// While a peer catches up, events older than this are not played.
const STALE_EVENT_TICKS: Tick = 2 * TICKS_PER_SECOND;
/// The tick cost is the mean over about this many ticks.
const COST_TICKS: u32 = 30;

impl Plan {
    /// Plays on a new thread while `window` runs on this one. Whichever ends first ends the other.
    pub(crate) fn run_watched(
        self,
        window: impl FnOnce(MatchHandle) -> Result<(), Failure>,
    ) -> Ending {
        let board = SharedBoard::default();
        let invitation = self.network.as_ref().and_then(|it| it.invitation.clone());
        let mut broadcast = Broadcast::new(board.clone());
        let thread = thread::Builder::new().name("match".into());
        let play = move || {
            let ending = driver::drive(self, false, &mut broadcast);
            broadcast.board.lock().failure = ending.outcome.as_ref().err().map(Failure::to_string);
            ending
        };
        let playing = match thread.spawn(play) {
            Ok(playing) => playing,
            Err(cause) => return Failure::Run(format!("cannot start the match: {cause}")).into(),
        };
        let shown = window(MatchHandle::new(board.clone(), invitation));
        board.lock().wants_to_leave = true;
        let crashed = |_| Failure::run("the match stopped because of a bug in the game").into();
        let mut ending = playing.join().unwrap_or_else(crashed);
        ending.outcome = ending.outcome.and(shown);
        ending
    }
}

struct Broadcast {
    board: SharedBoard,
    events: EventQueue,
    turn_began: Instant,
    /// Time spent in updates since the match last moved forward.
    busy: Duration,
    tick_cost: Duration,
}

impl Broadcast {
    fn new(board: SharedBoard) -> Self {
        Self {
            board,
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

    fn finalise(&mut self, tick: &FinalTick<Derby>) {
        if tick.inputs.is_none() {
            self.events = EventQueue::default();
        } else if tick.age_ticks <= STALE_EVENT_TICKS {
            self.events.finalised(&tick.state);
        }
    }

    fn connection(&self, runner: &Runner<Derby>) -> Connection {
        let (session, room) = (runner.session(), runner.room());
        Connection {
            status: session.status(),
            description: describe(session.status(), room.as_ref()),
            seat: session.seat().map(|seat| SeatId(seat.0)),
            room,
            stats: session.stats().clone(),
            peers: session.peers(),
            tick_cost: self.tick_cost,
        }
    }
}

impl Audience for Broadcast {
    fn wishes(&mut self) -> Wishes {
        self.turn_began = Instant::now();
        let mut board = self.board.lock();
        let buttons = board.controls.buttons | std::mem::take(&mut board.pressed);
        Wishes {
            controls: Controls {
                buttons,
                ..board.controls
            },
            spectate: board.wants_to_spectate.take(),
            leave: board.wants_to_leave,
        }
    }

    fn witness(&mut self, runner: &Runner<Derby>, outputs: &[Output<Derby>]) {
        self.busy += self.turn_began.elapsed();
        let connection = self.connection(runner);
        let board = self.board.clone();
        let board = &mut *board.lock();
        let newest = |board: &Board| board.ticks.back().map(|newest| newest.tick);
        let newest_before = newest(board);
        for output in outputs {
            match output {
                Output::Predicted(tick) => self.predict(tick, board),
                Output::Final(tick) => self.finalise(tick),
                Output::Notice(notice) => board.news.push_back(News::Notice(notice.to_string())),
                _ => {}
            }
            let events = self.events.drain();
            (board.news).extend(events.map(|(mark, event)| News::Event(mark, event)));
        }
        board
            .news
            .drain(..board.news.len().saturating_sub(MAX_NEWS));
        board.connection = Some(connection);
        if newest(board) != newest_before {
            // From when the tick was due, so that a long rollback does not show as a judder.
            board.advanced_at = Some(self.turn_began);
            let busy = std::mem::take(&mut self.busy);
            self.tick_cost = (self.tick_cost * (COST_TICKS - 1) + busy) / COST_TICKS;
        }
    }
}

impl Drop for Broadcast {
    /// Also after a panic, so that the window never outlives its match.
    fn drop(&mut self) {
        self.board.lock().is_over = true;
    }
}
