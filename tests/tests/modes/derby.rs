//! The last car running wins, and hiding does not pay.

use crumple_assets::load_arena;
use crumple_sim::view::{CarView, EventKind, OutReason};
use crumple_sim::{Command, Controls, Driver, Mode, SeatId};

use crate::game::*;

#[test]
fn wrecks_stay_out_and_places_follow_the_order_of_leaving() {
    let mut setup = at_once(Mode::Derby);
    setup.damage_percent = 200;
    let mut game = Game::new(load_arena("bowl").unwrap(), &setup).with(Driver::Bot, 0..5);
    game.run_until(&[], |kind| matches!(kind, EventKind::Wrecked { .. }));
    game.reload();
    game.run_until(&[], |kind| kind == EventKind::RoundOver);
    game.run(5 * SECOND, &[]);
    assert_eq!(
        game.count(|kind| matches!(kind, EventKind::Respawned { .. })),
        0
    );

    let wreck = (0..5).find(|&seat| game.car(seat).health == 0.0).unwrap();
    let seat = SeatId(wreck);
    game.state.apply(&game.content, &Command::Repair { seat });
    assert_eq!(game.car(wreck).health, 0.0);

    let mut frame = game.frame();
    frame.seats.sort_by_key(|seat| seat.place);
    let left_at = frame
        .seats
        .iter()
        .map(|seat| seat.standing.out.map_or(u32::MAX, |out| out.elapsed_ticks));
    assert!(left_at.clone().rev().is_sorted());
    assert_eq!(left_at.clone().nth(1), Some(frame.round.elapsed_ticks));
    assert_eq!(frame.ticks_left, Some(0));
}

#[test]
fn only_landing_a_hit_restarts_the_count() {
    let mut game =
        Game::new(field(LISTS).unwrap(), &at_once(Mode::Derby)).with(Driver::Player, 0..2);
    game.run_until(&[FLAT_OUT], |kind| {
        matches!(kind, EventKind::Awarded { .. })
    });
    let [rammer, victim] = [0, 1].map(|seat| game.seat(seat).standing.hide_ticks_left.unwrap());
    assert!(rammer > 59 * SECOND && victim == 60 * SECOND - game.state.tick());

    let event = game.run_until(&[], |kind| {
        kind == EventKind::CountedOut { seat: SeatId(1) }
    });
    assert!(event.tick == 60 * SECOND && game.state.is_over() && game.seat(0).place == 1);
    assert_eq!(
        game.seat(1).standing.out.unwrap().reason,
        OutReason::CountedOut
    );
}

#[test]
fn a_lone_car_waits_for_company_and_a_latecomer_is_no_fresher_than_the_weakest() {
    let mut game =
        Game::new(field(LISTS).unwrap(), &at_once(Mode::Derby)).with(Driver::Player, [0]);
    game.run(70 * SECOND, &[]);
    assert!(!game.state.is_over());
    game.enter(1, "sedan", Driver::Player);
    game.run_until(&[FLAT_OUT], |kind| {
        matches!(kind, EventKind::Awarded { .. })
    });
    game.enter(2, "sedan", Driver::Player);
    assert!(game.car(2).health < 1.0 && game.car(2).health == game.car(1).health);
}

/// A way to stay out of trouble, given one's own car and the enemy's.
type Hider = fn(&CarView, &CarView) -> Controls;

/// Backs up to the wall, and waits there with its nose out.
fn lurk(own: &CarView, _: &CarView) -> Controls {
    let is_there = distance_m(own, [0.0; 2]) > 37.0;
    Controls {
        throttle: if is_there { 0 } else { -90 },
        brake: if is_there { u8::MAX } else { 0 },
        ..IDLE
    }
}

/// Laps the bowl, away from the enemy whenever it has a choice.
fn flee(own: &CarView, enemy: &CarView) -> Controls {
    let ([x, _, z], [enemy_x, _, enemy_z]) = (own.centre_of_mass, enemy.centre_of_mass);
    let (sin, cos) = own.heading_deg.to_radians().sin_cos();
    let speed_mps = own.velocity_mps[0].hypot(own.velocity_mps[2]);
    let way_round = if speed_mps > 4.0 {
        x * own.velocity_mps[2] - z * own.velocity_mps[0]
    } else {
        enemy_x * z - enemy_z * x
    };
    let (goal_z, goal_x) = (z.atan2(x) + 0.6 * way_round.signum()).sin_cos();
    let (ahead_x, ahead_z) = (goal_x * 30.0 - x, goal_z * 30.0 - z);
    let bearing = (ahead_x * cos - ahead_z * sin).atan2(-ahead_x * sin - ahead_z * cos);
    Controls {
        throttle: if speed_mps < 14.0 { i8::MAX } else { 0 },
        steer: (bearing * 250.0) as i8,
        brake: 0,
        buttons: if own.stuck { Controls::RESET } else { 0 },
    }
}

#[test]
fn a_ramming_bot_beats_a_hiding_one_in_seven_matches_of_ten() {
    let bowl = load_arena("bowl").unwrap();
    for mode in [Mode::Derby, Mode::Deathmatch] {
        for (name, hider) in [("lurking", lurk as Hider), ("fleeing", flee)] {
            let wins = (0..10).filter(|&seed| {
                let mut setup = at_once(mode);
                setup.seed = seed;
                if mode == Mode::Deathmatch {
                    setup.duration_ticks = Some(60 * SECOND);
                }
                let mut game = Game::new(bowl.clone(), &setup)
                    .with(Driver::Player, [0])
                    .with(Driver::Bot, [1]);
                while !game.state.is_over() {
                    game.run(6, &[hider(&game.car(0), &game.car(1))]);
                }
                game.seat(1).place < game.seat(0).place
            });
            let wins = wins.count();
            println!("{}: the rammer beat {name} in {wins} of 10", mode.name());
            assert!(wins >= 7);
        }
    }
}
