//! The limits on a vehicle. They keep the solver stable and far from overflow.

use super::check::Checked;
use super::*;
use crate::math::fx;

impl ModelDefinition {
    pub(crate) fn check(&self, check: &Checker) -> Checked {
        check.name(&self.name)?;
        check.look(&self.look)?;
        check.each("hull", &self.hulls, 1..=4, |check, hull| hull.check(check))?;
        let cells: usize = self.hulls.iter().map(Hull::cell_count).sum();
        let too_many = format_args!("has {cells} cells in all, and may have {MAX_CELLS}");
        check.require("hull", cells <= MAX_CELLS, too_many)?;
        self.body.check(&check.table("body"), &self.bounds())?;
        check.each("axle", &self.axles, 0..=MAX_AXLES, |check, axle| {
            axle.check(check)
        })?;
        self.suspension.check(&check.table("suspension"))?;
        check
            .table("steering")
            .curve("lock", &self.steering.lock, ["400", "60"])?;
        check
            .table("steering")
            .number("time", self.steering.time, "0.02", "2")?;
        check
            .table("brakes")
            .number("strength", self.brakes.strength, "0", "3")?;
        check
            .table("brakes")
            .number("handbrake_grip", self.brakes.handbrake_grip, "0.2", "1")?;
        if let Some(engine) = &self.engine {
            engine.check(&check.table("engine"))?;
            let driven = self.axles.iter().any(|axle| axle.driven);
            check.require("engine", driven, "needs an axle with `driven = true`")?;
        }
        if let Some(coupling) = &self.coupling {
            check.table("coupling").point("at", coupling.at)?;
            check
                .table("coupling")
                .number("strength", coupling.strength, "1000", "10000000")?;
        }
        self.crush.check(&check.table("crush"))?;
        check.each("part", &self.parts, 0..=MAX_PARTS, |check, part| {
            part.check(check)
        })?;
        check.each("pane", &self.panes, 0..=MAX_PANES, |check, pane| {
            pane.check(check, self.parts.len())
        })
    }

    /// The box around all hulls.
    pub(crate) fn bounds(&self) -> Bounds {
        self.hulls
            .iter()
            .map(|hull| hull.bounds)
            .reduce(|a, b| a.joined(&b))
            .unwrap_or_default()
    }
}

impl Body {
    fn check(&self, check: &Checker, bounds: &Bounds) -> Checked {
        check.number("mass", self.mass, "100", "40000")?;
        let inside = bounds.contains(self.centre_of_mass);
        check.require("centre_of_mass", inside, "must lie within the hulls")?;
        check.number("drag_area", self.drag_area, "0", "12")?;
        check.number("friction", self.friction, "0", "1.5")?;
        check.number("toughness", self.toughness, "10", "10000")?;
        self.hitch
            .map_or(Ok(()), |hitch| check.point("hitch", hitch))
    }
}

impl Hull {
    fn cell_count(&self) -> usize {
        usize::from(self.cells[0]) * usize::from(self.cells[1])
    }

    pub(super) fn check(&self, check: &Checker) -> Checked {
        check.bounds(&self.bounds, "0.3")?;
        check.whole("cells", self.cells[0].into(), 1, 2)?;
        check.whole("cells", self.cells[1].into(), 1, 8)
    }
}

impl Axle {
    fn check(&self, check: &Checker) -> Checked {
        check.number("z", self.z, "-10", "10")?;
        check.number("track", self.track, "0", "5")?;
        check.number("radius", self.radius, "0.15", "1.2")?;
        check.number("width", self.width, "0.08", "1.2")?;
        check.number("brake", self.brake, "0", "1")?;
        check.number("anti_roll", self.anti_roll, "0", "2")?;
        check.number("grip", self.grip, "0.1", "2")
    }
}

impl Suspension {
    fn check(&self, check: &Checker) -> Checked {
        check.number("frequency", self.frequency, "0.8", "3")?;
        check.number("damping", self.damping, "0.2", "1.5")?;
        check.number("bump_travel", self.bump_travel, "0.03", "0.6")?;
        check.number("tyre_stiffness", self.tyre_stiffness, "50000", "5000000")?;
        check.number("slip_stiffness", self.slip_stiffness, "3", "40")?;
        check.number("sliding_grip", self.sliding_grip, "0.3", "1")
    }
}

impl Engine {
    fn check(&self, check: &Checker) -> Checked {
        check.point("at", self.at)?;
        check.number("idle_rpm", self.idle_rpm, "200", "4000")?;
        check.number("top_rpm", self.top_rpm, "1000", "20000")?;
        let spread = self.top_rpm >= self.idle_rpm * 2;
        check.require("top_rpm", spread, "must be at least twice `idle_rpm`")?;
        check.curve("torque", &self.torque, ["20000", "10000"])?;
        check.count("gears", self.gears.len(), 1..=10)?;
        self.gears
            .iter()
            .try_for_each(|&gear| check.number("gears", gear, "1", "80"))?;
        let falling = self.gears.windows(2).all(|pair| pair[0] > pair[1]);
        check.require("gears", falling, "must fall from first gear to top")?;
        check.number("reverse", self.reverse, "1", "80")?;
        check.number("shift_time", self.shift_time, "0", "2")?;
        check.number("crank_time", self.crank_time, "0", "3")
    }
}

impl Crush {
    pub(super) fn check(&self, check: &Checker) -> Checked {
        self.check_resolution(check)?;
        check.number("min_delta_v", self.min_delta_v, "0.5", "5")?;
        check.number("dent_per_mps", self.dent_per_mps, "0.015", "0.1")?;
        check.number("max_displacement", self.max_displacement, "0.05", "2")?;
        check.number("spread", self.spread, "0.1", "2")?;
        check.number("fold_depth", self.fold_depth, "0.1", "3")?;
        check.number("wheel_off", self.wheel_off, "0.05", "5")?;
        check.vector("stiffness", self.stiffness, "0.1", "20")?;
        check.each("zone", &self.zones, 0..=16, |check, zone| {
            check.bounds(&zone.bounds, "0.05")?;
            check.vector("stiffness", zone.stiffness, "0.1", "20")
        })
    }

    fn check_resolution(&self, check: &Checker) -> Checked {
        let asked = self.resolution.map(usize::from);
        let mut fitting = asked.map(|nodes| (nodes / 4 * 4).clamp(4, MAX_NODES_ALONG));
        while fitting.iter().product::<usize>() > MAX_NODES {
            if let Some(longest) = fitting.iter_mut().max() {
                *longest -= 4;
            }
        }
        let problem = format_args!(
            "must be multiples of 4 up to {MAX_NODES_ALONG}, with {MAX_NODES} nodes at most; \
             {fitting:?} would fit"
        );
        check.require("resolution", fitting == asked, problem)
    }
}

impl Part {
    fn check(&self, check: &Checker) -> Checked {
        check.name(&self.name)?;
        check.bounds(&self.bounds, "0.05")?;
        check.number("mass", self.mass, "5", "200")?;
        check.point("hinge", self.hinge)?;
        check.point("axis", self.axis)?;
        check.require(
            "axis",
            self.axis.is_longer_than(fx!(0.01)),
            "must have a direction",
        )?;
        self.swing
            .iter()
            .try_for_each(|&angle| check.number("swing", angle, "0", "170"))?;
        check.require(
            "swing",
            self.swing[0] <= self.swing[1],
            "must give the lesser angle first",
        )?;
        check.number("unlatch", self.unlatch, "0.01", "5")?;
        check.number("tear", self.tear, "0.01", "5")?;
        check.require(
            "tear",
            self.tear >= self.unlatch,
            "must be at least `unlatch`",
        )
    }
}

impl Pane {
    fn check(&self, check: &Checker, parts: usize) -> Checked {
        check.name(&self.name)?;
        self.corners
            .iter()
            .try_for_each(|&corner| check.point("corners", corner))?;
        let known = self.part.is_none_or(|part| usize::from(part) < parts);
        check.require("part", known, "names no part")?;
        check.number("crack", self.crack, "0.005", "5")?;
        check.number("shatter", self.shatter, "0.005", "5")?;
        check.require(
            "shatter",
            self.shatter >= self.crack,
            "must be at least `crack`",
        )
    }
}
