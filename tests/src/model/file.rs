//! Writes a glTF file.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::shapes::{Triangle, Vertex};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
/// Numbers are rounded to this, so that the file is the same whatever library works out a sine.
const STEPS: f32 = 4096.0;

/// A model that is being made. Tests spoil it through its fields.
#[derive(Clone)]
pub struct Gltf {
    /// Everything but the buffer.
    pub json: Value,
    /// The one buffer.
    pub binary: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [] }] }),
            binary: Vec::new(),
        }
    }
}

impl Gltf {
    /// Adds to one of the file's lists, and gives the index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        append(&mut self.json[list], entry)
    }

    /// Adds a material of a linear colour.
    pub fn material(
        &mut self,
        name: &str,
        colour: [f64; 3],
        metallic: f64,
        roughness: f64,
    ) -> usize {
        let [red, green, blue] = colour;
        let surface = json!({
            "baseColorFactor": [red, green, blue, 1], "metallicFactor": metallic, "roughnessFactor": roughness,
        });
        self.push(
            "materials",
            json!({ "name": name, "pbrMetallicRoughness": surface }),
        )
    }

    /// Adds a material whose colour is an image file.
    pub fn textured(&mut self, name: &str, image: &[u8]) -> usize {
        let view = self.view(image);
        let source = self.push(
            "images",
            json!({ "bufferView": view, "mimeType": "image/png" }),
        );
        let index = self.push("textures", json!({ "source": source }));
        let surface = json!({ "baseColorTexture": { "index": index }, "metallicFactor": 0 });
        self.push(
            "materials",
            json!({ "name": name, "pbrMetallicRoughness": surface }),
        )
    }

    /// Adds a mesh, with a primitive for each material and its triangles.
    pub fn mesh(&mut self, primitives: &[(usize, Vec<Triangle>)]) -> usize {
        let primitives: Vec<_> = (primitives.iter())
            .map(|(material, triangles)| self.primitive(*material, triangles))
            .collect();
        self.push("meshes", json!({ "primitives": primitives }))
    }

    /// Adds a node to another, or else to the scene.
    pub fn node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.push("nodes", node);
        let siblings = match parent {
            Some(parent) => &mut self.json["nodes"][parent]["children"],
            None => &mut self.json["scenes"][0]["nodes"],
        };
        append(siblings, index.into());
        index
    }

    /// Adds a node with a mesh of its own.
    pub fn object(
        &mut self,
        parent: Option<usize>,
        name: &str,
        primitives: &[(usize, Vec<Triangle>)],
    ) -> usize {
        let mesh = self.mesh(primitives);
        self.node(parent, json!({ "name": name, "mesh": mesh }))
    }

    /// As one GLB file.
    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json.get("buffers").is_none() {
            json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        }
        let chunk = |kind: &[u8], mut bytes: Vec<u8>, padding: u8| {
            bytes.resize(bytes.len().next_multiple_of(4), padding);
            [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
        };
        let json = chunk(b"JSON", json.to_string().into_bytes(), b' ');
        let binary = chunk(b"BIN\0", self.binary.clone(), 0);
        let length = (12 + json.len() + binary.len()) as u32;
        [b"glTF\x02\0\0\0", &length.to_le_bytes()[..], &json, &binary].concat()
    }

    /// As text that has its buffer at a URI.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len(), "uri": uri }]);
        json.to_string().into_bytes()
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        (self.binary).resize(self.binary.len().next_multiple_of(4), 0);
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, bytes: &[u8], count: usize, shape: &str, component: u32) -> usize {
        let view = self.view(bytes);
        let accessor = json!({ "bufferView": view, "count": count, "type": shape, "componentType": component });
        self.push("accessors", accessor)
    }

    fn primitive(&mut self, material: usize, triangles: &[Triangle]) -> Value {
        let (mut vertices, mut known) = (Vec::<[f32; 8]>::new(), HashMap::new());
        let index_of = |&Vertex {
                            position,
                            normal,
                            uv,
                        }: &Vertex| {
            let (at, way) = (position, normal);
            let vertex = [at.x, at.y, at.z, way.x, way.y, way.z, uv.x, uv.y];
            let vertex = vertex.map(|number| (number * STEPS).round() / STEPS + 0.0);
            *known.entry(vertex.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let indices: Vec<u32> = triangles.iter().flatten().map(index_of).collect();
        let mut attribute = |columns: std::ops::Range<usize>| {
            let numbers = vertices.iter().flat_map(|vertex| &vertex[columns.clone()]);
            let bytes: Vec<u8> = numbers.flat_map(|number| number.to_le_bytes()).collect();
            self.accessor(
                &bytes,
                vertices.len(),
                &format!("VEC{}", columns.len()),
                FLOAT,
            )
        };
        let positions = attribute(0..3);
        let mut attributes = json!({ "POSITION": positions, "NORMAL": attribute(3..6) });
        if vertices.iter().any(|vertex| vertex[6..] != [0.0; 2]) {
            attributes["TEXCOORD_0"] = attribute(6..8).into();
        }
        let corners = || vertices.iter().map(|vertex| Vec3::from_slice(vertex));
        self.json["accessors"][positions]["min"] = json!(corners().reduce(Vec3::min));
        self.json["accessors"][positions]["max"] = json!(corners().reduce(Vec3::max));
        let (width, component) = match vertices.len() {
            ..0xffff => (2, UNSIGNED_SHORT),
            _ => (4, UNSIGNED_INT),
        };
        let bytes = indices
            .iter()
            .flat_map(|it| it.to_le_bytes().into_iter().take(width));
        let indices = self.accessor(&Vec::from_iter(bytes), indices.len(), "SCALAR", component);
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }
}

fn append(list: &mut Value, entry: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(entry);
    list.len() - 1
}

/// A PNG file, with the sRGB colour of each pixel from its column and row.
pub fn png([width, height]: [u32; 2], mut colour: impl FnMut(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let pixels = (0..width * height).flat_map(|at| colour(at % width, at / width));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&Vec::from_iter(pixels)).unwrap();
    writer.finish().unwrap();
    file
}
