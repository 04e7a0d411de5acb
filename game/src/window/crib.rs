//! What the cards of controls share: how long they stay open, and their rows.

use std::time::Duration;

use super::devices::Devices;
use super::element::Element;
use super::settings::Action;
use super::style::{self, WHITE};

/// How much longer a card stays open. The player can close it early, or open it for good.
pub(super) fn time_left(left: Duration, passed: Duration, devices: &Devices) -> Duration {
    match (devices.pressed(Action::Help), left.is_zero()) {
        (true, true) => Duration::MAX,
        (true, false) => Duration::ZERO,
        (false, _) => left.saturating_sub(passed),
    }
}

pub(super) fn row(what: &str, labels: impl IntoIterator<Item: AsRef<str>>) -> Element {
    style::row(4.0)
        .children([style::body(what, 14.0, WHITE), style::spacer()])
        .children(labels.into_iter().map(style::keycap))
}
