//! Parallel work within Cargo's job limit: a build script runs on one job, and borrows others from
//! the jobserver.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{env, thread};

use jobserver::{Acquired, Client};

const STACK_BYTES: usize = 8 << 20;

pub(super) struct Jobs {
    limit: usize,
    server: Option<Client>,
    /// Declared before `held`, and so dropped before it. Otherwise a thread that still waits for a
    /// job could take one that `held` returns, and send it here.
    events: (Sender<Event>, Receiver<Event>),
    /// The jobs that are borrowed, and how many more are waited for.
    held: Vec<Acquired>,
    awaited: usize,
}

enum Event {
    Granted(Acquired),
    Finished,
}

impl Jobs {
    pub fn from_cargo() -> Self {
        let limit = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1);
        // SAFETY: Cargo opened the descriptors that its environment names for this process, and
        // they are only duplicated, after a check that they are pipes.
        #[expect(unsafe_code, reason = "the one way to reach Cargo's jobserver")]
        let server = unsafe { Client::from_env_ext(true) };
        Self::new(limit, server.client.ok())
    }

    /// Outside Cargo, where every core may be used.
    pub fn for_all_cores() -> Self {
        Self::new(thread::available_parallelism().map_or(1, usize::from), None)
    }

    pub fn new(limit: usize, server: Option<Client>) -> Self {
        Self { limit, server, held: Vec::new(), awaited: 0, events: mpsc::channel() }
    }

    /// The results of `work` for `0..count`, in that order.
    pub fn map<T: Send + Sync>(
        &mut self,
        count: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> Vec<T> {
        let results: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
        self.for_each(count, &|index| drop(results[index].set(work(index))));
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn for_each(&mut self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work_off = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < count)
                .for_each(work)
        };
        let helpers = self.limit.min(count).saturating_sub(1);
        thread::scope(|scope| {
            let worker = || thread::Builder::new().stack_size(STACK_BYTES);
            let finished = Finished(self.events.0.clone());
            let first = worker().spawn_scoped(scope, || {
                let _finished = finished;
                work_off();
            });
            if first.is_err() {
                work_off();
            }
            // If a helper's thread cannot start, the others do its share.
            let add_helper = || drop(worker().spawn_scoped(scope, work_off));
            (0..self.borrow(helpers)).for_each(|_| add_helper());
            while let Ok(Event::Granted(token)) = self.events.1.recv() {
                self.held.push(token);
                self.awaited -= 1;
                add_helper();
            }
        });
    }

    /// How many of the `wanted` jobs are at hand. The rest arrive as events, if Cargo can spare
    /// them.
    fn borrow(&mut self, wanted: usize) -> usize {
        let Some(server) = self.server.clone() else { return wanted };
        let missing = wanted.saturating_sub(self.held.len() + self.awaited);
        if missing > 0 {
            self.awaited += missing;
            let events = self.events.0.clone();
            // Never joined, since the wait may outlast the work. A token that comes too late goes
            // straight back.
            let fetch = move || {
                (0..missing)
                    .try_for_each(|_| events.send(Event::Granted(server.acquire().ok()?)).ok())
            };
            drop(thread::Builder::new().spawn(fetch));
        }
        wanted.min(self.held.len())
    }
}

/// Sends [`Event::Finished`] when the first worker ends, even if it panics.
struct Finished(Sender<Event>);

impl Drop for Finished {
    fn drop(&mut self) {
        drop(self.0.send(Event::Finished));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    /// How many threads share 60 items, which can finish only in groups of `together`.
    fn threads(jobs: &mut Jobs, together: usize) -> usize {
        let barrier = Barrier::new(together);
        let results = jobs.map(60, |index| (index, thread::current().id(), barrier.wait()));
        assert!(results.iter().map(|result| result.0).eq(0..60));
        results.iter().map(|result| result.1).collect::<HashSet<_>>().len()
    }

    #[test]
    fn without_a_jobserver_the_limit_holds() {
        assert_eq!(threads(&mut Jobs::new(1, None), 1), 1);
        assert_eq!(threads(&mut Jobs::new(3, None), 3), 3);
    }

    #[test]
    fn borrows_only_free_jobs_and_returns_them() {
        let server = Client::new(2).unwrap();
        let mut jobs = Jobs::new(8, Some(server.clone()));
        assert_eq!([threads(&mut jobs, 3), threads(&mut jobs, 3)], [3, 3]);
        drop(jobs);
        assert!([server.acquire(), server.acquire()].iter().all(Result::is_ok));
    }
}
