//! Work on every core, on threads whose stacks hold what the parsers need.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};

use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
#[cfg(feature = "lint-code")]
use crate::script_nesting::STACK_BYTES;

/// That of a main thread, since only the parsers of code recurse far.
#[cfg(not(feature = "lint-code"))]
const STACK_BYTES: usize = 8 << 20;

/// `work` of each job, in their order. The calling thread only waits, and polls `cancel`.
pub(super) fn in_parallel<J: Sync, T: Send>(
    jobs: &[J],
    cancel: &Cancel,
    work: impl Fn(&J) -> T + Sync,
) -> Result<Vec<T>> {
    cancel.poll()?;
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let turns = turns.take_while(|&at| at < jobs.len() && !cancel.is_cancelled());
        turns.map(|at| (at, work(&jobs[at]))).collect::<Vec<_>>()
    };
    let threads =
        if jobs.len() > 1 { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    let mut done = std::thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last thread ends.
        let (alive, ended) = mpsc::channel::<()>();
        let spawn = |alive| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _alive = alive;
                take_turns()
            })
        };
        // If a thread cannot be started, the others do its share.
        let workers: Vec<_> = std::iter::repeat_n(alive, threads.min(jobs.len())).flat_map(spawn).collect();
        while ended.recv_timeout(Cancel::POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            cancel.poll().inspect_err(|_| next.store(jobs.len(), Ordering::Relaxed))?;
        }
        let joined = workers.into_iter().map(|worker| worker.join());
        let done = joined.flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok::<_, Error>(done.collect::<Vec<_>>())
    })?;
    if done.len() < jobs.len() {
        cancel.poll()?;
        return Err(Error::new(ErrorKind::Io, "no thread could be started to check the files"));
    }
    done.sort_unstable_by_key(|(at, _)| *at);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
