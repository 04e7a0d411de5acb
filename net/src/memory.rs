//! A network inside one process, in virtual time, whose faults all come from one seed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use crate::transport::{Channel, LinkEvent, LinkFacts, LinkId, Transport};

/// How long a link takes to open, beyond two round trips.
const DIAL: Duration = Duration::from_millis(100);

/// A node that has not looked at the network for this long cannot answer a call.
const ASLEEP_AFTER: Duration = Duration::from_millis(500);

/// What the network does to messages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// The least time from one node to another: half the round trip.
    pub latency: Duration,
    /// Up to this much is added to each message's time.
    pub jitter: Duration,
    /// The share of messages that are lost. A reliable one comes a round trip late instead.
    pub loss: f64,
    /// The share of unreliable messages that come twice.
    pub duplication: f64,
    /// The share of unreliable messages that are held back for up to 100 ms more.
    pub reordering: f64,
}

/// One machine on a [`Network`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(usize);

/// One node's end of a link, with what is on its way there.
#[derive(Debug)]
struct End {
    link: LinkId,
    opens_at: Duration,
    is_open: bool,
    /// The other end has closed the link.
    is_hung_up: bool,
    reliable: VecDeque<(Duration, Vec<u8>)>,
    unreliable: Vec<(Duration, Vec<u8>)>,
}

#[derive(Debug, Default)]
struct Node {
    /// By the node at the other end.
    ends: BTreeMap<NodeId, End>,
    inbox: VecDeque<LinkEvent>,
    seen_at: Duration,
}

/// A room in which every node gets a link to every other, and gets it again if it is lost.
#[derive(Debug)]
pub struct Network {
    /// May be changed at any time.
    pub conditions: Conditions,
    nodes: BTreeMap<NodeId, Node>,
    /// From, to.
    blocked: BTreeSet<(NodeId, NodeId)>,
    rng: fastrand::Rng,
    nodes_made: usize,
    links_made: u64,
}

impl Network {
    /// An empty network.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self {
            conditions,
            nodes: BTreeMap::new(),
            blocked: BTreeSet::new(),
            rng: fastrand::Rng::with_seed(seed),
            nodes_made: 0,
            links_made: 0,
        }
    }

    /// Adds a machine to the room.
    pub fn add_node(&mut self) -> NodeId {
        self.nodes_made += 1;
        self.nodes.insert(NodeId(self.nodes_made), Node::default());
        NodeId(self.nodes_made)
    }

    /// Pulls a machine's plug. What it has sent still arrives, and nobody is told.
    pub fn remove_node(&mut self, node: NodeId) {
        self.nodes.remove(&node);
    }

    /// Stops messages in one direction. Reliable ones wait, and unreliable ones are lost.
    pub fn block(&mut self, from: NodeId, to: NodeId) {
        self.blocked.insert((from, to));
    }

    /// Undoes every [`Network::block`].
    pub fn unblock_all(&mut self) {
        self.blocked.clear();
    }

    /// The open link that `node` has to `other`.
    pub fn link(&self, node: NodeId, other: NodeId) -> Option<LinkId> {
        self.nodes
            .get(&node)?
            .ends
            .get(&other)
            .filter(|end| end.is_open)
            .map(|end| end.link)
    }

    /// Ends a link with all that is on it, and tells both ends.
    pub fn break_link(&mut self, a: NodeId, b: NodeId) {
        for (node, other) in [(a, b), (b, a)] {
            if let Some(end) = self.end(node, other) {
                end.is_hung_up = true;
                end.reliable.clear();
            }
        }
    }

    /// A node's transport, with everything that has arrived by `now`.
    pub fn endpoint(&mut self, node: NodeId, now: Duration) -> Endpoint<'_> {
        self.dial(node, now);
        if let Some(Node {
            ends,
            inbox,
            seen_at,
        }) = self.nodes.get_mut(&node)
        {
            *seen_at = now;
            ends.retain(|&other, end| {
                end.deliver(inbox, self.blocked.contains(&(other, node)), now)
            });
        }
        Endpoint {
            network: self,
            node,
            now,
        }
    }

    fn end(&mut self, node: NodeId, other: NodeId) -> Option<&mut End> {
        self.nodes.get_mut(&node)?.ends.get_mut(&other)
    }

    fn dial(&mut self, node: NodeId, now: Duration) {
        let Some(own) = self.nodes.get(&node) else {
            return;
        };
        let can_call = |&(&other, them): &(&NodeId, &Node)| {
            other != node
                && !own.ends.contains_key(&other)
                && !them.ends.contains_key(&node)
                && now < them.seen_at + ASLEEP_AFTER
                && !self.blocked.contains(&(node, other))
                && !self.blocked.contains(&(other, node))
        };
        let Some((&other, _)) = self.nodes.iter().find(can_call) else {
            return;
        };
        self.links_made += 1;
        let opens_at = now + DIAL + 4 * self.conditions.latency;
        for (node, other) in [(node, other), (other, node)] {
            let (reliable, unreliable) = Default::default();
            let end = End {
                link: LinkId(self.links_made),
                opens_at,
                is_open: false,
                is_hung_up: false,
                reliable,
                unreliable,
            };
            self.nodes.entry(node).or_default().ends.insert(other, end);
        }
    }

    fn trip(&mut self) -> Duration {
        self.conditions.latency + self.conditions.jitter.mul_f64(self.rng.f64())
    }

    /// When the copies of a message arrive, counted from its sending.
    fn arrivals(&mut self, channel: Channel) -> [Option<Duration>; 2] {
        let Conditions {
            latency,
            loss,
            duplication,
            reordering,
            ..
        } = self.conditions;
        let is_lost = self.rng.f64() < loss;
        if channel == Channel::Reliable {
            return [Some(self.trip() + 2 * latency * u32::from(is_lost)), None];
        }
        let hold = Duration::from_millis(if self.rng.f64() < reordering {
            self.rng.u64(..100)
        } else {
            0
        });
        let is_doubled = self.rng.f64() < duplication;
        [
            (!is_lost).then(|| self.trip() + hold),
            is_doubled.then(|| self.trip()),
        ]
    }
}

impl End {
    /// Returns whether the link goes on.
    fn deliver(
        &mut self,
        inbox: &mut VecDeque<LinkEvent>,
        is_blocked: bool,
        now: Duration,
    ) -> bool {
        if is_blocked || now < self.opens_at {
            self.unreliable.retain(|message| message.0 > now);
            return true;
        }
        if !std::mem::replace(&mut self.is_open, true) {
            let binding = blake3::hash(&self.link.0.to_le_bytes()).into();
            inbox.push_back(LinkEvent::Up(self.link, LinkFacts::new(binding)));
        }
        while let Some((_, bytes)) = self.reliable.pop_front_if(|message| message.0 <= now) {
            inbox.push_back(LinkEvent::Message(self.link, Channel::Reliable, bytes));
        }
        self.unreliable.sort_by_key(|message| message.0);
        let due = self.unreliable.extract_if(.., |message| message.0 <= now);
        inbox.extend(
            due.map(|(_, bytes)| LinkEvent::Message(self.link, Channel::Unreliable, bytes)),
        );
        let is_over = self.is_hung_up && self.reliable.is_empty();
        if is_over {
            inbox.push_back(LinkEvent::Down(self.link));
        }
        !is_over
    }
}

/// One node's view of a [`Network`] at one moment.
#[derive(Debug)]
pub struct Endpoint<'a> {
    network: &'a mut Network,
    node: NodeId,
    now: Duration,
}

impl Endpoint<'_> {
    fn other_node(&self, link: LinkId) -> Option<NodeId> {
        let mut ends = self.network.nodes.get(&self.node)?.ends.iter();
        ends.find(|(_, end)| end.link == link)
            .map(|(&other, _)| other)
    }
}

impl Transport for Endpoint<'_> {
    fn poll(&mut self) -> Option<LinkEvent> {
        self.network.nodes.get_mut(&self.node)?.inbox.pop_front()
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        let Some(other) = self.other_node(link) else {
            return;
        };
        let arrivals = self.network.arrivals(channel);
        let Some(end) = self
            .network
            .end(other, self.node)
            .filter(|end| !end.is_hung_up)
        else {
            return;
        };
        for arrival in arrivals.into_iter().flatten() {
            match channel {
                Channel::Reliable => end
                    .reliable
                    .push_back((self.now + arrival, message.to_vec())),
                Channel::Unreliable => end.unreliable.push((self.now + arrival, message.to_vec())),
            }
        }
    }

    fn close(&mut self, link: LinkId) {
        let Some(other) = self.other_node(link) else {
            return;
        };
        self.network
            .nodes
            .entry(self.node)
            .or_default()
            .ends
            .remove(&other);
        if let Some(end) = self.network.end(other, self.node) {
            end.is_hung_up = true;
        }
    }
}
