//! Eight autopilots in real sessions, on a network in virtual time: what a player sees and pays.

use std::collections::BTreeMap;
use std::time::Duration;

use crumple_assets::{load_vehicle, stock_vehicles};
use crumple_net::memory::{Conditions, Network, NodeId};
use crumple_net::{Config, Derby, Identity, MAX_PLAYERS, Output, PredictedTick, Session, Tick};
use crumple_sim::view::Frame;
use crumple_sim::{CarId, Controls, Mind, SeatId};
use crumple_tests::faults::{INTERNET, match_from};
use glam::Vec3;
use serde::Serialize;

use crate::{Fallible, bots, clock, percentile_99};

/// The first player's figures.
#[derive(Serialize)]
pub(crate) struct Figures {
    pub(crate) arena: &'static str,
    pub(crate) cars: u8,
    pub(crate) round_trip_ms: u64,
    pub(crate) input_delay_ticks: Tick,
    pub(crate) correction_p99_m: f32,
    /// The highest of any player.
    pub(crate) stalled_share: f64,
    pub(crate) rollback_p99_ticks: Tick,
    pub(crate) rollback_p99_ms: f64,
}

struct Player {
    session: Session<Derby>,
    node: NodeId,
    wakes_at: Duration,
    mind: Mind,
    /// The tick that the mind last looked at, and what it chose.
    choice: Option<(Tick, Controls)>,
}

/// What one player has been shown.
#[derive(Default)]
struct Screen {
    tick: Tick,
    /// Where each other seat's car is, and how often it has been put somewhere.
    cars: BTreeMap<CarId, (Vec3, u32)>,
    corrections_m: Vec<f32>,
}

pub(crate) fn play(
    arena: &'static str,
    cars: u8,
    round_trip_ms: u64,
    ticks: Tick,
) -> Fallible<Figures> {
    let latency = Duration::from_millis(round_trip_ms) / 2;
    let mut network = Network::new(
        Conditions {
            latency,
            ..INTERNET
        },
        0,
    );
    let (content, state) = bots::deathmatch(arena, cars - MAX_PLAYERS as u8)?;
    let mut players = Vec::new();
    for (number, vehicle) in
        (0..MAX_PLAYERS as u8).zip(stock_vehicles().collect::<Vec<_>>().iter().cycle())
    {
        let (key, vehicle) = ([number; 32], load_vehicle(vehicle)?.to_bytes().to_vec());
        let mut config =
            Config::with_entropy(Identity::from_bytes(key), &number.to_string(), vehicle, key);
        config.players = MAX_PLAYERS;
        players.push(Player {
            session: Session::new(Derby, config, match_from(&content, state.clone()))?,
            node: network.add_node(),
            wakes_at: Duration::from_millis(2) * number.into(),
            mind: Mind::new(number.into()),
            choice: None,
        });
    }
    players[0].session.create_match();

    let (mut screen, mut costs, mut depths) = (Screen::default(), Vec::new(), Vec::new());
    while players[0].session.stats().final_tick < ticks {
        let next = (0..players.len()).min_by_key(|&index| players[index].wakes_at);
        let (index, mut outputs) = (next.unwrap_or_default(), Vec::new());
        let player = &mut players[index];
        let (controls, before) = (player.controls(), player.session.stats().resimulated_ticks);
        if index > 0 {
            player.update(controls, &mut network);
            continue;
        }
        let cost = clock::time(|| outputs = player.update(controls, &mut network));
        let depth = player.session.stats().resimulated_ticks - before;
        if depth > 0 {
            costs.push(cost.as_secs_f64() * 1000.0);
            depths.push(depth as Tick);
        }
        screen.show(&outputs, player.seat());
    }
    let stalled = players
        .iter()
        .map(|player| player.session.stats().stalled_ticks);
    Ok(Figures {
        arena,
        cars,
        round_trip_ms,
        input_delay_ticks: players[0].session.stats().input_delay_ticks,
        correction_p99_m: percentile_99(screen.corrections_m),
        stalled_share: stalled.max().unwrap_or_default() as f64 / f64::from(ticks),
        rollback_p99_ticks: percentile_99(depths),
        rollback_p99_ms: percentile_99(costs),
    })
}

impl Player {
    fn seat(&self) -> Option<SeatId> {
        self.session.seat().map(|seat| SeatId(seat.0))
    }

    fn controls(&mut self) -> Controls {
        let (Some(now), Some(seat)) = (self.session.latest(), self.seat()) else {
            return Controls::default();
        };
        self.choice.take_if(|(tick, _)| *tick != now.tick);
        let choose = || (now.tick, self.mind.drive(&now.content, &now.state, seat));
        self.choice.get_or_insert_with(choose).1
    }

    fn update(&mut self, controls: Controls, network: &mut Network) -> Vec<Output<Derby>> {
        /// A real thread wakes a little late.
        const LATENESS: Duration = Duration::from_micros(250);
        let now = self.wakes_at;
        let outputs = (self.session).update(now, controls, &mut network.endpoint(self.node, now));
        self.wakes_at = self.session.next_update_at().max(now) + LATENESS;
        outputs
    }
}

impl Screen {
    /// A correction is how far rollbacks move a car, at the tick on screen, before the next tick is shown.
    fn show(&mut self, outputs: &[Output<Derby>], own: Option<SeatId>) {
        let mut shown = outputs.iter().filter_map(|output| match output {
            Output::Predicted(predicted) => Some(predicted),
            _ => None,
        });
        if let Some(again) = shown.clone().find(|predicted| predicted.tick == self.tick) {
            let sample = self.corrections_m.len() - self.cars.len();
            let now = others(again, own);
            for ((id, old), sum_m) in self.cars.iter_mut().zip(&mut self.corrections_m[sample..]) {
                if let Some(&new) = now.get(id) {
                    *sum_m += if new.1 == old.1 {
                        new.0.distance(old.0)
                    } else {
                        0.0
                    };
                    *old = new;
                }
            }
        }
        if let Some(newest) = shown.next_back().filter(|newest| newest.tick > self.tick) {
            (self.tick, self.cars) = (newest.tick, others(newest, own));
            self.corrections_m.extend(self.cars.keys().map(|_| 0.0));
        }
    }
}

fn others(predicted: &PredictedTick<Derby>, own: Option<SeatId>) -> BTreeMap<CarId, (Vec3, u32)> {
    let frame = Frame::new(&predicted.content, &predicted.state);
    let seats = frame.seats.iter().filter(|seat| Some(seat.id) != own);
    (seats.filter_map(|seat| frame.car(seat.car)))
        .map(|car| (car.id, (car.centre_of_mass.into(), car.placements)))
        .collect()
}
