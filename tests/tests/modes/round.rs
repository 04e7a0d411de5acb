//! What all modes share: the countdown, points, teams and the record of who drove.

use crumple_assets::load_arena;
use crumple_sim::view::{Award, EventKind};
use crumple_sim::{Command, Controls, Driver, Mode, SeatId, Setup, State};

use crate::game::*;

#[test]
fn the_countdown_holds_the_cars_and_the_clock() {
    let mut game =
        Game::new(field(LISTS).unwrap(), &Setup::new(Mode::Deathmatch)).with(Driver::Player, [0]);
    game.run(3 * SECOND, &[FLAT_OUT]);
    assert_eq!(game.frame().ticks_left, Some(300 * SECOND));
    assert!(game.car(0).velocity_mps[2].abs() < 0.01);
    let kinds: Vec<_> = game.events.iter().map(|event| event.kind).collect();
    let counts = [3, 2, 1].map(|seconds| EventKind::Countdown { seconds });
    assert_eq!(kinds, [&counts[..], &[EventKind::RoundStarted]].concat());

    game.run(SECOND, &[FLAT_OUT]);
    assert_eq!(game.frame().round.elapsed_ticks, SECOND);
    assert!(game.car(0).velocity_mps[2].abs() > 3.0);
}

#[test]
fn a_score_is_the_sum_of_the_awards_that_were_announced() {
    let mut game =
        Game::new(load_arena("bowl").unwrap(), &at_once(Mode::Deathmatch)).with(Driver::Bot, 0..10);
    game.run(90 * SECOND, &[]);
    let mut scores = [0.0; 10];
    for event in &game.events {
        if let EventKind::Awarded { seat, .. } = event.kind {
            scores[usize::from(seat.0)] += event.strength;
        }
    }
    assert!(
        scores
            .into_iter()
            .eq(game.frame().seats.iter().map(|seat| seat.score as f32))
    );
    for wanted in [Award::Hit, Award::HardHit, Award::Spin, Award::Wreck] {
        let given =
            game.count(|kind| matches!(kind, EventKind::Awarded { award, .. } if award == wanted));
        assert!(given > 0, "{wanted:?}");
    }
}

/// Seats 1 and 2 are about to hit the two sides of seat 0.
fn sandwich() -> Game {
    let mut game =
        Game::new(field(LISTS).unwrap(), &at_once(Mode::Deathmatch)).with(Driver::Player, 0..3);
    for (seat, at_mm, heading_deg, speed_kmh) in [
        (0, [0, 0], 90, 0),
        (1, [0, 50_000], 0, 0),
        (2, [0, -50_000], 0, 0),
    ] {
        game.place(seat, at_mm, heading_deg, speed_kmh);
    }
    game.run(3 * SECOND, &[]);
    game.place(1, [0, 4000], 0, 45);
    game.place(2, [0, -4000], 180, 45);
    game
}

fn awards_to(game: &Game, attacker: u8) -> usize {
    game.count(|kind| matches!(kind, EventKind::Awarded { seat, .. } if seat.0 == attacker))
}

#[test]
fn two_cars_that_hit_a_third_at_once_are_each_paid_for_one_whole_hit() {
    let mut game = sandwich();
    game.run(SECOND, &[]);
    assert!(game.car(0).health > 0.0);
    assert_eq!([1, 2].map(|seat| awards_to(&game, seat)), [1, 1]);
    assert!(game.seat(1).score.abs_diff(game.seat(2).score) <= 3);
}

#[test]
fn a_newcomer_is_paid_for_nothing_that_the_last_holder_of_the_seat_did() {
    let mut game = sandwich();
    while game.car(0).health > 0.9 {
        game.run(1, &[]);
        assert!(game.state.tick() < 4 * SECOND);
    }
    game.enter(1, "sedan", Driver::Player);
    game.run(SECOND, &[]);
    assert!(awards_to(&game, 1) == 0 && awards_to(&game, 2) > 0);
}

#[test]
fn a_setup_that_fails_its_check_still_steps_and_shows() {
    let faults: [fn(&mut Setup); 6] = [
        |setup| setup.mode = Mode::Race,
        |setup| setup.teams = u8::MAX,
        |setup| (setup.mode, setup.teams) = (Mode::Derby, 1),
        |setup| setup.countdown_ticks = u32::MAX,
        |setup| setup.duration_ticks = Some(0),
        |setup| setup.damage_percent = u16::MAX,
    ];
    for spoil in faults {
        let mut setup = at_once(Mode::Deathmatch);
        let mut game = Game::new(field(LISTS).unwrap(), &setup);
        spoil(&mut setup);
        assert!(setup.check(game.content.arena()).is_err());
        game.state = State::new(&game.content, &setup);
        let mut game = game.with(Driver::Bot, 0..2);
        game.run(10 * SECOND, &[]);
        assert_eq!(game.frame().tick, 10 * SECOND);
    }
}

#[test]
fn ramming_scores_for_the_team_but_does_nothing_to_a_teammate() {
    let ram = |victim: u8| {
        let mut setup = at_once(Mode::Deathmatch);
        setup.teams = 2;
        let mut game = Game::new(field(LISTS).unwrap(), &setup).with(Driver::Player, [0, victim]);
        game.run_until(&[FLAT_OUT], |kind| matches!(kind, EventKind::Impact { .. }));
        game.run(SECOND / 2, &[]);
        assert!(game.car(victim).lattice.is_damaged());
        game
    };
    let game = ram(1);
    let (teams, rammer) = (game.frame().round.teams, game.seat(0));
    assert!(game.car(1).health < 0.8 && rammer.standing.hard_hits == 1);
    assert_eq!(
        (
            teams[0].score,
            teams[0].place,
            teams[1].score,
            teams[1].place
        ),
        (rammer.score, 1, 0, 2)
    );

    let game = ram(2);
    assert_eq!((game.car(2).health, game.seat(0).score), (1.0, 0));
}

#[test]
fn a_seat_records_its_time_under_a_bot_and_an_autopilot() {
    let mut game =
        Game::new(field(LISTS).unwrap(), &Setup::new(Mode::Deathmatch)).with(Driver::Player, [0]);
    let autopilot = Controls {
        buttons: Controls::AUTOPILOT,
        ..IDLE
    };
    game.run(3 * SECOND + 20, &[autopilot]);
    game.run(30, &[IDLE]);
    let (seat, driver) = (SeatId(0), Driver::Bot);
    game.state
        .apply(&game.content, &Command::SetDriver { seat, driver });
    game.run(40, &[autopilot]);
    let standing = game.seat(0).standing;
    assert_eq!((standing.autopilot_ticks, standing.bot_ticks), (20, 40));
}

#[test]
fn the_match_id_follows_the_arena_and_the_setup() {
    let (arena, setup) = (field(LISTS).unwrap(), Setup::new(Mode::Derby));
    let mut game = Game::new(arena.clone(), &setup).with(Driver::Bot, 0..2);
    game.run(10, &[]);
    let (id, mut rematch) = (game.frame().round.match_id, setup);
    rematch.seed += 1;
    assert_eq!(id, setup.match_id(&arena));
    assert_ne!(id, rematch.match_id(&arena));
    assert_ne!(id, setup.match_id(&load_arena("bowl").unwrap()));
}
