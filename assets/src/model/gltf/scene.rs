//! Walks a glTF scene, and gathers its triangles in the scene's own space.

use std::borrow::Cow;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4Swizzles};
use gltf::json::material::AlphaMode;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::{Document, clipped};
use super::{Material, Object, Scene};
use crate::model::codec::MAX_UV;
use crate::model::facet::Facet;
use crate::model::pictures::{MAX_PICTURES, srgb};
use crate::model::{Cause, Coating, Corner, Face, Limits, Pictures};

const MAX_OBJECTS: usize = 8192;
const MAX_MATERIALS: usize = 1024;

pub(super) fn flatten(document: &Document, limits: Limits) -> Result<Scene, Cause> {
    let root = &document.root;
    if root.nodes.len() > MAX_OBJECTS {
        return Err(format!("has over {MAX_OBJECTS} objects"));
    } else if root.materials.len() > MAX_MATERIALS {
        return Err(format!("has over {MAX_MATERIALS} materials"));
    }
    let (objects, meshes) = walk(document)?;
    let mut primitives = Vec::new();
    let mut triangles = 0_usize;
    // Everything is counted before anything is read. An empty primitive counts too, or copies of it would be free.
    for (object, mesh) in meshes {
        for primitive in &mesh.primitives {
            let reader = Triangles::new(document, primitive);
            let reader = reader.map_err(|cause| within(&objects[object], &cause))?;
            triangles = triangles.saturating_add(reader.count().max(1));
            if triangles > limits.triangles {
                let most = limits.triangles;
                return Err(format!("has over {most} triangles, counting every copy"));
            }
            primitives.push((object, reader));
        }
    }
    let mut materials: Vec<_> = root.materials.iter().map(material).collect();
    materials.push(material(&json::Material::default()));
    let (mut facets, mut images) = (Vec::new(), Vec::new());
    for (object, reader) in primitives {
        let material = reader.material.unwrap_or(materials.len() - 1);
        let picture = reader.image.map(|image| layer_of(image, &mut images));
        let (picture, colour) = (picture.transpose()?, &materials[material]);
        for index in 0..reader.count() {
            let face = reader.face(
                index,
                colour.glow.unwrap_or(colour.colour),
                &objects[object],
            );
            let face = face.map_err(|cause| within(&objects[object], &cause))?;
            facets.extend(face.map(|face| Facet {
                face,
                object,
                material,
                picture,
                coating: Coating::Enamel,
            }));
        }
    }
    if facets.is_empty() {
        return Err("has no triangles".into());
    }
    Ok(Scene {
        objects,
        materials,
        facets,
        pictures: pictures(document, &images)?,
    })
}

fn within(object: &Object, cause: &str) -> Cause {
    format!("{cause}, in {:?}", object.name)
}

type Meshes<'a> = Vec<(usize, &'a json::Mesh)>;

/// The objects of the default scene, and the mesh of each that has one.
fn walk<'a>(document: &'a Document) -> Result<(Vec<Object>, Meshes<'a>), Cause> {
    let scene = document.get("scene", document.root.scene.unwrap_or(Index::new(0)))?;
    let mut waiting: Vec<_> = scene.nodes.iter().rev().map(|&it| (it, None)).collect();
    let mut is_seen = vec![false; document.root.nodes.len()];
    let (mut objects, mut meshes) = (Vec::<Object>::new(), Vec::new());
    while let Some((index, parent)) = waiting.pop() {
        let node = document.get("node", index)?;
        if std::mem::replace(&mut is_seen[index.value()], true) {
            let index = index.value();
            return Err(format!("has node {index} inside itself, or in two places"));
        }
        let mesh = node.mesh.map(|it| document.get("mesh", it)).transpose()?;
        let name = (node.name.as_deref()).or(mesh.and_then(|mesh| mesh.name.as_deref()));
        let children = node.children.as_deref().unwrap_or_default();
        let above = parent.map_or(Mat4::IDENTITY, |parent: usize| objects[parent].place);
        let object = Object {
            name: name.map_or_else(|| format!("node {}", index.value()), clipped),
            parent,
            has_children: !children.is_empty(),
            place: above * place(node),
        };
        if !object.place.is_finite() {
            return Err(within(&object, "has a transform that is not finite"));
        }
        waiting.extend(children.iter().rev().map(|&it| (it, Some(objects.len()))));
        meshes.extend(mesh.map(|mesh| (objects.len(), mesh)));
        objects.push(object);
    }
    Ok((objects, meshes))
}

fn place(node: &json::Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let turn = (node.rotation).and_then(|turn| glam::Vec4::from(turn.0).try_normalize());
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        turn.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

fn material(material: &json::Material) -> Material {
    let surface = &material.pbr_metallic_roughness;
    let [red, green, blue, alpha] = surface.base_color_factor.0;
    let is_blended = material.alpha_mode == Checked::Valid(AlphaMode::Blend);
    let glow = Vec3::from(material.emissive_factor.0);
    Material {
        name: clipped(material.name.as_deref().unwrap_or_default()),
        colour: Vec3::new(red, green, blue),
        alpha: if is_blended { alpha } else { 1.0 },
        metallic: surface.metallic_factor.0,
        roughness: surface.roughness_factor.0,
        glow: (glow.max_element() > 0.1 && material.emissive_texture.is_none()).then_some(glow),
        is_textured: surface.base_color_texture.is_some(),
    }
}

fn layer_of(image: Index<json::Image>, used: &mut Vec<Index<json::Image>>) -> Result<u8, Cause> {
    if !used.contains(&image) {
        used.push(image);
    }
    match used.iter().position(|&known| known == image) {
        Some(layer @ ..MAX_PICTURES) => Ok(layer as u8),
        _ => Err(format!("has over {MAX_PICTURES} colour textures")),
    }
}

fn pictures(document: &Document, used: &[Index<json::Image>]) -> Result<Pictures, Cause> {
    let file = |&index: &Index<json::Image>| {
        let image = document.get("image", index)?;
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => document.view(view).map(Cow::Borrowed),
            (None, Some(uri)) => document.fetch(uri).map(Cow::Owned),
            (None, None) => Err(format!("has no data for image {}", index.value())),
        }
    };
    let files: Vec<Cow<[u8]>> = used.iter().map(file).collect::<Result<_, _>>()?;
    Pictures::decode(&files.iter().map(|file| &**file).collect::<Vec<_>>())
}

/// The triangles of a primitive. Points and lines have none.
struct Triangles<'a> {
    mode: Checked<Mode>,
    indices: Option<Accessor<'a>>,
    positions: Option<Accessor<'a>>,
    normals: Option<Accessor<'a>>,
    colours: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    material: Option<usize>,
    image: Option<Index<json::Image>>,
}

impl<'a> Triangles<'a> {
    fn new(document: &'a Document, primitive: &Primitive) -> Result<Self, Cause> {
        let open = |index: Option<_>, widths: &[usize]| {
            let accessor = index.map(|index| Accessor::new(document, index, widths));
            accessor.transpose()
        };
        let attribute = |name| primitive.attributes.get(&Checked::Valid(name)).copied();
        let material = primitive.material.map(|it| document.get("material", it));
        let surface = material.transpose()?.map(|it| &it.pbr_metallic_roughness);
        let texture = surface.and_then(|it| it.base_color_texture.as_ref());
        let uvs = texture.and_then(|it| attribute(Semantic::TexCoords(it.tex_coord)));
        let texture =
            (texture.filter(|_| uvs.is_some())).map(|it| document.get("texture", it.index));
        Ok(Self {
            mode: primitive.mode,
            indices: open(primitive.indices, &[1])?,
            positions: open(attribute(Semantic::Positions), &[3])?,
            normals: open(attribute(Semantic::Normals), &[3])?,
            colours: open(attribute(Semantic::Colors(0)), &[3, 4])?,
            uvs: open(uvs, &[2])?,
            material: primitive.material.map(|index| index.value()),
            image: texture.transpose()?.map(|texture| texture.source),
        })
    }

    fn count(&self) -> usize {
        let listed = (self.positions.as_ref()).map(|it| self.indices.as_ref().unwrap_or(it).count);
        match (self.mode, listed) {
            (Checked::Valid(Mode::Triangles), Some(listed)) => listed / 3,
            (Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan), Some(listed)) => {
                listed.saturating_sub(2)
            }
            _ => 0,
        }
    }

    /// One triangle, in the scene's space, unless it has no area.
    fn face(&self, index: usize, colour: Vec3, object: &Object) -> Result<Option<Face>, Cause> {
        let listed = match self.mode {
            Checked::Valid(Mode::TriangleFan) => [index + 1, index + 2, 0],
            Checked::Valid(Mode::TriangleStrip) => {
                [index, index + 1 + index % 2, index + 2 - index % 2]
            }
            _ => [0, 1, 2].map(|corner| 3 * index + corner),
        };
        let (mut corners, mut tint) = ([Corner::default(); 3], Vec3::ZERO);
        for (corner, listed) in corners.iter_mut().zip(listed) {
            let vertex = (self.indices.as_ref()).map_or(Ok(listed), |it| it.whole(listed))?;
            let read = |it: &Option<Accessor>| it.as_ref().map(|it| it.vector(vertex)).transpose();
            *corner = Corner {
                position: read(&self.positions)?.unwrap_or_default().xyz(),
                normal: read(&self.normals)?.unwrap_or_default().xyz(),
                uv: read(&self.uvs)?.unwrap_or_default().xy(),
            };
            corner.uv = corner.uv.clamp(Vec2::splat(-MAX_UV), Vec2::splat(MAX_UV));
            tint += read(&self.colours)?.map_or(Vec3::ONE, Vec4Swizzles::xyz) / 3.0;
        }
        let colour = srgb(colour * tint);
        let mut face = Face { corners, colour };
        face.place(&object.place);
        if !face.area_m2().is_finite() {
            return Err("has a vertex that is too far out".into());
        }
        Ok(face.area_normal().try_normalize().map(|flat| {
            for corner in &mut face.corners {
                corner.normal = corner.normal.normalize_or(flat);
            }
            face
        }))
    }
}
