//! Lists the stock files for embedding, so that adding a vehicle or an arena takes no code.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut code = String::new();
    for folder in ["vehicles", "arenas"] {
        println!("cargo::rerun-if-changed=stock/{folder}");
        let mut names = Vec::new();
        for entry in fs::read_dir(Path::new("stock").join(folder))? {
            names.extend(
                entry?
                    .file_name()
                    .to_string_lossy()
                    .strip_suffix(".toml")
                    .map(str::to_owned),
            );
        }
        names.sort();
        writeln!(
            code,
            "const {}: &[(&str, &str)] = &[",
            folder.to_uppercase()
        )?;
        for name in names {
            let path = format!("/stock/{folder}/{name}.toml");
            writeln!(
                code,
                "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
            )?;
        }
        writeln!(code, "];")?;
    }
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("stock.rs"),
        code,
    )?)
}
