//! Parallel work within Cargo's job limit.
//!
//! A build script runs on one job, and borrows others from the jobserver: a pipe that holds one byte for each free job.
//! The pipe is opened by name, because taking over its descriptors needs `unsafe`. Where it has no name, as on Windows,
//! the limit is `NUM_JOBS` alone.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::{env, thread};

const STACK_BYTES: usize = 8 << 20;

pub(super) struct Jobs {
    limit: usize,
    pipe: Option<Arc<Pipe>>,
    /// Closed first, so that the thread which still waits on the pipe cannot hand a returned job back to us.
    events: (Sender<Event>, Receiver<Event>),
    /// The jobs that are borrowed, and how many more are waited for.
    held: Vec<Token>,
    awaited: usize,
}

enum Event {
    Granted(Token),
    Finished,
}

impl Jobs {
    pub fn from_cargo() -> Self {
        let limit = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1);
        Self::new(limit, env::var("CARGO_MAKEFLAGS").ok().and_then(|flags| Pipe::open(&flags)))
    }

    fn new(limit: usize, pipe: Option<Pipe>) -> Self {
        Self { limit, pipe: pipe.map(Arc::new), held: Vec::new(), awaited: 0, events: mpsc::channel() }
    }

    /// The results of `work` for `0..count`, in that order.
    pub fn map<T: Send + Sync>(&mut self, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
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

    /// How many of the `wanted` jobs are at hand. The rest arrive as events, if Cargo can spare them.
    fn borrow(&mut self, wanted: usize) -> usize {
        let Some(pipe) = self.pipe.clone() else { return wanted };
        let missing = wanted.saturating_sub(self.held.len() + self.awaited);
        if missing > 0 {
            self.awaited += missing;
            let events = self.events.0.clone();
            // Never joined, since the wait may outlast the work. A token that comes too late goes straight back.
            let fetch = move || (0..missing).try_for_each(|_| events.send(Event::Granted(pipe.take()?)).ok());
            drop(thread::Builder::new().spawn(fetch));
        }
        wanted.min(self.held.len())
    }
}

/// Tells of the first worker's end, even by a panic.
struct Finished(Sender<Event>);

impl Drop for Finished {
    fn drop(&mut self) {
        drop(self.0.send(Event::Finished));
    }
}

struct Pipe {
    reader: File,
    writer: File,
}

impl Pipe {
    fn open(flags: &str) -> Option<Self> {
        let address = flags.rsplit_once("--jobserver-auth=")?.1.split(' ').next()?;
        let (reader, writer) = match address.strip_prefix("fifo:") {
            Some(path) => (path.to_owned(), path.to_owned()),
            None => {
                address.split_once(',').map(|ends| (format!("/dev/fd/{}", ends.0), format!("/dev/fd/{}", ends.1)))?
            }
        };
        // If the flags were inherited without the pipe, the descriptors may be files of the build script's own.
        let is_pipe = |path: &str| std::fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
        if !is_pipe(&reader) || !is_pipe(&writer) {
            return None;
        }
        Some(Self { reader: File::open(reader).ok()?, writer: File::options().write(true).open(writer).ok()? })
    }

    fn take(self: &Arc<Self>) -> Option<Token> {
        let mut byte = [0];
        (&self.reader).read_exact(&mut byte).ok()?;
        Some(Token { pipe: self.clone(), byte })
    }
}

struct Token {
    pipe: Arc<Pipe>,
    byte: [u8; 1],
}

impl Drop for Token {
    fn drop(&mut self) {
        drop((&self.pipe.writer).write_all(&self.byte));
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
    #[cfg(unix)]
    fn borrows_only_free_jobs_and_returns_them() {
        use std::os::fd::AsRawFd;

        let (mut reader, mut writer) = std::io::pipe().unwrap();
        let flags = format!("-j --jobserver-auth={},{}", reader.as_raw_fd(), writer.as_raw_fd());
        writer.write_all(b"ab").unwrap();
        let mut jobs = Jobs::new(8, Pipe::open(&flags));
        assert_eq!([threads(&mut jobs, 3), threads(&mut jobs, 3)], [3, 3]);
        drop(jobs);
        let mut returned = [0; 2];
        reader.read_exact(&mut returned).unwrap();
        returned.sort_unstable();
        assert_eq!(&returned, b"ab");
    }
}
