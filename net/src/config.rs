//! What a session is started with.

use std::fmt;

use ed25519_dalek::SigningKey;

use crate::game::Tick;

/// The most players in a match. Bots and spectators do not count.
pub const MAX_PLAYERS: usize = 8;

/// The secret key that owns a player's seats. Keep it between runs to get a seat back after a crash.
#[derive(Clone)]
pub struct Identity(pub(crate) SigningKey);

impl Identity {
    /// A new identity from the system's random numbers.
    pub fn generate() -> std::io::Result<Self> {
        system_entropy().map(Self::from_bytes)
    }

    /// The identity that [`Identity::to_bytes`] stored. Any 32 bytes make one.
    pub fn from_bytes(secret: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    /// The secret, for storing.
    pub fn to_bytes(&self) -> [u8; 32] {
        self.0.to_bytes()
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Identity(secret)")
    }
}

/// Who this peer is and what it wants.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// The key that owns this peer's seat.
    pub identity: Identity,
    /// The player's name. Control characters are dropped, and it is cut to
    /// [`crumple_sim::MAX_NAME_CHARS`].
    pub name: String,
    /// The vehicle to drive, as [`Game::add_vehicle`](crate::Game::add_vehicle) reads it.
    pub vehicle: Vec<u8>,
    /// Watch instead of asking for a seat.
    pub spectate: bool,
    /// If it falls to this peer to start the match, how many players to wait for: 1 to [`MAX_PLAYERS`].
    pub players: usize,
    /// Put out nothing after this tick, and leave once it is final.
    pub stop_at: Option<Tick>,
    /// The source of this session's challenges and of its name among its peers. It must be secret and
    /// new each time, except in a test that has to repeat itself.
    pub entropy: [u8; 32],
}

impl fmt::Debug for Config {
    /// Leaves out what is secret.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Config"))
            .field("name", &self.name)
            .field("spectate", &self.spectate)
            .field("players", &self.players)
            .field("stop_at", &self.stop_at)
            .finish_non_exhaustive()
    }
}

impl Config {
    /// A player who starts as soon as possible and never stops, with entropy from the system.
    pub fn new(identity: Identity, name: &str, vehicle: Vec<u8>) -> std::io::Result<Self> {
        Ok(Self::with_entropy(
            identity,
            name,
            vehicle,
            system_entropy()?,
        ))
    }

    /// Like [`Config::new`], for a run that must be repeatable.
    pub fn with_entropy(
        identity: Identity,
        name: &str,
        vehicle: Vec<u8>,
        entropy: [u8; 32],
    ) -> Self {
        Self {
            identity,
            name: name.to_owned(),
            vehicle,
            spectate: false,
            players: 1,
            stop_at: None,
            entropy,
        }
    }
}

/// The match that this peer creates if its room has none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NewMatch<State> {
    /// The arena, as [`Game::load_arena`](crate::Game::load_arena) reads it.
    pub arena: Vec<u8>,
    /// The vehicles that the state already uses, such as those of its bots.
    pub vehicles: Vec<Vec<u8>>,
    /// Tick 0, with no player in it: players take their seats in the first step.
    pub state: State,
}

impl<State> NewMatch<State> {
    /// A match in `arena` that begins with `state`, which uses `vehicles`.
    pub fn new(arena: Vec<u8>, vehicles: Vec<Vec<u8>>, state: State) -> Self {
        Self {
            arena,
            vehicles,
            state,
        }
    }
}

/// Why a session could not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The game refused the arena or a vehicle, or it is too large to send.
    #[error("the match's content is unusable: {0}")]
    Content(String),
    /// [`Config::players`] is out of range.
    #[error("a match takes 1 to {MAX_PLAYERS} players, not {0}")]
    Players(usize),
    /// The new match's bots leave too few seats for [`Config::players`].
    #[error("the bots leave {free} seats free, too few for {players} players")]
    Seats {
        /// Seats that no bot holds.
        free: usize,
        /// Players to wait for.
        players: usize,
    },
}

fn system_entropy() -> std::io::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes)
}
