//! `crumple new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crumple_assets::template;
use serde_json::json;

use crate::catalogue;
use crate::cli::New;
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;

type Template = fn(&str, &str) -> Result<String, crumple_assets::Error>;

pub(super) fn run(what: &New, data_dir: &DataDir, console: &mut Console) -> Result<(), Failure> {
    let (path, next) = match what {
        New::Vehicle { name, from } => (
            file(name, from, template::vehicle)?,
            "play --watch --vehicle",
        ),
        New::Arena { name, from } => (file(name, from, template::arena)?, "play --watch --arena"),
        New::Pack { name } => (pack(name, data_dir)?, "check"),
    };
    let shown = path.display().to_string();
    let quote = if shown.contains(' ') { "\"" } else { "" };
    console.say(format_args!(
        "Wrote {shown}. Change it as you like, and try it with:\n    crumple {next} {quote}{shown}{quote}"
    ));
    console.report(json!({ "path": shown }));
    Ok(())
}

fn file(name: &Path, stock: &str, template: Template) -> Result<PathBuf, Failure> {
    let path = match name.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => name.to_owned(),
        _ => name.with_added_extension("toml"),
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = template(stock, &name).map_err(Failure::content)?;
    write_new(&path, text.as_bytes()).map(|()| path)
}

fn pack(name: &str, data_dir: &DataDir) -> Result<PathBuf, Failure> {
    if name.starts_with('.') || name.contains(['/', '\\', ':']) {
        let rule = "a pack's name has no slash or colon, and no dot in front";
        return Err(Failure::Usage(format!("{name:?} will not do: {rule}")));
    }
    let files = template::pack(name).map_err(Failure::content)?;
    let folder = data_dir.folder(catalogue::FOLDER)?.join(name);
    fs::create_dir(&folder).map_err(|cause| refusal(&folder, &cause))?;
    for (file, bytes) in files {
        let path = folder.join(file);
        let inner = path.parent().unwrap_or(&folder);
        fs::create_dir_all(inner).map_err(|cause| refusal(inner, &cause))?;
        write_new(&path, &bytes)?;
    }
    Ok(folder)
}

fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    File::create_new(path)
        .and_then(|mut file| file.write_all(bytes))
        .map_err(|cause| refusal(path, &cause))
}

fn refusal(path: &Path, cause: &io::Error) -> Failure {
    match cause.kind() {
        io::ErrorKind::AlreadyExists => Failure::Usage(format!(
            "{} exists already; choose another name",
            path.display()
        )),
        _ => Failure::unwritable(path, cause),
    }
}
