//! The figures, as a table or as JSON.

use std::fmt;

use crumple_sim::MAX_MATCH_SEATS;
use serde::Serialize;
use serde_json::{Value, json};

use crate::bots::Farm;
use crate::online;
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
    pub(crate) cost_per_body_80_over_8_cars: f64,
    pub(crate) cost_per_body_apart: f64,
    pub(crate) farm: Farm,
}

pub(crate) struct OnlineReport(pub(crate) Vec<online::Figures>);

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
            "cost_per_body_80_over_8_cars": self.cost_per_body_80_over_8_cars,
            "cost_per_body_apart": self.cost_per_body_apart,
            "farm": self.farm,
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
        write_row(out, MAX_MATCH_SEATS, "on farm", &self.farm.rollbacks)?;
        writeln!(out)?;
        for (name, ratio) in self.ratios() {
            writeln!(out, "{name:<20}{ratio:>8.2}  Rapier's time over ours")?;
        }
        let (name, speed) = ("8 bots in the bowl", self.bots_times_real_time);
        writeln!(out, "{name:<20}{speed:>8.0}  times real time")?;
        let (name, cost) = ("ten times the props", self.crowded_cost);
        writeln!(out, "{name:<20}{cost:>8.2}  times the cost of a rollback")?;
        for (name, cost) in [
            ("80 cars over 8", self.cost_per_body_80_over_8_cars),
            ("ten matches over one", self.cost_per_body_apart),
        ] {
            writeln!(
                out,
                "{name:<20}{cost:>8.2}  times the cost for each awake body"
            )?;
        }
        let (name, bytes) = ("24 bots on the farm", self.farm.snapshot_bytes);
        let whole = self.farm.uncompressed_snapshot_bytes;
        writeln!(
            out,
            "{name:<20}{bytes:>8}  bytes in the largest snapshot; {whole} uncompressed"
        )
    }
}

impl OnlineReport {
    pub(crate) fn to_json(&self) -> Value {
        json!({ "version": JSON_VERSION, "matches": self.0 })
    }
}

impl fmt::Display for OnlineReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:43}99th percentile of", "")?;
        writeln!(
            out,
            "Arena  Cars  Ping ms  Delay  Stalled %  Correction m  Rollback ticks  Rollback ms"
        )?;
        self.0.iter().try_for_each(|it| {
            writeln!(
                out,
                "{:<5}{:>6}{:>9}{:>7}{:>11.2}{:>14.3}{:>16}{:>13.2}",
                it.arena,
                it.cars,
                it.round_trip_ms,
                it.input_delay_ticks,
                it.stalled_share * 100.0,
                it.correction_p99_m,
                it.rollback_p99_ticks,
                it.rollback_p99_ms
            )
        })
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
