//! The figures, as a table or as JSON.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::ours::Ours;
use crate::rapier::Rapier;
use crate::rollback::{Engine, Figures, ROLLBACK_TICKS};

/// Rises when a key of the JSON goes or changes its meaning.
const JSON_VERSION: u32 = 1;

pub(crate) struct Report {
    pub(crate) seconds: u32,
    pub(crate) scenes: Vec<Comparison>,
    pub(crate) bots_times_real_time: f64,
    pub(crate) crowded_cost: f64,
    pub(crate) farm_snapshot_bytes: usize,
}

#[derive(Serialize)]
pub(crate) struct Comparison {
    pub(crate) cars: u8,
    pub(crate) ours: Figures,
    pub(crate) rapier: Option<Figures>,
}

impl Report {
    pub(crate) fn to_json(&self) -> Value {
        let mut object = json!({
            "version": JSON_VERSION,
            "seconds": self.seconds,
            "scenes": self.scenes,
            "bots_times_real_time": self.bots_times_real_time,
            "crowded_cost": self.crowded_cost,
            "farm_snapshot_bytes": self.farm_snapshot_bytes,
        });
        for (name, ratio) in self.ratios() {
            object[name] = ratio.into();
        }
        object
    }

    /// Rapier's time over ours, for each scene that both ran.
    fn ratios(&self) -> impl Iterator<Item = (String, f64)> {
        self.scenes.iter().filter_map(|scene| {
            let ratio = scene.rapier.as_ref()?.rollback_mean_ms / scene.ours.rollback_mean_ms;
            Some((format!("ratio_{}_cars", scene.cars), ratio))
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.seconds;
        writeln!(
            out,
            "A {ROLLBACK_TICKS}-tick rollback, over {seconds} s of play\n"
        )?;
        writeln!(
            out,
            "Cars  Engine   Mean ms  99th pct ms  Speed m/s  Awake bodies"
        )?;
        for Comparison { cars, ours, rapier } in &self.scenes {
            write_row(out, *cars, Ours::NAME, ours)?;
            if let Some(rapier) = rapier {
                write_row(out, *cars, Rapier::NAME, rapier)?;
            }
        }
        writeln!(out)?;
        for (name, ratio) in self.ratios() {
            writeln!(out, "{name:<20}{ratio:>8.2}  Rapier's time over ours")?;
        }
        let (name, speed) = ("8 bots in the bowl", self.bots_times_real_time);
        writeln!(out, "{name:<20}{speed:>8.0}  times real time")?;
        let (name, cost) = ("ten times the props", self.crowded_cost);
        writeln!(out, "{name:<20}{cost:>8.2}  times the cost of a rollback")?;
        let (name, bytes) = ("24 bots on the farm", self.farm_snapshot_bytes);
        writeln!(out, "{name:<20}{bytes:>8}  bytes in the largest snapshot")
    }
}

fn write_row(out: &mut impl fmt::Write, cars: u8, engine: &str, figures: &Figures) -> fmt::Result {
    writeln!(
        out,
        "{cars:>4}  {engine:<7}{:>9.2}{:>13.2}{:>11.2}{:>14.1}",
        figures.rollback_mean_ms,
        figures.rollback_p99_ms,
        figures.mean_speed_mps,
        figures.mean_awake_bodies,
    )
}
