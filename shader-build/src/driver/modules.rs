//! Brings each task's module up to date, compiling only where a file that it looked at has changed.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::cache::{self, Bytes, Cache, Record, checksum};
use super::hints::Hints;
use super::jobs::Jobs;
use super::plan::{Plan, Source, Task};
use super::sources::{SourceFiles, guarded};
use crate::source::Order;
use crate::{Compiled, Diagnostic, Error};

/// What is known of a task's module without loading it. The cache has it under the task's key.
#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    /// Every file that was looked for, with the checksum of those that were there.
    inputs: Vec<(String, Option<u64>)>,
    /// The key of the module itself in the cache, which covers the task and its inputs.
    pub module: u64,
    /// The checksum of its words.
    words: u64,
    /// Each with a key that is the same for the same warning in another shader.
    warnings: Vec<(u64, String)>,
}

/// A task's module.
pub(super) struct Module {
    pub receipt: Receipt,
    /// Only if this build compiled it.
    pub compiled: Option<Compiled>,
}

pub(super) struct Compiler<'a> {
    pub plan: &'a Plan,
    pub files: &'a SourceFiles,
    pub hints: &'a Hints<'a>,
}

impl Compiler<'_> {
    /// The module of each task, or the errors of all. What did compile goes into the cache either
    /// way.
    pub fn modules(&self, cache: &mut Cache, jobs: &mut Jobs) -> Result<Vec<Module>, Error> {
        let tasks = &self.plan.tasks;
        let mut modules: Vec<Option<Module>> =
            tasks.iter().map(|task| self.current(task, cache)).collect();
        let stale: Vec<usize> =
            (0..tasks.len()).filter(|&index| modules[index].is_none()).collect();
        let results = jobs.map(stale.len(), |index| self.rebuild(&tasks[stale[index]]));
        let mut errors = Vec::new();
        let mut seen = HashSet::new();
        for (&index, result) in stale.iter().zip(results) {
            match result {
                Ok((module, records)) => {
                    records.iter().for_each(|record| cache.insert(record));
                    modules[index] = Some(module);
                }
                Err(error) => {
                    let task = &tasks[index];
                    let all = error.diagnostics().iter();
                    let mut unseen = all
                        .filter(|diagnostic| seen.insert(cache::key(diagnostic)))
                        .map(|diagnostic| self.in_context(diagnostic.clone(), task));
                    let path = &self.plan.sources[task.source].path;
                    errors.extend(unseen.next().map(|first| self.hints.failed_shader(path, first)));
                    errors.extend(unseen);
                }
            }
        }
        modules.into_iter().collect::<Option<_>>().ok_or_else(|| Error::new(errors))
    }

    fn current(&self, task: &Task, cache: &Cache) -> Option<Module> {
        let receipt: Receipt = cache.get(task.key)?;
        let unchanged =
            receipt.inputs.iter().all(|(name, checksum)| self.checksum(task, name) == *checksum);
        let denied = self.plan.deny_warnings && !receipt.warnings.is_empty();
        (unchanged && !denied).then_some(Module { receipt, compiled: None })
    }

    /// Covers all that the task's module can depend on in the file of this name, if there is one.
    fn checksum(&self, task: &Task, name: &str) -> Option<u64> {
        let file = self.files.file(name)?;
        let is_include = name != self.plan.sources[task.source].name;
        // `#pragma once` goes by which names lead to one file.
        Some(file.checksum ^ if is_include { checksum(file.identity().as_bytes()) } else { 0 })
    }

    fn rebuild(&self, task: &Task) -> Result<(Module, [Record; 2]), Error> {
        let mut names = Vec::new();
        let mut compiled = self.compile_strictly(task, &mut names)?;
        let warnings = std::mem::take(&mut compiled.warnings);
        let rendered = |warning: Diagnostic| {
            (cache::key(&warning), self.in_context(warning, task).to_string())
        };
        let warnings = warnings.into_iter().map(rendered).collect();
        names.order();
        names.dedup();
        let inputs: Vec<_> =
            names.iter().map(|name| (name.clone(), self.checksum(task, name))).collect();
        let bytes: &[u8] = bytemuck::cast_slice(&compiled.words);
        // The checksum serves only to find variants that come out the same.
        let words = if task.variant.is_empty() { 0 } else { checksum(bytes) };
        let receipt = Receipt { module: cache::key((task.key, &inputs)), inputs, words, warnings };
        let records = [
            Record::new(task.key, &receipt),
            Record::new(receipt.module, &(Bytes(bytes), &compiled.reflection)),
        ];
        Ok((Module { receipt, compiled: Some(compiled) }, records))
    }

    /// Compiles a task whatever the cache holds.
    pub fn afresh(&self, task: &Task) -> Result<Compiled, Error> {
        let in_context = |diagnostics: &[Diagnostic]| {
            Vec::from_iter(diagnostics.iter().map(|it| self.in_context(it.clone(), task)))
        };
        match self.compile_strictly(task, &mut Vec::new()) {
            Ok(compiled) => Ok(Compiled { warnings: in_context(&compiled.warnings), ..compiled }),
            Err(error) => Err(Error::new(in_context(error.diagnostics()))),
        }
    }

    /// Fails on a warning too, if the settings deny those.
    fn compile_strictly(&self, task: &Task, names: &mut Vec<String>) -> Result<Compiled, Error> {
        let compiled = self.compile(task, names)?;
        if self.plan.deny_warnings && !compiled.warnings.is_empty() {
            let deny = |warning: Diagnostic| {
                warning.denied().note("this warning is an error under `deny-warnings`")
            };
            return Err(Error::new(compiled.warnings.into_iter().map(deny).collect()));
        }
        Ok(compiled)
    }

    fn compile(&self, task: &Task, looked_at: &mut Vec<String>) -> Result<Compiled, Error> {
        let name = &self.plan.sources[task.source].name;
        looked_at.push(name.clone());
        let file = self
            .files
            .file(name)
            .ok_or_else(|| format!("cannot read `{name}`: it does not lead to a file"));
        let source = file.and_then(|file| file.text(name)).map_err(Diagnostic::error)?;
        guarded(name, || {
            crate::compile(name, &source, &task.settings.to_options(), |request| {
                let found = self.files.search(request, looked_at);
                found.map_err(|reason| self.hints.missing_include(request, reason))
            })
        })
    }

    /// The module's words and reflection, wherever they are to be had.
    pub fn load(&self, task: &Task, module: &Module, cache: &Cache) -> Result<Compiled, Error> {
        let cached = || {
            let (bytes, reflection): (&[u8], _) = cache.get(module.receipt.module)?;
            Some(Compiled {
                words: bytemuck::pod_collect_to_vec(bytes),
                reflection,
                warnings: Vec::new(),
            })
        };
        module
            .compiled
            .clone()
            .or_else(cached)
            .map_or_else(|| self.compile(task, &mut Vec::new()), Ok)
    }

    /// Adds what the compiler cannot know: which variant it was given, and where a downloaded
    /// library lies.
    fn in_context(&self, mut diagnostic: Diagnostic, task: &Task) -> Diagnostic {
        let path = diagnostic.file().and_then(|name| self.files.aliased(name));
        if let (Some(path), Some(line), Some(column)) =
            (path, diagnostic.line(), diagnostic.column())
        {
            diagnostic =
                diagnostic.note(format!("the file is at {}:{line}:{column}", path.display()));
        }
        if !task.variant.is_empty() {
            let shader = &self.plan.sources[task.source].path;
            diagnostic =
                diagnostic.note(format!("in the variant of `{shader}` with {}", task.variant));
        }
        diagnostic
    }

    /// The text of every warning, once, whether its shader was compiled in this build or before.
    pub fn warnings(&self, modules: &[Module]) -> Vec<String> {
        let mut seen = HashSet::new();
        let all = modules.iter().flat_map(|module| &module.receipt.warnings);
        let mut warnings: Vec<String> =
            all.filter(|(key, _)| seen.insert(key)).map(|(_, text)| text.clone()).collect();
        for source in self.plan.sources.iter().filter(|source| !source.axes.is_empty()) {
            warnings.extend(self.names_compared_as_zero(source, &modules[source.tasks.clone()]));
        }
        warnings
    }

    /// Warns of `#if QUALITY == HIGH` where it makes no difference between the variants. It holds
    /// in all of them unless the shader gives numbers to the names.
    fn names_compared_as_zero(&self, source: &Source, variants: &[Module]) -> Vec<String> {
        let text = self.files.text(&source.name).unwrap_or_default();
        let mut warnings = Vec::new();
        let mut stride = variants.len();
        for axis in &source.axes {
            let name = &axis.name;
            let count = axis.values.len();
            stride /= count;
            let first_value = |index: usize| index - index / stride % count * stride;
            let same = |index: usize| {
                variants[index].receipt.words == variants[first_value(index)].receipt.words
            };
            let is_name = |value: &&String| value.starts_with(|c: char| c.is_ascii_uppercase());
            let compared = axis
                .values
                .iter()
                .filter(is_name)
                .find(|value| text.contains(&format!("{name} == {value}")));
            if let Some(value) = compared.filter(|_| count > 1 && (0..variants.len()).all(same)) {
                let message =
                    format!("every value of `{name}` gives the same module of `{}`", source.name);
                let note = format!(
                    "`#if {name} == {value}` compares numbers, and a name that is no macro counts \
                     as 0"
                );
                let help = format!(
                    "test `#ifdef {name}_{value}`, or `#define` each value as a different number"
                );
                warnings.push(Diagnostic::warning(message).note(note).help(help).to_string());
            }
        }
        warnings
    }
}
