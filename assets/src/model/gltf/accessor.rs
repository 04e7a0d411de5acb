//! Reads numbers where they lie in a buffer, so that no count in the file decides what is allocated.

use glam::Vec4;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::document::Document;
use crate::model::Cause;

/// Elements that are all known to lie within their bytes.
pub(super) struct Accessor<'a> {
    bytes: &'a [u8],
    pub count: usize,
    stride: usize,
    component: ComponentType,
    components: usize,
    normalised: bool,
}

impl<'a> Accessor<'a> {
    /// One whose elements have any of these numbers of components.
    pub(super) fn new(
        document: &'a Document,
        index: Index<json::Accessor>,
        widths: &[usize],
    ) -> Result<Self, Cause> {
        let accessor = document.get("accessor", index)?;
        let refuse = |cause: &str| format!("has accessor {} {cause}", index.value());
        let (Checked::Valid(GenericComponentType(component)), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(refuse("of an unknown type"));
        };
        let components = shape.multiplicity();
        if !widths.contains(&components) {
            return Err(refuse("of the wrong type for its use"));
        }
        let view = accessor.buffer_view.filter(|_| accessor.sparse.is_none());
        let view = view.ok_or_else(|| refuse("with sparse data or none"))?;
        let element = components * component.size();
        let stride = document.get("buffer view", view)?.byte_stride;
        let stride = stride.map_or(element, |stride| stride.0);
        if stride < element {
            return Err(refuse("with elements that overlap"));
        }
        let whole = document.view(view)?;
        let within = || {
            let start = usize::try_from(accessor.byte_offset.unwrap_or_default().0).ok()?;
            let count = usize::try_from(accessor.count.0).ok()?;
            let length = match count.checked_sub(1) {
                Some(last) => last.checked_mul(stride)?.checked_add(element)?,
                None => 0,
            };
            Some((whole.get(start..)?.get(..length)?, count))
        };
        let (bytes, count) = within().ok_or_else(|| {
            let count = accessor.count.0;
            refuse(&format!(
                "with {count} elements, more than its buffer holds"
            ))
        })?;
        Ok(Self {
            bytes,
            count,
            stride,
            component,
            components,
            normalised: accessor.normalized,
        })
    }

    /// An element's components, and then zeros.
    pub(super) fn vector(&self, index: usize) -> Result<Vec4, Cause> {
        let mut vector = Vec4::ZERO;
        for component in 0..self.components {
            vector[component] = self.number(index, component)? as f32;
        }
        if vector.is_finite() {
            Ok(vector)
        } else {
            Err("has a vertex that is not a finite number".into())
        }
    }

    pub(super) fn whole(&self, index: usize) -> Result<usize, Cause> {
        self.number(index, 0).map(|number| number as usize)
    }

    fn number(&self, index: usize, component: usize) -> Result<f64, Cause> {
        if index >= self.count {
            return Err(format!("uses vertex {index} of {}", self.count));
        }
        let (mut word, size) = ([0; 4], self.component.size());
        word[..size].copy_from_slice(&self.bytes[index * self.stride + component * size..][..size]);
        let bits = u32::from_le_bytes(word);
        let (number, full): (f64, f64) = match self.component {
            ComponentType::F32 => return Ok(f32::from_bits(bits).into()),
            ComponentType::U32 => return Ok(bits.into()),
            ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            ComponentType::U8 => (bits.into(), u8::MAX.into()),
            ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
            ComponentType::U16 => (bits.into(), u16::MAX.into()),
        };
        Ok(if self.normalised {
            number / full
        } else {
            number
        })
    }
}
