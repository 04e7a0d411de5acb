//! Tells one wheel or one door from another by where they are, however the model's objects divide them.
//!
//! Both doors may be one mirrored object, and a tyre and its rim may be two.

use crate::model::extent::Extent;
use crate::model::facet::{Facet, pieces_of_objects};

/// Once there are this many, every further piece joins the nearest.
const MAX_CLUSTERS: usize = 24;
/// A piece this much smaller than another is a detail of it, such as a handle or a mirror.
const DETAIL_SHARE: f32 = 0.5;
/// How far from its owner a detail may be.
const DETAIL_REACH_M: f32 = 0.5;

pub(super) struct Cluster {
    /// Round its large pieces.
    pub core: Extent,
    pub facets: Vec<Facet>,
}

/// The largest come first. A piece joins one whose core is within `reach_m` of the piece's centre.
pub(super) fn clusters(facets: &[Facet], reach_m: f32) -> Vec<Cluster> {
    let span = |extent: Extent| extent.size().length();
    let pieces = pieces_of_objects(facets).into_iter();
    let mut pieces: Vec<_> = pieces.map(|piece| (Extent::of(&piece), piece)).collect();
    pieces.sort_by(|a, b| span(b.0).total_cmp(&span(a.0)));
    let mut clusters: Vec<Cluster> = Vec::new();
    for (core, facets) in pieces {
        let is_full = clusters.len() == MAX_CLUSTERS;
        let gap_m = |cluster: &Cluster| cluster.core.distance(core.centre());
        let is_detail_of = |cluster: &Cluster| span(core) < DETAIL_SHARE * span(cluster.core);
        let takes_it = |cluster: &Cluster| {
            let reach_m = if is_detail_of(cluster) {
                DETAIL_REACH_M
            } else {
                reach_m
            };
            is_full || gap_m(cluster) <= reach_m
        };
        let nearest = clusters
            .iter_mut()
            .min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        match nearest.filter(|cluster| takes_it(cluster)) {
            Some(cluster) => {
                if !is_detail_of(cluster) {
                    cluster.core = cluster.core.joined(&core);
                }
                cluster.facets.extend(facets);
            }
            None => clusters.push(Cluster { core, facets }),
        }
    }
    clusters
}
