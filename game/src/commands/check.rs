//! `crumple check`.

use crumple_assets::Verdict;
use serde_json::json;

use crate::catalogue;
use crate::cli::Check;
use crate::console::Console;
use crate::failure::Failure;

/// Checks every file, even after a bad one. A file that cannot be read at all is bad usage; one
/// with a mistake in it is a failed check.
pub(super) fn run(options: &Check, console: &mut Console) -> Result<(), Failure> {
    let (mut verdicts, mut bad, mut unreadable) = (Vec::new(), 0, false);
    for path in &options.files {
        let file = path.display().to_string();
        match catalogue::get().check(path) {
            Ok(Verdict { kind, warnings, .. }) => {
                warnings
                    .iter()
                    .for_each(|warning| tracing::warn!("{warning}"));
                console.say(format_args!("{file}: a good {kind}"));
                verdicts
                    .push(json!({ "file": file, "kind": kind.to_string(), "warnings": warnings }));
            }
            Err(error) => {
                let failure = Failure::content(error);
                console.complain(&failure);
                verdicts.push(json!({ "file": file, "error": failure.to_string() }));
                bad += 1;
                let file = if path.is_dir() {
                    &path.join("pack.toml")
                } else {
                    path
                };
                unreadable |= !file.is_file() || std::fs::File::open(file).is_err();
            }
        }
    }
    console.report(json!({ "files": verdicts }));
    let message = format!("{bad} of {} files failed the check", options.files.len());
    match (bad, unreadable) {
        (0, _) => Ok(()),
        (_, false) => Err(Failure::Run(message)),
        (_, true) => Err(Failure::Usage(message)),
    }
}
