//! A [`Geometry`] as bytes, which follow the recipe in a look. `docs/models.md` gives the layout.

use crumple_sim::DataError;
use crumple_sim::definition::MAX_LOOK_BYTES;
use glam::{Vec2, Vec3};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{Cause, Coating, Corner, Face, Geometry, Limits, Member, Mesh, Pictures};
use crate::look::{self, Colour, MAX_RECIPE_BYTES};

/// 1: the first.
const VERSION: u8 = 1;
const MAX_PACKED_BYTES: usize = MAX_LOOK_BYTES - MAX_RECIPE_BYTES - 1;
/// Just over what the most triangles and the largest pictures take.
const MAX_UNPACKED_BYTES: usize = 24 << 20;
const EFFORT: u8 = 6;
/// Places are rounded to this, which leaves their low bytes zero for the compressor.
const STEPS_PER_UNIT: f32 = 8192.0;
const NORMAL_STEPS: f32 = i16::MAX as f32;
pub(super) const MAX_UV: f32 = 10_000.0;

const SHELTERED: u8 = 1;
const ANCHORED: u8 = 2;
const NO_PICTURE: u8 = u8::MAX;

impl Geometry {
    /// The model in a vehicle's look, if it has one, trusting none of it.
    ///
    /// # Errors
    /// If the model is malformed, or outside a limit.
    pub fn of_vehicle(look: &[u8]) -> Result<Option<Self>, DataError> {
        Self::of(look, Limits::VEHICLE)
    }

    /// The model in an arena's look, if it has one, trusting none of it.
    ///
    /// # Errors
    /// If the model is malformed, or outside a limit.
    pub fn of_arena(look: &[u8]) -> Result<Option<Self>, DataError> {
        Self::of(look, Limits::ARENA)
    }

    fn of(look: &[u8], limits: Limits) -> Result<Option<Self>, DataError> {
        let (_, packed) = look::split(look);
        let geometry = packed.map(|packed| unpack(packed, limits)).transpose();
        geometry.map_err(|cause| DataError::Malformed(format!("its model {cause}")))
    }

    /// Adds it to a look that holds only a recipe. Its pictures shrink until it fits.
    pub(super) fn append_to(mut self, look: &mut Vec<u8>, limits: Limits) -> Result<(), Cause> {
        loop {
            let packed = [vec![VERSION], compress_to_vec_zlib(&self.write(), EFFORT)].concat();
            if packed.len() <= MAX_PACKED_BYTES {
                // Its maker should be the one to hear of anything that a peer would refuse.
                unpack(&packed, limits)?;
                look.push(look::END_OF_RECIPE);
                look.extend(packed);
                return Ok(());
            }
            if !self.pictures.shrink() {
                return Err(format!(
                    "packs to {} bytes, and may take {MAX_PACKED_BYTES}; give it fewer triangles",
                    packed.len()
                ));
            }
        }
    }

    fn write(&self) -> Vec<u8> {
        let mut out = Vec::from(self.hidden_solids.to_le_bytes());
        put_floats(&mut out, self.column.as_ref());
        out.extend((self.pictures.side as u16).to_le_bytes());
        out.push(self.pictures.layers.len() as u8);
        for layer in &self.pictures.layers {
            let before = [0; 3].iter().chain(layer);
            out.extend((layer.iter().zip(before)).map(|(byte, &before)| byte.wrapping_sub(before)));
        }
        out.extend((self.meshes.len() as u32).to_le_bytes());
        self.meshes.iter().for_each(|mesh| put_mesh(&mut out, mesh));
        out
    }
}

fn put_floats(out: &mut Vec<u8>, values: &[f32; 3]) {
    values.iter().for_each(|&value| put_float(out, value));
}

fn put_float(out: &mut Vec<u8>, value: f32) {
    out.extend(((value * STEPS_PER_UNIT).round() / STEPS_PER_UNIT + 0.0).to_le_bytes());
}

fn put_mesh(out: &mut Vec<u8>, mesh: &Mesh) {
    out.extend(match mesh.member {
        Member::Body => [0, 0],
        Member::Part(index) => [1, index],
        Member::Pane(index) => [2, index],
        Member::Wheel(index) => [3, index],
        Member::Driver => [4, 0],
        Member::SteeringWheel => [5, 0],
    });
    let flags = u8::from(mesh.sheltered) * SHELTERED + u8::from(mesh.anchor.is_some()) * ANCHORED;
    out.extend([
        mesh.coating as u8,
        mesh.picture.unwrap_or(NO_PICTURE),
        flags,
    ]);
    put_floats(out, mesh.anchor.unwrap_or_default().as_ref());
    out.extend((mesh.faces.len() as u32).to_le_bytes());
    for face in &mesh.faces {
        out.extend(face.colour.0);
        for corner in face.corners {
            put_floats(out, corner.position.as_ref());
            for part in (corner.normal * NORMAL_STEPS).round().to_array() {
                out.extend((part as i16).to_le_bytes());
            }
            let uv = mesh.picture.map_or(Vec2::ZERO, |_| corner.uv);
            put_float(out, uv.x);
            put_float(out, uv.y);
        }
    }
}

fn unpack(packed: &[u8], limits: Limits) -> Result<Geometry, Cause> {
    let packed = match packed {
        _ if packed.len() > MAX_PACKED_BYTES => Err(format!("is over {MAX_PACKED_BYTES} bytes")),
        [VERSION, rest @ ..] => Ok(rest),
        [other, ..] => Err(format!(
            "is of version {other}, and this release reads {VERSION}"
        )),
        [] => Err("is cut short".into()),
    }?;
    let bytes = decompress_to_vec_zlib_with_limit(packed, MAX_UNPACKED_BYTES);
    let bytes = bytes.map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => format!("unpacks to over {MAX_UNPACKED_BYTES} bytes"),
        _ => "does not unpack".into(),
    })?;
    let mut reader = Reader {
        rest: &bytes,
        limits,
        triangles: 0,
    };
    let geometry = reader.geometry()?;
    if reader.rest.is_empty() {
        Ok(geometry)
    } else {
        Err("has bytes after its end".into())
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    limits: Limits,
    triangles: usize,
}

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let (&bytes, rest) = self.rest.split_first_chunk().ok_or("is cut short")?;
        self.rest = rest;
        Ok(bytes)
    }

    fn float(&mut self, limit: f32) -> Result<f32, Cause> {
        match f32::from_le_bytes(self.take()?) {
            value if value.abs() <= limit => Ok(value),
            value => Err(format!("has {value} where a number up to {limit} belongs")),
        }
    }

    fn point(&mut self) -> Result<Vec3, Cause> {
        let limit = self.limits.reach_m;
        Ok(Vec3::new(
            self.float(limit)?,
            self.float(limit)?,
            self.float(limit)?,
        ))
    }

    fn geometry(&mut self) -> Result<Geometry, Cause> {
        let hidden_solids = u16::from_le_bytes(self.take()?);
        let (column, pictures) = (self.point()?, self.pictures()?);
        // Nothing is set aside for a count: each mesh has to be there, and has a triangle.
        let mut meshes = Vec::new();
        for _ in 0..u32::from_le_bytes(self.take()?) {
            meshes.push(self.mesh(pictures.layers.len())?);
        }
        Ok(Geometry {
            meshes,
            pictures,
            column,
            hidden_solids,
        })
    }

    fn pictures(&mut self) -> Result<Pictures, Cause> {
        let side = usize::from(u16::from_le_bytes(self.take()?));
        let count = usize::from(u8::from_le_bytes(self.take()?));
        if count > 0 && !Pictures::allows(count, side) {
            return Err(format!("has {count} pictures {side} pixels wide"));
        }
        let mut layers = Vec::new();
        for _ in 0..count {
            let split = self.rest.split_at_checked(3 * side * side);
            let (steps, rest) = split.ok_or("is cut short")?;
            let mut layer = steps.to_vec();
            for index in 3..layer.len() {
                layer[index] = layer[index].wrapping_add(layer[index - 3]);
            }
            layers.push(layer);
            self.rest = rest;
        }
        Ok(Pictures { side, layers })
    }

    fn mesh(&mut self, pictures: usize) -> Result<Mesh, Cause> {
        let [kind, index, coating, picture, flags] = self.take()?;
        let member = match kind {
            0 => Member::Body,
            1 => Member::Part(index),
            2 => Member::Pane(index),
            3 => Member::Wheel(index),
            4 => Member::Driver,
            5 => Member::SteeringWheel,
            _ => return Err(format!("has a member of the unknown kind {kind}")),
        };
        let known = Coating::ALL.get(usize::from(coating));
        let coating = *known.ok_or_else(|| format!("has the unknown coating {coating}"))?;
        if picture != NO_PICTURE && usize::from(picture) >= pictures {
            return Err(format!("uses picture {picture}, and has {pictures}"));
        }
        let anchor = self.point()?;
        let count = u32::from_le_bytes(self.take()?) as usize;
        self.triangles = self.triangles.saturating_add(count);
        if count == 0 {
            return Err("has an empty mesh".into());
        } else if self.triangles > self.limits.triangles {
            return Err(format!("has over {} triangles", self.limits.triangles));
        }
        Ok(Mesh {
            member,
            coating,
            picture: (picture != NO_PICTURE).then_some(picture),
            sheltered: flags & SHELTERED != 0,
            anchor: (flags & ANCHORED != 0).then_some(anchor),
            faces: (0..count).map(|_| self.face()).collect::<Result<_, _>>()?,
        })
    }

    fn face(&mut self) -> Result<Face, Cause> {
        Ok(Face {
            colour: Colour(self.take()?),
            corners: [self.corner()?, self.corner()?, self.corner()?],
        })
    }

    fn corner(&mut self) -> Result<Corner, Cause> {
        let position = self.point()?;
        let normal = [self.take()?, self.take()?, self.take()?].map(i16::from_le_bytes);
        Ok(Corner {
            position,
            normal: Vec3::from(normal.map(f32::from)).normalize_or(Vec3::Y),
            uv: Vec2::new(self.float(MAX_UV)?, self.float(MAX_UV)?),
        })
    }
}
