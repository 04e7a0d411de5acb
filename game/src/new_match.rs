//! Turns the match options into tick 0.

use crumple_sim::{Command, Content, Driver, MAX_MATCH_SEATS, SeatId, State, Vehicle};

use crate::cli::MatchOptions;
use crate::failure::Failure;

const BOT_NAMES: [&str; MAX_MATCH_SEATS as usize] = [
    "Axle", "Bodge", "Clunk", "Dent", "Exhaust", "Fender", "Gasket", "Hubcap", "Idler", "Jalopy",
    "Knock", "Lugnut", "Muffler", "Nitro", "Oilcan", "Piston", "Quibble", "Rivet", "Sprocket",
    "Tappet", "U-Turn", "Valve", "Wrench", "Yaw",
];

/// What each command decides for itself about a new match.
pub(crate) struct Lineup<'a> {
    /// The first seats are left for this many players.
    pub players: u8,
    pub default_bots: u8,
    pub seed: u64,
    /// For every bot. Without it, they drive each built-in vehicle in turn.
    pub bot_vehicle: Option<&'a str>,
}

pub(crate) fn set_up(rules: &MatchOptions, lineup: &Lineup) -> Result<(Content, State), Failure> {
    let bots = rules.bots.unwrap_or(lineup.default_bots);
    let most_bots = MAX_MATCH_SEATS - lineup.players;
    if bots > most_bots {
        return Err(Failure::Usage(format!(
            "--bots is at most {most_bots} here: a match has {MAX_MATCH_SEATS} seats, players included"
        )));
    }
    let arena = crumple_assets::load_arena(&rules.arena).map_err(Failure::content)?;
    let setup = rules.setup(lineup.seed);
    (setup.check(&arena)).map_err(|reason| Failure::Usage(reason.to_string()))?;
    let mut content = Content::new(arena);
    let garage = (bot_vehicles(lineup.bot_vehicle, bots)?.into_iter())
        .map(|vehicle| content.add_vehicle(vehicle).map_err(Failure::run))
        .collect::<Result<Vec<_>, _>>()?;

    let mut state = State::new(&content, &setup);
    let seats = (lineup.players..lineup.players + bots).map(SeatId);
    for ((seat, name), &vehicle) in seats.zip(BOT_NAMES).zip(garage.iter().cycle()) {
        let command = Command::Seat {
            seat,
            name: name.to_owned(),
            vehicle,
            driver: Driver::Bot,
        };
        state.apply(&content, &command);
    }
    Ok((content, state))
}

fn bot_vehicles(chosen: Option<&str>, bots: u8) -> Result<Vec<Vehicle>, Failure> {
    let names: Vec<&str> = match chosen {
        Some(name) => vec![name],
        None => crumple_assets::stock_vehicles().take(bots.into()).collect(),
    };
    names.into_iter().map(load_vehicle).collect()
}

pub(crate) fn load_vehicle(name_or_path: &str) -> Result<Vehicle, Failure> {
    crumple_assets::load_vehicle(name_or_path).map_err(Failure::content)
}
