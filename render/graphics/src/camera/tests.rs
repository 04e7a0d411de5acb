//! Every car camera, driven through real crashes.

use crumple_assets::Scenario;
use crumple_assets::look::Presentation;
use crumple_sim::view::{Event, Frame, Stage};
use crumple_sim::{Inputs, step};

use super::*;
use crate::car::Eyes;
use crate::motion::transform;

const CAR: CarId = CarId(0);
const STEP_S: f32 = 1.0 / 60.0;
/// The furthest corner of the near plane, at the widest field of view.
const NEAR_M: f32 = 0.2;
const CHASE: (Viewpoint, bool) = (Viewpoint::Chase(CAR), false);
const VIEWS: [(Viewpoint, bool); 4] = [
    CHASE,
    (Viewpoint::Bonnet(CAR), false),
    (Viewpoint::Cabin(CAR), false),
    (Viewpoint::Cabin(CAR), true),
];

struct Run {
    stage: Stage,
    ticks: Vec<(Frame, Vec<Event>)>,
}

impl Run {
    fn new(text: &str) -> Self {
        let scenario = Scenario::parse("camera", &text.replace(';', "\n")).unwrap();
        let (content, mut state) = (scenario.content(), scenario.start());
        let tick = |tick| {
            let controls = &scenario.controls(tick);
            step(
                content,
                &mut state,
                &Inputs {
                    controls,
                    ..default()
                },
            );
            (Frame::new(content, &state), Event::of(&state).collect())
        };
        Self {
            ticks: (0..scenario.ticks()).map(tick).collect(),
            stage: Stage::new(content),
        }
    }

    /// Where the camera is at each tick.
    fn film(&self, (viewpoint, look_back): (Viewpoint, bool)) -> Vec<Transform> {
        let model = self.stage.model(self.ticks[0].0.cars[0].model).unwrap();
        let eyes = Eyes::new(model, &Presentation::decode(&model.look).unwrap().look);
        let (space, mut rig) = (Space::new(&self.stage.arena), Rig::default());
        let shoot = |(frame, _): &(Frame, _)| {
            let place_of = |id| frame.car(id).map(|car| transform(car.pose));
            let subject =
                Subject::new(&self.stage, frame, CAR, place_of(CAR).unwrap(), eyes).unwrap();
            let obstacles = Obstacles::new(&space, &self.stage, frame, subject.car, place_of);
            let input = FlyInput {
                look_back,
                ..default()
            };
            rig.follow(viewpoint, &subject, &obstacles, &input, STEP_S)
                .place
        };
        self.ticks.iter().map(shoot).collect()
    }

    /// The chase camera's place at each tick, in the car's space.
    fn chase_offsets(&self) -> Vec<Vec3> {
        let offset = |(camera, (frame, _)): (Transform, &(Frame, _))| {
            transform(frame.cars[0].pose)
                .to_isometry()
                .inverse_transform_point(camera.translation)
                .into()
        };
        self.film(CHASE)
            .into_iter()
            .zip(&self.ticks)
            .map(offset)
            .collect()
    }
}

#[test]
fn no_camera_enters_a_wall_the_ground_or_another_car() {
    let wall = "[[wall]]; at = [0, 10]; size = [60, 8, 0.1]";
    let reverse =
        "[[car]]; [[car.input]]; throttle = -1; [[car.input]]; tick = 200; throttle = 1; steer = 1";
    for text in [
        format!("ticks = 360; {wall}; {reverse}"),
        format!("ticks = 360; [ground]; slope = 20; {wall}; {reverse}"),
        format!("ticks = 360; [ground]; slope = -20; {wall}; {reverse}"),
        format!("ticks = 90; {wall}; [[car]]; heading = 180; speed_kmh = 120"),
        format!("ticks = 90; {wall}; [[car]]; vehicle = 'bus'; heading = 160; speed_kmh = 70"),
        "ticks = 240; [[car]]; speed_kmh = 50; course = 90; roll = 40; height = 0.8; climb = 2; spin = [0, 0, 150]".into(),
        "ticks = 120; [[car]]; [[car]]; vehicle = 'bus'; at = [-12, 6]; heading = -90; speed_kmh = 50".into(),
        "ticks = 120; [[car]]; [[car]]; vehicle = 'bus'; at = [0, -14]; heading = 180; speed_kmh = 70".into(),
    ] {
        let run = Run::new(&text);
        let ground = Ground::new(&run.stage.arena);
        for view in VIEWS {
            for (camera, (frame, _)) in run.film(view).iter().zip(&run.ticks) {
                let (eye, tick) = (camera.translation, frame.tick);
                let context = format!("{view:?} at {eye}, tick {tick} of: {text}");
                assert!(ground.near(eye, 1.0).clearance(eye) > NEAR_M, "{context}");
                let is_behind_wall = text.contains(wall) && eye.z > 10.0 && eye.y < ground.height(eye.xz()) + 6.0;
                assert!(!is_behind_wall, "{context}");
                for other in &frame.cars[1..] {
                    let local = Vec3::from(transform(other.pose).to_isometry().inverse_transform_point(eye));
                    for cell in &other.cells {
                        let nearest = local.clamp(cell.min.into(), cell.max.into());
                        assert!(nearest.distance(local) > NEAR_M, "{context}");
                    }
                }
            }
        }
    }
}

#[test]
fn the_chase_camera_recovers_within_a_second_of_having_room_after_reversing_into_a_wall() {
    let rest = Run::new("ticks = 1; [[car]]").chase_offsets()[0];
    let run = Run::new(
        "ticks = 480; [[wall]]; at = [0, 5]; size = [60, 8, 0.1]
         [[car]]; [[car.input]]; throttle = -0.4; [[car.input]]; tick = 200; throttle = 1",
    );
    let offsets = run.chase_offsets();
    assert!(offsets[200].distance(rest) > 2.0, "{}", offsets[200]);
    let has_room =
        |(frame, _): &(Frame, _)| frame.cars[0].pose.position[2] + rest.z < 5.0 - CLEARANCE_M;
    let freed = 200 + run.ticks[200..].iter().position(has_room).unwrap();
    assert!(
        offsets[freed + 60].distance(rest) < 0.4,
        "{}",
        offsets[freed + 60]
    );
}

#[test]
fn the_chase_camera_rises_to_see_over_a_bus_behind() {
    let offset =
        Run::new("ticks = 1; [[car]]; [[car]]; vehicle = 'bus'; at = [0, 4.5]; heading = 90")
            .chase_offsets()[0];
    assert!(offset.y > 4.0 && offset.length() > 6.0, "{offset}");
}

#[test]
fn the_chase_camera_ducks_under_a_walkway_and_keeps_out_of_a_loose_prop() {
    let walkway = "[[prop]]; kind = 'walkway'; at = [5, 8.5]; heading = 90";
    let stack = "[[prop]]; kind = 'crate'; at = [5, 6.6]; size = [3, 4, 2]";
    for props in [walkway, stack] {
        let run = Run::new(&format!("ticks = 30; {props}; [[car]]; at = [5, 0]"));
        let (arena, eye) = (&run.stage.arena, run.film(CHASE)[29].translation);
        assert!(eye.distance(vec3(5.0, 1.0, 0.0)) > 3.0, "{eye}: {props}");
        for mount in &arena.props {
            let half = Vec3::from(arena.prop_kinds[usize::from(mount.kind)].size) / 2.0;
            let local = transform(mount.pose).to_isometry().inverse() * eye;
            assert!(
                local.clamp(-half, half).distance(local) > NEAR_M,
                "{eye}: {props}"
            );
        }
    }
}

#[test]
fn each_camera_faces_its_own_way_and_looking_back_faces_the_other() {
    let run = Run::new("ticks = 1; [[car]]; heading = 90");
    let [chase, bonnet, cabin, back] = VIEWS.map(|view| run.film(view)[0]);
    assert!(
        [chase, bonnet, cabin]
            .iter()
            .all(|camera| camera.forward().x < -0.95)
    );
    assert!(back.forward().x > 0.95);
    let along = [back, bonnet, cabin, chase].map(|camera| camera.translation.x);
    assert!(along.is_sorted(), "{along:?}");
}

#[test]
fn a_crash_shakes_the_camera_for_under_a_second_unless_shake_is_off() {
    let run =
        Run::new("ticks = 80; [[wall]]; at = [0, -3.5]; size = [8, 2, 1]; [[car]]; speed_kmh = 56");
    let (mut shake, mut widest_rad) = (Shake::default(), 0.0_f32);
    for (frame, events) in &run.ticks {
        shake.feel(events, &frame.cars[0], STEP_S);
        widest_rad = widest_rad.max(shake.turn(1.0).to_scaled_axis().length());
        assert_eq!(shake.turn(0.0), Quat::IDENTITY);
    }
    assert!(widest_rad > 0.02, "{widest_rad}");
    assert_eq!(shake.turn(1.0), Quat::IDENTITY);
}

#[test]
fn a_lens_outside_its_ranges_is_held_within_them() {
    for (given, fov_deg, shake) in [(f32::NAN, 35.0, 0.0), (-5.0, 35.0, 0.0), (500.0, 90.0, 1.0)] {
        let lens = Lens {
            fov_deg: given,
            shake: given,
            ..default()
        }
        .held();
        assert_eq!((lens.fov_deg, lens.shake), (fov_deg, shake));
    }
}
