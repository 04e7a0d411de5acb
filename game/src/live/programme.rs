//! The matches that this peer starts whenever it is the organiser.

use crumple_net::{Denied, Derby, Lobby, NewMatch};
use crumple_sim::{MAX_MATCH_SEATS, Mode, SeatId, State, clean_name};

use crate::catalogue;
use crate::cli::MatchOptions;
use crate::failure::Failure;
use crate::new_match::{self, Lineup};

/// What to do on becoming the organiser of a lobby that has no match.
#[derive(Clone)]
pub(crate) enum Opening {
    /// Wait to be asked.
    Lobby,
    /// Start with whoever is there.
    AtOnce,
    /// Start this match, which waits for this many players.
    WhenIn(usize, Box<NewMatch<State>>),
}

pub(crate) struct Programme {
    /// This player's own. The arena may be a file, and the seed is for the first match.
    options: MatchOptions,
    opening: Opening,
}

impl Programme {
    pub(crate) fn new(mut options: MatchOptions, default_bots: u8) -> Self {
        options.bots.get_or_insert(default_bots);
        Self {
            options,
            opening: Opening::Lobby,
        }
    }

    pub(crate) fn open_at_once(&mut self) {
        self.opening = Opening::AtOnce;
    }

    /// Does without the lobby. The match is made now, so that a bad option is refused before anyone
    /// is called.
    pub(crate) fn open_when_in(&mut self, players: usize) -> Result<(), Failure> {
        let seats = Vec::from_iter((0..players as u8).map(SeatId));
        let new_match = make(&self.options, &seats, &[])?;
        self.options.seed = None;
        self.opening = Opening::WhenIn(players, Box::new(new_match));
        Ok(())
    }

    /// Refuses options that no match can be made from.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        make(&self.options, &[SeatId(0)], &[]).map(drop)
    }

    /// Call before each update. With nobody to ask for a match, the opening holds every time.
    pub(super) fn tend(
        &mut self,
        lobby: &mut Lobby<Derby>,
        is_unattended: bool,
    ) -> Result<(), Failure> {
        if lobby.is_organiser() && lobby.options().is_empty() {
            publish(&self.options, lobby)?;
        }
        if lobby.has_match() && !is_unattended {
            self.opening = Opening::Lobby;
        }
        if lobby.has_match() || !lobby.is_organiser() {
            return Ok(());
        }
        match self.opening.clone() {
            Opening::Lobby => Ok(()),
            Opening::AtOnce => self.start(lobby),
            Opening::WhenIn(players, new_match) => Ok(lobby.start_with(players, *new_match)?),
        }
    }

    /// The room's options. Their arena is only a name to show.
    pub(super) fn shared(lobby: &Lobby<Derby>) -> MatchOptions {
        let options = serde_json::from_slice(lobby.options()).ok();
        let is_playable = |options: &MatchOptions| Mode::PLAYABLE.contains(&options.mode);
        shareable(&options.filter(is_playable).unwrap_or_default())
    }

    pub(super) fn set_options(
        &mut self,
        options: MatchOptions,
        lobby: &mut Lobby<Derby>,
    ) -> Result<(), Failure> {
        let is_new_arena = options.arena != Self::shared(lobby).arena;
        publish(&options, lobby)?;
        if is_new_arena {
            self.options.arena = options.arena;
        }
        Ok(())
    }

    /// Starts a match from the room's options, with everyone in their seats.
    pub(super) fn start(&mut self, lobby: &mut Lobby<Derby>) -> Result<(), Failure> {
        if !lobby.is_organiser() {
            return Err(Denied::NotOrganiser.into());
        }
        let members = lobby.members().into_iter();
        let seats = Vec::from_iter(members.filter_map(|member| Some(SeatId(member.seat?.0))));
        let mut options = Self::shared(lobby);
        options.arena = self.find_arena(&options.arena)?;
        options.bots = (options.bots).map(|bots| bots.min(MAX_MATCH_SEATS - seats.len() as u8));
        options.seed = self.options.seed;
        let mut vehicles = lobby.allowed_vehicles();
        let known = catalogue::get().vehicles();
        vehicles.retain(|name| known.contains(name));
        lobby.start(make(&options, &seats, &vehicles)?)?;
        self.options.seed = None;
        Ok(())
    }

    /// Starts a match in the next arena that suits the mode.
    pub(super) fn start_in_next_arena(&mut self, lobby: &mut Lobby<Derby>) -> Result<(), Failure> {
        let mut options = Self::shared(lobby);
        let arenas = catalogue::get().arenas();
        let later = (arenas
            .iter()
            .skip_while(|name| label(name) != options.arena))
        .skip(1);
        let fits =
            |name: &&String| new_match::load_arena(name).is_ok_and(|it| options.mode.fits(&it));
        if let Some(next) = later.chain(&arenas).find(fits) {
            options.arena.clone_from(next);
        }
        publish(&options, lobby)?;
        self.start(lobby)
    }

    /// A name from another peer is never taken for a path.
    fn find_arena(&self, name: &str) -> Result<String, Failure> {
        if label(&self.options.arena) == name {
            Ok(self.options.arena.clone())
        } else if let Some(known) =
            (catalogue::get().arenas().into_iter()).find(|it| label(it) == name)
        {
            Ok(known)
        } else {
            let message = format!("only the last organiser has the arena {name}; choose another");
            Err(Failure::Run(message))
        }
    }
}

impl From<Denied> for Failure {
    fn from(denied: Denied) -> Self {
        match denied {
            Denied::Match(_) => Self::Usage(denied.to_string()),
            _ => Self::run(denied),
        }
    }
}

/// What others are told of an arena or a vehicle: its name, or that of its file with no folder.
pub(crate) fn label(name_or_path: &str) -> String {
    clean_name(name_or_path.rsplit(['/', '\\']).next().unwrap_or_default())
}

fn shareable(options: &MatchOptions) -> MatchOptions {
    MatchOptions {
        arena: label(&options.arena),
        seed: None,
        ..options.clone()
    }
}

fn publish(options: &MatchOptions, lobby: &mut Lobby<Derby>) -> Result<(), Failure> {
    let bytes = serde_json::to_vec(&shareable(options)).map_err(Failure::run)?;
    Ok(lobby.set_options(bytes)?)
}

fn make(
    options: &MatchOptions,
    seats: &[SeatId],
    bot_vehicles: &[String],
) -> Result<NewMatch<State>, Failure> {
    let lineup = Lineup {
        players: seats,
        default_bots: 0,
        seed: (options.seed.map_or_else(getrandom::u64, Ok)).map_err(Failure::run)?,
        bot_vehicles,
    };
    let (content, state) = new_match::set_up(options, &lineup)?;
    let vehicles = content.vehicles().iter();
    Ok(NewMatch::new(
        content.arena().to_bytes().to_vec(),
        vehicles.map(|it| it.to_bytes().to_vec()).collect(),
        state,
    ))
}
