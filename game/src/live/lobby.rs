//! What a window sees of the lobby, and what it can ask of it.

use std::time::Duration;

use crumple_net::{BlobHash, Derby, Lobby, MemberId, Route, Seat};
use crumple_sim::{MAX_MATCH_SEATS, SeatId};

use super::programme::{Programme, label};
use crate::cli::MatchOptions;
use crate::failure::Failure;
use crate::new_match::load_vehicle;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LobbyView {
    /// Longest there first.
    pub members: Vec<Member>,
    /// Those of the next match. The arena is a name to show, and never a path.
    pub options: MatchOptions,
    /// Whether this player is.
    pub is_organiser: bool,
    pub is_locked: bool,
    /// The only vehicles allowed, unless it is empty.
    pub vehicles: Vec<String>,
    /// The latest lines, oldest first.
    pub chat: Vec<ChatLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub id: MemberId,
    pub name: String,
    pub vehicle: String,
    /// In the next match. It decides the colour and the team. `None` with no car.
    pub seat: Option<SeatId>,
    pub ping: Duration,
    /// Our link to them is not direct.
    pub is_relayed: bool,
    pub is_ready: bool,
    pub is_spectating: bool,
    pub is_organiser: bool,
    pub is_me: bool,
    /// Why they get no car, though they want one.
    pub barred: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChatLine {
    /// One more than that of the line before.
    pub serial: u64,
    pub name: String,
    pub seat: Option<SeatId>,
    pub text: String,
}

/// Something that the player wants of the lobby.
#[derive(Clone, Debug)]
pub(crate) enum Ask {
    Ready(bool),
    /// A built-in name or a file, from the next match on.
    Vehicle(String),
    Colour(SeatId),
    /// Any free seat of this team.
    Team(u8),
    Say(String),
    /// This and the rest are for the organiser.
    Options(MatchOptions),
    /// During a match or after it, this is a rematch.
    Start,
    NextArena,
    BackToLobby,
    Remove(MemberId),
    Lock(bool),
    LimitVehicles(Vec<String>),
}

impl LobbyView {
    pub(super) fn of(lobby: &Lobby<Derby>, chat: &[ChatLine]) -> Self {
        Self {
            members: lobby.members().into_iter().map(Member::from).collect(),
            options: Programme::shared(lobby),
            is_organiser: lobby.is_organiser(),
            is_locked: lobby.is_locked(),
            vehicles: lobby.allowed_vehicles(),
            chat: chat.to_vec(),
        }
    }
}

impl From<crumple_net::Member> for Member {
    fn from(member: crumple_net::Member) -> Self {
        Self {
            id: member.id,
            name: member.name,
            vehicle: member.vehicle,
            seat: member.seat.map(|seat| SeatId(seat.0)),
            // Finer than this, it would change the view with every packet.
            ping: Duration::from_millis(member.ping.as_millis() as u64),
            is_relayed: member.route != Route::Direct,
            is_ready: member.is_ready,
            is_spectating: member.is_spectating,
            is_organiser: member.is_organiser,
            is_me: member.is_me,
            barred: member.barred.map(|refusal| refusal.to_string()),
        }
    }
}

impl Ask {
    pub(super) fn carry_out(
        self,
        lobby: &mut Lobby<Derby>,
        programme: &mut Programme,
    ) -> Result<(), Failure> {
        match self {
            Self::Ready(is_ready) => lobby.set_ready(is_ready),
            Self::Vehicle(name) => {
                lobby.set_vehicle(&label(&name), load_vehicle(&name)?.to_bytes().to_vec());
            }
            Self::Colour(wanted) => {
                let seat = free_seats(lobby).find(|seat| seat.0 == wanted.0);
                lobby.want_seat(seat.ok_or_else(|| Failure::run("that colour is taken"))?);
            }
            Self::Team(team) => {
                let teams = Programme::shared(lobby).teams.unwrap_or(0);
                let seat = free_seats(lobby).find(|seat| seat.0.checked_rem(teams) == Some(team));
                lobby.want_seat(seat.ok_or_else(|| Failure::run("that team has no free seat"))?);
            }
            Self::Say(text) => lobby.say(&text)?,
            Self::Options(options) => programme.set_options(options, lobby)?,
            Self::Start => programme.start(lobby)?,
            Self::NextArena => programme.start_in_next_arena(lobby)?,
            Self::BackToLobby => lobby.end_match()?,
            Self::Remove(member) => lobby.remove(member)?,
            Self::Lock(is_locked) => lobby.set_locked(is_locked)?,
            Self::LimitVehicles(names) => {
                let listed =
                    |name: &String| Ok((label(name), BlobHash::of(load_vehicle(name)?.to_bytes())));
                let vehicles: Result<Vec<_>, Failure> = names.iter().map(listed).collect();
                lobby.limit_vehicles(&vehicles?)?;
            }
        }
        Ok(())
    }
}

/// The seats that no other member has.
fn free_seats(lobby: &Lobby<Derby>) -> impl Iterator<Item = Seat> + use<> {
    let members = lobby.members();
    let is_free = move |&seat: &Seat| members.iter().all(|it| it.is_me || it.seat != Some(seat));
    (0..MAX_MATCH_SEATS).map(Seat).filter(is_free)
}
