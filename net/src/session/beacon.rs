//! Telling every peer what we are doing, and what we make of it, whenever that changes.

use super::peer::Peer;
use super::seats::PeerId;
use super::wire::{Beacon, MAX_LINKS, Message, Regard, Stance};
use super::{Departure, Role, Session};
use crate::game::Game;

/// A player's bandwidth is for playing, so spectators feed most spectators.
const PLAYER_FEEDS: usize = 2;
const SPECTATOR_FEEDS: usize = 4;

impl<G: Game> Session<G> {
    pub(super) fn feed_capacity(&self) -> usize {
        match self.role {
            Role::Player(..) => PLAYER_FEEDS,
            // With no player there are no new steps, and everyone gathers round one peer.
            Role::Follower(_) if self.beacon.0.players == 0 => MAX_LINKS,
            Role::Follower(_) => SPECTATOR_FEEDS,
        }
    }

    fn current_beacon(&self) -> Beacon {
        let context = &self.context;
        let mut beacon = match &self.role {
            Role::Follower(_) if self.timeline.is_none() => Beacon::default(),
            Role::Follower(follower) => follower.beacon(context),
            Role::Player(player, _) => {
                let standing = player.standing(context.now, self.final_tick());
                let stance = Stance::Playing {
                    lowest_seat: standing.lowest_seat,
                    leader: standing.leader,
                };
                Beacon {
                    stance,
                    players: standing.players,
                    leaving: player.is_leaving,
                    ..Beacon::default()
                }
            }
        };
        beacon.has_room_for_spectator = self.feeds.len() < self.feed_capacity();
        beacon.has_room_for_joiner = self.feeds.joiners(context) < self.feed_capacity();
        beacon.wants_seat = self.wish.seat && self.player().is_none();
        beacon.leaving |= self.departure != Departure::Staying;
        beacon
    }

    fn regard(&self, id: PeerId, peer: &Peer) -> Regard {
        match peer.vehicle_is_usable {
            _ if self.player().is_some_and(|player| player.counts(id)) => Regard::Teammate,
            Some(true) if peer.beacon.wants_seat && peer.is_clear(self.context.now) => {
                Regard::Welcome
            }
            Some(false) => Regard::BadVehicle,
            _ => Regard::Stranger,
        }
    }

    pub(super) fn send_beacons(&mut self) {
        let beacon = self.current_beacon();
        if beacon != self.beacon.0 {
            self.beacon = (beacon, self.beacon.1 + 1);
        }
        let news = self.context.links.peers.iter().filter_map(|(&id, peer)| {
            let told = (self.beacon.1, self.regard(id, peer));
            (peer.told != Some(told)).then_some((id, told))
        });
        for (id, told) in news.collect::<Vec<_>>() {
            let message = Message::Beacon {
                beacon: self.beacon.0.clone(),
                regard: told.1,
                final_tick: self.final_tick(),
            };
            self.context.links.send(id, &message);
            self.context
                .links
                .peers
                .entry(id)
                .and_modify(|peer| peer.told = Some(told));
        }
    }
}
