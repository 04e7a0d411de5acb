//! A glTF file's JSON, and the bytes that it refers to.

use std::borrow::Cow;
use std::cell::Cell;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gltf::json::root::Get;
use gltf::json::{Index, Root, buffer};

use crate::model::Cause;

/// The most that a model and the files that it names may take together.
pub(in crate::model) const MAX_FILE_BYTES: usize = 32 << 20;
/// Parsed JSON takes up to a hundred times the room of its text, so its parts are counted first.
const MAX_JSON_OBJECTS: usize = 100_000;
const MAX_JSON_VALUES: usize = 500_000;
const MAX_BUFFERS: usize = 64;
const GLB_HEADER_BYTES: u32 = 12;
/// How much of a name or a URI is kept.
const MAX_NAME_CHARS: usize = 96;
/// A file may require these, as it looks nearly right without them.
const HARMLESS_EXTENSIONS: [&str; 4] = [
    "KHR_materials_",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Reads a file by its path from the model's folder, up to a number of bytes.
pub(in crate::model) type Beside<'a> = &'a dyn Fn(&str, usize) -> Result<Vec<u8>, Cause>;

pub(super) struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    beside: Beside<'a>,
    /// What is left of [`MAX_FILE_BYTES`].
    allowance: Cell<usize>,
}

impl<'a> Document<'a> {
    pub(super) fn open(file: &'a [u8], beside: Beside<'a>) -> Result<Self, Cause> {
        let (json, mut binary) = split(file)?;
        let mut document = Self {
            root: parse(&json)?,
            buffers: Vec::new(),
            beside,
            allowance: MAX_FILE_BYTES.saturating_sub(file.len()).into(),
        };
        if document.root.buffers.len() > MAX_BUFFERS {
            return Err(format!("has over {MAX_BUFFERS} buffers"));
        }
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let bytes = match &buffer.uri {
                Some(uri) => document.fetch(uri)?.into(),
                None => (binary.take()).ok_or_else(|| format!("has no data for buffer {index}"))?,
            };
            document.buffers.push(bytes);
        }
        Ok(document)
    }

    /// `kind` is what the manual of glTF calls it.
    pub(super) fn get<T>(&self, kind: &str, index: Index<T>) -> Result<&T, Cause>
    where
        Root: Get<T>,
    {
        let missing = || format!("refers to {kind} {}, which is not there", index.value());
        self.root.get(index).ok_or_else(missing)
    }

    pub(super) fn view(&self, index: Index<buffer::View>) -> Result<&[u8], Cause> {
        let view = self.get("buffer view", index)?;
        self.get("buffer", view.buffer)?;
        let bytes = || {
            let start = usize::try_from(view.byte_offset.unwrap_or_default().0).ok()?;
            let length = usize::try_from(view.byte_length.0).ok()?;
            self.buffers[view.buffer.value()]
                .get(start..)?
                .get(..length)
        };
        bytes().ok_or_else(|| format!("has buffer view {} outside its buffer", index.value()))
    }

    /// The bytes in a URI itself, or in the file beside the model that it names.
    pub(super) fn fetch(&self, uri: &str) -> Result<Vec<u8>, Cause> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").unwrap_or(("", "?"));
            let bytes = BASE64_STANDARD.decode(text).ok();
            return bytes.ok_or_else(|| "has a data URI that is not base64".into());
        }
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let is_plain = |step: &str| !matches!(step, "" | "..") && !step.contains([':', '\0']);
        if !path.split(['/', '\\']).all(is_plain) {
            return Err(format!(
                "refers to {:?}, and may use only files in its own folder or below it",
                clipped(uri)
            ));
        }
        let bytes = (self.beside)(&path, self.allowance.get())?;
        (self.allowance).update(|left| left.saturating_sub(bytes.len()));
        Ok(bytes)
    }
}

pub(super) fn clipped(text: &str) -> String {
    text.chars().take(MAX_NAME_CHARS).collect()
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(file: &[u8]) -> Result<Chunks<'_>, Cause> {
    if !file.starts_with(b"glTF") {
        let json = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        return Ok((json.into(), None));
    }
    // The crate subtracts the header from this length unchecked.
    let length = file.get(8..).and_then(|rest| rest.first_chunk().copied());
    if length.map_or(0, u32::from_le_bytes) < GLB_HEADER_BYTES {
        return Err("is a damaged GLB file: its header is cut short".into());
    }
    let glb = gltf::Glb::from_slice(file);
    let glb = glb.map_err(|error| format!("is a damaged GLB file: {error}"))?;
    Ok((glb.json, glb.bin))
}

fn parse(json: &[u8]) -> Result<Root, Cause> {
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err("is neither glTF nor GLB".into());
    }
    let (mut objects, mut values) = (0, 0);
    for byte in json {
        match byte {
            b'{' => objects += 1,
            b',' | b'[' => values += 1,
            _ => {}
        }
    }
    if objects > MAX_JSON_OBJECTS || values > MAX_JSON_VALUES {
        return Err(format!(
            "has JSON of over {MAX_JSON_OBJECTS} objects or {MAX_JSON_VALUES} values"
        ));
    }
    let root = Root::from_slice(json).map_err(|error| {
        let error = clipped(&error.to_string());
        format!("is not valid glTF: {}", error.escape_debug())
    })?;
    if !root.asset.version.starts_with("2.") {
        let version = clipped(&root.asset.version);
        return Err(format!("is glTF {version:?}, and must be glTF 2"));
    }
    let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|it| name.starts_with(it));
    match root.extensions_required.iter().find(|it| !is_harmless(it)) {
        Some(name) => Err(format!(
            "needs the extension {:?}; export it without compression",
            clipped(name)
        )),
        None => Ok(root),
    }
}
