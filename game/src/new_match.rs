//! Turns the match options into tick 0.

use crumple_sim::{
    Arena, Command, Content, Driver, MAX_MATCH_SEATS, SeatId, Setup, State, Vehicle,
};

use crate::catalogue;
use crate::cli::MatchOptions;
use crate::failure::Failure;

const BOT_NAMES: [&str; MAX_MATCH_SEATS as usize] = [
    "Axle", "Bodge", "Clunk", "Dent", "Exhaust", "Fender", "Gasket", "Hubcap", "Idler", "Jalopy",
    "Knock", "Lugnut", "Muffler", "Nitro", "Oilcan", "Piston", "Quibble", "Rivet", "Sprocket",
    "Tappet", "U-Turn", "Valve", "Wrench", "Yaw",
];

/// What each command decides for itself about a new match.
pub(crate) struct Lineup<'a> {
    /// The seats that are left for players.
    pub players: &'a [SeatId],
    pub default_bots: u8,
    pub seed: u64,
    /// The bots drive each of these in turn, or each built-in vehicle if there are none.
    pub bot_vehicles: &'a [String],
}

pub(crate) fn set_up(rules: &MatchOptions, lineup: &Lineup) -> Result<(Content, State), Failure> {
    let bots = rules.bots.unwrap_or(lineup.default_bots);
    let most_bots = MAX_MATCH_SEATS - lineup.players.len() as u8;
    if bots > most_bots {
        return Err(Failure::Usage(format!(
            "--bots is at most {most_bots} here: a match has {MAX_MATCH_SEATS} seats, players included"
        )));
    }
    let arena = load_arena(&rules.arena)?;
    let setup = rules.setup(lineup.seed);
    (setup.check(&arena)).map_err(|reason| Failure::Usage(reason.to_string()))?;
    let mut content = Content::new(arena);
    let garage = (bot_vehicles(lineup.bot_vehicles, bots)?.into_iter())
        .map(|vehicle| content.add_vehicle(vehicle).map_err(Failure::run))
        .collect::<Result<Vec<_>, _>>()?;

    let mut state = State::new(&content, &setup);
    let seats = bot_seats(&setup, lineup.players, bots).into_iter();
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

/// Each bot takes the lowest free seat of the smallest team.
fn bot_seats(setup: &Setup, players: &[SeatId], bots: u8) -> Vec<SeatId> {
    let mut taken = players.to_vec();
    for _ in 0..bots {
        let team_size = |&seat: &SeatId| {
            let is_mate = |&&other: &&SeatId| setup.team_of(other) == setup.team_of(seat);
            taken.iter().filter(is_mate).count()
        };
        let free = (0..MAX_MATCH_SEATS)
            .map(SeatId)
            .filter(|seat| !taken.contains(seat));
        let best = free.min_by_key(team_size);
        taken.extend(best);
    }
    taken.split_off(players.len())
}

fn bot_vehicles(chosen: &[String], bots: u8) -> Result<Vec<Vehicle>, Failure> {
    let names: Vec<&str> = match chosen {
        [] => crumple_assets::stock_vehicles().take(bots.into()).collect(),
        _ => chosen.iter().map(String::as_str).collect(),
    };
    names.into_iter().map(load_vehicle).collect()
}

pub(crate) fn load_vehicle(name_or_path: &str) -> Result<Vehicle, Failure> {
    catalogue::get()
        .load_vehicle(name_or_path)
        .map_err(Failure::content)
}

pub(crate) fn load_arena(name_or_path: &str) -> Result<Arena, Failure> {
    catalogue::get()
        .load_arena(name_or_path)
        .map_err(Failure::content)
}
