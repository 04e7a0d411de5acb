//! Other people's servers, each run in the foreground on a machine of a private network.
//!
//! coturn and nginx get the settings that the manual gives, so those are tested too.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::time::Instant;

use super::running::{PATIENCE, POLL_INTERVAL};
use super::{Folder, Machine};

const MANUAL: &str = include_str!("../../../docs/hosting.md");

fn from_manual(language: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// A running server. Dropping it kills it.
pub struct Daemon {
    child: Child,
    /// Its working folder. What it prints is in `log`.
    pub folder: Folder,
}

impl Daemon {
    /// Runs a shell script that ends by becoming the server, and waits until that has `port` open.
    pub(super) fn start(machine: &Machine, settings: &str, script: &str, port: u16) -> Self {
        let folder = Folder::new();
        fs::write(folder.path("settings"), settings).unwrap();
        let log = File::create(folder.path("log")).unwrap();
        let mut launcher = machine.launcher();
        launcher
            .args(["sh", "-ec", script])
            .current_dir(folder.path("."));
        launcher
            .stdin(Stdio::null())
            .stdout(log.try_clone().unwrap())
            .stderr(log);
        let child = launcher.spawn().unwrap();
        let (mut daemon, started) = (Self { child, folder }, Instant::now());
        let is_open =
            |table| (machine.namespace.proc_net(table)).contains(&format!(":{port:04X} "));
        while !["udp", "tcp"].into_iter().any(is_open) {
            let is_running = daemon.child.try_wait().unwrap().is_none();
            assert!(
                is_running && started.elapsed() < PATIENCE,
                "failed: {script}"
            );
            std::thread::sleep(POLL_INTERVAL);
        }
        daemon
    }

    /// coturn, with `secret` in the file `secret` for a signalling server to read.
    pub fn coturn(machine: &Machine, secret: &str) -> Self {
        let settings = from_manual("ini").replace("SECRET", secret);
        let script = format!(
            "echo {secret} > secret
            exec turnserver -c $PWD/settings --listening-ip {} --relay-threads 1 \
                --pidfile pid --db $PWD/db --log-file stdout --verbose",
            machine.address()
        );
        Self::start(machine, &settings, &script, 3478)
    }

    /// nginx, ending TLS for a signalling server beside it. Its authority's certificate is `authority.pem`.
    pub fn nginx(machine: &Machine) -> Self {
        let site = from_manual("nginx").replace("/etc/ssl/crumple/", "");
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path .;"))
            .concat();
        let settings = format!(
            "daemon off; master_process off; user root; pid pid; events {{}}
            http {{ access_log /dev/stdout; {temporary} {site} }}"
        );
        let script = format!(
            "new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
            $new -subj /CN=authority -keyout authority.key -out authority.pem
            $new -subj /CN=server -keyout key.pem -out certificate.pem \
                -CA authority.pem -CAkey authority.key \
                -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:{}
            exec nginx -e stderr -p $PWD -c $PWD/settings",
            machine.address()
        );
        Self::start(machine, &settings, &script, 443)
    }
}

impl Drop for Daemon {
    /// The test runner shows what this prints only if the test fails.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprint!("--- a server\n{}", self.folder.read("log"));
        }
    }
}
