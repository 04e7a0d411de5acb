//! A node of a lattice, and the block of them that is shared, hashed and sent as one.

use std::array;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::CHUNK_SIDE;
use crate::encoding;
use crate::math::{Fx, Vec3};
use crate::shared::Digest;

/// An offset counts in 1/8192 m, so an `i16` reaches 4 m.
pub(super) const OFFSET_SHIFT: u32 = 32 - 13;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(super) offset: [i16; 3],
    pub(crate) wear: u8,
}

impl Node {
    pub(super) const STEP_M: Fx = Fx::from_bits(1 << OFFSET_SHIFT);

    pub(crate) fn new(displacement: [Fx; 3], wear: u8) -> Self {
        let steps = |distance: Fx| distance.to_bits() >> OFFSET_SHIFT;
        let offset =
            displacement.map(|it| steps(it).clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        Self { offset, wear }
    }

    #[inline]
    pub(crate) fn displacement(self) -> Vec3 {
        Vec3::from_fn(|axis| Fx::from_bits(i64::from(self.offset[axis]) << OFFSET_SHIFT))
    }

    /// Rounds toward zero, so that left and right dent alike and no limit is passed.
    #[inline]
    pub(super) fn moved(mut self, axis: usize, distance: Fx) -> Self {
        let steps = distance.to_bits() / (1 << OFFSET_SHIFT);
        self.offset[axis] = self.offset[axis].saturating_add(steps as i16);
        self
    }
}

/// Indexed by Z, Y, then X.
type Cube<T> = [[[T; CHUNK_SIDE]; CHUNK_SIDE]; CHUNK_SIDE];

/// The offsets along each axis as differences, and the wear. Metal bends smoothly, so the differences are small,
/// and compress to under two thirds of what the offsets do.
type Packed = ([Cube<i16>; 3], Cube<u8>);

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Chunk(pub Cube<Node>);

impl Digest for Chunk {
    fn digest(&self) -> u64 {
        encoding::digest(&self.0)
    }
}

impl Serialize for Chunk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let differences = |axis: usize| {
            let mut offsets = cube(|z, y, x| self.0[z][y][x].offset[axis]);
            combine_neighbours(&mut offsets, (1..CHUNK_SIDE).rev(), i16::wrapping_sub);
            offsets
        };
        let packed: Packed = (
            array::from_fn(differences),
            cube(|z, y, x| self.0[z][y][x].wear),
        );
        packed.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Chunk {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut offsets, wear) = Packed::deserialize(deserializer)?;
        for along_axis in &mut offsets {
            combine_neighbours(along_axis, 1..CHUNK_SIDE, i16::wrapping_add);
        }
        Ok(Self(cube(|z, y, x| Node {
            offset: array::from_fn(|axis| offsets[axis][z][y][x]),
            wear: wear[z][y][x],
        })))
    }
}

fn cube<T>(at: impl Fn(usize, usize, usize) -> T) -> Cube<T> {
    array::from_fn(|z| array::from_fn(|y| array::from_fn(|x| at(z, y, x))))
}

/// Along each axis in turn, combines each of these layers with the one before it.
fn combine_neighbours(
    cube: &mut Cube<i16>,
    layers: impl Iterator<Item = usize> + Clone,
    combine: fn(i16, i16) -> i16,
) {
    let values = cube.as_flattened_mut().as_flattened_mut();
    for stride in [1, CHUNK_SIDE, CHUNK_SIDE * CHUNK_SIDE] {
        for layer in layers.clone() {
            for index in (0..values.len()).filter(|index| index / stride % CHUNK_SIDE == layer) {
                values[index] = combine(values[index], values[index - stride]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_comes_back_from_its_bytes_whatever_its_offsets() {
        let wild = |seed: usize| [i16::MIN, i16::MAX, -1, 0, 977][seed % 5];
        let chunk = Chunk(cube(|z, y, x| Node {
            offset: [wild(x + 2 * y + 3 * z), wild(x * y + z), wild(x + y * z)],
            wear: (x * y * z * 9) as u8,
        }));
        let config = bincode::config::standard();
        let bytes = bincode::serde::encode_to_vec(&chunk, config).unwrap();
        assert_eq!(
            bincode::serde::decode_from_slice(&bytes, config).ok(),
            Some((chunk, bytes.len()))
        );
    }
}
