//! A rate limit that allows bursts.

use std::time::{Duration, Instant};

/// A token bucket: it holds up to `burst` units and refills at `per_second`.
#[derive(Debug)]
pub(crate) struct Allowance {
    burst: f64,
    per_second: f64,
    left: f64,
    updated: Instant,
}

impl Allowance {
    pub(crate) fn new(burst: u32, per_second: u32, now: Instant) -> Self {
        Self {
            burst: burst.into(),
            per_second: per_second.into(),
            left: burst.into(),
            updated: now,
        }
    }

    fn refill(&mut self, now: Instant) {
        let refill = now.duration_since(self.updated).as_secs_f64() * self.per_second;
        self.left = self.burst.min(self.left + refill);
        self.updated = now;
    }

    /// Takes `units`, and returns whether there were that many.
    pub(crate) fn spend(&mut self, units: usize, now: Instant) -> bool {
        self.refill(now);
        self.left -= units as f64;
        self.left >= 0.0
    }

    /// Takes `units` if that leaves `reserve`. Otherwise takes nothing, and says when it would.
    pub(crate) fn spend_leaving(
        &mut self,
        units: usize,
        reserve: usize,
        now: Instant,
    ) -> Result<(), Instant> {
        self.refill(now);
        let lacking = (units + reserve) as f64 - self.left;
        if lacking > 0.0 {
            return Err(now + Duration::from_secs_f64(lacking / self.per_second));
        }
        self.left -= units as f64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_allows_the_steady_rate_for_ever_and_never_more_than_a_burst_at_once() {
        let start = Instant::now();
        let mut allowance = Allowance::new(10, 2, start);
        assert!(allowance.spend(10, start));
        for second in 1..100 {
            assert!(allowance.spend(2, start + Duration::from_secs(second)));
        }
        assert!(!allowance.spend(11, start + Duration::from_secs(3600)));
    }
}
