//! Who the organiser is, and how its agenda reaches everyone.
//!
//! Every member shows its copy of the agenda. Only the organiser changes its own; the rest copy
//! the organiser's, or that of someone who hears it. So there is no command that could be forged.

use std::sync::Arc;
use std::time::Duration;

use super::Lobby;
use super::company::{Company, Other};
use super::wire::{Agenda, Standing};
use crate::game::Game;
use crate::output::{Notice, Output};
use crate::session::clock::has_lasted;
use crate::session::door::Door;
use crate::session::seats::PeerId;
use crate::session::update::MATCHLESS_PATIENCE;

/// How long an organiser that has vanished keeps the role.
const ORGANISER_PATIENCE: Duration = Duration::from_secs(3);

/// Presences that were held up arrive in a burst, and only the last is true.
const SETTLE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Succession {
    /// When we first had an agenda.
    arrived_at: Option<Duration>,
    /// Since when we have had nobody to copy an agenda from.
    orphaned_since: Option<Duration>,
    /// The latest organiser that we saw say goodbye.
    departed: Option<PeerId>,
    /// Since when we and another organiser have both shown a standing.
    contested_since: Option<Duration>,
}

impl Company {
    /// The agenda that follows from ours, if anyone shows it.
    fn current(&self, ours: &Agenda) -> Option<&Arc<Agenda>> {
        let organiser = self.other(ours.organiser);
        // This is the organiser itself, unless it has given way to another.
        let named = organiser.and_then(|it| self.other(it.presence.organiser()?));
        if let Some(leader) = named.filter(|it| it.leads()) {
            return leader.agenda();
        }
        let relays = self.others().filter(|other| {
            other.presence.is_first_hand && other.presence.organiser() == Some(ours.organiser)
        });
        let copies = relays.chain(organiser).filter_map(Other::agenda);
        copies
            .filter(|copy| copy.revision >= ours.revision)
            .max_by_key(|copy| copy.revision)
    }

    /// The agenda of any organiser in reach but this one.
    fn any_agenda(&self, but: Option<PeerId>) -> Option<&Arc<Agenda>> {
        let is_usable = |other: &Other| {
            let organiser = other.presence.organiser();
            other.presence.is_first_hand && organiser != but && organiser != Some(self.me())
        };
        let usable = self.others().filter(is_usable);
        usable.max_by_key(|other| other.leads())?.agenda()
    }

    /// Those who may only watch come after all who may drive.
    fn is_heir(&self, agenda: &Agenda) -> bool {
        let place = |id| agenda.order.iter().position(|&it| it == id);
        let own = (self.watch_only, place(self.me()).unwrap_or(usize::MAX));
        let mut rivals = self.others().filter(|other| other.id != agenda.organiser);
        rivals.all(|it| place(it.id).is_none_or(|at| own < (self.links.may_only_watch(it.id), at)))
    }
}

impl<G: Game + Clone> Lobby<G> {
    /// Opens the lobby with this peer as its organiser, unless it is in one. Call it on finding the
    /// room empty, or to play alone.
    ///
    /// A peer also does so by itself when it has company and nobody offers a lobby.
    pub fn found(&mut self) {
        let (me, founder) = (self.company.me(), self.company.links.claim.player());
        self.company.own.agenda.get_or_insert_with(|| {
            Arc::new(Agenda {
                organiser: me,
                founder,
                revision: 0,
                order: vec![me],
                options: Vec::new(),
                door: Door::default(),
                fixture: None,
            })
        });
    }

    pub(super) fn settle_agenda(&mut self) {
        match self.company.own.agenda.clone() {
            None => self.look_for_lobby(),
            Some(_) if self.is_organiser() => {
                self.succession.orphaned_since = None;
                self.keep_order();
                self.face_rivals();
            }
            Some(agenda) => self.follow(&agenda),
        }
        let (is_organiser, company) = (self.is_organiser(), &mut self.company);
        let organiser = company.own.organiser().and_then(|id| company.other(id));
        company.own.is_first_hand = is_organiser || organiser.is_some_and(Other::leads);
        if !is_organiser {
            (company.own.standing, self.succession.contested_since) = (None, None);
        }
        if company.own.agenda.is_some() {
            self.succession.arrived_at.get_or_insert(company.now);
        }
    }

    fn look_for_lobby(&mut self) {
        let company = &mut self.company;
        company.own.agenda = company.any_agenda(None).cloned();
        let is_first = company.others().next().is_some()
            && (company.others()).all(|other| other.agenda().is_none() && company.me() < other.id);
        let since = &mut self.succession.orphaned_since;
        if has_lasted(since, is_first, MATCHLESS_PATIENCE, company.now) {
            self.found();
        }
    }

    fn follow(&mut self, ours: &Agenda) {
        let (company, succession) = (&mut self.company, &mut self.succession);
        if company.is_leaving(ours.organiser) {
            succession.departed = Some(ours.organiser);
        }
        let patience = if succession.departed == Some(ours.organiser) {
            Duration::ZERO
        } else {
            ORGANISER_PATIENCE
        };
        let mut next = company.current(ours).cloned();
        let since = &mut succession.orphaned_since;
        if has_lasted(since, next.is_none(), patience, company.now) {
            let inherit = || {
                Arc::new(Agenda {
                    organiser: company.me(),
                    revision: ours.revision.saturating_add(1),
                    ..ours.clone()
                })
            };
            next = (company.any_agenda(Some(ours.organiser)).cloned())
                .or_else(|| company.is_heir(ours).then(inherit));
        }
        if next.is_some() {
            company.own.agenda = next;
        }
    }

    /// As organiser, lists who is here, and hands the role back to a founder who has returned.
    fn keep_order(&mut self) {
        let (company, me) = (&self.company, self.company.me());
        let Some(agenda) = self.agenda() else { return };
        // A moment's silence does not cost a member its place.
        let stays = |&id: &PeerId| id == me || company.guests.contains_key(&id);
        let mut order: Vec<_> = agenda.order.iter().copied().filter(stays).collect();
        for id in company.others().map(|other| other.id).chain([me]) {
            if !order.contains(&id) {
                order.push(id);
            }
        }
        let is_founder = |other: &Other| {
            other.presence.organiser() == Some(me) && other.peer.claim.player() == agenda.founder
        };
        let organiser = if company.links.claim.player() == agenda.founder {
            me
        } else {
            company.others().find(is_founder).map_or(me, |it| it.id)
        };
        if (&order, organiser) != (&agenda.order, me) {
            _ = self.amend(|agenda| (agenda.order, agenda.organiser) = (order, organiser));
        }
    }

    /// Both sides compare the two standings that they have shown, so exactly one gives way.
    fn face_rivals(&mut self) {
        let (company, me) = (&self.company, self.company.me());
        let rivals = company.others().filter(|other| other.leads());
        let followers = (company.others()).filter(|it| it.presence.organiser() == Some(me));
        let tenure = company.now - self.succession.arrived_at.unwrap_or(company.now);
        let standing = rivals.clone().next().map(|_| Standing {
            followers: followers.count() as u8,
            tenure_ms: (company.own.standing).map_or(tenure.as_millis() as u64, |it| it.tenure_ms),
        });
        let best = rivals
            .filter(|rival| rival.presence.standing.is_some())
            .max_by_key(|rival| (rival.presence.standing, rival.id));
        let since = &mut self.succession.contested_since;
        let is_settled = has_lasted(since, best.is_some(), SETTLE, company.now);
        let winner = best.filter(|it| is_settled && (it.presence.standing, it.id) > (standing, me));
        if let Some(theirs) = winner.and_then(Other::agenda).cloned() {
            if self
                .fixture()
                .is_some_and(|ours| Some(ours) != theirs.fixture)
            {
                let notice = Notice::SplitLost { fork_tick: None };
                self.outputs.push(Output::Notice(notice));
            }
            self.company.own.agenda = Some(theirs);
        }
        self.company.own.standing = standing;
    }
}
