//! The writer of one function: its instructions, blocks and variables.

mod calls;
mod control_flow;
mod expressions;
mod instructions;
mod memory;
mod opaque;
mod places;
mod statements;
mod tracing;

pub(super) use calls::{Instances, wrap_main, write_reachable};
pub(super) use opaque::{Opaque, Resource, Subscript};
pub(super) use places::Place;

use spirv::{Decoration, Op, StorageClass};

use super::debug_info::{Event, Note};
use super::module::ModuleWriter;
use crate::ir::{Expr, ExprId, Keyword, Module, Type, VariableId};
use crate::source::diagnostic::Span;
use crate::spv::{Block, Handle, Id, Operand};

/// SPIR-V's limit.
const MAX_LOCALS: usize = 524_287;

pub(super) struct FunctionWriter<'w, 'a> {
    pub module: &'w mut ModuleWriter<'a>,
    pub ir: &'a Module,
    /// Whether there is no function, and operations become specialization constants.
    is_specializing: bool,
    /// Whether the code is not the shader's own, so that it has no lines and makes no variable
    /// used.
    is_generated: bool,
    blocks: Vec<Block>,
    /// The label of the open block. There is none after a jump.
    label: Id,
    /// The instructions of the open block.
    code: Vec<Handle>,
    variables: Vec<Handle>,
    /// The variables of the IR whose ids hold only in this function.
    locals: Vec<VariableId>,
    /// What each opaque parameter stands for.
    resources: Vec<(VariableId, Resource)>,
    /// How many selections and loops are open.
    nesting: usize,
    /// The binary operators that wait for their left operands.
    waiting: Vec<ExprId>,
    /// Whether arithmetic now gets `NoContraction`.
    is_precise: bool,
    /// The last result that was given `RelaxedPrecision`.
    last_relaxed: Id,
    /// The file and line in force in the open block.
    line: Option<(usize, u32)>,
    /// What full debug information needs to know.
    notes: Vec<Note>,
}

fn is_arithmetic(op: Op) -> bool {
    (Op::SNegate as u32..=Op::Dot as u32).contains(&(op as u32))
}

impl<'w, 'a> FunctionWriter<'w, 'a> {
    fn new(module: &'w mut ModuleWriter<'a>) -> Self {
        Self {
            ir: module.ir,
            module,
            is_specializing: false,
            is_generated: false,
            blocks: Vec::new(),
            label: Id::NONE,
            code: Vec::new(),
            variables: Vec::new(),
            locals: Vec::new(),
            resources: Vec::new(),
            nesting: 0,
            waiting: Vec::new(),
            is_precise: false,
            last_relaxed: Id::NONE,
            line: None,
            notes: Vec::new(),
        }
    }

    /// A writer for an expression of specialization constants.
    pub fn specializing(module: &'w mut ModuleWriter<'a>) -> Self {
        Self { is_specializing: true, ..Self::new(module) }
    }

    #[inline(always)]
    pub fn is_specializing(&self) -> bool {
        self.is_specializing
    }

    /// An instruction with a result. Its operands are `ids` and then `rest`.
    pub fn compute(&mut self, op: Op, ty: Id, ids: &[Id], rest: &[Operand]) -> Id {
        if self.is_specializing {
            return self.specialize(op, ty, ids, rest);
        }
        let id = self.module.new_id();
        self.code.push(self.module.spv.make(op, ty, id, ids, rest));
        if self.is_precise && is_arithmetic(op) {
            self.module.decorate(id, Decoration::NoContraction, None);
        }
        id
    }

    fn specialize(&mut self, op: Op, ty: Id, ids: &[Id], rest: &[Operand]) -> Id {
        if op == Op::CompositeConstruct {
            return self.module.global(Op::SpecConstantComposite, ty, ids, rest);
        }
        if op == Op::CompositeConstructReplicateEXT {
            return self.module.global(Op::SpecConstantCompositeReplicateEXT, ty, ids, rest);
        }
        let mut operands = vec![Operand::Literal(op as u32)];
        operands.extend(ids.iter().copied().map(Operand::Id));
        operands.extend(rest);
        self.module.global(Op::SpecConstantOp, ty, &[], &operands)
    }

    /// An instruction that computes a value from others.
    pub fn op(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let ty = self.module.type_id(ty);
        self.compute(op, ty, operands, &[])
    }

    /// An instruction without a result. Its operands are `ids` and then `rest`.
    pub fn effect(&mut self, op: Op, ids: &[Id], rest: &[Operand]) {
        self.code.push(self.module.spv.make(op, Id::NONE, Id::NONE, ids, rest));
    }

    /// An instruction of an extended set, such as `GLSL.std.450`.
    pub fn extended(&mut self, set: &'static str, number: u32, ty: Id, arguments: &[Id]) -> Id {
        let set = self.module.import(set);
        let mut operands = Vec::with_capacity(1 + arguments.len());
        operands.push(Operand::Literal(number));
        for &argument in arguments {
            operands.push(Operand::Id(argument));
        }
        self.module.check_length(4 + operands.len());
        self.compute(Op::ExtInst, ty, &[set], &operands)
    }

    pub fn extract(&mut self, ty: Type, composite: Id, index: u32) -> Id {
        let ty = self.module.type_id(ty);
        self.compute(Op::CompositeExtract, ty, &[composite], &[Operand::Literal(index)])
    }

    /// `components` count through `first` and then `second`.
    pub fn shuffle(&mut self, ty: Type, first: Id, second: Id, components: &[u8]) -> Id {
        let ty = self.module.type_id(ty);
        let mut operands = Vec::with_capacity(components.len());
        for &component in components {
            operands.push(Operand::Literal(component as u32));
        }
        self.compute(Op::VectorShuffle, ty, &[first, second], &operands)
    }

    /// Writes an expression's own arithmetic, after its operands have been evaluated.
    pub fn precisely(&mut self, expr: &Expr, write: impl FnOnce(&mut Self) -> Id) -> Id {
        self.is_precise = expr.keywords.has(Keyword::Precise);
        let result = write(self);
        self.is_precise = false;
        result
    }

    /// The pointer to a variable that the code uses.
    pub fn variable(&mut self, variable_id: VariableId) -> Id {
        self.module.usage[variable_id].is_used |= !self.is_generated;
        let known = self.module.variable_ids.as_slice()[variable_id.0 as usize];
        if !known.is_none() {
            return known;
        }
        let variable = &self.ir[variable_id];
        if !matches!(self.module.storage_class(variable_id), StorageClass::Function) {
            return self.module.global_variable(variable_id);
        }
        let id = self.temporary(variable.ty);
        self.module.decorate_precision(id, None, variable.ty, variable.qualifiers.precision);
        self.bind_local(variable_id, id);
        id
    }

    fn bind_local(&mut self, variable: VariableId, id: Id) {
        self.module.name(id, None, self.ir[variable].name);
        self.module.decorate_as_spelled(id, None, self.ir[variable].qualifiers.intrinsic);
        self.module.variable_ids.as_mut_slice()[variable.0 as usize] = id;
        self.locals.push(variable);
    }

    /// A new variable of this function.
    fn temporary(&mut self, ty: Type) -> Id {
        let module = &mut *self.module;
        let pointee = module.type_id(ty);
        let pointer = module.pointer_type(StorageClass::Function, pointee);
        let id = module.new_id();
        let class = Operand::Literal(StorageClass::Function as u32);
        self.variables.push(module.spv.make(Op::Variable, pointer, id, &[], &[class]));
        if self.variables.len() > MAX_LOCALS {
            module.exceed("variables in a function", MAX_LOCALS);
        }
        module.decorate_private_memory(id, ty);
        id
    }

    #[inline(always)]
    fn is_open(&self) -> bool {
        !self.label.is_none()
    }

    pub fn begin_block(&mut self, label: Id) {
        self.label = label;
        self.line = None;
    }

    /// Ends the open block, and returns its label.
    pub fn terminate(&mut self, op: Op, ids: &[Id], rest: &[Operand]) -> Id {
        assert!(self.is_open(), "code after a jump is never written");
        self.effect(op, ids, rest);
        let label = std::mem::take(&mut self.label);
        self.blocks.push(Block { label, code: std::mem::take(&mut self.code) });
        label
    }

    /// Ends the open block in the middle of a statement. What follows goes into an unreachable one.
    pub fn terminate_within_expression(&mut self, op: Op, ids: &[Id], rest: &[Operand]) {
        self.terminate(op, ids, rest);
        let after = self.module.new_id();
        self.begin_block(after);
    }

    /// Ties the instructions that follow to a line of the source, if that is asked for.
    fn mark_line(&mut self, span: Span) {
        let Some(source) = self.module.settings.debug_source else { return };
        if self.module.settings.full_debug {
            return self.note(Event::Reach(span));
        }
        let position = source.position(span);
        let line = Some((position.file, position.line));
        if self.is_open() && !self.is_generated && std::mem::replace(&mut self.line, line) != line {
            let file = self.module.file_name(position.file);
            self.effect(Op::Line, &[file], &[position.line, position.column].map(Operand::Literal));
        }
    }

    /// The function's blocks. Its locals lose their ids.
    fn take_blocks(&mut self) -> Vec<Block> {
        self.blocks[0].code.splice(0..0, self.variables.drain(..));
        for local in &self.locals {
            self.module.variable_ids[local.0 as usize] = Id::NONE;
        }
        std::mem::take(&mut self.blocks)
    }
}
