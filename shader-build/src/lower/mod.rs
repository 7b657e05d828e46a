//! The IR to a flat SPIR-V module.
//!
//! [`ModuleWriter`] owns what functions share: types, constants, global variables and their
//! decorations. A [`FunctionWriter`](function::FunctionWriter) lives for one function and owns its
//! blocks. `values/` and `built_ins/` are plain functions that write through it.
//!
//! Everything is declared when it is first needed, starting from the entry point, so functions that
//! are never called, and the capabilities that only they need, never appear. Lowering fails only at
//! a limit of SPIR-V.

mod built_ins;
mod debug_info;
mod function;
mod module;
mod values;

use crate::ir::{Features, Module, Usage};
use crate::source::SourceMap;
use crate::source::diagnostic::Report;
use crate::spv::FlatModule;
use module::ModuleWriter;

pub(crate) struct Settings<'a> {
    pub features: &'a Features,
    /// The source, if its text and line numbers go into the module.
    pub debug_source: Option<&'a dyn SourceMap>,
    /// Whether they go there as source-level debug information, with scopes, types and variables.
    pub full_debug: bool,
    /// Whether to write names.
    pub names: bool,
    /// Whether to leave out unused resources, and the note of the source language.
    pub strip: bool,
}

pub(crate) fn lower(ir: &Module, settings: &Settings<'_>) -> Result<(FlatModule, Usage), Report> {
    let mut writer = ModuleWriter::new(ir, settings);
    writer.describe_source();
    writer.declare_specialization_constants();
    let main = function::write_reachable(&mut writer);
    module::declare_unused_variables(&mut writer);
    let entry = function::wrap_main(&mut writer, main);
    module::declare_entry_point(&mut writer, entry);
    if let Some(source) = settings.debug_source
        && settings.full_debug
        && !writer.has_failed()
    {
        debug_info::describe(&mut writer, source);
    }
    writer.finish()
}
