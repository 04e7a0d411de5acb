//! What a lobby makes of the facts that its transport vouches for.

use std::collections::VecDeque;
use std::time::Duration;

use crumple_net::{
    Channel, Config, Identity, LinkEvent, LinkFacts, LinkId, Lobby, Route, Transport,
};
use crumple_tests::faults::{Rig, Toy};

const LINK: LinkId = LinkId(1);

/// One end of a link that passes everything on at once.
struct End<'a> {
    inbox: &'a mut VecDeque<LinkEvent>,
    far_inbox: &'a mut VecDeque<LinkEvent>,
}

impl Transport for End<'_> {
    fn poll(&mut self) -> Option<LinkEvent> {
        self.inbox.pop_front()
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        (self.far_inbox).push_back(LinkEvent::Message(link, channel, message.to_vec()));
    }

    fn close(&mut self, _: LinkId) {}
}

struct Pair {
    /// The host's, with a match running, and a guest's.
    lobbies: [Lobby<Toy>; 2],
    inboxes: [VecDeque<LinkEvent>; 2],
    now: Duration,
}

impl Pair {
    fn linked(facts: [LinkFacts; 2]) -> Self {
        let toy = Toy::default();
        let mut lobbies = [1, 2].map(|number| {
            let (identity, vehicle) = (Identity::from_bytes([number; 32]), toy.vehicle(0));
            let config = Config::with_entropy(identity, "p", vehicle, [number; 32]);
            Lobby::new(toy.clone(), config, "car")
        });
        lobbies[0].found();
        lobbies[0].start(toy.new_match()).unwrap();
        let mut pair = Self {
            lobbies,
            inboxes: facts.map(|facts| [LinkEvent::Up(LINK, facts)].into()),
            now: Duration::ZERO,
        };
        pair.run_a_while();
        pair
    }

    fn run_a_while(&mut self) {
        for turn in 0..1000 {
            self.now += Duration::from_millis(5);
            let side = turn % 2;
            let [inbox, far_inbox] = self.inboxes.get_disjoint_mut([side, 1 - side]).unwrap();
            self.lobbies[side].update(self.now, [0; 4], &mut End { inbox, far_inbox });
        }
    }

    fn guest_has_seat(&self) -> bool {
        self.lobbies[1]
            .session()
            .is_some_and(|it| it.seat().is_some())
    }
}

/// A third peer with a link to each can pass on every byte, but not make its two links one.
#[test]
fn a_claim_that_is_passed_from_one_link_to_another_is_worth_nothing() {
    assert!(Pair::linked([LinkFacts::new([1; 32]); 2]).guest_has_seat());
    let fooled = Pair::linked([LinkFacts::new([1; 32]), LinkFacts::new([2; 32])]);
    assert_eq!(fooled.lobbies[0].members().len(), 1);
    assert!(fooled.lobbies[0].bad_packets() > 0 && !fooled.lobbies[1].is_open());
}

#[test]
fn whoever_may_only_watch_gets_no_seat_even_by_asking_for_one() {
    let mut facts = [LinkFacts::new([1; 32]); 2];
    facts[0].watch_only = true;
    let pair = Pair::linked(facts);
    assert!(pair.lobbies[1].stats().final_tick > 60 && !pair.guest_has_seat());
    assert!(pair.lobbies[0].members()[1].is_spectating);
}

#[test]
fn the_list_of_members_follows_a_links_route() {
    let mut facts = LinkFacts::new([1; 32]);
    facts.route = Route::Signalling;
    let mut pair = Pair::linked([facts; 2]);
    let routes = |pair: &Pair| Vec::from_iter(pair.lobbies[0].members().iter().map(|it| it.route));
    assert_eq!(routes(&pair), [Route::Direct, Route::Signalling]);
    pair.inboxes[0].push_back(LinkEvent::Rerouted(LINK, Route::Direct));
    pair.run_a_while();
    assert_eq!(routes(&pair), [Route::Direct; 2]);
}
