//! A frame as tables of rows, and back.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use crumple_sim::view::{
    CarView, Frame, LatticeView, LooseKind, LooseView, NodeView, PropView, SeatView, Stage,
};
use crumple_sim::{BodyId, CarId, Piece, PropId, SeatId};

use super::field::{Columns, Field, Precision};
use super::samples::{Row, RowId, Rows, Sample};
use crate::game::{TICKS_PER_SECOND, Tick};

// The tables. Their numbers never change.
const MATCH: u8 = 0;
const SEATS: u8 = 1;
const CARS: u8 = 2;
const CAR_CHUNKS: u8 = 3;
const LOOSE: u8 = 4;
const PROPS: u8 = 5;
const PROP_CHUNKS: u8 = 6;

/// A chunk's key is its owner's id times this, plus its index.
const CHUNK_KEYS: u32 = 256;
const CHUNK_NODES: usize = 64;
const OFFSET: Precision = Precision::Steps(512.0);
const WEAR: Precision = Precision::Steps(51.0);

pub(in crate::replay) fn table_name((table, _): RowId) -> &'static str {
    match table {
        MATCH => "match",
        SEATS => "seats",
        CARS => "cars",
        CAR_CHUNKS | PROP_CHUNKS => "lattices",
        LOOSE => "loose bodies",
        PROPS => "props",
        _ => "unknown table",
    }
}

/// A lattice chunk. Each axis has its columns together, and then the wear.
struct Chunk([NodeView; CHUNK_NODES]);

impl Field for Chunk {
    fn put(&self, _: Precision, row: &mut Vec<i32>) {
        row.push(1 + 4 * CHUNK_NODES as i32);
        for axis in 0..3 {
            self.0.map(|node| node.offset_m[axis]).put(OFFSET, row);
        }
        self.0.map(|node| node.wear).put(WEAR, row);
    }

    fn take(_: Precision, columns: &mut Columns) -> Option<Self> {
        let columns = &mut columns.record()?;
        let offsets = <[[f32; CHUNK_NODES]; 3]>::take(OFFSET, columns)?;
        let wear = <[f32; CHUNK_NODES]>::take(WEAR, columns)?;
        Some(Self(std::array::from_fn(|index| {
            let mut node = NodeView::default();
            node.offset_m = [0, 1, 2].map(|axis| offsets[axis][index]);
            node.wear = wear[index];
            node
        })))
    }
}

/// Turns frames into samples. It remembers the last one's lattice chunks, of which few ever change.
#[derive(Default)]
pub(in crate::replay) struct Sampler {
    chunks: HashMap<u64, Row>,
}

impl Sampler {
    pub(in crate::replay) fn sample(&mut self, frame: &Frame) -> Sample {
        let known = std::mem::take(&mut self.chunks);
        let mut rows = Rows::from([((MATCH, 0), frame.to_row().into())]);
        let mut add = |table, key: u16, row: Vec<i32>, lattice: Option<(u8, &LatticeView)>| {
            rows.insert((table, key.into()), row.into());
            let Some((table, lattice)) = lattice else {
                return;
            };
            for index in 0..lattice.chunk_count() {
                let Some(hash) = lattice.chunk_hash(index) else {
                    continue;
                };
                let row = known
                    .get(&hash)
                    .cloned()
                    .unwrap_or_else(|| chunk_row(lattice, index));
                self.chunks.insert(hash, Arc::clone(&row));
                rows.insert((table, u32::from(key) * CHUNK_KEYS + index as u32), row);
            }
        };
        for seat in &frame.seats {
            add(SEATS, seat.id.0.into(), seat.to_row(), None);
        }
        for car in &frame.cars {
            add(
                CARS,
                car.id.0.into(),
                car.to_row(),
                Some((CAR_CHUNKS, &car.lattice)),
            );
        }
        for loose in &frame.loose {
            add(LOOSE, loose.id.0, loose.to_row(), None);
        }
        for prop in &frame.props {
            add(
                PROPS,
                prop.id.0,
                prop.to_row(),
                Some(PROP_CHUNKS).zip(prop.lattice.as_ref()),
            );
        }
        Sample {
            tick: frame.tick,
            rows: Arc::new(rows),
        }
    }
}

fn chunk_row(lattice: &LatticeView, index: usize) -> Row {
    let mut nodes = lattice.chunk_nodes(index).map(|(_, node)| node);
    Chunk(std::array::from_fn(|_| nodes.next().unwrap_or_default()))
        .to_row()
        .into()
}

/// A tick at or after one sample, and before the next.
struct Between<'a> {
    stage: &'a Stage,
    earlier: &'a Rows,
    /// With the share of the way to it, and the seconds between the two. `None` at the earlier one's own tick.
    later: Option<(&'a Rows, f32, f32)>,
}

/// The frame at `tick`. Whatever this version does not know, or does not fit the stage, is left out.
pub(in crate::replay) fn frame(
    stage: &Stage,
    earlier: &Sample,
    later: Option<&Sample>,
    tick: Tick,
) -> Frame {
    let later = later.filter(|_| tick > earlier.tick).map(|later| {
        let span = (later.tick - earlier.tick) as f32;
        let share = (tick - earlier.tick) as f32 / span;
        (&*later.rows, share, span / TICKS_PER_SECOND as f32)
    });
    let between = Between {
        stage,
        earlier: &earlier.rows,
        later,
    };
    let mut frame = between
        .row((MATCH, 0), |_: &mut Frame, _| true)
        .unwrap_or_default();
    frame.hazards.truncate(stage.arena.hazards.len());
    frame.tick = tick;
    frame.seats = between.table(SEATS, Between::seat);
    frame.cars = between.table(CARS, Between::car);
    frame.loose = between.table(LOOSE, Between::loose);
    frame.props = between.table(PROPS, Between::prop);
    frame
}

impl Between<'_> {
    fn table<T>(&self, table: u8, read: impl Fn(&Self, RowId) -> Option<T>) -> Vec<T> {
        let rows = self.earlier.range((table, 0)..=(table, u32::MAX));
        rows.filter_map(|(&id, _)| read(self, id)).collect()
    }

    /// A row's value, interpolated if `prepare` finds that the later one is the same thing.
    fn row<T: Field>(&self, id: RowId, prepare: impl Fn(&mut T, &T) -> bool) -> Option<T> {
        let row = self.earlier.get(&id)?;
        let mut value = T::from_row(row)?;
        if let Some((rows, share, _)) = self.later
            && let Some(mut later) = rows
                .get(&id)
                .filter(|&it| it != row)
                .and_then(|it| T::from_row(it))
            && prepare(&mut later, &value)
        {
            value.blend(Precision::Exact, &later, share);
        }
        Some(value)
    }

    fn lattice(&self, table: u8, owner: u32, resolution: [u8; 3]) -> LatticeView {
        let (mut lattice, first) = (LatticeView::undamaged(resolution), owner * CHUNK_KEYS);
        for (&(_, key), row) in self
            .earlier
            .range((table, first)..(table, first + CHUNK_KEYS))
        {
            if let Some(Chunk(nodes)) = Chunk::from_row(row) {
                lattice.set_chunk((key - first) as usize, nodes);
            }
        }
        lattice
    }

    fn seat(&self, id: RowId) -> Option<SeatView> {
        let mut seat: SeatView = self.row(id, |_, _| false)?;
        seat.id = SeatId(id.1.try_into().ok()?);
        Some(seat)
    }

    fn car(&self, id: RowId) -> Option<CarView> {
        let span_s = self.later.map_or(0.0, |later| later.2);
        let mut car = self.row(id, |later: &mut CarView, earlier| {
            // A wheel may turn more than once between samples. Its speed says how often.
            for (later, earlier) in later.wheels.iter_mut().zip(&earlier.wheels) {
                let expected =
                    earlier.roll_rad + 0.5 * (earlier.spin_radps + later.spin_radps) * span_s;
                later.roll_rad += TAU * ((expected - later.roll_rad) / TAU).round();
            }
            (later.placements, later.model) == (earlier.placements, earlier.model)
        })?;
        let model = self.stage.model(car.model)?;
        let counts = [car.wheels.len(), car.parts.len(), car.panes.len()];
        if counts != [model.wheels.len(), model.parts.len(), model.panes.len()] {
            return None;
        }
        for wheel in &mut car.wheels {
            wheel.roll_rad = wheel.roll_rad.rem_euclid(TAU);
        }
        let rotation = car.pose.rotation;
        let turn = |vector| turned(rotation, vector);
        let (centre, [back_x, _, back_z]) = (turn(model.centre_of_mass), turn([0.0, 0.0, 1.0]));
        car.id = CarId(id.1.try_into().ok()?);
        car.centre_of_mass = [0, 1, 2].map(|axis| car.pose.position[axis] + centre[axis]);
        // Adding zero turns a negative zero into a plain one.
        car.heading_deg = back_x.atan2(back_z).to_degrees() + 0.0;
        car.up_y = turn([0.0, 1.0, 0.0])[1];
        car.lattice = self.lattice(CAR_CHUNKS, id.1, model.resolution);
        Some(car)
    }

    fn loose(&self, id: RowId) -> Option<LooseView> {
        let mut loose = self.row(id, |later: &mut LooseView, earlier| {
            later.kind == earlier.kind
        })?;
        let (index, count) = match loose.kind {
            LooseKind::Rubble { prop, piece, .. } => {
                (piece, self.stage.arena.kind_of(prop)?.pieces.len())
            }
            LooseKind::Debris { model, piece, .. } => match (piece, self.stage.model(model)?) {
                (Piece::Part(index), model) => (index, model.parts.len()),
                (Piece::Wheel(index), model) => (index, model.wheels.len()),
                _ => return None,
            },
            _ => return None,
        };
        loose.id = BodyId(id.1.try_into().ok()?);
        (usize::from(index) < count).then_some(loose)
    }

    fn prop(&self, id: RowId) -> Option<PropView> {
        let mut prop = self.row(id, |later: &mut PropView, earlier| {
            later.since_tick == earlier.since_tick || !later.phase.is_standing()
        })?;
        prop.id = PropId(id.1.try_into().ok()?);
        let shape = self.stage.arena.kind_of(prop.id)?.lattice;
        prop.lattice = shape.map(|shape| self.lattice(PROP_CHUNKS, id.1, shape.resolution));
        Some(prop)
    }
}

fn turned([x, y, z, w]: [f32; 4], vector: [f32; 3]) -> [f32; 3] {
    let cross = |[a, b, c]: [f32; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
    let (once, twice) = (cross(vector), cross(cross(vector)));
    [0, 1, 2].map(|axis| vector[axis] + 2.0 * (w * once[axis] + twice[axis]))
}
