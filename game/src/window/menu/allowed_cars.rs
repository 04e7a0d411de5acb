//! The organiser's limit on the vehicles of a room.

use bevy::prelude::*;
use crumple_assets::stock_vehicles;

use super::layout::{FORM_PX, Menu, note};
use crate::live::Ask;
use crate::window::link::{Latest, Match};
use crate::window::ui::Ui;
use crate::window::words::title;

pub(super) fn page(mut menu: Menu, latest: Res<Latest>, handle: Res<Match>) {
    let limit = latest.lobby.as_ref().map_or(&[][..], |it| &it.vehicles);
    let rows = |ui: &mut Ui| {
        for name in stock_vehicles() {
            if ui.switch(&title(name), &mut allows(limit, name))
                && let Some(limit) = switched(limit, name)
            {
                handle.ask(Ask::LimitVehicles(limit));
            }
        }
        ui.add(note(
            "With all of them on, players may also bring vehicles of their own.",
        ));
    };
    menu.form(("Allowed cars", FORM_PX), rows, |_| ());
}

/// An empty limit allows any vehicle.
fn allows(limit: &[String], name: &str) -> bool {
    limit.is_empty() || limit.iter().any(|it| it == name)
}

/// The limit with one vehicle switched, unless that would leave none to drive.
fn switched(limit: &[String], name: &str) -> Option<Vec<String>> {
    let allowed = stock_vehicles().filter(|&it| allows(limit, it) != (it == name));
    let allowed: Vec<String> = allowed.map(str::to_owned).collect();
    match allowed.len() {
        0 => None,
        count if count == stock_vehicles().count() => Some(Vec::new()),
        _ => Some(allowed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_car_stays_on_and_all_of_them_lift_the_limit() {
        assert_eq!(switched(&["bus".into()], "bus"), None);
        let without_bus = switched(&[], "bus").unwrap();
        assert!(allows(&without_bus, "sedan") && !allows(&without_bus, "bus"));
        assert_eq!(switched(&without_bus, "bus"), Some(Vec::new()));
    }
}
