//! One `crumple` process, with a folder of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use super::Checksums;

/// Only a hang takes this long, even on a busy machine. No test passes or fails by speed.
pub(super) const PATIENCE: Duration = Duration::from_secs(90);
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(25);

fn binary() -> PathBuf {
    if let Some(path) = std::env::var_os("CRUMPLE_BIN") {
        return std::path::absolute(path).unwrap();
    }
    let test = std::env::current_exe().unwrap();
    let name = format!("crumple{}", std::env::consts::EXE_SUFFIX);
    let mut beside = test
        .ancestors()
        .skip(1)
        .take(2)
        .map(|folder| folder.join(&name));
    (beside.find(|path| path.is_file()))
        .expect("build the crumple binary first, or set CRUMPLE_BIN")
}

/// Runs a command that needs no network to its end, in a new folder that holds `files`.
pub fn crumple(arguments: &str, files: &[(&str, &str)]) -> Finished {
    let files = files.iter().map(|(name, text)| (*name, text.as_bytes()));
    crumple_with_bytes(arguments, &Vec::from_iter(files))
}

/// Like [`crumple`], for files that are not text.
pub fn crumple_with_bytes(arguments: &str, files: &[(&str, &[u8])]) -> Finished {
    let folder = Folder::new();
    for (name, bytes) in files {
        fs::write(folder.path(name), bytes).unwrap();
    }
    Process::start_in(folder, Command::new("env"), arguments).finish()
}

/// A process's working folder. Its data is in `data`, and what it prints in `stdout` and `stderr`.
#[derive(Clone)]
pub struct Folder(Rc<TempDir>);

impl Folder {
    pub(super) fn new() -> Self {
        Self(Rc::new(TempDir::new().unwrap()))
    }

    /// Where a file in it is.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// A file's text, or nothing if there is no such file yet.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    /// What the process has printed so far, on both streams.
    pub fn printed(&self) -> String {
        self.read("stdout") + &self.read("stderr")
    }

    /// The file `checksums`.
    pub fn checksums(&self) -> Checksums {
        Checksums::parse(&self.read("checksums"))
    }
}

/// A running `crumple`. Dropping it kills it.
pub struct Process {
    child: Child,
    arguments: String,
    /// Its working folder.
    pub folder: Folder,
}

impl Process {
    /// `launcher` runs the rest of its arguments, as `env` does. `arguments` are split at spaces.
    pub fn start(launcher: Command, arguments: &str) -> Self {
        Self::start_in(Folder::new(), launcher, arguments)
    }

    fn start_in(folder: Folder, mut launcher: Command, arguments: &str) -> Self {
        launcher.arg(binary()).args(arguments.split_whitespace());
        launcher.current_dir(folder.path("."));
        launcher.env("XDG_DATA_HOME", folder.path("data"));
        launcher.stdin(Stdio::null());
        launcher.stdout(File::create(folder.path("stdout")).unwrap());
        launcher.stderr(File::create(folder.path("stderr")).unwrap());
        Self {
            child: launcher.spawn().unwrap(),
            arguments: arguments.to_owned(),
            folder,
        }
    }

    /// The files that it has mapped, libraries among them, and then the names of its threads.
    pub fn contents(&self) -> String {
        let process = PathBuf::from(format!("/proc/{}", self.child.id()));
        let threads = fs::read_dir(process.join("task")).unwrap().flatten();
        let names = threads.map(|thread| thread.path().join("comm"));
        let files = std::iter::once(process.join("maps")).chain(names);
        files
            .filter_map(|file| fs::read_to_string(file).ok())
            .collect()
    }

    /// Sends it the signal with this name, such as `INT` or `STOP`.
    pub fn signal(&self, name: &str) {
        let mut kill = Command::new("kill");
        kill.args(["-s", name, &self.child.id().to_string()]);
        assert!(kill.status().unwrap().success());
    }

    /// How much memory it holds.
    pub fn resident_kb(&self) -> u64 {
        super::resident_kb_of(self.child.id())
    }

    /// Waits until `condition` holds. Fails if the process ends first.
    pub fn wait_until(&mut self, what: &str, mut condition: impl FnMut(&Folder) -> bool) {
        let started = Instant::now();
        loop {
            let has_ended = self.child.try_wait().unwrap().is_some();
            if condition(&self.folder) {
                return;
            }
            assert!(
                !has_ended && started.elapsed() < PATIENCE,
                "never saw {what}"
            );
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Waits until it has printed `text`, on either stream.
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_until(text, |folder| folder.printed().contains(text));
    }

    /// Waits until its file `checksums` has reached `tick`.
    pub fn wait_for_tick(&mut self, tick: u32) {
        let what = format!("tick {tick}");
        self.wait_until(&what, |folder| folder.checksums().last_tick() >= Some(tick));
    }

    /// Waits until it has played `ticks` beyond where it is now, and returns the tick reached.
    pub fn play_on(&mut self, ticks: u32) -> u32 {
        // A joiner's ticks begin wherever the match is.
        self.wait_for_tick(0);
        let tick = self.folder.checksums().last_tick().unwrap_or(0) + ticks;
        self.wait_for_tick(tick);
        tick
    }

    /// Presses Ctrl-C, and expects a clean exit.
    pub fn stop(self) -> Finished {
        self.signal("INT");
        self.finish().succeeded()
    }

    /// Kills it with no warning.
    pub fn kill(self) -> Folder {
        self.folder.clone()
    }

    /// Waits for it to end by itself.
    pub fn finish(mut self) -> Finished {
        let started = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                let finished = Finished {
                    status: status.code(),
                    folder: self.folder.clone(),
                };
                assert!(!finished.stderr().contains("panicked"));
                return finished;
            }
            assert!(started.elapsed() < PATIENCE, "it never ended");
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

impl Drop for Process {
    /// The test runner shows what this prints only if the test fails.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        eprint!(
            "--- crumple {}\n{}",
            self.arguments,
            self.folder.read("stderr")
        );
    }
}

/// A `crumple` that has ended.
pub struct Finished {
    /// Its exit status, unless a signal ended it.
    pub status: Option<i32>,
    /// Its working folder.
    pub folder: Folder,
}

impl Finished {
    /// What it printed on standard error.
    pub fn stderr(&self) -> String {
        self.folder.read("stderr")
    }

    /// Its standard output, which must be one JSON value.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.folder.read("stdout")).unwrap()
    }

    /// A whole number in its JSON.
    pub fn count(&self, field: &str) -> u64 {
        let count = self.json()[field].as_u64();
        count.unwrap_or_else(|| panic!("{field} is not a count"))
    }

    /// Expects exit status 0.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr());
        self
    }

    /// Expects this exit status, and one message, which holds `text`.
    #[track_caller]
    pub fn assert_failed(&self, status: i32, text: &str) {
        let stderr = self.stderr();
        assert_eq!(self.status, Some(status), "{stderr}");
        assert!(stderr.contains(text), "{text:?} is not in:\n{stderr}");
        assert!(stderr.matches("error:").count() <= 1, "{stderr}");
    }
}
