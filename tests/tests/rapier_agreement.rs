//! Our solver agrees with rapier3d, and with the closed form where there is one, on rigid boxes.
//!
//! Both step at 60 Hz in four substeps, and both tolerate 5 mm of overlap. Each tolerance follows from
//! those three numbers, and says how.

use crumple_assets::Scenario;
use crumple_sim::view::{ArenaView, Frame, PropMount, Stage};
use crumple_sim::{Inputs, PropId, TICKS_PER_SECOND, step};
use rapier3d::prelude::*;

const GRAVITY_MPS2: f32 = 9.81;
const TICK_S: f32 = 1.0 / TICKS_PER_SECOND as f32;
const SUBSTEP_S: f32 = TICK_S / 4.0;
const SLOP_M: f32 = 0.005;

/// In free flight both engines do the same sums, so only the rounding of `f32` parts them.
const ROUNDING_M: f32 = 0.001;

/// The stock crate, which every case starts from.
const MASS_KG: f32 = 20.0;
const SIDE_M: f32 = 0.8;

/// A box at one tick.
#[derive(Clone, Copy, Debug)]
struct Motion {
    position: Vector,
    rotation: Rotation,
    velocity: Vector,
    spin: Vector,
    asleep: bool,
}

/// One engine's run: every box at every tick, from tick 0.
struct Run {
    engine: &'static str,
    ticks: Vec<Vec<Motion>>,
}

impl Run {
    fn path(&self, body: usize) -> impl Iterator<Item = Motion> {
        self.ticks.iter().map(move |bodies| bodies[body])
    }

    fn start(&self, body: usize) -> Motion {
        self.ticks[0][body]
    }

    fn end(&self, body: usize) -> Motion {
        self.ticks[self.ticks.len() - 1][body]
    }
}

/// Boxes on a plane. Each box is the keys that it adds to a scenario's plain box.
struct Case<'a> {
    boxes: &'a [&'a str],
    slope_deg: f32,
    friction: f32,
    seconds: f32,
}

impl Case<'_> {
    const LEVEL: Self = Self {
        boxes: &[],
        slope_deg: 0.0,
        friction: 0.6,
        seconds: 3.0,
    };

    /// Our run, and Rapier's from the same first frame.
    fn run(&self) -> [Run; 2] {
        let (friction, slope_deg) = (self.friction, self.slope_deg);
        let prop = |keys| format!("[[prop]]\nfriction = {friction}\n{keys}\n");
        let props: Vec<_> = self.boxes.iter().map(prop).collect();
        let text = format!("[ground]\nslope = {slope_deg}\n{}", props.concat());
        let scenario = Scenario::parse("case", &text).expect("the case is a valid scenario");
        [self.run_ours(&scenario), self.run_rapier(&scenario)]
    }

    fn record(&self, engine: &'static str, mut look_then_step: impl FnMut() -> Vec<Motion>) -> Run {
        let last_tick = (self.seconds / TICK_S).round() as u32;
        let ticks = (0..=last_tick).map(|_| look_then_step()).collect();
        Run { engine, ticks }
    }

    fn run_ours(&self, scenario: &Scenario) -> Run {
        let (content, mut state) = (scenario.content(), scenario.start());
        let arena = Stage::new(content).arena;
        self.record("Crumple", || {
            let motions = Motion::of_ours(&arena, &Frame::new(content, &state));
            step(content, &mut state, &Inputs::default());
            motions
        })
    }

    fn run_rapier(&self, scenario: &Scenario) -> Run {
        let mut world = PhysicsWorld::new();
        let up = Rotation::from_rotation_x(self.slope_deg.to_radians()) * Vector::Y;
        let ground = ColliderBuilder::new(SharedShape::halfspace(up));
        world.insert_collider(ground.friction(self.friction), None);
        let arena = Stage::new(scenario.content()).arena;
        let starts = Motion::of_ours(&arena, &Frame::new(scenario.content(), &scenario.start()));
        for (start, prop) in starts.into_iter().zip(&arena.props) {
            let half = Vector::from(arena.prop_kinds[usize::from(prop.kind)].size) / 2.0;
            let body = RigidBodyBuilder::dynamic()
                .pose(Pose::from_parts(start.position, start.rotation))
                .linvel(start.velocity)
                .angvel(start.spin);
            let shape = ColliderBuilder::cuboid(half.x, half.y, half.z);
            world.insert(body, shape.mass(MASS_KG).friction(self.friction));
        }
        self.record("Rapier", || {
            let bodies = world.bodies.iter().map(|(_, body)| Motion::of_rapier(body));
            let motions = bodies.collect();
            world.step();
            motions
        })
    }
}

impl Motion {
    fn of_ours(arena: &ArenaView, frame: &Frame) -> Vec<Self> {
        let motion = |(id, mount): (u16, &PropMount)| {
            let moved = frame.prop(PropId(id));
            let pose = moved.map_or(mount.pose, |prop| prop.pose);
            Self {
                position: pose.position.into(),
                rotation: Rotation::from_array(pose.rotation).normalize(),
                velocity: moved.map_or(Vector::ZERO, |prop| prop.velocity_mps.into()),
                spin: moved.map_or(Vector::ZERO, |prop| prop.spin_radps.into()),
                asleep: moved.is_none_or(|prop| prop.asleep),
            }
        };
        (0..).zip(&arena.props).map(motion).collect()
    }

    fn of_rapier(body: &RigidBody) -> Self {
        Self {
            position: body.translation(),
            rotation: *body.rotation(),
            velocity: body.linvel(),
            spin: body.angvel(),
            asleep: body.is_sleeping(),
        }
    }

    fn metres_from(&self, other: &Self) -> f32 {
        self.position.distance(other.position)
    }

    fn radians_from(&self, other: &Self) -> f32 {
        let turn = self.rotation * other.rotation.inverse();
        2.0 * turn.xyz().length().atan2(turn.w.abs())
    }
}

/// Prints each margin, which `--nocapture` shows.
#[track_caller]
fn assert_within(who: &str, what: &str, error: f32, tolerance: f32) {
    let finding = format!("{who}: {what} is off by {error:.4}, with {tolerance:.4} allowed");
    println!("{finding}");
    assert!(error.abs() <= tolerance, "{finding}");
}

/// The greatest difference between the engines over the whole of the first box's path.
fn widest_gap([ours, rapier]: &[Run; 2], gap: impl Fn(&Motion, &Motion) -> f32) -> f32 {
    let gaps = ours.path(0).zip(rapier.path(0)).map(|(a, b)| gap(&a, &b));
    gaps.max_by(f32::total_cmp).expect("a run has ticks")
}

/// A solid box's inertia about its own axes.
fn inertia(size: Vector) -> Vector {
    let squares = size * size;
    (Vector::splat(squares.element_sum()) - squares) * MASS_KG / 12.0
}

#[test]
fn a_dropped_box_lands_on_time_and_comes_to_rest_below() {
    for height_m in [0.5, 1.0, 1.5, 2.0, 3.0, 10.0] {
        let keys = format!("at = [0, 0]\nheight = {height_m}");
        let case = Case {
            boxes: &[&keys],
            ..Case::LEVEL
        };
        let runs = case.run();
        let fall_s = (2.0 * height_m / GRAVITY_MPS2).sqrt();
        let last_tick_m = GRAVITY_MPS2 * fall_s * TICK_S;
        for run in &runs {
            let clearances = || run.path(0).map(|now| now.position.y - SIDE_M / 2.0);
            let landing = clearances().position(|clearance| clearance < SLOP_M);
            let landing = landing.expect("it lands");
            // A landing is seen at the end of the tick in which it happens.
            let late_s = landing as f32 * TICK_S - fall_s;
            assert_within(run.engine, "the landing", late_s, TICK_S);
            let bounce_m = clearances().skip(landing).fold(0.0, f32::max);
            assert_within(run.engine, "the bounce", bounce_m, SLOP_M);

            let end = run.end(0);
            let clearance_m = end.position.y - SIDE_M / 2.0;
            assert_within(run.engine, "the resting height", clearance_m, SLOP_M);
            assert!(end.asleep, "{}", run.engine);
            // Both solvers stop the corners one after another, so the box rocks, and friction can turn
            // its own share of that tick's blow sideways.
            let skid_m = end.position.with_y(0.0).length();
            assert_within(run.engine, "the place", skid_m, case.friction * last_tick_m);
        }
        // An engine that finds the ground a tick late sinks in by that tick's travel.
        let gap_m = widest_gap(&runs, Motion::metres_from);
        assert_within("both", "the path", gap_m, last_tick_m);
    }
}

#[test]
fn a_box_slides_down_a_slope_as_coulomb_says() {
    for (slope_deg, friction) in [(30.0, 0.3), (15.0, 0.1), (40.0, 0.7)] {
        let case = Case {
            boxes: &["at = [0, 0]\nheading = 20"],
            slope_deg,
            friction,
            seconds: 2.0,
        };
        let (runs, seconds) = (case.run(), case.seconds);
        let (sin, cos) = slope_deg.to_radians().sin_cos();
        let braking_mps2 = GRAVITY_MPS2 * friction * cos;
        let acceleration = Vector::new(0.0, -sin, cos) * (GRAVITY_MPS2 * sin - braking_mps2);

        // The contact may take a tick to bear the weight, and so to brake. The box keeps that extra
        // speed, and the integrator runs half a substep ahead.
        let tolerance_mps = braking_mps2 * TICK_S;
        let tolerance_m = (tolerance_mps + acceleration.length() * SUBSTEP_S / 2.0) * seconds;
        for run in &runs {
            let (start, end) = (run.start(0), run.end(0));
            let error_mps = end.velocity.distance(acceleration * seconds);
            assert_within(run.engine, "the velocity", error_mps, tolerance_mps);
            let place = start.position + acceleration * seconds * seconds / 2.0;
            let error_m = end.position.distance(place);
            assert_within(run.engine, "the place", error_m, tolerance_m);
        }
        let gap_m = widest_gap(&runs, Motion::metres_from);
        assert_within("both", "the path", gap_m, tolerance_m);
    }
}

#[test]
fn a_box_holds_on_a_slope_just_under_its_angle_of_friction() {
    // The angle of friction for 0.6 is 31 degrees.
    let case = Case {
        boxes: &["at = [0, 0]\nheading = 20"],
        slope_deg: 29.0,
        ..Case::LEVEL
    };
    for run in case.run() {
        let creep_m = run.end(0).metres_from(&run.start(0));
        assert_within(run.engine, "the place", creep_m, SLOP_M);
        assert!(run.end(0).asleep, "{}", run.engine);
    }
}

#[test]
fn an_untidy_stack_of_five_stands_and_sleeps() {
    let boxes = &[
        "at = [0, 0]",
        "at = [0.08, 0]\nheight = 0.8\nheading = 10",
        "at = [0, 0.08]\nheight = 1.6",
        "at = [-0.08, 0]\nheight = 2.4\nheading = -25",
        "at = [0, -0.08]\nheight = 3.2",
    ];
    let [ours, rapier] = Case {
        boxes,
        ..Case::LEVEL
    }
    .run();
    for level in 0..boxes.len() {
        // Each contact beneath a box may give by the slop.
        let tolerance_m = SLOP_M * (level + 1) as f32;
        for run in [&ours, &rapier] {
            let shift_m = run.end(level).metres_from(&run.start(level));
            assert_within(run.engine, "a box's place", shift_m, tolerance_m);
            assert!(run.end(level).asleep, "{}", run.engine);
        }
        let gap_m = ours.end(level).metres_from(&rapier.end(level));
        assert_within("both", "a box's place", gap_m, tolerance_m);
    }
}

#[test]
fn a_stack_falls_only_if_its_top_overhangs_by_more_than_half() {
    for (overhang_m, falls) in [(0.37, false), (0.43, true)] {
        let top = format!("at = [{overhang_m}, 0]\nheight = 0.8");
        let case = Case {
            boxes: &["at = [0, 0]", &top],
            ..Case::LEVEL
        };
        for run in case.run() {
            let has_fallen = run.end(1).position.y < SIDE_M;
            assert_eq!(has_fallen, falls, "{} at {overhang_m} m", run.engine);
        }
    }
}

#[test]
fn a_box_in_flight_tumbles_the_same_way() {
    let case = Case {
        boxes: &["at = [0, 0]\nsize = [1.2, 0.4, 0.8]\nheight = 12\n\
                  velocity = [3, 2, -1]\nspin = [140, 90, 200]"],
        seconds: 1.5,
        ..Case::LEVEL
    };
    let runs = case.run();
    let gap_m = widest_gap(&runs, Motion::metres_from);
    assert_within("both", "the path", gap_m, ROUNDING_M);

    // Rapier follows the wandering axis to first order, so its error is a share of about the turn in
    // one substep.
    let (start, end) = (runs[0].start(0), runs[0].end(0));
    let spin_radps = start.spin.length();
    let share = spin_radps * SUBSTEP_S;
    let turn_rad = spin_radps * case.seconds;
    let gap_rad = widest_gap(&runs, Motion::radians_from);
    assert_within("both", "the attitude", gap_rad, share * turn_rad);

    let about_a_fixed_axis = Motion {
        rotation: Rotation::from_scaled_axis(start.spin * case.seconds),
        ..end
    };
    let wander_rad = end.radians_from(&about_a_fixed_axis);
    assert!(wander_rad > 5.0 * share * turn_rad, "the case must tumble");

    // Ours is built to keep angular momentum. It gives some up only to stop energy from growing, which
    // is an error of second order in a tick's turn.
    let inertia = inertia(Vector::new(1.2, 0.4, 0.8));
    let momentum = |now: Motion| now.rotation * (inertia * (now.rotation.inverse() * now.spin));
    let drift = momentum(end).distance(momentum(start)) / momentum(start).length();
    let tolerance = (spin_radps * TICK_S).powi(2);
    assert_within("Crumple", "angular momentum", drift, tolerance);
}

#[test]
fn a_box_that_tumbles_onto_the_ground_comes_to_the_same_rest() {
    let tumbles = [
        // It lands on a corner and falls back on its base.
        "size = [1.2, 0.4, 0.8]\npitch = 20\nroll = 25\nvelocity = [1, 0, 0]\nspin = [30, 60, 0]",
        // It lands on a corner and goes over onto its side.
        "size = [0.5, 1.2, 0.8]\npitch = 5\nroll = -20\nvelocity = [2, 0, 0]\nspin = [0, 20, -90]",
    ];
    for keys in tumbles {
        let keys = format!("at = [0, 0]\nheight = 0.5\n{keys}");
        let case = Case {
            boxes: &[&keys],
            ..Case::LEVEL
        };
        let [ours, rapier] = case.run();
        let (end, other) = (ours.end(0), rapier.end(0));
        assert!(end.asleep && other.asleep);
        let gap_m = end.position.y - other.position.y;
        assert_within("both", "the resting height", gap_m, SLOP_M);

        // It lands on a corner, an edge and a face, and the engines may place each a tick apart.
        let leeway_s = 3.0 * TICK_S;
        let peak = |of: fn(Motion) -> f32| rapier.path(0).map(of).fold(0.0, f32::max);
        let tolerance_m = peak(|now| now.velocity.length()) * leeway_s;
        let tolerance_rad = peak(|now| now.spin.length()) * leeway_s;
        assert_within("both", "the place", end.metres_from(&other), tolerance_m);
        let gap_rad = end.radians_from(&other);
        assert_within("both", "the attitude", gap_rad, tolerance_rad);
    }
}

#[test]
fn an_off_centre_hit_shares_out_speed_and_spin_as_an_inelastic_impulse() {
    // In free fall and without friction, a cube's upright edge strikes a bar 0.7 m from its middle.
    let (speed_mps, lever_m) = (4.0, 0.7);
    let runs = Case {
        boxes: &[
            "at = [0, 0]\nheight = 10\nsize = [0.8, 0.8, 2.4]",
            "at = [-1.5, 0.7]\nheight = 10\nheading = 45\nvelocity = [4, 0, 0]",
        ],
        friction: 0.0,
        // Three ticks after the hit, before the turning bar has leant on the cube for long.
        seconds: 0.18,
        ..Case::LEVEL
    }
    .run();
    let inertia = inertia(Vector::new(0.8, 0.8, 2.4)).y;
    let impulse = speed_mps / (2.0 / MASS_KG + lever_m * lever_m / inertia);
    let (bar_mps, bar_radps) = (impulse / MASS_KG, impulse * lever_m / inertia);

    // Each engine holds the contact's geometry for a tick, while the bar turns by this much.
    let share = bar_radps * TICK_S;
    let outcome = |run: &Run| (run.end(0).velocity.with_y(0.0), run.end(0).spin);
    let exact = (Vector::X * bar_mps, Vector::Y * bar_radps);
    let [ours, rapier] = runs.each_ref().map(outcome);
    for (who, a, b) in [
        ("Crumple", ours, exact),
        ("Rapier", rapier, exact),
        ("both", ours, rapier),
    ] {
        assert_within(who, "the velocity", a.0.distance(b.0), share * bar_mps);
        assert_within(who, "the spin", a.1.distance(b.1), share * bar_radps);
    }
    for run in &runs {
        let total = (run.end(0).velocity + run.end(1).velocity).with_y(0.0);
        let drift = total.distance(Vector::X * speed_mps) / speed_mps;
        // Impulses are equal and opposite, so this is rounding alone.
        assert_within(run.engine, "momentum", drift, 1e-4);
    }
}
