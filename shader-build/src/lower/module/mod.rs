//! The writer of all that stands outside functions.

mod aggregates;
mod capabilities;
mod constants;
mod debug;
mod decorations;
mod entry_point;
mod heaps;
mod intrinsics;
mod types;
mod unused;
mod variables;

pub(super) use constants::literal_words;
pub(super) use debug::{source_language, text_pieces};
pub(super) use entry_point::declare_entry_point;
pub(super) use unused::declare_unused_variables;

use spirv::{Capability, Op};

use super::Settings;
use super::debug_info::Trace;
use super::function::Instances;
use crate::ir::{Contents, Features, Module, Usage};
use crate::source::diagnostic::Report;
use crate::spv::{FlatModule, Id, Operand, Section};

/// Half of SPIR-V's own limit, which keeps a module within a gigabyte while it is built.
const MAX_IDS: u32 = 1 << 21;
const MAX_WORDS: usize = 65_535;

pub(super) struct ModuleWriter<'a> {
    pub ir: &'a Module,
    pub features: &'a Features,
    pub settings: &'a Settings<'a>,
    pub spv: FlatModule,
    pub usage: Usage,
    pub instances: Instances,
    /// The id of each variable of the IR. That of a local holds only while its function is written.
    pub variable_ids: Vec<Id>,
    /// One for each function that is written, where full debug information is asked for.
    pub traces: Vec<Trace>,
    types: types::Cache,
    constants: constants::Cache,
    heaps: heaps::Cache,
    /// The extended instruction sets that are imported.
    imports: Vec<(String, Id)>,
    /// The `OpString` of each file's name.
    file_names: Vec<Id>,
    /// The globals that the entry point lists.
    interface: Vec<Id>,
    global_count: usize,
    /// What [`Self::decorate_once`] has written.
    decorated: Vec<(Id, spirv::Decoration)>,
    /// The 8- and 16-bit scalar types that the module declares.
    narrow_types: Contents,
    /// Capabilities that are tied to no one instruction, and so to the entry point.
    general_needs: Vec<Capability>,
    /// The first limit that was exceeded.
    failure: Option<Report>,
}

impl<'a> ModuleWriter<'a> {
    pub fn new(ir: &'a Module, settings: &'a Settings<'a>) -> Self {
        Self {
            ir,
            features: settings.features,
            settings,
            spv: FlatModule::new(ir.spirv, ir[ir.entry].span).with_room_for(ir.exprs.len()),
            usage: Usage::new(ir),
            instances: Instances::default(),
            variable_ids: vec![Id::NONE; ir.variables.len()],
            traces: Vec::new(),
            types: types::Cache::default(),
            constants: constants::Cache::default(),
            heaps: heaps::Cache::default(),
            imports: Vec::new(),
            file_names: Vec::new(),
            interface: Vec::new(),
            global_count: 0,
            decorated: Vec::new(),
            narrow_types: Contents::NONE,
            general_needs: Vec::new(),
            failure: None,
        }
    }

    pub fn finish(self) -> Result<(FlatModule, Usage), Report> {
        match self.failure {
            Some(report) => Err(report),
            None => Ok((self.spv, self.usage)),
        }
    }

    /// Records that a limit is exceeded. Whatever could run long asks [`Self::has_failed`].
    pub fn exceed(&mut self, what: &str, limit: usize) {
        let span = self.spv.span;
        self.failure.get_or_insert_with(|| {
            Report::error(span, format!("this exceeds the limit of {limit} {what}"))
        });
    }

    #[inline(always)]
    pub fn has_failed(&self) -> bool {
        matches!(self.failure, Some(Report { .. }))
    }

    pub fn new_id(&mut self) -> Id {
        let id = self.spv.new_id();
        if id.0 == MAX_IDS {
            self.exceed("ids in a module", MAX_IDS as usize);
        }
        id
    }

    /// For an instruction whose length the shader decides.
    pub fn check_length(&mut self, words: usize) {
        if words > MAX_WORDS {
            self.exceed("words in a SPIR-V instruction", MAX_WORDS);
        }
    }

    /// A new type, constant or global variable.
    pub fn global(&mut self, op: Op, ty: Id, ids: &[Id], rest: &[Operand]) -> Id {
        let id = self.new_id();
        self.spv.append(Section::Globals, op, ty, id, ids, rest);
        id
    }

    /// An instruction outside functions that has no result.
    fn state(&mut self, section: Section, op: Op, ids: &[Id], rest: &[Operand]) {
        self.spv.append(section, op, Id::NONE, Id::NONE, ids, rest);
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, set: &str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|(known, _)| *known == set) {
            return id;
        }
        let id = self.new_id();
        let name = self.spv.text(set);
        self.spv.append(Section::Imports, Op::ExtInstImport, Id::NONE, id, &[], &[name]);
        self.imports.push((set.to_owned(), id));
        id
    }
}
