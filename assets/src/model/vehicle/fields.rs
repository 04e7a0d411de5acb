//! Writes what was found in a model into its file's table, under whatever the file says itself.

use glam::{Vec3, vec3};
use toml::{Table, Value};

use super::hulls::Hulls;
use super::{Role, VehicleImport};
use crate::file::{tables_at, underlay};
use crate::model::extent::Extent;
use crate::model::facet::centre;
use crate::model::names::{is_same, key};
use crate::model::settings::{number, point, table};

/// A collision cell is about this long.
const CELL_M: f32 = 1.2;
/// The centre of mass is this share of the way up the hulls, as in the stock saloon.
const MASS_HEIGHT: f32 = 0.27;
/// The height of every stock tow ball.
const HITCH_HEIGHT_M: f32 = 0.42;
/// From a steering wheel, and from the top of a driver, to the driver's eyes.
const WHEEL_TO_EYES_M: Vec3 = vec3(0.0, 0.27, 0.55);
const CROWN_TO_EYES_M: Vec3 = vec3(0.0, -0.13, 0.0);
/// The fields of a base's look that are made for its own shape.
const SHAPED_LOOK: [&str; 4] = ["shell", "patches", "fittings", "cameras"];

impl VehicleImport {
    pub(super) fn fill(&mut self, hulls: &Hulls, file: &mut Table, base: &mut Table) {
        if file.get("look").is_some_and(|it| it.get("shell").is_some()) {
            self.doubt("look.shell", "is not drawn, as the model takes its place");
        }
        for look in tables_at(base, "look") {
            look.retain(|field, _| !SHAPED_LOOK.contains(&field));
        }
        let axles = self.axles(hulls.0[0], file, base);
        merge(file, "axle", axles, |own, found, _| own == found);
        let has_its_name = |_, _, [own, found]: [&Table; 2]| {
            let [own, found] = [own, found].map(|it| it.get("name").and_then(Value::as_str));
            own.zip(found)
                .is_some_and(|(own, found)| is_same(own, found))
        };
        merge(file, "part", self.part_tables(), has_its_name);
        merge(file, "pane", self.pane_tables(), has_its_name);
        let has = |outer: &str, inner: &str| {
            [&*file, &*base].iter().any(|it| {
                it.get(outer)
                    .is_some_and(|it| inner.is_empty() || it.get(inner).is_some())
            })
        };
        let (main, bounds) = (hulls.0[0], hulls.bounds());
        let height_m = bounds.min.y + MASS_HEIGHT * bounds.size().y;
        let middle = vec3(main.centre().x, height_m, self.balance_z(main));
        let mut body = table([("centre_of_mass", point(middle))]);
        if has("body", "hitch") {
            body.insert(
                "hitch".into(),
                point(vec3(0.0, HITCH_HEIGHT_M, main.max.z + 0.15)),
            );
        }
        let mut found = table([
            (
                "hull",
                hulls
                    .0
                    .iter()
                    .enumerate()
                    .map(hull)
                    .collect::<Vec<_>>()
                    .into(),
            ),
            ("body", body.into()),
            ("crush", table([("zone", zones(hulls).into())]).into()),
        ]);
        if has("engine", "") {
            let at = main.centre().with_z(main.min.z + main.size().z / 6.0);
            found.insert("engine".into(), table([("at", point(at))]).into());
        }
        if has("coupling", "") {
            let at = vec3(0.0, HITCH_HEIGHT_M, Extent::of(&self.scene.facets).min.z);
            found.insert("coupling".into(), table([("at", point(at))]).into());
        }
        if let Some(eyes) = self.eyes() {
            let cameras = table([("cabin", point(eyes))]);
            found.insert("look".into(), table([("cameras", cameras.into())]).into());
        }
        underlay(file, &found);
    }

    /// Midway along the axles, or a little ahead of a trailer's only one.
    fn balance_z(&self, main: Extent) -> f32 {
        let z = match &self.axles[..] {
            [] => main.centre().z,
            [only] => only.z() - 0.1,
            [first, .., last] => first.z().midpoint(last.z()),
        };
        z.clamp(main.min.z + 0.01, main.max.z - 0.01)
    }

    fn eyes(&self) -> Option<Vec3> {
        let driver = self.having(|role| role == Role::Driver);
        let steering = self.having(|role| role == Role::SteeringWheel);
        let corners = driver.iter().flat_map(|facet| facet.face.positions());
        let crown = corners.max_by(|a, b| a.y.total_cmp(&b.y));
        let behind_the_wheel = (!steering.is_empty()).then(|| centre(&steering) + WHEEL_TO_EYES_M);
        crown.map(|at| at + CROWN_TO_EYES_M).or(behind_the_wheel)
    }

    /// The first steers and the rest drive, unless the base says otherwise of its own first and last.
    fn axles(&mut self, main: Extent, file: &Table, base: &Table) -> Vec<Table> {
        let sizes = |it: &super::Axle| [it.z(), it.track_m(), it.radius_m(), it.width_m()];
        let mut places: Vec<_> = self.axles.iter().map(sizes).collect();
        if places.is_empty() && !file.contains_key("axle") {
            let problem = "has no wheels, so it gets four stock ones; name them in `[model.objects]`, or give `[[axle]]`";
            self.doubt("model.file", problem);
            let stock = |end: f32| {
                [
                    main.centre().z + end * main.size().z,
                    main.size().x - 0.18,
                    0.33,
                    0.22,
                ]
            };
            places = vec![stock(-0.3), stock(0.3)];
        }
        let of_base = base.get("axle").and_then(Value::as_array);
        let of_base = of_base.map_or(&[][..], Vec::as_slice);
        let count = places.len();
        let axle = |(index, [z, track, radius, width]): (usize, [f32; 4])| {
            let is_front = index == 0 && count > 1;
            let mut axle = table([
                ("z", number(z)),
                ("track", number(track)),
                ("radius", number(radius)),
                ("width", number(width)),
            ]);
            let usual = table([
                ("steers", is_front.into()),
                ("driven", (!is_front).into()),
                ("handbrake", (!is_front).into()),
                ("brake", number(if is_front { 0.66 } else { 0.34 })),
                ("anti_roll", number(if is_front { 0.6 } else { 0.2 })),
                ("grip", number(if is_front { 1.05 } else { 1.15 })),
            ]);
            let like = if is_front {
                of_base.first()
            } else {
                of_base.last()
            };
            underlay(&mut axle, like.and_then(Value::as_table).unwrap_or(&usual));
            axle
        };
        places.into_iter().enumerate().map(axle).collect()
    }

    fn part_tables(&self) -> Vec<Table> {
        let entry = |part: &super::Part| {
            table([
                ("name", part.name.as_str().into()),
                ("preset", key(&part.role).into()),
                ("from", point(part.bounds.min)),
                ("to", point(part.bounds.max)),
            ])
        };
        self.parts.iter().map(entry).collect()
    }

    fn pane_tables(&self) -> Vec<Table> {
        let entry = |pane: &super::Pane| {
            let mut entry = table([
                ("name", pane.name.as_str().into()),
                ("corners", Vec::from(pane.corners.map(point)).into()),
            ]);
            let carrier = pane.carrier(&self.parts);
            entry.extend(carrier.map(|part| ("part".into(), part.name.as_str().into())));
            entry
        };
        self.panes.iter().map(entry).collect()
    }
}

/// Lays each found entry under the file's own that `is_for` it, given both their indices and both tables. The
/// rest go after the file's, which so keep the indices by which a fault finds its line.
fn merge(
    file: &mut Table,
    list: &str,
    found: Vec<Table>,
    is_for: impl Fn(usize, usize, [&Table; 2]) -> bool,
) {
    let Value::Array(own) = file.entry(list).or_insert(Value::Array(Vec::new())) else {
        return;
    };
    let count = own.len();
    for (index, found) in found.into_iter().enumerate() {
        let tables = own[..count].iter_mut().filter_map(Value::as_table_mut);
        match (tables.enumerate()).find(|(at, entry)| is_for(*at, index, [entry, &found])) {
            Some((_, entry)) => underlay(entry, &found),
            None => own.push(found.into()),
        }
    }
}

fn hull((index, hull): (usize, &Extent)) -> Table {
    let along = (hull.size().z / CELL_M).round() as i64;
    let cells = match index {
        0 => vec![2, along.clamp(2, 8)],
        _ => vec![1, along.clamp(1, 4)],
    };
    table([
        ("from", point(hull.min)),
        ("to", point(hull.max)),
        ("cells", cells.into()),
    ])
}

/// A stiff cabin under a soft roof. In a single box, the cabin is its middle.
fn zones(hulls: &Hulls) -> Vec<Table> {
    let (main, bounds) = (hulls.0[0], hulls.bounds());
    let middle = Extent {
        min: main.min + main.size() * vec3(0.0, 0.6, 0.2),
        max: main.max - main.size() * vec3(0.0, 0.0, 0.2),
    };
    let cabin = hulls.0.get(1).copied().unwrap_or(middle);
    let zone = |preset: &str, floor_m: f32| {
        table([
            ("preset", preset.into()),
            (
                "from",
                point(vec3(bounds.min.x, floor_m, cabin.min.z - 0.2)),
            ),
            ("to", point(bounds.max.with_z(cabin.max.z))),
        ])
    };
    let sill_m = cabin.min.y + 0.2 * cabin.size().y;
    vec![zone("cabin", bounds.min.y), zone("roof", sill_m)]
}
