//! A stopwatch that stops while other programs hold the processor.
//!
//! Linux reports both how long a thread has run and how long it has queued. The first moves only at the
//! scheduler's tick, which is longer than a rollback; the second is exact whenever the thread can read it.
//! Timed work never sleeps, so its processor time is the wall time less the queueing. On other systems
//! this is plain wall time.

use std::fs;
use std::time::{Duration, Instant};

/// The processor time that `work` takes.
pub(crate) fn time(work: impl FnOnce()) -> Duration {
    let (start, queued_before) = read();
    work();
    let (end, queued_after) = read();
    (end - start).saturating_sub(queued_after.saturating_sub(queued_before))
}

/// The time, and the queueing up to that same moment.
fn read() -> (Instant, Duration) {
    loop {
        let (before, now, after) = (queued(), Instant::now(), queued());
        if before == after {
            return (now, after);
        }
    }
}

fn queued() -> Duration {
    let text = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = text.split(' ').nth(1).and_then(|field| field.parse().ok());
    Duration::from_nanos(nanoseconds.unwrap_or(0))
}
