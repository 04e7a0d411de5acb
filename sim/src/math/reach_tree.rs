//! Finds which of many fixed boxes a box meets, in time that grows with the logarithm of their count.

use super::Reach;

/// A hierarchy of boxes, laid out depth first so that a search needs no stack.
#[derive(Default)]
pub(crate) struct ReachTree(Vec<Node>);

struct Node {
    reach: Reach,
    /// Where the next subtree begins.
    skip: u32,
    leaf: Option<u16>,
}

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

    fn grow(&mut self, leaves: &mut [(u16, Reach)], wanted: &impl Fn(u16) -> bool) {
        let any_is_wanted = leaves.iter().any(|leaf| wanted(leaf.0));
        let around = leaves.iter().map(|leaf| leaf.1).reduce(Reach::joined);
        let Some(reach) = around.filter(|_| any_is_wanted) else {
            return;
        };
        let (place, leaf) = (self.0.len(), (leaves.len() == 1).then(|| leaves[0].0));
        self.0.push(Node {
            reach,
            skip: 0,
            leaf,
        });
        if leaf.is_none() {
            let axis = reach.longest_axis();
            leaves.sort_unstable_by_key(|(index, reach)| (reach.middle(axis), *index));
            let (low, high) = leaves.split_at_mut(leaves.len() / 2);
            self.grow(low, wanted);
            self.grow(high, wanted);
        }
        self.0[place].skip = self.0.len() as u32;
    }

    /// The indices of the boxes that meet `reach`, always in the same order.
    pub(crate) fn search(&self, reach: Reach) -> impl Iterator<Item = u16> {
        let mut next = 0;
        std::iter::from_fn(move || {
            while let Some(node) = self.0.get(next) {
                let meets = node.reach.meets(&reach);
                next = if meets { next + 1 } else { node.skip as usize };
                if meets && node.leaf.is_some() {
                    return node.leaf;
                }
            }
            None
        })
    }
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
        for count in [0, 1, 2, 7, 300] {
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
