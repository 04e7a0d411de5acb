//! One turn of the lobby's loop, in which it also goes from one match to the next.

use std::time::Duration;

use super::company::Heard;
use super::lanes::{Lanes, MAX_MARK};
use super::wire::{Attendance, Fixture};
use super::{Attended, Lobby};
use crate::config::Config;
use crate::game::Game;
use crate::output::{Notice, Output, Refusal};
use crate::session::clock::has_lasted;
use crate::session::update::PAUSE;
use crate::session::{Session, codec};
use crate::status::Status;
use crate::transport::Transport;

/// How long a match waits for those whose seats are reserved. Whoever is slower joins late.
const START_PATIENCE: Duration = Duration::from_secs(10);

/// How long an organiser looks for a match that it has inherited and that nobody seems to hold.
const LOST_PATIENCE: Duration = Duration::from_secs(10);

impl<G: Game + Clone> Lobby<G> {
    /// Like [`Session::update`], for the lobby and its match together.
    pub fn update(
        &mut self,
        now: Duration,
        controls: G::Controls,
        transport: &mut dyn Transport,
    ) -> Vec<Output<G>> {
        if !self.is_gone {
            self.pass_time(now);
            self.receive_and_play(now, controls, transport);
            self.company.note_removals();
            if !self.company.own.is_leaving {
                self.settle_agenda();
                self.tell_of_changes();
            }
            self.mind_match();
            self.begin_match();
            self.company.announce();
            self.company.flush(transport);
            self.is_gone = self.company.own.is_leaving && self.attended.is_none();
        }
        std::mem::take(&mut self.outputs)
    }

    fn pass_time(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(self.updated_at.replace(now).unwrap_or(now));
        if elapsed < PAUSE {
            self.company.now += elapsed;
        } else {
            (self.company.links.peers.values_mut()).for_each(|peer| peer.forget_stamp());
        }
    }

    fn receive_and_play(
        &mut self,
        now: Duration,
        controls: G::Controls,
        transport: &mut dyn Transport,
    ) {
        let mut lanes = Lanes::new(&mut self.company, transport);
        match &mut self.attended {
            Some(it) => (self.outputs).extend(it.session.update(now, controls, &mut lanes)),
            None => while lanes.poll().is_some() {},
        }
        if let Some(id) = self.company.links.close_a_spent_link(self.company.now) {
            self.company.forget(id);
        }
        for heard in std::mem::take(&mut self.company.heard) {
            match heard {
                Heard::Chat(speaker, text) => self.hear(speaker, text),
                Heard::Notice(notice) => self.notify(notice),
            }
        }
    }

    fn notify(&mut self, notice: Notice) {
        self.outputs.push(Output::Notice(notice));
    }

    fn tell_of_changes(&mut self) {
        let agenda = self.company.own.agenda.clone();
        let Some(new) = agenda.filter(|new| Some(new) != self.told_of.as_ref()) else {
            return;
        };
        if new.door.has_removed(&self.company.links.claim) {
            self.notify(Notice::Refused(Refusal::Removed));
            return self.leave();
        }
        if let Some(attended) = &mut self.attended {
            attended.session.context.door = new.door.clone();
        }
        let Some(old) = self.told_of.replace(new.clone()) else {
            return;
        };
        if let Some(member) = (self.member(new.organiser)).filter(|it| it.id.0 != old.organiser) {
            self.notify(Notice::Organiser { name: member.name });
        }
        for removed in (new.door.removed.iter()).filter(|it| !old.door.removed.contains(it)) {
            let name = removed.name.clone();
            self.notify(Notice::Removed { name });
        }
    }

    /// Keeps the session in line with the agenda, and ends it when that has moved on.
    fn mind_match(&mut self) {
        let (fixture, players) = (self.fixture(), self.players_awaited());
        let (now, own) = (self.company.now, &mut self.company.own);
        let Some(attended) = &mut self.attended else {
            return;
        };
        let session = &mut attended.session;
        session.wish.players = players;
        if own.is_leaving || fixture != Some(attended.fixture) {
            attended.is_ending = true;
            session.leave();
        }
        // A member keeps the seat that it was given, and so its colour, for the next match.
        if let Some(seat) = session.seat().filter(|_| !attended.has_had_seat) {
            (attended.has_had_seat, own.profile.wanted_seat) = (true, Some(seat));
        }
        if session.status() == Status::Finished {
            // Unasked, a session finishes only at the last tick wanted.
            own.is_leaving |= !attended.is_ending;
            self.last_stats = session.stats().clone();
            (self.attended, own.attendance) = (None, None);
            return self.outputs.push(Output::Ended);
        }
        let is_unheld =
            session.timeline.is_none() && !session.context.live_peers().any(|it| it.1.has_match());
        if has_lasted(&mut attended.unheld_since, is_unheld, LOST_PATIENCE, now)
            && !attended.is_ending
            && self.end_match().is_ok()
        {
            self.notify(Notice::MatchLost);
        }
    }

    /// How many players the match should wait for before its first tick.
    fn players_awaited(&self) -> usize {
        let (Some(attended), Some(agenda)) = (&self.attended, self.agenda()) else {
            return 1;
        };
        let reserved = &agenda.door.reserved;
        if reserved.is_empty() {
            return attended.fixture.players.into();
        }
        if self.company.now >= attended.began_at + START_PATIENCE {
            return 1;
        }
        let mut coming = self.line_up();
        coming.retain(|(player, _)| reserved.iter().any(|it| it.0 == *player));
        coming.len().clamp(1, reserved.len())
    }

    fn begin_match(&mut self) {
        if self.attended.is_some() || self.company.own.is_leaving {
            return;
        }
        let prepared = self.prepared.take();
        let Some(fixture @ Fixture { id, players }) = self.fixture() else {
            return;
        };
        let mut session = match prepared {
            Some((ours, session)) if ours == id => session,
            _ => Session::joining(self.game.clone(), self.next_config(players.into())),
        };
        session.context.door = self.agenda().map(|it| it.door.clone()).unwrap_or_default();
        session.set_spectating(self.company.own.profile.is_spectating);
        session.create_match();
        self.attended = Some(Attended {
            session,
            fixture,
            began_at: self.company.now,
            unheld_since: None,
            has_had_seat: false,
            is_ending: false,
        });
        self.mark = self.mark % MAX_MARK + 1;
        self.company.own.attendance = Some(Attendance {
            fixture: id,
            mark: self.mark,
        });
        self.company.own.profile.is_ready = false;
        self.outputs.push(Output::Began);
    }

    /// Each session has entropy of its own, so that nothing said to one is of use with another.
    pub(super) fn next_config(&mut self, players: usize) -> Config {
        self.sessions_made += 1;
        let purpose = codec::encode(&("entropy of a session", self.sessions_made));
        Config {
            entropy: *blake3::keyed_hash(&self.config.entropy, &purpose).as_bytes(),
            spectate: self.company.own.profile.is_spectating,
            players,
            ..self.config.clone()
        }
    }
}
