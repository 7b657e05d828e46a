//! The files in OUT_DIR. A unit is generated again only if one of its modules changed, or its files
//! were tampered with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::cache::{self, Cache, Record, checksum};
use super::jobs::Jobs;
use super::modules::{Compiler, Module};
use super::recipe;
use super::sources::guarded;
use crate::generate::{self, File, Summary};
use crate::interface::link::{self, Binary, Shader, Unit};
use crate::{Diagnostic, Error};

/// What was generated for a unit, or for the tree.
#[derive(Serialize, Deserialize)]
struct Written {
    /// The files' names, one to a line.
    names: String,
    /// A checksum of their sizes and times.
    stamps: u64,
    summary: Summary,
    /// A checksum of the summary and the files' names, which are all that the tree depends on.
    outline: u64,
}

/// Lists the files that are ours, since build.rs may keep others in the same folder.
const LEDGER: &str = ".generated";
/// The year 2001, which every file system can record.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// Leaves `include_shader!` an index with no shaders.
pub(super) fn hide(out_dir: &Path) {
    let folder = out_dir.join(generate::FOLDER);
    drop(fs::create_dir_all(&folder));
    for File { name, bytes } in generate::tree(&[]) {
        drop(fs::write(folder.join(name), bytes));
    }
}

/// A file among the outputs that Cargo can watch, so that it runs the build script when they are
/// deleted. Cargo would also run it for a file that is newer than the last run's start, so this one
/// is dated back.
pub(super) fn sentinel(out_dir: &Path) -> io::Result<PathBuf> {
    let path = out_dir.join(generate::FOLDER).join(LEDGER);
    let file = fs::File::options().write(true).create(true).truncate(false).open(&path)?;
    file.set_modified(UNIX_EPOCH + LONG_AGO)?;
    Ok(path)
}

pub(super) struct Outputs<'a> {
    pub folder: PathBuf,
    pub compiler: &'a Compiler<'a>,
    pub modules: &'a [Module],
}

impl Outputs<'_> {
    /// Brings the folder up to date, and gives the keys of the records that describe it.
    pub fn update(&self, cache: &mut Cache, jobs: &mut Jobs) -> Result<Vec<u64>, Error> {
        fs::create_dir_all(&self.folder).map_err(|error| unwritable(&self.folder, &error))?;
        let units = &self.compiler.plan.units;
        let mut keys: Vec<u64> = units.iter().map(|unit| self.key(unit)).collect();
        let mut written: Vec<Option<Written>> =
            keys.iter().map(|&key| self.intact(key, cache)).collect();
        let stale: Vec<usize> =
            (0..units.len()).filter(|&index| written[index].is_none()).collect();
        let results = jobs.map(stale.len(), |index| {
            let unit = self.generate(&units[stale[index]], cache)?;
            Ok::<_, Error>((Record::new(keys[stale[index]], &unit), unit))
        });
        let mut errors = Vec::new();
        for (&index, result) in stale.iter().zip(results) {
            match result {
                Ok((record, unit)) => {
                    cache.insert(&record);
                    written[index] = Some(unit);
                }
                Err(error) => errors.extend_from_slice(error.diagnostics()),
            }
        }
        let written: Vec<Written> =
            written.into_iter().collect::<Option<_>>().ok_or_else(|| Error::new(errors))?;
        keys.push(self.update_tree(&written, cache)?);
        Ok(keys)
    }

    fn key(&self, unit: &Unit) -> u64 {
        let sources = unit.shaders.iter().map(|&shader| &self.compiler.plan.sources[shader]);
        let shaders = sources.map(|source| {
            let axes: Vec<_> = source.axes.iter().map(|axis| (&axis.name, &axis.values)).collect();
            let modules: Vec<_> =
                self.modules[source.tasks.clone()].iter().map(|it| it.receipt.module).collect();
            (&source.path, axes, modules, source.foreign.as_ref().map(|it| it.key))
        });
        let programs =
            unit.programs.iter().map(|program| (&program.name, &program.shaders, program.listed));
        cache::key((
            shaders.collect::<Vec<_>>(),
            programs.collect::<Vec<_>>(),
            &self.compiler.plan.rust,
        ))
    }

    fn intact(&self, key: u64, cache: &Cache) -> Option<Written> {
        cache
            .get(key)
            .filter(|written: &Written| self.stamps(&written.names) == Some(written.stamps))
    }

    fn stamps(&self, names: &str) -> Option<u64> {
        let mut stamps = Vec::new();
        for name in names.split_terminator('\n') {
            stamps.push(cache::stamp(&self.folder.join(name)).ok()?);
        }
        Some(checksum(bytemuck::cast_slice(&stamps)))
    }

    fn generate(&self, unit: &Unit, cache: &Cache) -> Result<Written, Error> {
        let Compiler { plan, files, .. } = self.compiler;
        let mut shaders = Vec::new();
        for source in unit.shaders.iter().map(|&shader| &plan.sources[shader]) {
            if let Some(entry_point) = &source.foreign {
                shaders.push(entry_point.to_shader(&source.path));
                continue;
            }
            let load = |task: usize| {
                let compiled = self.compiler.load(&plan.tasks[task], &self.modules[task], cache)?;
                Ok::<_, Error>(Binary { words: compiled.words, reflection: compiled.reflection })
            };
            let variants = source.tasks.clone().map(load).collect::<Result<_, _>>()?;
            shaders.push(Shader {
                path: source.path.clone(),
                axes: source.axes.clone(),
                variants,
                foreign: None,
            });
        }
        let text = |name: &str| files.text(name);
        let first = &plan.sources[unit.shaders[0]].name;
        let linked = guarded(first, || Ok(link::link(shaders, &unit.programs, &text)))?;
        let mut generated = guarded(first, || Ok(generate::unit(&linked, &plan.rust)))?;
        generated.files.extend(recipe::of_shaders(plan, unit, &linked));
        self.write(generated.files, generated.summary)
    }

    fn update_tree(&self, units: &[Written], cache: &mut Cache) -> Result<u64, Error> {
        let search = recipe::of_package(self.compiler);
        let outlines = Vec::from_iter(units.iter().map(|unit| unit.outline));
        let key = cache::key(("tree", outlines, checksum(&search.bytes)));
        if self.intact(key, cache).is_none() {
            let summaries: Vec<&Summary> = units.iter().map(|unit| &unit.summary).collect();
            let mut files = guarded("the shader tree", || Ok(generate::tree(&summaries)))?;
            files.push(search);
            let tree = self.write(files, Summary::default())?;
            self.sweep(
                &units
                    .iter()
                    .chain([&tree])
                    .map(|written| written.names.as_str())
                    .collect::<String>(),
            );
            cache.insert(&Record::new(key, &tree));
        }
        Ok(key)
    }

    fn write(&self, files: Vec<File>, summary: Summary) -> Result<Written, Error> {
        let mut names = String::new();
        for File { name, bytes } in files {
            let path = self.folder.join(&name);
            if !fs::read(&path).is_ok_and(|old| old == bytes) {
                fs::write(&path, bytes).map_err(|error| unwritable(&path, &error))?;
            }
            names += &name;
            names.push('\n');
        }
        let outline = cache::key((summary.outline(), checksum(names.as_bytes())));
        Ok(Written { stamps: self.stamps(&names).unwrap_or_default(), names, summary, outline })
    }

    /// Removes the files of shaders that are gone. One that stays does no harm, since the index no
    /// longer has it.
    fn sweep(&self, new: &str) {
        let ledger = self.folder.join(LEDGER);
        let old = fs::read_to_string(&ledger).unwrap_or_default();
        if old != new {
            let current: BTreeSet<&str> =
                if old.is_empty() { BTreeSet::new() } else { new.lines().collect() };
            for name in
                old.lines().filter(|name| !current.contains(name) && !name.contains(is_separator))
            {
                drop(fs::remove_file(self.folder.join(name)));
            }
            drop(fs::write(ledger, new));
        }
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
}
