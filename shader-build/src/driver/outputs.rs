//! The files in OUT_DIR. A unit is generated again only if one of its modules changed, or its files
//! were tampered with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::cache::{self, Bytes, Cache, Record, checksum};
use super::jobs::Jobs;
use super::modules::{Compiler, Module};
use super::recipe;
use super::sources::guarded;
use crate::generate::{self, File};
use crate::interface::link::{self, Unit};
use crate::{Diagnostic, Error};

/// Files that were generated together.
#[derive(Serialize, Deserialize)]
struct Written<'a> {
    /// Their names, one to a line.
    names: &'a str,
    /// A checksum of their sizes and times.
    stamps: u64,
}

/// What was generated for a unit.
#[derive(Serialize, Deserialize)]
struct UnitRecord<'a> {
    #[serde(borrow)]
    written: Written<'a>,
    /// The two parts of its summary.
    listings: Bytes<'a>,
    types: Bytes<'a>,
    /// A checksum of the files' names and the listings.
    outline: u64,
    types_checksum: u64,
}

/// What was generated for the folders. Its key covers the outline of every unit.
#[derive(Serialize, Deserialize)]
struct TreeRecord<'a> {
    #[serde(borrow)]
    written: Written<'a>,
    /// For each unit.
    types_checksums: Vec<u64>,
}

/// Lists the files that are ours, since build.rs may keep others in the same folder.
const LEDGER: &str = ".generated";
/// What a message calls the folders' files.
const TREE: &str = "the shader tree";
/// The year 2001, which every file system can record.
const LONG_AGO: Duration = Duration::from_secs(1_000_000_000);

/// Leaves `include_shader!` an index with no shaders.
pub(super) fn hide(out_dir: &Path) {
    let folder = out_dir.join(generate::FOLDER);
    drop(fs::create_dir_all(&folder));
    for File { name, bytes } in
        generate::folder_modules(&[]).into_iter().chain(generate::folder_types(&[], &[]))
    {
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
        let cached =
            |&key: &u64| cache.get(key).filter(|it: &UnitRecord| self.is_intact(&it.written));
        let mut records = Vec::from_iter(keys.iter().map(cached));
        let stale = Vec::from_iter((0..units.len()).filter(|&index| records[index].is_none()));
        let results =
            jobs.map(stale.len(), |at| self.generate(&units[stale[at]], keys[stale[at]], cache));
        let mut errors = Vec::new();
        for (&index, result) in stale.iter().zip(&results) {
            match result {
                Ok(record) => records[index] = Some(record.contents()),
                Err(error) => errors.extend_from_slice(error.diagnostics()),
            }
        }
        let records: Option<Vec<_>> = records.into_iter().collect();
        let tree =
            records.ok_or_else(|| Error::new(errors)).and_then(|it| self.update_tree(&it, cache));
        results.iter().flatten().for_each(|record| cache.insert(record));
        let (key, record) = tree?;
        cache.insert(&record);
        keys.push(key);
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

    fn is_intact(&self, written: &Written<'_>) -> bool {
        self.stamps(written.names) == Some(written.stamps)
    }

    /// Takes note of the files as they are now.
    fn written<'n>(&self, names: &'n str) -> Written<'n> {
        Written { names, stamps: self.stamps(names).unwrap_or_default() }
    }

    fn stamps(&self, names: &str) -> Option<u64> {
        let mut stamps = Vec::new();
        for name in names.split_terminator('\n') {
            stamps.push(cache::stamp(&self.folder.join(name)).ok()?);
        }
        Some(checksum(bytemuck::cast_slice(&stamps)))
    }

    fn generate(&self, unit: &Unit, key: u64, cache: &Cache) -> Result<Record, Error> {
        let Compiler { plan, files, .. } = self.compiler;
        let mut shaders = Vec::new();
        for source in unit.shaders.iter().map(|&shader| &plan.sources[shader]) {
            let load = |at: usize| self.compiler.load(&plan.tasks[at], &self.modules[at], cache);
            let modules = source.tasks.clone().map(load).collect::<Result<_, _>>()?;
            shaders.push(source.to_shader(modules));
        }
        let text = |name: &str| files.text(name);
        let first = &plan.sources[unit.shaders[0]].name;
        let linked = guarded(first, || Ok(link::link(shaders, &unit.programs, &text)))?;
        let mut generated = guarded(first, || Ok(generate::unit(&linked, &plan.rust)))?;
        generated.files.extend(recipe::of_shaders(plan, unit, &linked));
        let names = self.write(generated.files)?;
        let listings = generated.summary.listings();
        let types = generated.summary.types();
        let record = UnitRecord {
            written: self.written(&names),
            listings: Bytes(&listings),
            types: Bytes(&types),
            outline: checksum(&[names.as_bytes(), &listings].concat()),
            types_checksum: checksum(&types),
        };
        Ok(Record::new(key, &record))
    }

    /// While the outlines stay, only the types of the folders above a changed unit can differ.
    fn update_tree(&self, units: &[UnitRecord], cache: &Cache) -> Result<(u64, Record), Error> {
        let search = recipe::of_package(self.compiler);
        let outlines = Vec::from_iter(units.iter().map(|unit| unit.outline));
        let key = cache::key(("tree", outlines, checksum(&search.bytes)));
        let types = Vec::from_iter(units.iter().map(|unit| unit.types.0));
        let types_checksums = Vec::from_iter(units.iter().map(|unit| unit.types_checksum));
        let write_types = |changed: &[&[u8]]| {
            self.write(guarded(TREE, || Ok(generate::folder_types(&types, changed)))?)
        };
        let names = match cache.get(key).filter(|it: &TreeRecord| self.is_intact(&it.written)) {
            Some(old) if old.types_checksums == types_checksums => {
                return Ok((key, Record::new(key, &old)));
            }
            Some(old) => {
                let is_changed = |&unit: &usize| old.types_checksums[unit] != types_checksums[unit];
                let changed = (0..units.len()).filter(is_changed).map(|unit| types[unit]);
                write_types(&Vec::from_iter(changed))?;
                old.written.names.to_owned()
            }
            None => {
                let listings = Vec::from_iter(units.iter().map(|unit| unit.listings.0));
                let mut files = guarded(TREE, || Ok(generate::folder_modules(&listings)))?;
                files.push(search);
                let names = self.write(files)? + &write_types(&types)?;
                self.sweep(&(String::from_iter(units.iter().map(|it| it.written.names)) + &names));
                names
            }
        };
        Ok((key, Record::new(key, &TreeRecord { written: self.written(&names), types_checksums })))
    }

    /// Gives their names, one to a line.
    fn write(&self, files: Vec<File>) -> Result<String, Error> {
        let mut names = String::new();
        for File { name, bytes } in files {
            let path = self.folder.join(&name);
            let has_length = fs::metadata(&path).is_ok_and(|old| old.len() == bytes.len() as u64);
            if !has_length || !fs::read(&path).is_ok_and(|old| old == bytes) {
                fs::write(&path, bytes).map_err(|error| unwritable(&path, &error))?;
            }
            names += &name;
            names.push('\n');
        }
        Ok(names)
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
