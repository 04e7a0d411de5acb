//! A list over a replay's ticks that stays small however long the replay is.

use crate::game::Tick;

const MAX_ITEMS: usize = 512;

pub(super) trait Timed {
    fn tick(&self) -> Tick;

    /// Whether it should replace an earlier item, when only one of them can stay.
    fn outranks(&self, _earlier: &Self) -> bool {
        false
    }
}

/// Keeps one item for each span of ticks, and doubles the span whenever there are too many.
pub(super) struct Sparse<T> {
    pub items: Vec<T>,
    span_ticks: Tick,
}

impl<T: Timed> Sparse<T> {
    pub(super) fn new(span_ticks: Tick) -> Self {
        Self {
            items: Vec::new(),
            span_ticks,
        }
    }

    /// Items must come in tick order.
    pub(super) fn push(&mut self, item: T) {
        self.keep(item);
        while self.items.len() > MAX_ITEMS {
            self.span_ticks = self.span_ticks.saturating_mul(2);
            for item in std::mem::take(&mut self.items) {
                self.keep(item);
            }
        }
    }

    fn keep(&mut self, item: T) {
        let span = |item: &T| item.tick() / self.span_ticks;
        match self.items.last_mut() {
            Some(last) if span(last) >= span(&item) => {
                if item.outranks(last) {
                    *last = item;
                }
            }
            _ => self.items.push(item),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Hit(Tick, u32);

    impl Timed for Hit {
        fn tick(&self) -> Tick {
            self.0
        }

        fn outranks(&self, earlier: &Self) -> bool {
            self.1 > earlier.1
        }
    }

    #[test]
    fn a_day_of_hits_thins_evenly_and_keeps_the_hardest() {
        let mut hits = Sparse::new(30);
        (0..5_184_000)
            .step_by(20)
            .for_each(|tick| hits.push(Hit(tick, u32::from(tick == 777_000))));
        assert!((MAX_ITEMS / 2..=MAX_ITEMS).contains(&hits.items.len()));
        assert!(hits.items.iter().any(|hit| hit.0 == 777_000));
        let gaps = hits.items.windows(2).map(|pair| pair[1].0 - pair[0].0);
        assert!(gaps.max() < Some(2 * hits.span_ticks));
    }
}
