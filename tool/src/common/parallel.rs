//! Works on every core, with the results of working on one.

use anyhow::Result;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

/// Calls `work` for `0..count`, and `deliver` with its results in that order. The first
/// error, or the first result that `is_last`, ends the work.
pub fn in_order<T: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
    deliver: impl FnMut(T) + Send,
) -> Result<()> {
    let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    // The index that is due (none, after the last), the results ahead of it, and the outcome.
    let queue = Mutex::new((Some(0), HashMap::new(), Ok(()), deliver));
    let worker = || {
        while !stop.load(SeqCst) {
            let index = next.fetch_add(1, SeqCst);
            if index >= count {
                return;
            }
            let result = work(index);
            let last = result.as_ref().map_or(true, &is_last);
            stop.fetch_or(last, SeqCst);
            let (due, ahead, outcome, deliver) = &mut *queue.lock().expect("no worker panics");
            ahead.insert(index, (result, last));
            while let Some((index, (result, last))) =
                due.and_then(|index| ahead.remove_entry(&index))
            {
                *outcome = result.map(&mut *deliver);
                *due = if last { None } else { Some(index + 1) };
            }
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..cores.min(count) {
            scope.spawn(worker);
        }
        worker();
    });
    queue.into_inner().expect("no worker panics").2
}
