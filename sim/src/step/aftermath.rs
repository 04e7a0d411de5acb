//! What the tick's contacts leave behind: dents, lost paint, lost health and impact events.

use super::crash::{Party, parties};
use super::{Crash, Pair, Scratch};
use crate::crush::{Blow, Mark, Moved};
use crate::event::{EventKind, HIT_GAP_TICKS, Happening, LEAST_IMPACT_MPS, Obstacle};
use crate::math::{Fx, Vec3, fx, lerp, ramp, ratio};
use crate::physics::{BodyKind, Contact, Manifold, ManifoldPoint, Other, TICK_HZ};
use crate::rules::Blame;
use crate::state::World;
use crate::vehicle::{RecentHit, Scrape};
use crate::{CarId, Content};

/// Contact this far from the last is a new hit, however soon it comes.
const HIT_GAP_M: Fx = fx!(2.5);

/// What the same crash energy costs a car that only rams, and one that is only rammed.
const ATTACKER_COST: Fx = fx!(0.5);
const VICTIM_COST: Fx = fx!(1.5);

/// Hard landings hurt this much less than walls.
const GROUND_COST: Fx = fx!(0.4);

/// Sliding this far under this force takes paint down to bare metal.
const STRIPPING_M: Fx = fx!(0.8);
const STRIPPING_N: Fx = fx!(5000);
const LEAST_SCRAPE_MPS: Fx = fx!(0.5);

/// A contact point that carried something in this tick.
#[derive(Clone, Copy)]
struct Loaded<'a> {
    manifold: &'a Manifold,
    point: &'a ManifoldPoint,
    impulse: Fx,
    /// At the end of the tick. Only a crumpling contact keeps it up to date.
    closing_mps: Fx,
}

/// One pair, after the solver.
struct Outcome<'a> {
    scratch: &'a Scratch,
    pair: &'a Pair,
    parties: [Option<Party<'a>>; 2],
}

impl Scratch {
    pub(super) fn settle_contacts(&self, content: &Content, world: &mut World) {
        world.touches.replace(self.pairs.iter().flat_map(|pair| {
            self.contacts_of(pair)
                .filter_map(|(manifold, contact)| contact.touch(pair.key, manifold))
        }));
        world.crashes.clear();
        for pair in &self.pairs {
            let parties = parties(content, world, &self.movers, pair);
            if parties.iter().any(Option::is_some) {
                Outcome {
                    scratch: self,
                    pair,
                    parties,
                }
                .apply(content, world);
            }
        }
        world.crashes.sort_unstable_by_key(|crash| crash.pair);
    }

    pub(super) fn contacts_of(&self, pair: &Pair) -> impl Iterator<Item = (&Manifold, &Contact)> {
        self.manifolds[pair.manifolds.clone()]
            .iter()
            .zip(&self.solver.contacts[pair.manifolds.clone()])
    }
}

impl Outcome<'_> {
    fn apply(&self, content: &Content, world: &mut World) {
        let impulse: Fx = self.loaded().map(|loaded| loaded.impulse).sum();
        let mut points = self
            .scratch
            .contacts_of(self.pair)
            .flat_map(|(_, contact)| &contact.points);
        let is_yielding = points.any(|point| point.is_at_limit);
        world
            .crashes
            .extend(Crash::after(self.pair, &self.parties, impulse, is_yielding));
        if impulse == Fx::ZERO {
            return;
        }
        self.count_hit(world);
        self.parties
            .iter()
            .flatten()
            .for_each(|party| self.scrape(content, world, party));
        if let Some(crash) = self.pair.crash.filter(Crash::is_crumpling) {
            let dents_m = self
                .parties
                .map(|party| party.map_or(Fx::ZERO, |party| self.dent(content, world, &party)));
            self.hurt(content, world, &crash, dents_m);
        }
    }

    fn cars(&self) -> impl Iterator<Item = (&Party<'_>, CarId)> {
        self.parties
            .iter()
            .flatten()
            .filter_map(|party| Some((party, party.car()?)))
    }

    fn loaded(&self) -> impl Iterator<Item = Loaded<'_>> {
        self.scratch
            .contacts_of(self.pair)
            .flat_map(|(manifold, contact)| {
                contact
                    .points
                    .iter()
                    .filter(|solved| solved.total_impulse > Fx::ZERO)
                    .map(move |solved| Loaded {
                        manifold,
                        point: &manifold.points[usize::from(solved.index)],
                        impulse: solved.total_impulse,
                        closing_mps: solved.closing_mps,
                    })
            })
    }

    /// The middle of the load, in the world.
    fn centre(&self) -> Vec3 {
        let origin = self.scratch.movers.get(self.pair.ends.a).body.position;
        let impulse: Fx = self.loaded().map(|loaded| loaded.impulse).sum();
        self.loaded().fold(origin, |sum, loaded| {
            sum + (loaded.point.on_a - origin) * ratio(loaded.impulse, impulse)
        })
    }

    /// Announces an impact, unless this contact goes on from an earlier one.
    fn count_hit(&self, world: &mut World) {
        let fastest = self.loaded().max_by_key(|loaded| loaded.point.closing_mps);
        let (Some((party, car)), Some(fastest)) = (self.cars().next(), fastest) else {
            return;
        };
        let key = self.pair.key;
        let (position, other) = (
            self.centre(),
            if party.end == 0 {
                key.other
            } else {
                Other::Body(key.body)
            },
        );
        let hit = RecentHit {
            other,
            point: party
                .mover
                .basis
                .to_local(position - party.mover.body.position),
            tick: world.tick,
        };
        let hits = &mut world.cars[car].hits;
        hits.retain(|old| hit.tick.wrapping_sub(old.tick) <= HIT_GAP_TICKS);
        if let Some(same) = hits
            .iter_mut()
            .find(|old| old.other == other && !(old.point - hit.point).is_longer_than(HIT_GAP_M))
        {
            *same = hit;
            return;
        }
        if hits.is_full() {
            hits.remove(0);
        }
        hits.push(hit);
        if fastest.point.closing_mps > LEAST_IMPACT_MPS {
            let ends = [Some(self.pair.ends.a), self.pair.ends.b];
            let body = ends[1 - party.end].map(|mover| self.scratch.movers.get(mover).body.kind);
            let other = match (other, body) {
                (_, Some(BodyKind::Car(second))) => Obstacle::Car(second),
                (Other::Prop(prop), _) | (_, Some(BodyKind::Prop(prop))) => Obstacle::Prop(prop),
                (Other::Ground, _) => Obstacle::Ground,
                (Other::Solid(_), _) => Obstacle::Scenery,
                (Other::Hazard(hazard), _) => Obstacle::Hazard(hazard),
                (Other::Body(_), _) => Obstacle::Loose,
            };
            let recoil = self
                .cars()
                .map(|(party, _)| party.recoil)
                .fold(Fx::ZERO, Fx::max);
            world.events.push(Happening {
                kind: EventKind::Impact { car, other },
                position,
                normal: if party.end == 0 {
                    -fastest.manifold.normal
                } else {
                    fastest.manifold.normal
                },
                strength: fastest.point.closing_mps * recoil,
            });
        }
    }

    /// Strips paint wherever metal slides under load.
    fn scrape(&self, content: &Content, world: &mut World, party: &Party<'_>) {
        let (movers, ends) = (&self.scratch.movers, self.pair.ends);
        for Loaded {
            manifold,
            point,
            impulse,
            ..
        } in self.loaded()
        {
            let velocity = |mover: usize| movers.get(mover).body.velocity_at(point.on_a);
            let sliding =
                (velocity(ends.a) - ends.b.map_or(Vec3::ZERO, velocity)).flattened(manifold.normal);
            if !sliding.is_longer_than(LEAST_SCRAPE_MPS) {
                continue;
            }
            let scrape = Scrape {
                point: point.on_a,
                speed_mps: sliding.length(),
                force_n: impulse * TICK_HZ,
            };
            if let Some(loudest) = party.car().map(|car| &mut world.cars[car].scrape)
                && loudest.is_none_or(|other| other.force_n < scrape.force_n)
            {
                *loudest = Some(scrape);
            }
            let pressure = ramp(scrape.force_n, STRIPPING_N / 10, STRIPPING_N);
            if party.profile.dents && pressure > Fx::ZERO {
                let (at, outward) = party.locate(manifold, point);
                let (rest, _) = world.skin_of(party.owner, party.profile).pressed(
                    manifold.cells[party.end].into(),
                    at,
                    outward,
                );
                let (grid, amount) = (
                    &party.profile.grid,
                    pressure * scrape.speed_mps / (STRIPPING_M * TICK_HZ),
                );
                let lattice = &world.skin_of(party.owner, party.profile).shell.lattice;
                for (at, node) in lattice.scuffed(grid, rest, amount) {
                    world
                        .shell_mut(content, party.owner)
                        .lattice
                        .set(grid, at, node);
                }
            }
        }
    }

    /// Presses what a body yielded into its lattice, and gives the sum of it over all points.
    fn dent(&self, content: &Content, world: &mut World, party: &Party<'_>) -> Fx {
        let (profile, mut sum_m, mut moved) = (party.profile, Fx::ZERO, Moved::default());
        for (manifold, contact) in self.scratch.contacts_of(self.pair) {
            let metals = || {
                let crumples = contact
                    .crumples(&self.scratch.solver.crumples)
                    .iter()
                    .zip(&contact.points);
                crumples.filter_map(|(crumple, point)| {
                    Some((crumple.0[party.end]?, point.separation_m))
                })
            };
            let dented_m: Fx = metals().map(|(metal, _)| metal.dent_m).sum();
            if dented_m > Fx::ZERO {
                let mark = |(metal, gap_m): (crate::crush::Metal, Fx)| Mark {
                    skin: metal.skin,
                    advance_m: metal.dent_m - (gap_m + profile.give_m()).max(Fx::ZERO),
                };
                let (point, outward) = party.locate(manifold, &manifold.points[0]);
                let blow = Blow {
                    cell: manifold.cells[party.end].into(),
                    outward,
                    marks: metals().map(mark).collect(),
                };
                world
                    .shell_mut(content, party.owner)
                    .lattice
                    .press(profile, &blow, &mut moved);
                world.note_dent(party.owner, point, outward);
                sum_m += dented_m;
            }
        }
        if sum_m > Fx::ZERO {
            world.shell_mut(content, party.owner).refit(profile, &moved);
        }
        sum_m
    }

    /// Shares the energy that the crash took in this tick among its cars, by how much each one yielded.
    fn hurt(&self, content: &Content, world: &mut World, crash: &Crash, dents_m: [Fx; 2]) {
        let work = |loaded: Loaded<'_>| {
            loaded.impulse / 1000 * (loaded.point.closing_mps + loaded.closing_mps) / 2
        };
        let energy_kj = self.loaded().map(work).sum::<Fx>().max(Fx::ZERO);
        let (dented_m, parties) = (
            dents_m[0] + dents_m[1],
            self.parties.iter().flatten().count() as i64,
        );
        for (party, car) in self.cars() {
            let taken = if dented_m > Fx::ZERO {
                dents_m[party.end] / dented_m
            } else {
                Fx::ONE / parties
            };
            let own_share = if party.end == 0 {
                crash.first_share
            } else {
                Fx::ONE - crash.first_share
            };
            let blame = self.parties[1 - party.end]
                .and_then(|other| other.car())
                .map(|other| Blame {
                    car: other,
                    share: Fx::ONE - own_share,
                });
            let cost = match (blame, self.pair.key.other) {
                (Some(_), _) => lerp(VICTIM_COST, ATTACKER_COST, own_share),
                (None, Other::Ground) => GROUND_COST,
                (None, _) => Fx::ONE,
            };
            world.hurt(content, car, energy_kj * taken * cost, blame);
        }
    }
}
