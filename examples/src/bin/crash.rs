//! A sedan hits a wall at 56 km/h.

use crumple_assets::Scenario;
use crumple_sim::view::{Event, Frame};
use crumple_sim::{Inputs, step};

const CRASH: &str = "
wall = [{ at = [0, -5], size = [10, 3, 0.5] }]
car = [{ vehicle = 'sedan', speed_kmh = 56 }]";

fn main() -> Result<(), crumple_assets::Error> {
    let scenario = Scenario::parse("crash", CRASH)?;
    let (content, mut state) = (scenario.content(), scenario.start());

    while state.tick() < 60 {
        step(content, &mut state, &Inputs::default());
        for event in Event::of(&state) {
            println!("tick {}: {:?}", event.tick, event.kind);
        }
    }

    let car = &Frame::new(content, &state).cars[0];
    println!("the nose is crushed by {:.2} m", car.crush.front);
    println!("{:.0}% of its health is left", 100.0 * car.health);
    if let Some(hit) = state.cast_ray(content, [0, 500, -4750], [0, 500, 0]) {
        println!("it stands {} mm from the wall", hit.distance_mm);
    }
    println!("checksum {:016x}", state.checksum());
    Ok(())
}
