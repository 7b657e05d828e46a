//! Functions: their scopes and variables, and the line of each instruction.

use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op};

use super::{Describer, Event, Note, Trace, encode, flag, types};
use crate::ir::{Direction, Function, Storage, VariableId};
use crate::source::diagnostic::Span;
use crate::spv::{Handle, Id};

/// Describes a function and annotates its code. Returns its `DebugFunction`.
pub(super) fn describe(describer: &mut Describer<'_, '_>, trace: &Trace) -> Id {
    let function = &describer.module.ir[trace.function];
    let description = declare(describer, function);
    let mut blocks = std::mem::take(&mut describer.module.spv.functions[trace.index].blocks);
    let mut annotator = Annotator {
        describer,
        trace,
        notes: &trace.notes,
        scopes: vec![description],
        code: Vec::new(),
        in_force: None,
    };
    for (index, block) in blocks.iter_mut().enumerate() {
        block.code = annotator.block(index, &block.code);
    }
    describer.module.spv.functions[trace.index].blocks = blocks;
    description
}

fn declare(describer: &mut Describer<'_, '_>, function: &Function) -> Id {
    let ir = describer.module.ir;
    let [flags] = describer.numbers([flag::PUBLIC]);
    let mut signature = vec![flags, types::describe(describer, function.result)];
    signature.extend(function.parameters.iter().map(|&it| types::describe(describer, ir[it].ty)));
    let ty = describer.declare(Info::DebugTypeFunction, &signature);
    let name = describer.name(Some(function.name));
    let [file, line, column] = describer.place(function.span);
    let operands = [name, ty, file, line, column, describer.unit, name, flags, line];
    describer.declare(Info::DebugFunction, &operands)
}

/// Whether an instruction only joins statements. Its span is that of whichever was written last,
/// which need not have run, so a debugger must not stop there.
fn is_glue(op: Op) -> bool {
    matches!(
        op,
        Op::SelectionMerge
            | Op::LoopMerge
            | Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Return
            | Op::ReturnValue
            | Op::Unreachable
            | Op::Undef
    )
}

/// Copies the blocks of one function, and puts the set's instructions between theirs.
struct Annotator<'d, 'w, 'a> {
    describer: &'d mut Describer<'w, 'a>,
    trace: &'d Trace,
    /// Those that are still to come.
    notes: &'d [Note],
    /// The open scopes, the function first.
    scopes: Vec<Id>,
    /// The new code of the block.
    code: Vec<Handle>,
    /// The block's last scope, and the operands of its last `DebugLine`.
    in_force: Option<(Id, [Id; 5])>,
}

impl Annotator<'_, '_, '_> {
    fn block(&mut self, index: usize, code: &[Handle]) -> Vec<Handle> {
        self.in_force = None;
        let spv = &self.describer.module.spv;
        let variables = code.iter().take_while(|&&it| spv[it].op == Op::Variable).count();
        self.code.extend(&code[..variables]);
        if index == 0 {
            self.begin_function();
        }
        for (at, &handle) in code[variables..].iter().enumerate() {
            let reached = self.catch_up(index, at);
            let instruction = &self.describer.module.spv[handle];
            let span = match instruction.op {
                // Nothing may come before these.
                Op::Phi => None,
                op if is_glue(op) => reached,
                _ => Some(instruction.span),
            };
            if let Some(span) = span {
                self.locate(span);
            }
            self.code.push(handle);
        }
        std::mem::take(&mut self.code)
    }

    fn begin_function(&mut self) {
        let module = &*self.describer.module;
        let function = &module.ir[self.trace.function];
        let id = module.spv[module.spv.functions[self.trace.index].definition].result;
        self.locate(function.span);
        self.write(Info::DebugFunctionDefinition, &[self.scopes[0], id]);
        for (number, &parameter) in (1..).zip(&function.parameters) {
            self.variable(parameter, Some(number));
        }
    }

    /// Follows the events before an instruction. Returns the source that they reached last.
    fn catch_up(&mut self, block: usize, at: usize) -> Option<Span> {
        let mut reached = None;
        while let [note, later @ ..] = self.notes
            && (note.block, note.before) <= (block, at)
        {
            self.notes = later;
            match note.event {
                Event::Enter(span) => {
                    let [file, line, column] = self.describer.place(span);
                    let operands = [file, line, column, self.scope()];
                    self.scopes.push(self.describer.declare(Info::DebugLexicalBlock, &operands));
                    reached = Some(Span::token(span.start));
                }
                Event::Leave => _ = self.scopes.pop(),
                Event::Declare(variable) => self.variable(variable, None),
                Event::Reach(span) => reached = Some(span),
            }
        }
        reached
    }

    fn scope(&self) -> Id {
        *self.scopes.last().expect("the function's own scope is never left")
    }

    /// Describes a local variable, or the parameter with this number, and says where its value is.
    /// One that the code never mentions has none.
    fn variable(&mut self, id: VariableId, number: Option<u32>) {
        let scope = self.scope();
        let describer = &mut *self.describer;
        let variable = &describer.module.ir[id];
        if variable.name.is_none() {
            return;
        }
        let name = describer.name(variable.name);
        let ty = types::describe(describer, variable.ty);
        let [file, line, column] = describer.place(variable.span);
        let [flags] = describer.numbers([flag::LOCAL]);
        let mut operands = vec![name, ty, file, line, column, scope, flags];
        operands.extend(number.map(|number| describer.module.uint(number)));
        let description = describer.declare(Info::DebugLocalVariable, &operands);

        let is_value = match variable.storage {
            _ if describer.module.ir.types.is_opaque(variable.ty) => false,
            Storage::Parameter(Direction::In) => !variable.needs_memory,
            storage => storage == Storage::Constant,
        };
        let holder = self.trace.ids.get(&id).copied().or_else(|| describer.constant(id));
        self.locate(variable.span);
        if let Some(holder) = holder {
            let instruction = if is_value { Info::DebugValue } else { Info::DebugDeclare };
            self.write(instruction, &[description, holder, self.describer.identity]);
        }
    }

    /// Ties the code that follows to the open scope and to a stretch of the source.
    fn locate(&mut self, span: Span) {
        let scope = self.scope();
        let describer = &mut *self.describer;
        let [file, first_line, first_column] = describer.place(span);
        let (line, column) = describer.source.end(span);
        let [last_line, last_column] = describer.numbers([line, column]);
        let line = [file, first_line, last_line, first_column, last_column];
        let before = self.in_force.replace((scope, line));
        if before.is_none_or(|(old, _)| old != scope) {
            self.write(Info::DebugScope, &[scope]);
        }
        if before != self.in_force {
            self.write(Info::DebugLine, &line);
        }
    }

    fn write(&mut self, instruction: Info, operands: &[Id]) {
        let Describer { ref mut module, set, void, .. } = *self.describer;
        let id = module.new_id();
        let operands = encode(instruction, operands);
        self.code.push(module.spv.make(Op::ExtInst, void, id, &[set], &operands));
    }
}
