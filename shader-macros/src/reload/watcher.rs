//! Reloads shaders on a thread of its own, whenever their files change.
//!
//! An event only wakes that thread. What changed is decided by the files' contents, so it does not
//! matter how an editor saves, or whether events are merged or lost in a burst.

use std::path::PathBuf;
use std::string::{String, ToString};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::vec::Vec;
use std::{format, thread, vec};

use shader_build::__private::{Inputs, Snapshot, plain_error};

use super::Error;
use super::folders::Folders;
use crate::{Program, Shader};

/// A save is several events. The files are read once there has been none for so long.
const QUIET: Duration = Duration::from_millis(4);
/// They are read after this long in any case, since a log in the same folder is never quiet.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Watches the files of shaders and programs, and reloads them in the background.
///
/// ```no_run
/// use shader_macros::reload::{Change, Error, Watcher};
///
/// fn run(scene: shader_macros::Program) -> Result<(), Error> {
///     let mut watcher = Watcher::new()?;
///     watcher.add_program(scene);
///     loop {
///         for change in watcher.poll() {
///             match change {
///                 Change::Program { program, .. } => { /* make the pipeline again */ }
///                 Change::Failed { error, .. } => eprintln!("{error}"),
///                 _ => {}
///             }
///         }
///         // draw a frame
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Watcher {
    requests: Sender<Request>,
    changes: Receiver<Change>,
    count: usize,
}

/// Tells apart what a [`Watcher`] was given, since the variants of a shader have one path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Id(usize);

/// News of one shader or program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    /// The shader has new words, or compiles again after a failure.
    #[non_exhaustive]
    Shader {
        /// What [`Watcher::add_shader`] returned.
        id: Id,
        /// The shader as it is now.
        shader: Shader,
    },
    /// Likewise for a program.
    #[non_exhaustive]
    Program {
        /// What [`Watcher::add_program`] returned.
        id: Id,
        /// The program as it is now.
        program: Program,
    },
    /// It cannot be reloaded. Keep the last good one: the next save is tried again.
    #[non_exhaustive]
    Failed {
        /// Which one.
        id: Id,
        /// Why not.
        error: Error,
    },
}

impl Change {
    /// The shader or program that it is about.
    pub fn id(&self) -> Id {
        let (Self::Shader { id, .. } | Self::Program { id, .. } | Self::Failed { id, .. }) = self;
        *id
    }
}

enum Request {
    Add(Vec<Shader>, Option<Program>),
    /// Files may have changed, and these paths have gone.
    Look(Vec<PathBuf>),
    Stop,
}

impl Watcher {
    /// Starts its thread, which ends when the watcher is dropped.
    ///
    /// # Errors
    /// If the system gives no thread or no file events.
    pub fn new() -> Result<Self, Error> {
        let (requests, inbox) = mpsc::channel();
        let (outbox, changes) = mpsc::channel();
        let events = requests.clone();
        let folders = Folders::new(move |gone| drop(events.send(Request::Look(gone))));
        let worker = Worker { folders: folders.map_err(cannot_watch)?, items: Vec::new(), outbox };
        let thread = thread::Builder::new().name("shader reload".into());
        thread.spawn(move || worker.run(&inbox)).map_err(cannot_watch)?;
        Ok(Self { requests, changes, count: 0 })
    }

    /// Watches a shader. If its files have changed since it was compiled, that is reported too.
    pub fn add_shader(&mut self, shader: Shader) -> Id {
        self.add(Request::Add(vec![shader], None))
    }

    /// Watches the shaders of a program, and reloads them together.
    pub fn add_program(&mut self, program: Program) -> Id {
        self.add(Request::Add(program.shaders.to_vec(), Some(program)))
    }

    fn add(&mut self, request: Request) -> Id {
        drop(self.requests.send(request));
        self.count += 1;
        Id(self.count - 1)
    }

    /// What has changed since the last call, oldest first. It never waits.
    pub fn poll(&self) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for change in self.changes.try_iter() {
            // A failure does not outdate a shader, which is then the last good one.
            let is_failure = |it: &Change| matches!(it, Change::Failed { .. });
            changes
                .retain(|old| old.id() != change.id() || is_failure(&change) && !is_failure(old));
            changes.push(change);
        }
        changes
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        drop(self.requests.send(Request::Stop));
    }
}

fn cannot_watch(error: impl core::fmt::Display) -> Error {
    plain_error(format!("cannot watch the shaders' files: {error}"))
}

struct Worker {
    folders: Folders,
    items: Vec<Item>,
    outbox: Sender<Change>,
}

/// A shader or a program, as it was last reported.
struct Item {
    id: Id,
    shaders: Vec<Shader>,
    program: Option<Program>,
    failure: Option<String>,
    /// `None` until it has been reloaded once.
    inputs: Option<Inputs>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Request>) {
        while let Ok(first) = inbox.recv() {
            let start = Instant::now();
            let mut next = Some(first);
            while let Some(request) = next {
                match request {
                    Request::Add(shaders, program) => {
                        let id = Id(self.items.len());
                        self.items.push(Item { id, shaders, program, failure: None, inputs: None });
                    }
                    Request::Look(gone) => gone.iter().for_each(|path| self.folders.forget(path)),
                    Request::Stop => return,
                }
                let is_overdue = start.elapsed() > LONGEST_WAIT;
                next = if is_overdue { None } else { inbox.recv_timeout(QUIET).ok() };
            }
            while self.look() {}
        }
    }

    /// Reloads what is out of date. Says whether to look again, because a folder was not watched
    /// yet when its files were read.
    fn look(&mut self) -> bool {
        let mut now = Snapshot::default();
        for item in &mut self.items {
            if item.inputs.as_ref().is_none_or(|inputs| inputs.differ_from(&mut now)) {
                let result = super::reload(&item.shaders, item.inputs.insert(Inputs::default()));
                item.report(result, &self.outbox);
            }
        }
        let inputs = self.items.iter().flat_map(|item| &item.inputs);
        self.folders.follow(inputs.flat_map(Inputs::paths)).unwrap_or_else(|error| {
            for item in &mut self.items {
                item.report(Err(cannot_watch(&error)), &self.outbox);
            }
            false
        })
    }
}

impl Item {
    /// Sends a result, unless it is the same as the last.
    fn report(&mut self, result: Result<Vec<Shader>, Error>, outbox: &Sender<Change>) {
        let id = self.id;
        let failure = result.as_ref().err().map(ToString::to_string);
        let last_failure = core::mem::replace(&mut self.failure, failure);
        let change = match result {
            Err(_) if self.failure == last_failure => return,
            Err(error) => Change::Failed { id, error },
            Ok(shaders) if shaders == self.shaders && last_failure.is_none() => return,
            Ok(shaders) => {
                self.shaders = shaders;
                match self.program {
                    Some(it) => Change::Program { id, program: it.with_shaders(&self.shaders) },
                    None => Change::Shader { id, shader: self.shaders[0] },
                }
            }
        };
        drop(outbox.send(change));
    }
}
