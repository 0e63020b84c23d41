//! Work on other threads, while the calling one watches for Ctrl-C.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use crate::{Cancel, Error, ErrorKind, Result};

/// As much as a main thread has, since trees are walked by recursion.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on each item, `jobs` at a time, and hands each result to `done` on this thread.
///
/// After a cancellation no item starts, and those under way are told to stop and are waited for.
pub fn for_each<I: Sync, R: Send>(
    items: &[I],
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(&I, &Cancel) -> R + Sync,
    mut done: impl FnMut(usize, R),
) -> Result<()> {
    // The caller's token may have a probe, which works on this thread alone.
    let stop = Cancel::new();
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..jobs.min(items.len()) {
            let (sender, stop, next, work) = (sender.clone(), &stop, &next, &work);
            let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                while !stop.is_cancelled() {
                    let at = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(at) else { break };
                    let _ = sender.send((at, work(item, stop)));
                }
            });
            started.map_err(|cause| {
                stop.cancel();
                Error::new(ErrorKind::Io, format!("cannot start {jobs} jobs: {cause}"))
            })?;
        }
        drop(sender);
        loop {
            if !stop.is_cancelled() && cancel.poll().is_err() {
                stop.cancel();
            }
            match results.recv_timeout(Cancel::POLL_INTERVAL) {
                Ok((at, result)) => done(at, result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return stop.check(),
            }
        }
    })
}
