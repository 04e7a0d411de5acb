//! Checks every final tick that any peer puts out, at the moment that it does.

use std::collections::BTreeMap;
use std::rc::Rc;

use crumple_net::{FinalTick, Seat, SeatChange, Tick, TickInputs};

use super::{Rig, Tampered};

/// One stay of one peer in a seat. A peer changes branch only between two of these.
pub(super) type Stint = (usize, u32);

/// A tick of one branch, as a plain run of the inputs gives it.
struct Node<R: Rig> {
    checksum: u64,
    state: R::State,
    /// The checksum of the tick before, and the inputs that led from there.
    came_from: Option<(u64, TickInputs)>,
    names: Rc<BTreeMap<Seat, String>>,
    /// Everyone on whose word some player made it final.
    witnesses: Vec<Stint>,
}

pub(super) struct Referee<R: Rig> {
    rig: R,
    ticks: BTreeMap<Tick, Vec<Node<R>>>,
}

impl<R: Rig> Referee<R> {
    pub(super) fn new(rig: R) -> Self {
        Self {
            rig,
            ticks: BTreeMap::new(),
        }
    }

    fn node(&self, tick: Tick, checksum: u64) -> Option<&Node<R>> {
        self.ticks
            .get(&tick)?
            .iter()
            .find(|node| node.checksum == checksum)
    }

    /// The first tick that came out in more than one way.
    pub(super) fn first_fork(&self) -> Option<Tick> {
        self.ticks
            .iter()
            .find(|(_, nodes)| nodes.len() > 1)
            .map(|(&tick, _)| tick)
    }

    /// `before` is the checksum that the same peer put out for the tick before.
    pub(super) fn check(
        &mut self,
        kept: &FinalTick<Tampered<R>>,
        before: Option<u64>,
        stint_of: impl Fn(&str) -> Option<Stint>,
    ) {
        let (tick, checksum) = (kept.tick, kept.checksum);
        let is_known = self.node(tick, checksum).is_some();
        assert!(
            is_known || tick == 0 || !kept.witnesses.is_empty(),
            "tick {tick} was passed on, but no player made it final"
        );
        let node = match &kept.inputs {
            Some(inputs) => self.rerun(
                kept,
                before.expect("a final tick follows the one before it"),
                inputs,
            ),
            None => Some(Node {
                checksum,
                state: R::State::clone(&kept.state),
                came_from: None,
                names: Rc::default(),
                witnesses: Vec::new(),
            }),
        };
        let nodes = self.ticks.entry(tick).or_default();
        nodes.extend(node.filter(|_| !is_known));
        let (ours, others): (Vec<_>, Vec<_>) =
            nodes.iter_mut().partition(|node| node.checksum == checksum);
        for node in ours {
            for stint in kept
                .witnesses
                .iter()
                .filter_map(|seat| stint_of(node.names.get(seat)?))
            {
                let has_vouched_otherwise =
                    others.iter().any(|other| other.witnesses.contains(&stint));
                assert!(
                    !has_vouched_otherwise,
                    "tick {tick} became final in two ways on the word of peer {}",
                    stint.0
                );
                if !node.witnesses.contains(&stint) {
                    node.witnesses.push(stint);
                }
            }
        }
    }

    /// Steps plainly from the tick before, unless that very step has been checked already.
    fn rerun(
        &self,
        kept: &FinalTick<Tampered<R>>,
        before: u64,
        inputs: &TickInputs,
    ) -> Option<Node<R>> {
        let known = self
            .node(kept.tick, kept.checksum)
            .and_then(|node| node.came_from.as_ref());
        if known.is_some_and(|known| known.0 == before && known.1 == *inputs) {
            return None;
        }
        let parent = self
            .node(kept.tick - 1, before)
            .expect("the tick before was checked too");
        let mut state = parent.state.clone();
        self.rig.step(&kept.content, &mut state, inputs);
        assert_eq!(
            self.rig.checksum(&state),
            kept.checksum,
            "tick {} is not what its inputs give",
            kept.tick
        );
        let mut names = Rc::clone(&parent.names);
        for change in &inputs.changes {
            if let SeatChange::Taken { seat, name, .. } = change {
                Rc::make_mut(&mut names).insert(*seat, name.clone());
            }
        }
        Some(Node {
            checksum: kept.checksum,
            state,
            came_from: Some((before, inputs.clone())),
            names,
            witnesses: Vec::new(),
        })
    }
}
