//! Finds which of many fixed boxes a box meets, in time that grows with the logarithm of their count.

use arrayvec::ArrayVec;

use super::Reach;
use super::reach::EightReaches;

/// Eight to this power is more than there are indices.
const MOST_LEVELS: usize = 6;

/// A hierarchy of boxes, root first. Its nodes are wide, because a search pays for each turn that the processor
/// fails to foresee, and hardly at all for each comparison.
#[derive(Default)]
pub(crate) struct ReachTree(Vec<Node>);

struct Node {
    reaches: EightReaches,
    /// The index of a box, or of another node.
    children: [u16; 8],
    /// A bit for each child that it has, and for each that is a box.
    taken: u8,
    leaves: u8,
}

type Leaf = (u16, Reach);

impl ReachTree {
    pub(crate) fn new(reaches: impl Iterator<Item = Reach>) -> Self {
        Self::of_some(reaches, |_| true)
    }

    /// A tree that finds only the boxes that are wanted, in the order that the whole one does.
    pub(crate) fn of_some(
        reaches: impl Iterator<Item = Reach>,
        wanted: impl Fn(u16) -> bool,
    ) -> Self {
        let mut tree = Self::default();
        tree.grow(&mut (0..).zip(reaches).collect::<Vec<_>>(), &wanted);
        tree
    }

    /// Adds a node over some leaves, if any of them is wanted.
    fn grow(&mut self, leaves: &mut [Leaf], wanted: &impl Fn(u16) -> bool) -> Option<u16> {
        leaves.iter().find(|leaf| wanted(leaf.0))?;
        let index = self.0.len();
        self.0.push(Node {
            reaches: EightReaches::EMPTY,
            children: [0; 8],
            taken: 0,
            leaves: 0,
        });
        let eighths = halves(leaves).into_iter().flat_map(halves).flat_map(halves);
        for (place, part) in eighths.enumerate() {
            let child = match part {
                [(leaf, _)] => Some(*leaf).filter(|&leaf| wanted(leaf)),
                _ => self.grow(part, wanted),
            };
            if let Some(child) = child {
                let node = &mut self.0[index];
                node.reaches.set(place, around(part));
                node.children[place] = child;
                node.taken |= 1 << place;
                node.leaves |= u8::from(part.len() == 1) << place;
            }
        }
        Some(index as u16)
    }

    /// The indices of the boxes that meet `reach`, always in the same order.
    #[inline]
    pub(crate) fn search(&self, reach: Reach) -> impl Iterator<Item = u16> {
        let open = move |node: &Node| node.reaches.meeting(&reach) & node.taken;
        // The nodes that have children still to visit, each with the bits of those.
        let mut pending = ArrayVec::<(&Node, u8), MOST_LEVELS>::new();
        let mut now = self.0.first().map(|root| (root, open(root)));
        std::iter::from_fn(move || {
            loop {
                let (node, bits) = now?;
                if bits == 0 {
                    now = pending.pop();
                    continue;
                }
                let (place, later) = (bits.trailing_zeros() as usize, bits & (bits - 1));
                if node.leaves >> place & 1 == 1 {
                    now = Some((node, later));
                    return Some(node.children[place]);
                }
                if later != 0 {
                    pending.push((node, later));
                }
                let child = &self.0[usize::from(node.children[place])];
                now = Some((child, open(child)));
            }
        })
    }
}

fn around(leaves: &[Leaf]) -> Reach {
    (leaves.iter().map(|leaf| leaf.1))
        .reduce(Reach::joined)
        .unwrap_or_default()
}

/// Splits some leaves across their longest side.
fn halves(leaves: &mut [Leaf]) -> [&mut [Leaf]; 2] {
    let axis = around(leaves).longest_axis();
    leaves.sort_unstable_by_key(|(index, reach)| (reach.middle(axis), *index));
    leaves.split_at_mut(leaves.len() / 2).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Bounds, Random, Vec3};

    #[test]
    fn a_search_finds_what_testing_every_box_finds() {
        let mut random = Random::new(5);
        let mut reach = || {
            let centre = Vec3::from_fn(|_| random.share() * 40);
            Reach::new(&Bounds::around(
                centre,
                Vec3::from_fn(|_| random.share() * 6),
            ))
        };
        for count in [0, 1, 2, 7, 9, 300] {
            let boxes: Vec<_> = (0..count).map(|_| reach()).collect();
            let tree = ReachTree::new(boxes.iter().copied());
            let is_odd = |index: u16| index % 2 == 1;
            let odd = ReachTree::of_some(boxes.iter().copied(), is_odd);
            for probe in (0..50).map(|_| reach()) {
                let mut found: Vec<_> = tree.search(probe).collect();
                assert!(
                    odd.search(probe)
                        .eq(found.iter().copied().filter(|&it| is_odd(it)))
                );
                found.sort_unstable();
                let expected = (0..count).filter(|&index| boxes[usize::from(index)].meets(&probe));
                assert_eq!(found, expected.collect::<Vec<u16>>());
            }
        }
    }
}
