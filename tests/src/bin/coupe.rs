//! Writes the example pack's modelled car.

use std::path::Path;

use crumple_tests::model::coupe;

fn main() -> std::io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    std::fs::write(root.join(coupe::PATH), coupe::model().glb())
}
