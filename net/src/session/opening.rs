//! What a session begins with.

use std::sync::Arc;
use std::time::Duration;

use super::codec;
use super::content::Loaded;
use super::context::{Context, Outbox};
use super::door::Door;
use super::epoch::{EpochId, MAX_UNCLAIMED_VEHICLES, Terms};
use super::library::{Library, MAX_BLOB_BYTES};
use super::links::Links;
use super::log::Lineage;
use super::seats::{Claim, clean_name};
use super::timeline::Snapshot;
use super::wire::PROTOCOL_VERSION;
use crate::config::{Config, ConfigError, MAX_PLAYERS, NewMatch};
use crate::game::{BlobHash, Game};
use crate::output::Version;
use crate::status::Stats;

/// Checks all that the user gave, and makes tick 0 of the match that this peer would create.
pub(super) fn prepare<G: Game>(
    game: G,
    config: Config,
    new_match: NewMatch<G::State>,
) -> Result<(Context<G>, Snapshot<G>), ConfigError> {
    if !(1..=MAX_PLAYERS).contains(&config.players) {
        return Err(ConfigError::Players(config.players));
    }
    let free = game.free_seats(&new_match.state).len();
    if free < config.players {
        return Err(ConfigError::Seats {
            free,
            players: config.players,
        });
    }
    let blobs = new_match
        .vehicles
        .iter()
        .chain([&new_match.arena, &config.vehicle]);
    if let Some(bytes) = blobs.map(Vec::len).find(|&bytes| bytes > MAX_BLOB_BYTES) {
        return Err(ConfigError::Content(format!(
            "a file of {bytes} bytes is over the limit of {MAX_BLOB_BYTES}"
        )));
    }
    let drives = !config.spectate;
    let mut context = context(game, config);
    let opening = opening(&mut context, new_match).map_err(ConfigError::Content)?;
    if drives {
        opening
            .loaded
            .check_vehicle(&context, context.links.claim.vehicle)
            .map_err(ConfigError::Content)?;
    }
    Ok((context, opening))
}

pub(super) fn links(game: &impl Game, config: &Config) -> Links {
    let claim = Claim {
        key: config.identity.public_key().0,
        instance: codec::short_hash(&("instance", config.entropy)),
        name: clean_name(&config.name),
        vehicle: BlobHash::of(&config.vehicle),
    };
    let version = Version {
        protocol: PROTOCOL_VERSION,
        game: game.version(),
    };
    Links::new(config.identity.clone(), claim, version, config.entropy)
}

pub(super) fn context<G: Game>(game: G, config: Config) -> Context<G> {
    let links = links(&game, &config);
    let mut library = Library::default();
    library.insert(config.vehicle, Duration::ZERO);
    Context {
        game,
        now: Duration::ZERO,
        rng: fastrand::Rng::with_seed(codec::short_hash(&("salts", config.entropy))),
        links,
        door: Door::default(),
        library,
        outbox: Outbox {
            outputs: Vec::new(),
            latest: None,
            stop_at: config.stop_at,
        },
        signing: Default::default(),
        stats: Stats::default(),
    }
}

/// A match begins with an epoch that has no players and no steps.
fn opening<G: Game>(
    context: &mut Context<G>,
    new_match: NewMatch<G::State>,
) -> Result<Snapshot<G>, String> {
    let mut insert = |bytes| context.library.insert(bytes, Duration::ZERO);
    let arena = insert(new_match.arena);
    let mut unclaimed_vehicles: Vec<_> = new_match.vehicles.into_iter().map(insert).collect();
    unclaimed_vehicles.sort_unstable();
    unclaimed_vehicles.dedup();
    let terms = Terms {
        parent: EpochId::default(),
        origin: context.decree(),
        start: 0,
        arena,
        unclaimed_vehicles,
        holders: Vec::new(),
    };
    let epoch = terms
        .seal()
        .ok_or_else(|| format!("a match begins with at most {MAX_UNCLAIMED_VEHICLES} vehicles"))?;
    Ok(Snapshot {
        tick: 0,
        loaded: Loaded::new(context, &epoch)?,
        epoch,
        digest: context.game.checksum(&new_match.state),
        history: Default::default(),
        lineage: Lineage::new(),
        state: Arc::new(new_match.state),
    })
}
