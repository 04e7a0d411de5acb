//! Lists the stock files and the example pack for embedding, so that adding a vehicle or an arena takes no code.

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
    list_example_pack(&mut code)?;
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("stock.rs"),
        code,
    )?)
}

fn list_example_pack(code: &mut String) -> Result<(), Box<dyn Error>> {
    const PACK: &str = "packs/winter";
    println!("cargo::rerun-if-changed={PACK}");
    let mut files = vec!["pack.toml".to_owned()];
    for folder in ["vehicles", "arenas"] {
        for entry in fs::read_dir(Path::new(PACK).join(folder))? {
            files.push(format!("{folder}/{}", entry?.file_name().to_string_lossy()));
        }
    }
    files.sort();
    writeln!(code, "pub(crate) const EXAMPLE_PACK: &[(&str, &[u8])] = &[")?;
    for file in files {
        let path = format!("/{PACK}/{file}");
        writeln!(
            code,
            "({file:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),"
        )?;
    }
    Ok(writeln!(code, "];")?)
}
