//! An X server for a real window, and real keys and clicks on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::{Folder, Machine, Process};

/// An X server that only its machine can reach.
pub struct Screen<'a> {
    machine: &'a Machine<'a>,
    server: Child,
    display: String,
}

impl<'a> Screen<'a> {
    /// Starts one of 320x180 pixels.
    pub fn on(machine: &'a Machine<'a>) -> Self {
        let mut server = machine.launcher();
        server.args(
            "Xvfb -displayfd 1 -screen 0 320x180x24 -nolisten tcp -nolisten unix -noreset"
                .split(' '),
        );
        let mut server = server.stdout(Stdio::piped()).spawn().unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self {
            machine,
            server,
            display: format!(":{}", number.trim()),
        }
    }

    /// A command that runs the rest of its arguments with this display.
    pub fn launcher(&self) -> Command {
        let mut launcher = without_display(self.machine);
        launcher.env("DISPLAY", &self.display);
        launcher
    }

    /// Starts `crumple`, and gives its window the keyboard. Its log says what its menus show.
    pub fn open(&self, arguments: &str) -> Process {
        let mut launcher = self.launcher();
        launcher.env(
            "CRUMPLE_LOG",
            "crumple=info,crumple::window=debug,bevy=error",
        );
        let mut window = Process::start(launcher, arguments);
        window.wait_until("a window", |_| {
            self.xdotool("search --onlyvisible --name Crumple windowfocus")
        });
        window
    }

    /// Says whether the commands, which are split at spaces, succeeded.
    pub fn xdotool(&self, commands: &str) -> bool {
        let mut xdotool = self.launcher();
        xdotool.arg("xdotool").args(commands.split(' '));
        xdotool.output().unwrap().status.success()
    }

    /// Clicks the widget with this label, once the window has `page` open and the widget is on it.
    pub fn click(&self, window: &mut Process, page: &str, label: &str) {
        let mut place = None;
        window.wait_until(&format!("{label} on {page}"), |folder| {
            place = widget_place(&since_page(folder, page).unwrap_or_default(), label);
            place.is_some()
        });
        assert!(self.xdotool(&format!("mousemove {} click 1", place.unwrap())));
    }

    /// Sends the server the signal with this name.
    pub fn signal(&self, name: &str) {
        let status = Command::new("kill")
            .args(["-s", name, &self.server.id().to_string()])
            .status();
        assert!(status.unwrap().success());
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

impl Process {
    /// Waits until its window has this page of the menu open, or none for `"None"`.
    pub fn wait_for_page(&mut self, page: &str) {
        self.wait_until(page, |folder| since_page(folder, page).is_some());
    }
}

/// The log since the last page opened, if that is `page`.
fn since_page(folder: &Folder, page: &str) -> Option<String> {
    let log = folder.read("stderr");
    let (_, since) = log.rsplit_once(" page: ")?;
    let (name, rest) = since.split_once('\n')?;
    (name == page || name == format!("Some({page})")).then(|| rest.to_owned())
}

fn widget_place(log: &str, label: &str) -> Option<String> {
    let (_, widgets) = log.rsplit_once(" widgets: ")?;
    let (_, after) = widgets.split_once(&format!("{label:?}@"))?;
    Some(after.split_once(';')?.0.replace(',', " "))
}

/// A command that runs the rest of its arguments on the machine, with no display.
pub fn without_display(machine: &Machine) -> Command {
    let mut launcher = machine.launcher();
    launcher
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    launcher
}
