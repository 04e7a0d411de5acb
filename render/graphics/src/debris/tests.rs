use std::sync::Arc;

use crumple_assets::Scenario;
use crumple_sim::view::{EventKind, EventQueue, Frame, Mark, Stage};
use crumple_sim::{Controls, Inputs, PropId, State, step};

use super::scatter::MAX_FLYING;
use super::*;
use crate::camera::Eye;
use crate::car::Models;
use crate::props::{Placed, PropMaterials};
use crate::{feed, props, space};

/// A car that reaches a prop after about 35 ticks, unless it brakes.
fn run_up_to(kind: &str) -> String {
    format!("ticks = 900\n[[prop]]\nkind = '{kind}'\nat = [0, -11.5]\n[[car]]\nspeed_kmh = 50\n")
}

/// One peer's match, and the part of the graphics that needs no renderer.
struct Peer {
    app: App,
    scenario: Scenario,
    state: State,
    queue: EventQueue,
}

impl Peer {
    fn new(text: &str) -> Self {
        let scenario = Scenario::parse("test", text).unwrap();
        let mut app = App::new();
        app.configure_sets(PostUpdate, (Step::Build, Step::Move, Step::Commit).chain())
            .add_plugins((feed::plugin, space::plugin, props::placing_plugin, plugin))
            .init_resource::<Time>()
            .init_resource::<Assets<Mesh>>()
            .init_resource::<PropMaterials>()
            .init_resource::<Models>()
            .init_resource::<Eye>()
            .init_resource::<Quality>()
            .init_resource::<Ground>()
            .init_resource::<Look>();
        let stage = Arc::new(Stage::new(scenario.content()));
        app.world_mut().resource_mut::<Feed>().set_stage(stage);
        Self {
            app,
            state: scenario.start(),
            scenario,
            queue: default(),
        }
    }

    fn step(&mut self, controls: &[Controls]) {
        let inputs = Inputs {
            controls,
            commands: &[],
        };
        step(self.scenario.content(), &mut self.state, &inputs);
        self.queue.simulated(&self.state);
    }

    fn draw(&mut self) {
        let frame = Arc::new(Frame::new(self.scenario.content(), &self.state));
        let mut feed = self.app.world_mut().resource_mut::<Feed>();
        feed.show(frame.clone(), frame, 1.0);
        for (mark, event) in self.queue.drain() {
            match mark {
                Mark::Predicted => feed.happened(&event),
                Mark::Retracted => feed.retracted(&event),
                Mark::Final => {}
            }
        }
        self.app.update();
    }

    fn coast_to(&mut self, tick: u32) {
        while self.state.tick() < tick {
            self.step(&[]);
            self.draw();
        }
    }

    fn pieces(&self) -> &VecDeque<Piece> {
        &self.app.world().resource::<Debris>().pieces
    }

    fn bodies(&self) -> usize {
        self.app.world().resource::<Space>().body_count()
    }

    fn drawn(&mut self) -> usize {
        let world = self.app.world_mut();
        world.query::<&Mesh3d>().iter(world).count()
    }

    fn shows_first_prop_whole(&self) -> bool {
        let world = self.app.world();
        world.get(world.resource::<Placed>().entity(PropId(0))) == Some(&Visibility::Inherited)
    }
}

#[test]
fn a_break_that_a_rollback_undoes_leaves_the_prop_whole_and_no_debris() {
    for kind in ["crate", "barrel", "fence", "window", "bottle"] {
        // The guess is that the car coasts on. The truth is that its driver braked.
        let text = run_up_to(kind).replace("-11.5", "-15") + "[[car.input]]\ntick = 0\nbrake = 1\n";
        let mut peer = Peer::new(&text);
        peer.draw();
        let (drawn, saved) = (peer.drawn(), peer.state.clone());
        peer.coast_to(90);
        assert!(
            peer.bodies() > 0 && !peer.shows_first_prop_whole(),
            "{kind}"
        );

        peer.state = saved;
        while peer.state.tick() < 95 {
            peer.step(&peer.scenario.controls(0));
            peer.queue.finalised(&peer.state);
        }
        peer.draw();
        assert_eq!(
            (peer.pieces().len(), peer.bodies(), peer.drawn()),
            (0, 0, drawn),
            "{kind}"
        );
        assert!(peer.shows_first_prop_whole(), "{kind}");
    }
}

#[test]
fn debris_comes_to_rest_on_the_ground_and_leaves_rapier() {
    for kind in ["crate", "window", "lamp"] {
        let mut peer = Peer::new(&run_up_to(kind));
        peer.coast_to(400);
        assert!(peer.pieces().len() >= 8, "{kind}");
        assert_eq!(peer.bodies(), 0, "{kind}");
        for piece in peer.pieces() {
            let y_m = peer
                .app
                .world()
                .get::<Transform>(piece.entity)
                .unwrap()
                .translation
                .y;
            assert!((0.0..0.45).contains(&y_m), "{kind} at {y_m}");
        }
    }
}

#[test]
fn events_that_a_joiner_runs_through_scatter_nothing() {
    let mut peer = Peer::new(&run_up_to("crate"));
    (0..200).for_each(|_| peer.step(&[]));
    peer.draw();
    peer.draw();
    assert!(peer.pieces().is_empty() && !peer.shows_first_prop_whole());
}

#[test]
fn going_back_to_before_a_break_clears_its_debris() {
    let mut peer = Peer::new(&run_up_to("crate"));
    peer.coast_to(60);
    assert!(peer.bodies() > 0);
    peer.state = peer.scenario.start();
    peer.draw();
    assert_eq!((peer.pieces().len(), peer.bodies()), (0, 0));
}

#[test]
fn a_new_round_clears_the_debris() {
    let mut peer = Peer::new(&run_up_to("crate"));
    peer.coast_to(60);
    assert!(peer.bodies() > 0);
    let mut frame = Frame::new(peer.scenario.content(), &peer.state);
    frame.round.match_id += 1;
    let (frame, mut feed) = (Arc::new(frame), peer.app.world_mut().resource_mut::<Feed>());
    feed.show(frame.clone(), frame, 1.0);
    peer.app.update();
    assert_eq!((peer.pieces().len(), peer.bodies()), (0, 0));
}

#[test]
fn only_so_many_pieces_fly_at_once_and_half_as_many_far_from_the_camera() {
    let crates = run_up_to("crate").replace("[[car]]", "grid = [2, 6]\nspacing = [1, 1]\n[[car]]");
    for (eye, most) in [(Vec3::ZERO, MAX_FLYING), (Vec3::X * 90.0, MAX_FLYING / 2)] {
        let mut peer = Peer::new(&crates.replace("= 50", "= 90"));
        peer.app.insert_resource(Eye(eye));
        let flying = |tick| {
            peer.coast_to(tick);
            peer.bodies()
        };
        assert_eq!((1..90).map(flying).max(), Some(most));
    }
}

#[test]
fn over_the_budget_the_oldest_goes_first() {
    let mut peer = Peer::new(&(run_up_to("crate") + "[[prop]]\nkind = 'fence'\nat = [0, -20]\n"));
    peer.app.world_mut().resource_mut::<Look>().0.debris.budget = 6;
    let is_crate = |piece: &Piece| piece.cause.kind == EventKind::PropDestroyed { prop: PropId(0) };
    peer.coast_to(55);
    assert!(peer.pieces().len() == 6 && peer.pieces().iter().all(is_crate));
    peer.coast_to(120);
    assert!(peer.pieces().len() == 6 && !peer.pieces().iter().any(is_crate));
}
