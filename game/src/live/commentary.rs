//! Puts the state of the connection into words, and tells of it when it changes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crumple_net::webrtc::RoomStatus;
use crumple_net::{Derby, Lobby, MemberId, Route, Runner, Status};

use super::Audience;

const ROUTES_INTERVAL: Duration = Duration::from_millis(250);

/// What this peer is doing. Before it has a match, that includes what holds it up.
pub(super) fn describe(status: Status, room: Option<&RoomStatus>) -> String {
    match (status, room) {
        (Status::Searching, Some(RoomStatus::Entering | RoomStatus::Outside { .. })) => {
            "calling the host".into()
        }
        (Status::Searching, Some(RoomStatus::Inside { others, linked, .. })) if linked < others => {
            format!("linking with the others in the room: {linked} of {others}")
        }
        _ => status.to_string(),
    }
}

#[derive(Default)]
pub(super) struct Commentary {
    status: Option<Status>,
    room: Option<RoomStatus>,
    description: String,
    signalling_is_away: bool,
    routes: BTreeMap<MemberId, Route>,
    routes_read_at: Option<Instant>,
}

impl Commentary {
    pub(super) fn follow(&mut self, runner: &Runner<Derby>, audience: &mut dyn Audience) {
        self.follow_routes(runner.lobby());
        let (status, room) = (without_progress(runner.lobby().status()), runner.room());
        if (Some(status), &room) == (self.status, &self.room) {
            return;
        }
        let description = match status {
            Status::Downloading { .. } => "downloading the match".into(),
            Status::CatchingUp { .. } => "catching up".into(),
            _ => describe(status, room.as_ref()),
        };
        if description != self.description && status != Status::Finished {
            tracing::info!("{description}");
        }
        if let Some(trouble) =
            link_trouble(&room).filter(|&it| Some(it) != link_trouble(&self.room))
        {
            tracing::warn!("no link with someone in the room: {trouble}");
            // The cause can name a server, which a screen that is streamed should not.
            audience.tell("someone in the room cannot be reached".into());
        }
        if !matches!(
            status,
            Status::Searching | Status::Leaving | Status::Finished
        ) {
            self.follow_signalling(room.as_ref(), audience);
        }
        (self.status, self.room, self.description) = (Some(status), room, description);
    }

    /// A link that is direct from the start is not worth a word.
    fn follow_routes(&mut self, lobby: &Lobby<Derby>) {
        if (self.routes_read_at).is_some_and(|at| at.elapsed() < ROUTES_INTERVAL) {
            return;
        }
        self.routes_read_at = Some(Instant::now());
        let before = std::mem::take(&mut self.routes);
        for member in lobby.members() {
            if member.route != before.get(&member.id).copied().unwrap_or_default() {
                let way = match member.route {
                    Route::Direct => "direct",
                    Route::Turn => "relayed by the TURN server",
                    _ => "relayed by the room's host or server",
                };
                tracing::info!("the link to {} is {way}", member.name);
            }
            self.routes.insert(member.id, member.route);
        }
    }

    fn follow_signalling(&mut self, room: Option<&RoomStatus>, audience: &mut dyn Audience) {
        match (room, self.signalling_is_away) {
            (Some(RoomStatus::Outside { reason, .. }), false) => {
                tracing::warn!(
                    "signalling is away ({reason}): the match goes on, but nobody can join"
                );
                audience.tell("the room's host or server is gone, so nobody new can join".into());
            }
            (Some(RoomStatus::Inside { .. }), true) => {
                tracing::info!("signalling is back: others can join again");
                audience.tell("the room is open again".into());
            }
            _ => return,
        }
        self.signalling_is_away = !self.signalling_is_away;
    }
}

/// Progress changes with every update, which suits a screen but not a log.
fn without_progress(status: Status) -> Status {
    match status {
        Status::Downloading { .. } => Status::Downloading {
            received_bytes: 0,
            total_bytes: 0,
        },
        Status::CatchingUp { .. } => Status::CatchingUp { behind_ticks: 0 },
        steady => steady,
    }
}

fn link_trouble(room: &Option<RoomStatus>) -> Option<&str> {
    match room {
        Some(RoomStatus::Inside { link_trouble, .. }) => link_trouble.as_deref(),
        _ => None,
    }
}
