//! Parsers for the values of options.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use crumple_net::signalling::{DEFAULT_PORT, Password};
use crumple_net::{TICKS_PER_SECOND, Tick};
use crumple_sim::{BotLevel, Mode, clean_name};

const MAX_SECONDS: u32 = 30 * 24 * 60 * 60;
pub(super) const MAX_TICKS: Tick = MAX_SECONDS * TICKS_PER_SECOND;

pub(super) fn mode() -> impl TypedValueParser<Value = Mode> {
    one_of(Mode::PLAYABLE, Mode::name)
}

pub(super) fn bot_level() -> impl TypedValueParser<Value = BotLevel> {
    one_of(BotLevel::ALL, BotLevel::name)
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |wanted| {
        let found = choices.iter().copied().find(|&it| name(it) == wanted);
        found.ok_or("there is no such choice")
    })
}

pub(super) fn duration_ticks(text: &str) -> Result<Tick, String> {
    let seconds: f64 = text.parse().unwrap_or(f64::NAN);
    let ticks = (seconds * f64::from(TICKS_PER_SECOND)).round();
    if (1.0..=f64::from(MAX_TICKS)).contains(&ticks) {
        Ok(ticks as Tick)
    } else {
        Err(format!("expected seconds, above 0 and up to {MAX_SECONDS}"))
    }
}

/// A percentage, as a share from 0 to 1.
pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.parse().ok().filter(|it| (0.0..=100.0).contains(it));
    percent
        .map(|it: f64| it / 100.0)
        .ok_or("expected a number from 0 to 100")
}

pub(super) fn name(text: &str) -> Result<String, &'static str> {
    let name = clean_name(text);
    if name.trim().is_empty() {
        return Err("a name needs something to show");
    }
    Ok(name)
}

pub(super) fn password(text: &str) -> Result<Password, &'static str> {
    (!text.is_empty())
        .then(|| Password::new(text))
        .ok_or("a password cannot be empty")
}

pub(super) fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.replacen("localhost", "127.0.0.1", 1);
    let from_ip = |ip: IpAddr| SocketAddr::new(ip, DEFAULT_PORT);
    let from_port = |port: u16| SocketAddr::from((Ipv4Addr::UNSPECIFIED, port));
    (text.parse().ok())
        .or_else(|| text.trim_matches(['[', ']']).parse().ok().map(from_ip))
        .or_else(|| text.trim_start_matches(':').parse().ok().map(from_port))
        .ok_or("expected IP:PORT, an IP address or a port, such as 0.0.0.0:3536")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listen_address_may_leave_out_either_half() {
        for (text, address) in [
            ("10.0.0.2:4000", "10.0.0.2:4000"),
            ("10.0.0.2", "10.0.0.2:3536"),
            ("4000", "0.0.0.0:4000"),
            (":4000", "0.0.0.0:4000"),
            ("localhost:4000", "127.0.0.1:4000"),
            ("::1", "[::1]:3536"),
            ("[::]", "[::]:3536"),
        ] {
            assert_eq!(listen_address(text), Ok(address.parse().unwrap()));
        }
        assert!(listen_address("10.0.0.2:70000").is_err());
    }

    #[test]
    fn a_name_is_judged_once_it_is_clean() {
        assert_eq!(name(" Ada\n"), Ok("Ada".into()));
        assert!(name("\u{200b}\u{202e}").is_err());
    }

    #[test]
    fn numbers_out_of_range_are_refused() {
        assert_eq!(duration_ticks("1.5"), Ok(90));
        assert_eq!(share("2.5"), Ok(0.025));
        for text in ["nan", "inf", "-1", "1e30", "soon"] {
            assert!(duration_ticks(text).is_err(), "{text}");
            assert!(share(text).is_err(), "{text}");
        }
    }
}
