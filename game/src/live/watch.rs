//! `--watch`: starts the match again when a file that it was made from is saved.

use std::time::{Duration, Instant};

use crumple_net::{Derby, Lobby};

use super::lobby::Ask;
use super::{Audience, Programme};
use crate::catalogue;
use crate::failure::Failure;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Watch {
    /// A name or a path.
    vehicle: String,
    polled: Instant,
    /// An editor may save in several writes, so a change is left alone until the next poll.
    has_seen_a_change: bool,
}

impl Watch {
    pub(crate) fn new(vehicle: &str) -> Self {
        Self {
            vehicle: vehicle.to_owned(),
            polled: Instant::now(),
            has_seen_a_change: false,
        }
    }

    /// Follows the player to another car.
    pub(super) fn overhear(&mut self, ask: &Ask) {
        if let Ask::Vehicle(name) = ask {
            self.vehicle.clone_from(name);
        }
    }

    pub(super) fn tend(
        &mut self,
        lobby: &mut Lobby<Derby>,
        programme: &mut Programme,
        audience: &mut dyn Audience,
    ) {
        if self.polled.elapsed() < POLL_INTERVAL {
            return;
        }
        self.polled = Instant::now();
        if !std::mem::take(&mut self.has_seen_a_change) {
            self.has_seen_a_change = catalogue::get().is_stale();
            return;
        }
        match self.reload(lobby, programme) {
            Ok(()) => {
                tracing::info!("reloaded");
                audience.tell("reloaded".into());
            }
            Err(failure) => {
                tracing::warn!("not reloaded:\n{}", failure.in_full());
                audience.tell(format!("not reloaded: {failure}"));
            }
        }
    }

    /// If it fails, the match goes on as it was.
    fn reload(&self, lobby: &mut Lobby<Derby>, programme: &mut Programme) -> Result<(), Failure> {
        let before = catalogue::installed();
        catalogue::reload();
        let faults = &catalogue::installed().faults;
        if let Some(fault) = faults.iter().find(|fault| !before.faults.contains(fault)) {
            return Err(Failure::run(fault));
        }
        Ask::Vehicle(self.vehicle.clone()).carry_out(lobby, programme)?;
        programme.start(lobby)
    }
}
