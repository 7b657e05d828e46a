//! Typed IR to SPIR-V. The only module that knows rspirv.
//!
//! Everything is declared when it is first needed, starting from the entry point, so unreachable functions and the
//! capabilities that only they need never appear. It fails only where the target cannot hold the program: at
//! a limit of SPIR-V, or at something that wgpu lacks.

mod built_ins;
mod capabilities;
mod composites;
mod constants;
mod conversions;
mod debug;
mod disassemble;
mod entry_point;
mod expressions;
mod functions;
mod images;
mod instructions;
mod memory;
mod opaque;
mod operators;
mod places;
mod statements;
mod synchronization;
mod textures;
mod types;
mod unused;
mod variables;
mod webgpu;

pub use disassemble::disassemble;

use rspirv::binary::Assemble;
use rspirv::dr;
use spirv::{Capability, Word};

use crate::ir::{ExprId, Module, VariableId};
use crate::options::{Options, Target};
use crate::preprocess::Preprocessed;
use crate::source::diagnostic::{Report, Span};

pub(crate) struct Emitted {
    pub words: Vec<u32>,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
    /// For each variable of the IR, what became of it.
    pub variables: Vec<Emission>,
    /// For each input or output that was split into vectors, their ids and locations.
    pub parts: Vec<(VariableId, Word, u32)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Emission {
    /// 0 if it is not in the module.
    pub id: Word,
    pub is_used: bool,
    /// Whether it is a texture or sampler that takes part in a depth comparison.
    pub is_compared: bool,
    /// Whether it takes part in sampling without one.
    is_filtered: bool,
}

struct Emitter<'a> {
    ir: &'a Module,
    source: &'a Preprocessed,
    options: &'a Options,
    module: dr::Module,
    /// The last id given out.
    bound: Word,
    needs: capabilities::Needs,
    types: types::Cache,
    constants: constants::Cache,
    variables: Vec<Emission>,
    /// The globals that the entry point lists.
    interface: Vec<Word>,
    for_wgpu: bool,
    parts: Vec<webgpu::Part>,
    has_position: bool,
    instances: functions::Instances,
    frame: functions::Frame,
    lines: debug::Lines,
    /// The operators that wait for their left operands.
    spine: Vec<ExprId>,
    /// Whether instructions now go among the constants, as specialization constant operations.
    is_specializing: bool,
    /// Whether arithmetic now gets `NoContraction`.
    is_precise: bool,
    /// The statement or declaration being written, for the report of a refusal.
    span: Span,
    refusal: Option<Report>,
}

pub(crate) fn emit(
    ir: &Module,
    source: &Preprocessed,
    options: &Options,
) -> Result<Emitted, Report> {
    let mut emitter = Emitter {
        ir,
        source,
        options,
        module: dr::Module::new(),
        bound: 0,
        needs: capabilities::Needs::default(),
        types: types::Cache::default(),
        constants: constants::Cache::default(),
        variables: vec![Emission::default(); ir.variables.len()],
        interface: Vec::new(),
        for_wgpu: options.target == Target::Wgpu,
        parts: Vec::new(),
        has_position: false,
        instances: functions::Instances::default(),
        frame: functions::Frame::default(),
        lines: debug::Lines::default(),
        spine: Vec::new(),
        is_specializing: false,
        is_precise: false,
        span: ir[ir.entry].span,
        refusal: None,
    };
    emitter.module.types_global_values.reserve(64);
    if emitter.for_wgpu {
        emitter.check_wgpu_stage();
    }
    emitter.describe_source();
    emitter.declare_specialization_constants();
    let entry = emitter.write_functions();
    emitter.declare_unused_variables();
    if emitter.for_wgpu {
        emitter.check_wgpu_uses();
    }
    let entry = emitter.wrap_entry_point(entry);
    emitter.declare_entry_point(entry);
    emitter.declare_capabilities();
    emitter.finish()
}

impl Emitter<'_> {
    fn finish(mut self) -> Result<Emitted, Report> {
        if let Some(report) = self.refusal {
            return Err(report);
        }
        let mut header = dr::ModuleHeader::new(self.bound + 1);
        header.set_version(1, self.ir.spirv);
        self.module.header = Some(header);
        let mut words = Vec::with_capacity(self.bound as usize * 8);
        self.module.assemble_into(&mut words);
        let parts = self.parts.iter().map(|part| (part.whole, part.id, part.location)).collect();
        let capabilities::Needs { capabilities, extensions, .. } = self.needs;
        Ok(Emitted { words, capabilities, extensions, variables: self.variables, parts })
    }

    fn emission(&mut self, variable: VariableId) -> &mut Emission {
        &mut self.variables.as_mut_slice()[variable.0 as usize]
    }

    /// Records that a limit is exceeded. What could run long then stops early.
    fn exceed(&mut self, what: &str, limit: usize) {
        self.refusal.get_or_insert_with(|| {
            Report::error(self.span, format!("this exceeds the limit of {limit} {what}"))
        });
    }
}
