//! Source-level debug information: the instruction set `NonSemantic.Shader.DebugInfo.100`.
//!
//! It is added to the finished module, so the code, the interface and the capabilities are those of
//! a module without it. Each instruction has its span already. What else the code does not show,
//! the writer of a function has left in a [`Trace`].
//!
//! Every operand of the set is an id, even a line number, and none may refer forward.

mod functions;
mod trace;
mod types;

pub(super) use trace::{Event, Note, Trace};

use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op};

use super::module::{ModuleWriter, source_language, text_pieces};
use crate::ir::{Contents, Scalar, Storage, Type, VariableId};
use crate::language::builtins::WORKGROUP;
use crate::language::needs;
use crate::source::SourceMap;
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;
use crate::spv::{Id, Operand};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const FORMAT_VERSION: u32 = 1;
const DWARF_VERSION: u32 = 4;
const COMPILER: &str = concat!("shader-build ", env!("CARGO_PKG_VERSION"));

/// The set's table "Debug Info Flags".
mod flag {
    pub const PUBLIC: u32 = 3;
    pub const LOCAL: u32 = 1 << 2;
    pub const DEFINITION: u32 = 1 << 3;
    pub const FORWARD_DECLARATION: u32 = 1 << 4;
    pub const UNKNOWN_PHYSICAL_LAYOUT: u32 = 1 << 17;
}

/// Writes the instructions of the set, and knows those that are shared.
struct Describer<'w, 'a> {
    module: &'w mut ModuleWriter<'a>,
    source: &'a dyn SourceMap,
    set: Id,
    void: Id,
    /// The `DebugSource` of each file.
    files: Vec<Id>,
    /// The compilation unit, which is the global scope.
    unit: Id,
    /// `DebugInfoNone`.
    unknown: Id,
    /// The empty `DebugExpression`: a variable is just what its id holds.
    identity: Id,
    strings: FxHashMap<String, Id>,
    types: FxHashMap<Type, Id>,
}

pub(super) fn describe<'a>(module: &mut ModuleWriter<'a>, source: &'a dyn SourceMap) {
    let ir = module.ir;
    let traces = std::mem::take(&mut module.traces);
    let describer = &mut Describer::new(module, source);
    types::describe_referenced_blocks(describer);
    for &variable in &ir.globals {
        describe_global(describer, variable);
    }
    if WORKGROUP.has(ir.stage) {
        describe_workgroup_size(describer);
    }
    for trace in &traces {
        let function = functions::describe(describer, trace);
        if trace.function == ir.entry {
            let [compiler, arguments] = [COMPILER, ""].map(|text| describer.string(text));
            let operands = [function, describer.unit, compiler, arguments];
            describer.declare(Info::DebugEntryPoint, &operands);
        }
    }
}

impl<'w, 'a> Describer<'w, 'a> {
    fn new(module: &'w mut ModuleWriter<'a>, source: &'a dyn SourceMap) -> Self {
        let set = module.import(SET);
        module.need(needs::NON_SEMANTIC_INFO);
        let mut describer = Self {
            void: module.type_id(Type::Void),
            module,
            source,
            set,
            files: Vec::new(),
            unit: Id::NONE,
            unknown: Id::NONE,
            identity: Id::NONE,
            strings: FxHashMap::default(),
            types: FxHashMap::default(),
        };
        for (name, text) in source.names_and_texts() {
            describer.add_file(name, text);
        }
        let language = source_language(describer.module.ir.version) as u32;
        let [format, dwarf, language] =
            describer.numbers([FORMAT_VERSION, DWARF_VERSION, language]);
        let operands = [format, dwarf, describer.files[0], language];
        describer.unit = describer.declare(Info::DebugCompilationUnit, &operands);
        describer.unknown = describer.declare(Info::DebugInfoNone, &[]);
        describer.identity = describer.declare(Info::DebugExpression, &[]);
        describer
    }

    fn add_file(&mut self, name: &str, text: &str) {
        // Tools end a line only at LF, and would count a byte-order mark as columns.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let name = self.string(name);
        for (index, piece) in text_pieces(&text).iter().enumerate() {
            let piece = self.module.string(piece);
            if index == 0 {
                let file = self.declare(Info::DebugSource, &[name, piece]);
                self.files.push(file);
            } else {
                self.declare(Info::DebugSourceContinued, &[piece]);
            }
        }
    }

    /// An instruction of the set that stands outside functions.
    fn declare(&mut self, instruction: Info, operands: &[Id]) -> Id {
        self.module.global(Op::ExtInst, self.void, &[self.set], &encode(instruction, operands))
    }

    fn numbers<const N: usize>(&mut self, numbers: [u32; N]) -> [Id; N] {
        numbers.map(|number| self.module.uint(number))
    }

    fn string(&mut self, text: &str) -> Id {
        if let Some(&id) = self.strings.get(text) {
            return id;
        }
        let id = self.module.string(text);
        self.strings.insert(text.to_owned(), id);
        id
    }

    /// Debuggers show the members of a block with the empty name as variables of their own.
    fn name(&mut self, name: Option<Symbol>) -> Id {
        let names = &self.module.ir.names;
        self.string(name.map_or("", |name| names.text(name)))
    }

    /// The file, the line and the column where a span starts.
    fn place(&mut self, span: Span) -> [Id; 3] {
        let position = self.source.position(span);
        let [line, column] = self.numbers([position.line, position.column]);
        [self.files[position.file], line, column]
    }

    /// The value of a named constant, unless its type could cost the module a capability.
    fn constant(&mut self, variable: VariableId) -> Option<Id> {
        const FREE: Contents = Contents::of(&[Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32])
            .or(Contents::MATRIX)
            .or(Contents::ARRAY)
            .or(Contents::STRUCT);
        let ir = self.module.ir;
        let value = &ir[ir[variable].initializer?];
        let contents = ir.types.contents(value.ty);
        let is_free = ir[variable].storage == Storage::Constant
            && value.is_constant()
            && contents.and(FREE) == contents;
        Some(self.module.constant(value.ty, value.value.filter(|_| is_free)?))
    }
}

/// What follows the set in an `OpExtInst`.
fn encode(instruction: Info, operands: &[Id]) -> Vec<Operand> {
    let mut encoded = Vec::with_capacity(1 + operands.len());
    encoded.push(Operand::Literal(instruction as u32));
    for &operand in operands {
        encoded.push(Operand::Id(operand));
    }
    encoded
}

/// A global that the module leaves out is described all the same, as one that is optimised away.
fn describe_global(describer: &mut Describer<'_, '_>, id: VariableId) {
    let ir = describer.module.ir;
    let variable = &ir[id];
    let mut value = describer.module.variable_ids[id.0 as usize];
    if value.is_none() {
        value = describer.constant(id).unwrap_or(describer.unknown);
    }
    let name = describer.name(variable.name);
    declare_global(describer, name, variable.ty, variable.span, value);
}

/// `gl_WorkGroupSize`, which the checker replaces by its value.
fn describe_workgroup_size(describer: &mut Describer<'_, '_>) {
    const TYPE: Type = Type::Vector(Scalar::U32, 3);
    let module = &mut *describer.module;
    let ir = module.ir;
    let is_specialized = ir.modes.local_size_constants.iter().any(Option::is_some);
    let op = if is_specialized { Op::SpecConstantComposite } else { Op::ConstantComposite };
    let axes = module.workgroup_axes();
    let ty = module.type_id(TYPE);
    let value = module.global(op, ty, &axes, &[]);
    let name = describer.string("gl_WorkGroupSize");
    declare_global(describer, name, TYPE, ir[ir.entry].span, value);
}

fn declare_global(describer: &mut Describer<'_, '_>, name: Id, ty: Type, span: Span, value: Id) {
    let ty = types::describe(describer, ty);
    let [file, line, column] = describer.place(span);
    let [flags] = describer.numbers([flag::DEFINITION]);
    let operands = [name, ty, file, line, column, describer.unit, name, value, flags];
    describer.declare(Info::DebugGlobalVariable, &operands);
}
