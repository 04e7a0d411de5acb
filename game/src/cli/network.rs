//! The options of rooms and of the servers that keep them. No message about one repeats its value.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use clap::{Arg, Args, Command};
use crumple_net::signalling::{
    IceError, IceServers, Password, RelayRate, ServerConfig, StunServer, TurnIssuer, TurnServer,
};

use super::values;
use crate::failure::Failure;

const MAX_SECRET_BYTES: usize = 1024;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Room")]
pub(crate) struct RoomOptions {
    /// The room's password
    #[arg(long, value_parser = Discreet(values::password), allow_hyphen_values = true)]
    pub password: Option<Password>,
    /// A second password, with which others may only watch
    #[arg(long, value_name = "PASSWORD", value_parser = Discreet(values::password), allow_hyphen_values = true)]
    pub spectator_password: Option<Password>,
    /// A STUN server, for direct links between networks; the first four are used [default: none]
    #[arg(long, value_name = "HOST[:PORT]")]
    pub stun: Vec<StunServer>,
    /// A TURN server, which relays links that have no direct route [default: none]
    #[arg(long, value_name = "[USER:PASSWORD@]HOST[:PORT]", value_parser = Discreet(Turn::from_str))]
    turn: Option<Turn>,
}

#[derive(Clone)]
enum Turn {
    WithLogin(TurnServer),
    Bare(String),
}

impl FromStr for Turn {
    type Err = IceError;

    fn from_str(text: &str) -> Result<Self, IceError> {
        if text.contains('@') {
            return text.parse().map(Self::WithLogin);
        }
        TurnIssuer::new(text, &[]).map(|_| Self::Bare(text.to_owned()))
    }
}

impl RoomOptions {
    /// Those that need no secret of a server's.
    pub(crate) fn ice(&self) -> IceServers {
        let turn = match &self.turn {
            Some(Turn::WithLogin(server)) => Some(server.clone()),
            _ => None,
        };
        IceServers::new(self.stun.clone(), turn)
    }

    pub(crate) fn check(&self, has_turn_secret: bool) -> Result<(), Failure> {
        let has_bare_turn = matches!(self.turn, Some(Turn::Bare(_)));
        let mistake = match (&self.password, &self.spectator_password) {
            (None, Some(_)) => "--spectator-password needs a --password for the players",
            (Some(players), Some(spectators)) if players == spectators => {
                "the spectators' password must differ from the players'"
            }
            _ if has_bare_turn && !has_turn_secret => {
                "--turn needs USER:PASSWORD@ before the host or, on a server, --turn-secret-file"
            }
            _ if has_turn_secret && !has_bare_turn => {
                "--turn-secret-file needs --turn HOST[:PORT], with no login"
            }
            _ => return Ok(()),
        };
        Err(Failure::Usage(mistake.to_owned()))
    }
}

/// What `host` and `signal` share.
#[derive(Args)]
pub(crate) struct ServerOptions {
    /// Where to listen: IP:PORT, an IP or a port
    #[arg(long, value_name = "ADDR", default_value = "0.0.0.0:3536", value_parser = values::listen_address)]
    pub listen: SocketAddr,
    /// The most kbit/s to relay for each peer that lacks a direct link; 0 relays nothing
    #[arg(long, value_name = "KBIT", default_value_t = RelayRate::default().kbit_per_s(), value_parser = relay_rate)]
    relay_rate: u32,
    /// Give each peer a short-lived login for --turn, made from the secret in this file
    #[arg(long, value_name = "FILE")]
    turn_secret_file: Option<PathBuf>,
}

impl ServerOptions {
    pub(crate) fn at(listen: SocketAddr) -> Self {
        Self {
            listen,
            relay_rate: RelayRate::default().kbit_per_s(),
            turn_secret_file: None,
        }
    }

    pub(crate) fn config(&self, room: &RoomOptions) -> Result<ServerConfig, Failure> {
        room.check(self.turn_secret_file.is_some())?;
        let mut config = ServerConfig::default();
        config.limits.relay = RelayRate::from_kbit_per_s(self.relay_rate);
        config.ice = room.ice();
        config.password.clone_from(&room.password);
        (config.spectator_password).clone_from(&room.spectator_password);
        if let (Some(Turn::Bare(server)), Some(path)) = (&room.turn, &self.turn_secret_file) {
            let issuer = TurnIssuer::new(server, read_secret(path)?.as_bytes());
            config.turn_issuer = Some(issuer.map_err(Failure::run)?);
        }
        Ok(config)
    }
}

fn relay_rate(text: &str) -> Result<u32, String> {
    let (least, most) = RelayRate::KBIT_PER_S.into_inner();
    let is_allowed = |&rate: &u32| rate == 0 || RelayRate::from_kbit_per_s(rate).is_some();
    (text.parse().ok().filter(is_allowed)).ok_or(format!("expected 0, or {least} to {most}"))
}

fn read_secret(path: &Path) -> Result<String, Failure> {
    let mut text = String::new();
    File::open(path)
        .and_then(|file| {
            file.take(MAX_SECRET_BYTES as u64 + 1)
                .read_to_string(&mut text)
        })
        .map_err(|cause| Failure::unreadable(path, &cause))?;
    let secret = text.trim_start_matches('\u{feff}').trim();
    if secret.is_empty() || text.len() > MAX_SECRET_BYTES || secret.contains(char::is_control) {
        let expected = format!("expected one line of up to {MAX_SECRET_BYTES} bytes, in UTF-8");
        return Err(Failure::unreadable(path, &expected));
    }
    Ok(secret.to_owned())
}

/// A parser for a value that may hold a secret, which clap's own message would repeat.
#[derive(Clone)]
pub(super) struct Discreet<F>(pub F);

impl<F, T, E> TypedValueParser for Discreet<F>
where
    F: Fn(&str) -> Result<T, E> + Clone + Send + Sync + 'static,
    T: Clone + Send + Sync + 'static,
    E: Display,
{
    type Value = T;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        self.0(&value.to_string_lossy()).map_err(|reason| {
            let name = argument.map(Arg::to_string).unwrap_or_default();
            let message = format!("invalid value for '{name}': {reason}\n");
            clap::Error::raw(ErrorKind::ValueValidation, message).with_cmd(command)
        })
    }
}
