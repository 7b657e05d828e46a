//! Functions and calls.
//!
//! An `in` parameter is a value, an `out` or `inout` one points to a temporary of the caller's, and an opaque one is
//! bound when the function is written, leaving at most an index to pass.

use rspirv::dr::{self, Instruction, Operand};
use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, Op, StorageClass, Word};

use super::Emitter;
use super::instructions::{ids, instruction};
use super::opaque::{Resource, Subscript};
use super::places::Place;
use super::statements::Exit;
use crate::ir::*;

/// A function with the resources of its opaque parameters. A dynamic subscript's id is 0 here.
type Instance = (FunctionId, Vec<Resource>);

#[derive(Default)]
pub(super) struct Instances {
    ids: FxHashMap<Instance, Word>,
    unwritten: Vec<(Instance, Word)>,
}

/// The function being written.
#[derive(Default)]
pub(super) struct Frame {
    pub blocks: Vec<dr::Block>,
    /// The open block's label and instructions. There is none after a jump.
    pub label: Option<Word>,
    pub code: Vec<Instruction>,
    pub variables: Vec<Instruction>,
    /// The variables whose ids hold only in this function.
    pub locals: Vec<VariableId>,
    pub resources: Vec<(VariableId, Resource)>,
    pub exits: Vec<Exit>,
    pub nesting: usize,
    /// The last result that was given `RelaxedPrecision`.
    pub last_relaxed: Word,
}

impl Emitter<'_> {
    /// Writes the entry point and everything that it reaches, and returns its id.
    pub(super) fn write_functions(&mut self) -> Word {
        let entry = self.fresh_id();
        self.write_function((self.ir.entry, Vec::new()), entry);
        while self.refusal.is_none()
            && let Some((instance, id)) = self.instances.unwritten.pop()
        {
            self.write_function(instance, id);
        }
        entry
    }

    pub(super) fn is_passed_by_value(&self, variable: VariableId) -> bool {
        matches!(
            self.ir[variable],
            Variable { storage: Storage::Parameter(Direction::In), needs_memory: false, .. }
        )
    }

    fn write_function(&mut self, (function_id, resources): Instance, id: Word) {
        let (ir, function, first) = (self.ir, &self.ir[function_id], self.fresh_id());
        self.span = function.span;
        self.begin_block(first);
        self.frame.code.reserve(64);
        let (mut parameters, mut resources) = (Vec::new(), resources.into_iter());
        for &parameter in &function.parameters {
            match ir.types.is_opaque(ir[parameter].ty).then(|| resources.next()).flatten() {
                Some(resource) => self.bind_resource(parameter, resource, &mut parameters),
                None => self.declare_parameter(parameter, &mut parameters),
            }
        }
        if function_id == ir.entry {
            self.statements(&ir.initializers);
        }
        self.statements(function.body.as_deref().unwrap_or_default());
        match (self.frame.label, function.result) {
            (None, _) => {}
            (Some(_), Type::Void) => _ = self.terminate(Op::Return, Vec::new()),
            (Some(_), result) => {
                let undefined =
                    if self.for_wgpu { self.null(result) } else { self.op(Op::Undef, result, &[]) };
                self.terminate(Op::ReturnValue, ids(&[undefined]));
            }
        }
        self.finish_function(function, id, parameters);
    }

    pub(super) fn finish_function(
        &mut self,
        function: &Function,
        id: Word,
        parameters: Vec<Instruction>,
    ) {
        let Frame { mut blocks, mut variables, locals, .. } = std::mem::take(&mut self.frame);
        variables.append(&mut blocks[0].instructions);
        blocks[0].instructions = variables;
        for local in locals {
            self.emission(local).id = 0;
        }
        let result = self.type_id(function.result);
        let signature: Vec<Word> =
            [result].into_iter().chain(parameters.iter().filter_map(|it| it.result_type)).collect();
        let operands = vec![
            Operand::FunctionControl(FunctionControl::NONE),
            Operand::IdRef(self.compound(Op::TypeFunction, &signature)),
        ];
        self.name(id, None, Some(function.name));
        self.decorate_precision(id, None, function.result, function.result_precision);
        self.module.functions.push(dr::Function {
            def: Some(instruction(Op::Function, Some(result), Some(id), operands)),
            end: Some(instruction(Op::FunctionEnd, None, None, Vec::new())),
            parameters,
            blocks,
        });
    }

    fn parameter(&mut self, ty: Word, parameters: &mut Vec<Instruction>) -> Word {
        let id = self.fresh_id();
        parameters.push(instruction(Op::FunctionParameter, Some(ty), Some(id), Vec::new()));
        id
    }

    fn bind_resource(
        &mut self,
        parameter: VariableId,
        mut resource: Resource,
        parameters: &mut Vec<Instruction>,
    ) {
        if let Subscript::Dynamic(id) = &mut resource.subscript {
            let ty = self.type_id(Type::UINT);
            *id = self.parameter(ty, parameters);
        }
        self.frame.resources.push((parameter, resource));
    }

    fn declare_parameter(&mut self, parameter: VariableId, parameters: &mut Vec<Instruction>) {
        let variable = &self.ir[parameter];
        let (mut ty, is_value) =
            (self.type_id(variable.ty), variable.storage == Storage::Parameter(Direction::In));
        if !is_value {
            ty = self.pointer_type(StorageClass::Function, ty);
        }
        let id = self.parameter(ty, parameters);
        self.decorate_precision(id, None, variable.ty, variable.qualifiers.precision);
        if !is_value {
            self.note_private_contents(id, variable.ty);
        } else if let Type::Reference(_) = variable.ty {
            self.decorate(id, Decoration::Aliased, None);
        }
        if is_value && variable.needs_memory {
            let copy = self.variable(parameter);
            return self.effect(Op::Store, ids(&[copy, id]));
        }
        self.name(id, None, variable.name);
        self.frame.locals.push(parameter);
        self.emission(parameter).id = id;
    }

    pub(super) fn call(&mut self, callee: FunctionId, arguments: &[ExprId]) -> Word {
        let (ir, mut operands, mut resources, mut results) =
            (self.ir, vec![0], Vec::new(), Vec::new());
        for (&argument, &parameter) in arguments.iter().zip(&ir[callee].parameters) {
            let Variable { ty, storage, .. } = ir[parameter];
            if ir.types.is_opaque(ty) {
                let mut resource = self.resource(argument);
                if let Subscript::Fixed(index) = resource.subscript
                    && self.can_pass_index(resource, ty)
                {
                    resource.subscript = Subscript::Dynamic(self.uint(index));
                }
                if let Subscript::Dynamic(id) = &mut resource.subscript {
                    operands.push(std::mem::take(id));
                }
                resources.push(resource);
            } else if storage == Storage::Parameter(Direction::In) {
                operands.push(self.value(argument));
            } else {
                let (mut place, temporary) = (self.place(argument), self.temporary(ty));
                if storage == Storage::Parameter(Direction::InOut) {
                    let value = self.load(&mut place);
                    self.effect(Op::Store, ids(&[temporary, value]));
                }
                operands.push(temporary);
                results.push((
                    Place::new(temporary, StorageClass::Function, ty),
                    place,
                    ir[argument].ty,
                ));
            }
        }
        operands[0] = self.instance((callee, resources));
        let result = self.op(Op::FunctionCall, ir[callee].result, &operands);
        for (mut temporary, mut place, ty) in results {
            let value = self.load(&mut temporary);
            let value = self.convert(value, temporary.ty, ty);
            self.store(&mut place, value);
        }
        result
    }

    fn instance(&mut self, instance: Instance) -> Word {
        if let Some(&id) = self.instances.ids.get(&instance) {
            return id;
        }
        let id = self.fresh_id();
        self.instances.ids.insert(instance.clone(), id);
        self.instances.unwritten.push((instance, id));
        id
    }
}
