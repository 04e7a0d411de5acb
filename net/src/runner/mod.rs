//! Runs a session in real time. The clock and the sleeping live here, and nowhere in the session.

mod doorstep;

use std::time::{Duration, Instant};

use crate::lag::{Impairment, Lagged};
use crate::webrtc::{RoomStatus, RoomWatch, WebRtcTransport};
use crate::{Game, Offline, Output, Session, Status, Tick};
pub use doorstep::JoinError;
use doorstep::{Doorstep, Verdict};

/// Links are polled at least this often, so that a ping or an acknowledgement never waits a tick.
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// Of a pause in our own loop, only this much counts: toward a time limit, or as ticks that an
/// offline match must make up.
const MAX_DEBT: Duration = Duration::from_millis(100);

/// A session with its transport and its clock. Give it a thread of its own, and call
/// [`Runner::update`] and [`Runner::wait`] in turn until the session is [`Status::Finished`].
pub struct Runner<G: Game> {
    session: Session<G>,
    online: Option<Online>,
    started: Instant,
}

struct Online {
    transport: Lagged<WebRtcTransport>,
    room: RoomWatch,
    doorstep: Doorstep,
    updated_at: Duration,
    /// The final tick and the count of downloaded pieces at that time.
    progress: (Tick, u64),
}

impl Online {
    fn mind_the_door<G: Game>(
        &mut self,
        session: &mut Session<G>,
        now: Duration,
    ) -> Result<(), JoinError> {
        let step = MAX_DEBT.min(now - std::mem::replace(&mut self.updated_at, now));
        let room = self.room.status();
        if session.status() != Status::Searching {
            let progress = (session.stats().final_tick, session.stats().pieces_received);
            let is_stuck = std::mem::replace(&mut self.progress, progress) == progress;
            self.doorstep
                .endure(is_stuck && session.seat().is_none(), &room, step)?;
        } else if self.doorstep.consider(&room, step)? == Verdict::Create {
            session.create_match();
        }
        Ok(())
    }
}

impl<G: Game> Runner<G> {
    /// Starts the session's match, with nobody else in it.
    pub fn offline(mut session: Session<G>) -> Self {
        session.create_match();
        Self {
            session,
            online: None,
            started: Instant::now(),
        }
    }

    /// Joins the match in the transport's room, or starts the session's if the room is empty.
    pub fn online(session: Session<G>, transport: WebRtcTransport, impairment: Impairment) -> Self {
        let online = Online {
            room: transport.room(),
            transport: Lagged::new(transport, impairment, fastrand::u64(..)),
            doorstep: Doorstep::default(),
            updated_at: Duration::ZERO,
            progress: (0, 0),
        };
        Self {
            session,
            online: Some(online),
            started: Instant::now(),
        }
    }

    /// The session.
    pub fn session(&self) -> &Session<G> {
        &self.session
    }

    /// The session, for taking a seat or leaving.
    pub fn session_mut(&mut self) -> &mut Session<G> {
        &mut self.session
    }

    /// How things stand with the room, unless the match is offline.
    pub fn room(&self) -> Option<RoomStatus> {
        self.online.as_ref().map(|online| online.room.status())
    }

    /// Does whatever is due. Never fails while this peer has a seat.
    pub fn update(&mut self, controls: G::Controls) -> Result<Vec<Output<G>>, JoinError> {
        let now = self.started.elapsed();
        let Some(online) = &mut self.online else {
            // With nobody to keep up with, time lost to a pause is let go. And with one tick to an
            // update, a match that is driven by its own state comes out the same every time.
            let due = self.session.next_update_at().min(now);
            self.started += (now - due).saturating_sub(MAX_DEBT);
            return Ok(self.session.update(due, controls, &mut Offline));
        };
        online.mind_the_door(&mut self.session, now)?;
        online.transport.advance(now);
        Ok(self.session.update(now, controls, &mut online.transport))
    }

    /// Sleeps until more is due.
    pub fn wait(&self) {
        let now = self.started.elapsed();
        let mut due = self.session.next_update_at();
        if let Some(online) = &self.online {
            let held = online.transport.next_due().unwrap_or(due);
            due = due.min(held).min(now + POLL_INTERVAL);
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
