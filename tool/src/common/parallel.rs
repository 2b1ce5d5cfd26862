//! Works on every core, with the results of working on one.

use crate::engine::process::locked;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

/// Hands results over in the order of their indices, whichever order they come in.
#[derive(Debug)]
struct Queue<T, Deliver> {
    /// The index to deliver next. There is none once the work has ended.
    due: Option<usize>,
    /// The results that came early, each with whether it ends the work.
    early: HashMap<usize, (Result<T>, bool)>,
    deliver: Deliver,
    outcome: Result<()>,
}

impl<T, Deliver: FnMut(T)> Queue<T, Deliver> {
    fn push(&mut self, index: usize, result: Result<T>, is_last: bool) {
        self.early.insert(index, (result, is_last));
        while let Some(due) = self.due
            && let Some((result, is_last)) = self.early.remove(&due)
        {
            self.outcome = result.map(&mut self.deliver);
            self.due = if is_last { None } else { Some(due + 1) };
        }
    }
}

/// Calls `work` for `0..count`, and `deliver` with its results in that order. The first
/// error, or the first result that `is_last`, ends the work.
pub fn in_order<T: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
    deliver: impl FnMut(T) + Send,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    let stop = AtomicBool::new(false);
    let queue = Mutex::new(Queue {
        due: Some(0),
        early: HashMap::new(),
        deliver,
        outcome: Ok(()),
    });
    let worker = || {
        while !stop.load(SeqCst) {
            let index = next.fetch_add(1, SeqCst);
            if index >= count {
                return;
            }
            let result = work(index);
            let is_last = result.as_ref().map_or(true, &is_last);
            stop.fetch_or(is_last, SeqCst);
            locked(&queue).push(index, result, is_last);
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        for _ in 1..cores.min(count) {
            scope.spawn(worker);
        }
        worker();
    });
    queue.into_inner().expect("no worker panics").outcome
}
