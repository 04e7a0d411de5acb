//! Reads a pack of cases from standard input, and writes their trace to standard output.

use std::error::Error;
use std::process::ExitCode;

#[cfg(not(target_arch = "wasm32"))]
mod host {
    use std::io::{self, Read, Write};

    pub(crate) fn read() -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    }

    pub(crate) fn write(text: &str) -> io::Result<()> {
        io::stdout().write_all(text.as_bytes())
    }
}

/// The browser's target has no streams, so `node/run.js` lends it some.
#[cfg(target_arch = "wasm32")]
mod host {
    use std::{io, iter};

    #[expect(unsafe_code, reason = "only numbers cross, and no memory is shared")]
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// -1 at the end.
        safe fn read_byte() -> i32;
        safe fn write_byte(byte: u32);
    }

    pub(crate) fn read() -> io::Result<Vec<u8>> {
        Ok(iter::from_fn(|| u8::try_from(read_byte()).ok()).collect())
    }

    pub(crate) fn write(text: &str) -> io::Result<()> {
        text.bytes().for_each(|byte| write_byte(byte.into()));
        Ok(())
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    Ok(host::write(&crumple_golden::trace(&host::read()?)?)?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = host::write(&format!("error: {error}\n"));
            ExitCode::FAILURE
        }
    }
}
