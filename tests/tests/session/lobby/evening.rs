//! A room of lobbies in virtual time, playing the toy game.

use std::collections::BTreeMap;
use std::time::Duration;

use crumple_net::memory::{Conditions, Endpoint, Network, NodeId};
use crumple_net::{
    Channel, Config, Identity, LinkEvent, LinkId, Lobby, MAX_MESSAGE_BYTES, Member, Notice, Output,
    Seat, Session, Status, Tick, Transport,
};
use crumple_tests::faults::{INTERNET, Rig, Toy, seconds};

pub(super) struct Guest {
    pub node: NodeId,
    /// `None` once it is killed or has left.
    lobby: Option<Lobby<Toy>>,
    /// The final checksums of each match that it has been in.
    pub matches: Vec<BTreeMap<Tick, u64>>,
    pub notices: Vec<Notice>,
    /// Each line as `name: text`.
    pub chat: Vec<String>,
    /// While this is set, it gains every message that the guest receives.
    pub received: Option<Vec<LinkEvent>>,
    /// Handed to the guest before anything from the network.
    pub injected: Vec<LinkEvent>,
    pub wakes_at: Duration,
}

pub(super) struct Evening {
    pub toy: Toy,
    pub network: Network,
    pub guests: Vec<Guest>,
    pub now: Duration,
    pub rng: fastrand::Rng,
}

struct Socket<'a> {
    endpoint: Endpoint<'a>,
    received: &'a mut Option<Vec<LinkEvent>>,
    injected: &'a mut Vec<LinkEvent>,
}

impl Transport for Socket<'_> {
    fn poll(&mut self) -> Option<LinkEvent> {
        self.injected.pop().or_else(|| {
            let event = self.endpoint.poll()?;
            if let (Some(received), LinkEvent::Message(..)) = (self.received.as_mut(), &event) {
                received.push(event.clone());
            }
            Some(event)
        })
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        assert!(message.len() <= MAX_MESSAGE_BYTES);
        self.endpoint.send(link, channel, message);
    }

    fn close(&mut self, link: LinkId) {
        self.endpoint.close(link);
    }
}

impl Evening {
    pub(super) fn new(conditions: Conditions, seed: u64) -> Self {
        Self {
            toy: Toy::default(),
            network: Network::new(conditions, seed),
            guests: Vec::new(),
            now: Duration::ZERO,
            rng: fastrand::Rng::with_seed(seed),
        }
    }

    /// A lobby that guest 0 has founded, and that the rest have entered in turn.
    pub(super) fn of(guests: usize) -> Self {
        let mut evening = Self::new(INTERNET, 1);
        for number in 0..guests {
            evening.add(number);
            evening.run_until(seconds(5), Self::is_one_lobby);
        }
        evening
    }

    /// The same, with a match that has run for two seconds.
    pub(super) fn playing(guests: usize) -> Self {
        let mut evening = Self::of(guests);
        evening.start(0);
        evening.run_for(seconds(2));
        evening
    }

    /// The number picks its name, key and vehicle. Returns its place in `guests`.
    pub(super) fn add(&mut self, number: usize) -> usize {
        self.add_as(number, &format!("p{number}"))
    }

    pub(super) fn add_as(&mut self, number: usize, name: &str) -> usize {
        let identity = Identity::from_bytes([number as u8; 32]);
        let entropy = std::array::from_fn(|_| self.rng.u8(..));
        let config = Config::with_entropy(identity, name, self.toy.vehicle(number), entropy);
        let mut lobby = Lobby::new(self.toy.clone(), config, &format!("car {number}"));
        if self.alive().is_empty() {
            lobby.found();
        }
        self.guests.push(Guest {
            node: self.network.add_node(),
            lobby: Some(lobby),
            matches: Vec::new(),
            notices: Vec::new(),
            chat: Vec::new(),
            received: None,
            injected: Vec::new(),
            wakes_at: self.now,
        });
        self.guests.len() - 1
    }

    pub(super) fn alive(&self) -> Vec<usize> {
        let is_alive = |&index: &usize| self.guests[index].lobby.is_some();
        (0..self.guests.len()).filter(is_alive).collect()
    }

    pub(super) fn kill(&mut self, index: usize) {
        self.guests[index].lobby = None;
        self.network.remove_node(self.guests[index].node);
    }

    /// Blocks every link of one guest, both ways.
    pub(super) fn isolate(&mut self, index: usize) {
        for other in &self.guests {
            self.network.block(self.guests[index].node, other.node);
            self.network.block(other.node, self.guests[index].node);
        }
    }

    pub(super) fn lobby(&self, index: usize) -> &Lobby<Toy> {
        self.guests[index].lobby.as_ref().expect("it is alive")
    }

    pub(super) fn ask(&mut self, index: usize) -> &mut Lobby<Toy> {
        self.guests[index].lobby.as_mut().expect("it is alive")
    }

    pub(super) fn seat(&self, index: usize) -> Option<Seat> {
        self.lobby(index).session().and_then(Session::seat)
    }

    /// The member with this name, as one guest sees it.
    pub(super) fn member(&self, viewer: usize, name: &str) -> Member {
        let mut members = self.lobby(viewer).members().into_iter();
        members
            .find(|member| member.name == name)
            .expect("it is listed")
    }

    pub(super) fn organisers(&self) -> Vec<usize> {
        let mut alive = self.alive();
        alive.retain(|&index| self.lobby(index).is_organiser());
        alive
    }

    /// Whether everyone lists everyone, in one order and under one organiser.
    pub(super) fn is_one_lobby(&self) -> bool {
        let list = |&index: &usize| {
            let members = self.lobby(index).members().into_iter();
            Vec::from_iter(members.map(|member| (member.id, member.is_organiser)))
        };
        let lists: Vec<_> = self.alive().iter().map(list).collect();
        self.organisers().len() == 1
            && (lists.iter()).all(|list| list.len() == lists.len() && *list == lists[0])
    }

    /// Whether everyone is in a match, and has the checksum of the newest tick that all have reached.
    pub(super) fn is_one_match(&self) -> bool {
        let latest = |&index: &usize| {
            let is_in = matches!(
                self.lobby(index).status(),
                Status::Playing | Status::Spectating | Status::WaitingForSeat
            );
            self.guests[index].matches.last().filter(|_| is_in)
        };
        let Some(files) = self.alive().iter().map(latest).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let newest = files.iter().map(|file| file.keys().next_back()).min();
        newest.flatten().is_some_and(|tick| {
            *tick > 0
                && files
                    .iter()
                    .all(|file| file.get(tick) == files[0].get(tick))
        })
    }

    /// Starts a match, and returns how long it took until everyone was in it.
    #[track_caller]
    pub(super) fn start(&mut self, organiser: usize) -> Duration {
        let before = self.guests.iter().map(|guest| guest.matches.len());
        let (before, new_match) = (Vec::from_iter(before), self.toy.new_match());
        self.ask(organiser).start(new_match).unwrap();
        self.run_until(seconds(15), |evening| {
            let has_moved_on = |&index: &usize| evening.guests[index].matches.len() > before[index];
            evening.alive().iter().all(has_moved_on) && evening.is_one_match()
        })
    }

    pub(super) fn run_for(&mut self, duration: Duration) {
        let end = self.now + duration;
        while self.update_next(end) {}
    }

    /// Lets time pass until the condition holds, and returns how long that took.
    #[track_caller]
    pub(super) fn run_until(
        &mut self,
        limit: Duration,
        is_done: impl Fn(&Self) -> bool,
    ) -> Duration {
        let began_at = self.now;
        while !is_done(self) {
            assert!(
                self.now < began_at + limit,
                "still waiting:\n{}",
                self.describe()
            );
            self.run_for(Duration::from_millis(50));
        }
        self.now - began_at
    }

    fn describe(&self) -> String {
        let line = |index: usize| {
            let lobby = self.lobby(index);
            format!(
                "  {index}: {}, tick {}, {} members, organiser: {}, {:?}\n",
                lobby.status(),
                lobby.stats().final_tick,
                lobby.members().len(),
                lobby.is_organiser(),
                self.guests[index].notices.last(),
            )
        };
        self.alive().into_iter().map(line).collect()
    }

    /// Updates the guest whose turn is next, unless that is after `end`.
    fn update_next(&mut self, end: Duration) -> bool {
        let due = (self.guests.iter_mut()).filter(|it| it.lobby.is_some() && it.wakes_at <= end);
        let Some(guest) = due.min_by_key(|guest| guest.wakes_at) else {
            self.now = end;
            return false;
        };
        self.now = guest.wakes_at;
        let mut socket = Socket {
            endpoint: self.network.endpoint(guest.node, self.now),
            received: &mut guest.received,
            injected: &mut guest.injected,
        };
        let lobby = guest.lobby.as_mut().expect("it is alive");
        let outputs = lobby.update(self.now, [self.rng.u8(..2), 0, 0, 0], &mut socket);
        guest.wakes_at = lobby.next_update_at() + Duration::from_micros(self.rng.u64(1..500));
        if lobby.status() == Status::Finished {
            guest.lobby = None;
            self.network.remove_node(guest.node);
        }
        outputs.into_iter().for_each(|output| guest.record(output));
        true
    }
}

impl Guest {
    fn record(&mut self, output: Output<Toy>) {
        match (output, self.matches.last_mut()) {
            (Output::Began, _) => self.matches.push(BTreeMap::new()),
            (Output::Final(kept), Some(file)) => {
                assert_eq!(file.insert(kept.tick, kept.checksum), None);
            }
            (Output::Rewind { keep_through }, Some(file)) => {
                file.retain(|&tick, _| Some(tick) <= keep_through);
            }
            (Output::Final(_), None) => panic!("a tick came before its match began"),
            (Output::Desync(report), _) => panic!("out of sync at tick {}", report.tick),
            (Output::Notice(notice), _) => self.notices.push(notice),
            (Output::Chat(line), _) => self.chat.push(format!("{}: {}", line.name, line.text)),
            _ => {}
        }
    }
}
