//! Runs a lobby and its matches in real time. The clock and the sleeping live here, and nowhere in those.

mod doorstep;

use std::time::{Duration, Instant};

use crate::lag::{Impairment, Lagged};
use crate::webrtc::{RoomStatus, RoomWatch, WebRtcTransport};
use crate::{Game, Lobby, Offline, Output, Session, Status, Tick};
pub use doorstep::JoinError;
use doorstep::{Doorstep, Fetching, Verdict};

/// Links are polled at least this often, so that a ping or an acknowledgement never waits a tick.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// Of a pause in our own loop, only this much counts: toward a time limit, or as ticks that an
/// offline match must make up.
const MAX_DEBT: Duration = Duration::from_millis(100);

/// A lobby with its transport and its clock. Give it a thread of its own, and call
/// [`Runner::update`] and [`Runner::wait`] in turn until the lobby is [`Status::Finished`].
pub struct Runner<G: Game> {
    lobby: Lobby<G>,
    online: Option<Online>,
    started: Instant,
    /// The time that the lobby was last given.
    updated_at: Duration,
    is_paused: bool,
}

struct Online {
    transport: Lagged<WebRtcTransport>,
    room: RoomWatch,
    doorstep: Doorstep,
    /// The final tick and the count of downloaded pieces at that time.
    progress: (Tick, u64),
}

fn fetching<G: Game + Clone>(lobby: &Lobby<G>) -> Fetching {
    let adrift = lobby.session().filter(|session| session.is_adrift());
    match adrift.map(Session::status) {
        None => Fetching::Done,
        Some(Status::Downloading { .. }) => Fetching::Downloading,
        Some(_) => {
            let others = lobby.members().into_iter().filter(|it| !it.is_me);
            Fetching::Asking(others.map(|it| it.ping).min())
        }
    }
}

impl Online {
    fn mind_the_door<G: Game + Clone>(
        &mut self,
        lobby: &mut Lobby<G>,
        step: Duration,
    ) -> Result<(), JoinError> {
        let room = self.room.status();
        if matches!(
            room,
            RoomStatus::Inside {
                watch_only: true,
                ..
            }
        ) {
            lobby.only_watch();
        }
        if lobby.is_open() {
            let progress = (lobby.stats().final_tick, lobby.stats().pieces_received);
            let is_stuck = std::mem::replace(&mut self.progress, progress) == progress;
            let is_seatless = lobby.session().is_some_and(|it| it.seat().is_none());
            self.doorstep.endure(is_stuck && is_seatless, &room, step)?;
            self.doorstep.await_match(fetching(lobby), step)?;
        } else if self.doorstep.consider(&room, step)? == Verdict::Create {
            lobby.found();
        }
        Ok(())
    }
}

impl<G: Game + Clone> Runner<G> {
    /// Opens the lobby, with nobody else in it.
    pub fn offline(mut lobby: Lobby<G>) -> Self {
        lobby.found();
        Self::new(lobby, None)
    }

    /// Joins the lobby in the transport's room, or opens one if the room is empty.
    pub fn online(lobby: Lobby<G>, transport: WebRtcTransport, impairment: Impairment) -> Self {
        let online = Online {
            room: transport.room(),
            transport: Lagged::new(transport, impairment, fastrand::u64(..)),
            doorstep: Doorstep::default(),
            progress: (0, 0),
        };
        Self::new(lobby, Some(online))
    }

    fn new(lobby: Lobby<G>, online: Option<Online>) -> Self {
        Self {
            lobby,
            online,
            started: Instant::now(),
            updated_at: Duration::ZERO,
            is_paused: false,
        }
    }

    /// The lobby.
    pub fn lobby(&self) -> &Lobby<G> {
        &self.lobby
    }

    /// The lobby, for asking things of it.
    pub fn lobby_mut(&mut self) -> &mut Lobby<G> {
        &mut self.lobby
    }

    /// Stops time in an offline match. It still takes its first step, so that there is a car to show,
    /// and can still be left.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused && self.online.is_none();
    }

    fn stands_still(&self) -> bool {
        let latest = self.lobby.session().and_then(Session::latest);
        self.is_paused
            && self.lobby.status() == Status::Playing
            && latest.is_some_and(|latest| latest.tick > 0)
    }

    /// How things stand with the room, unless the match is offline.
    pub fn room(&self) -> Option<RoomStatus> {
        self.online.as_ref().map(|online| online.room.status())
    }

    /// Does whatever is due. Never fails while this peer has a seat.
    pub fn update(&mut self, controls: G::Controls) -> Result<Vec<Output<G>>, JoinError> {
        let now = self.started.elapsed();
        let Some(online) = &mut self.online else {
            return Ok(self.update_offline(now, controls));
        };
        let step = MAX_DEBT.min(now - std::mem::replace(&mut self.updated_at, now));
        online.mind_the_door(&mut self.lobby, step)?;
        online.transport.advance(now);
        Ok(self.lobby.update(now, controls, &mut online.transport))
    }

    /// With nobody to keep up with, time lost to a pause is let go. And with one tick to an update,
    /// a match that is driven by its own state comes out the same every time.
    fn update_offline(&mut self, now: Duration, controls: G::Controls) -> Vec<Output<G>> {
        let (due, max_debt) = if self.stands_still() {
            (self.updated_at, Duration::ZERO)
        } else {
            (self.lobby.next_update_at().min(now), MAX_DEBT)
        };
        self.started += now.saturating_sub(due + max_debt);
        self.updated_at = due;
        self.lobby.update(due, controls, &mut Offline)
    }

    /// Sleeps until more is due.
    pub fn wait(&self) {
        let now = self.started.elapsed();
        let mut due = self.lobby.next_update_at();
        if let Some(online) = &self.online {
            let held = online.transport.next_due().unwrap_or(due);
            due = due.min(held).min(now + POLL_INTERVAL);
        } else if self.stands_still() {
            due = now + POLL_INTERVAL;
        }
        std::thread::sleep(due.saturating_sub(now));
    }

    /// Sends the messages that the impairment still holds, then closes the links.
    pub fn finish(self) {
        let Some(Online { mut transport, .. }) = self.online else {
            return;
        };
        while let Some(due) = transport.next_due() {
            std::thread::sleep(due.saturating_sub(self.started.elapsed()));
            transport.advance(due);
        }
    }
}
