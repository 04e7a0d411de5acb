//! The example pack's car.

use std::path::{Path, PathBuf};

use crumple_assets::model::Member;
use crumple_assets::{check_file, load_vehicle};
use crumple_tests::model::coupe;

use crate::bench::Car;

pub(crate) fn file(extension: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    root.join(coupe::PATH).with_extension(extension)
}

#[test]
fn the_kept_model_is_what_its_code_makes() {
    let is_current = std::fs::read(file("glb")).unwrap() == coupe::model().glb();
    assert!(is_current, "run the `coupe` binary of crumple-tests");
}

#[test]
fn everything_in_it_is_found() {
    assert_eq!(check_file(&file("toml")).unwrap().warnings, [""; 0]);
    let car = Car::of(load_vehicle(file("toml").to_str().unwrap()).unwrap());
    let parts = [
        // The file says more of this one, and what a file lists comes first.
        "front bumper",
        "bonnet",
        "boot",
        "left door",
        "right door",
        "rear bumper",
    ];
    assert_eq!(car.parts(), parts);
    let panes = [
        ("left window", Some("left door")),
        ("left window 2", None),
        ("rear window", None),
        ("right window", Some("right door")),
        ("right window 2", None),
        ("windscreen", None),
    ];
    assert_eq!(car.panes(), panes);
    assert_eq!((car.view.wheels.len(), car.view.hulls.len()), (4, 2));
    assert_eq!(car.meshes(Member::SteeringWheel).count(), 2);
    assert!(
        car.geometry
            .column
            .dot(glam::vec3(0.0, 0.35, 1.0).normalize())
            > 0.99
    );
}
