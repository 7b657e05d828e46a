//! Functions and calls.
//!
//! An `in` parameter is a value, and an `out` or `inout` one points to a temporary of the caller's.
//! An opaque parameter is no parameter in SPIR-V: the function is written once for each set of
//! variables that it is called with, and only an index into an array of them is passed.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use super::opaque::{Resource, Subscript};
use super::{FunctionWriter, Place, statements};
use crate::ir::{Direction, ExprId, Function, FunctionId, Storage, Type, Variable, VariableId};
use crate::lower::debug_info::Event;
use crate::lower::module::ModuleWriter;
use crate::lower::values::convert;
use crate::spv::{self, Handle, Id, Operand};

/// A function with the resources of its opaque parameters. A dynamic subscript has no id here.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    function: FunctionId,
    resources: Vec<Resource>,
}

#[derive(Default)]
pub(in crate::lower) struct Instances {
    ids: FxHashMap<Instance, Id>,
    /// Those that are called but not written yet.
    unwritten: Vec<(Instance, Id)>,
}

/// Writes the entry point and every function that it reaches, and returns its id.
pub(in crate::lower) fn write_reachable(module: &mut ModuleWriter<'_>) -> Id {
    let entry = module.new_id();
    write_function(module, Instance { function: module.ir.entry, resources: Vec::new() }, entry);
    while !module.has_failed()
        && let Some((instance, id)) = module.instances.unwritten.pop()
    {
        write_function(module, instance, id);
    }
    entry
}

/// The id of a function that has no opaque parameters.
pub(super) fn function_id(module: &mut ModuleWriter<'_>, function: FunctionId) -> Id {
    instance_id(module, Instance { function, resources: Vec::new() })
}

fn instance_id(module: &mut ModuleWriter<'_>, instance: Instance) -> Id {
    if let Some(&id) = module.instances.ids.get(&instance) {
        return id;
    }
    let id = module.new_id();
    module.instances.ids.insert(instance.clone(), id);
    module.instances.unwritten.push((instance, id));
    id
}

fn write_function(module: &mut ModuleWriter<'_>, instance: Instance, id: Id) {
    let ir = module.ir;
    let function = &ir[instance.function];
    module.spv.span = function.span;
    module.decorate_as_spelled(
        id,
        None,
        ir.intrinsics.of_functions.get(&instance.function).copied(),
    );
    let first = module.new_id();
    let mut writer = FunctionWriter::new(module);
    writer.begin_block(first);
    writer.code.reserve(64);
    let mut parameters = Vec::new();
    let mut resources = instance.resources.into_iter();
    for &parameter in &function.parameters {
        if ir.types.is_opaque(ir[parameter].ty) {
            let resource = resources.next().expect("a call gives each opaque parameter a resource");
            parameters.extend(bind_resource(&mut writer, parameter, resource));
        } else {
            parameters.push(declare_parameter(&mut writer, parameter));
        }
    }
    let body = function.body.as_ref().expect("the entry point reaches no mere prototype");
    statements::write_body(&mut writer, body);
    writer.note(Event::Reach(function.end));
    if writer.is_open() && function.result == Type::Void {
        writer.terminate(Op::Return, &[], &[]);
    } else if writer.is_open() {
        let undefined = writer.op(Op::Undef, function.result, &[]);
        writer.terminate(Op::ReturnValue, &[undefined], &[]);
    }
    writer.finish_trace(instance.function);
    finish_function(writer, function, id, parameters);
}

/// The entry point: `main` itself, or a function around it that copies the split variables.
pub(in crate::lower) fn wrap_main(module: &mut ModuleWriter<'_>, main: Id) -> Id {
    let ir = module.ir;
    if ir.splits.is_empty() {
        return main;
    }
    let mut inputs = Vec::new();
    let mut outputs = Vec::new();
    for &(variable, _) in &module.usage.globals {
        let Some(split) = ir.splits.get(&variable) else { continue };
        match ir[variable].storage {
            Storage::Output => outputs.push(&split.copies),
            // An unused input is not loaded, so that linking can take it out of the interface.
            _ if !module.usage[variable].is_used => {}
            _ => inputs.push(&split.copies),
        }
    }
    let [entry, first] = [(); 2].map(|()| module.new_id());
    let mut writer = FunctionWriter { is_generated: true, ..FunctionWriter::new(module) };
    writer.begin_block(first);
    inputs.into_iter().for_each(|copies| statements::write_body(&mut writer, copies));
    writer.op(Op::FunctionCall, Type::Void, &[main]);
    outputs.into_iter().for_each(|copies| statements::write_body(&mut writer, copies));
    writer.terminate(Op::Return, &[], &[]);
    finish_function(writer, &ir[ir.entry], entry, Vec::new());
    entry
}

fn finish_function(
    mut writer: FunctionWriter<'_, '_>,
    function: &Function,
    id: Id,
    parameters: Vec<Handle>,
) {
    let blocks = writer.take_blocks();
    let module = writer.module;
    let result = module.type_id(function.result);
    let mut signature = vec![result];
    signature.extend(parameters.iter().map(|&parameter| module.spv[parameter].ty));
    let signature = module.compound(Op::TypeFunction, &signature);
    let operands = [Operand::Literal(function.control.bits()), Operand::Id(signature)];
    let definition = module.spv.make(Op::Function, result, id, &[], &operands);
    module.spv.functions.push(spv::Function { definition, parameters, blocks });
    module.name(id, None, Some(function.name));
    module.decorate_precision(id, None, function.result, function.result_precision);
}

fn new_parameter(module: &mut ModuleWriter<'_>, ty: Id) -> Handle {
    let id = module.new_id();
    module.spv.make(Op::FunctionParameter, ty, id, &[], &[])
}

/// Returns the parameter for the resource's index, if that is passed.
fn bind_resource(
    writer: &mut FunctionWriter<'_, '_>,
    parameter: VariableId,
    mut resource: Resource,
) -> Option<Handle> {
    let mut index = None;
    if let Subscript::Dynamic(id) = &mut resource.subscript {
        let ty = writer.module.type_id(Type::UINT);
        let handle = *index.insert(new_parameter(writer.module, ty));
        *id = writer.module.spv[handle].result;
    }
    writer.resources.push((parameter, resource));
    index
}

fn declare_parameter(writer: &mut FunctionWriter<'_, '_>, parameter: VariableId) -> Handle {
    let variable = &writer.ir[parameter];
    let module = &mut *writer.module;
    let is_value = variable.storage == Storage::Parameter(Direction::In);
    let mut ty = module.type_id(variable.ty);
    if !is_value {
        ty = module.pointer_type(StorageClass::Function, ty);
    }
    let handle = new_parameter(module, ty);
    let id = module.spv[handle].result;
    module.decorate_precision(id, None, variable.ty, variable.qualifiers.precision);
    if !is_value {
        module.decorate_private_memory(id, variable.ty);
    } else if let Type::Reference(_) = variable.ty {
        module.decorate(id, Decoration::Aliased, None);
    }
    if is_value && variable.needs_memory {
        let copy = writer.variable(parameter);
        writer.effect(Op::Store, &[copy, id], &[]);
    } else {
        writer.bind_local(parameter, id);
    }
    handle
}

/// An `out` or `inout` argument, to be copied back after the call.
struct Output {
    temporary: Place,
    target: Place,
    target_type: Type,
}

pub(super) fn call(
    writer: &mut FunctionWriter<'_, '_>,
    function: FunctionId,
    arguments: &[ExprId],
) -> Id {
    let ir = writer.ir;
    if let Some(instruction) = ir.intrinsics.instruction_of(function) {
        let result = super::instructions::call(writer, instruction, &ir[function], arguments);
        if !result.is_none() {
            writer.module.decorate_as_spelled(
                result,
                None,
                ir.intrinsics.of_functions.get(&function).copied(),
            );
        }
        return result;
    }
    // The first operand is the callee, which is known once the resources are.
    let mut operands = vec![Id::NONE];
    let mut resources = Vec::new();
    let mut outputs = Vec::new();
    for (&argument, &parameter) in arguments.iter().zip(&ir[function].parameters) {
        let Variable { ty, storage, .. } = ir[parameter];
        if ir.types.is_opaque(ty) {
            let mut resource = writer.resource_argument(argument, ty);
            if let Subscript::Dynamic(id) = &mut resource.subscript {
                operands.push(std::mem::take(id));
            }
            resources.push(resource);
        } else if storage == Storage::Parameter(Direction::In) {
            operands.push(writer.value(argument));
        } else {
            let mut target = writer.place(argument);
            let temporary = writer.temporary(ty);
            if storage == Storage::Parameter(Direction::InOut) {
                let value = writer.load(&mut target);
                writer.effect(Op::Store, &[temporary, value], &[]);
            }
            operands.push(temporary);
            let temporary = Place::new(temporary, StorageClass::Function, ty);
            outputs.push(Output { temporary, target, target_type: ir[argument].ty });
        }
    }
    operands[0] = instance_id(writer.module, Instance { function, resources });
    let result = writer.op(Op::FunctionCall, ir[function].result, &operands);
    for Output { mut temporary, mut target, target_type } in outputs {
        let value = writer.load(&mut temporary);
        let value = convert(writer, value, temporary.ty, target_type);
        writer.store(&mut target, value);
    }
    result
}
