//! Inputs and outputs.

use spirv::{BuiltIn, Decoration, Op};

use super::structs::Structs;
use super::types::{Declared, of_one_view};
use super::{Context, NOWHERE, Result, Variable, at_most};
use crate::interface::reflect::{BuiltInBlock, Length, Reflection, Scalar, Type, Varying};
use crate::language::Stage;
use crate::language::layout_qualifiers::MAX_LOCATION;
use crate::spv::read::Subject;

/// Adds a variable that is not itself a built-in one.
pub(super) fn add(
    context: &Context<'_>,
    variable: &Variable,
    is_input: bool,
    structs: &mut Structs<'_>,
    reflection: &mut Reflection,
) -> Result<()> {
    let module = context.module;
    let id = variable.id;
    let mut innermost = variable.ty;
    while let (Op::TypeArray | Op::TypeRuntimeArray, operands) = module.declaration(innermost) {
        context.spend(1)?;
        innermost = operands[0];
    }
    let member_count = match module.declaration(innermost) {
        (Op::TypeStruct, members) => members.len(),
        _ => 0,
    };
    context.spend(size_of::<Varying>() + size_of::<String>() * member_count)?;
    let members = || (0..member_count).map(|index| Subject::member(innermost, index));
    let has = |decoration| {
        module.has(id, decoration) || module.has(Subject::member(innermost, 0), decoration)
    };
    if has(Decoration::BuiltIn) {
        let built_ins = members().filter_map(|it| module.literal(it, Decoration::BuiltIn));
        let side = match is_input {
            true => &mut reflection.built_in_inputs,
            false => &mut reflection.built_in_outputs,
        };
        *side = side.take().or(per_vertex_block(built_ins.collect()));
        return Ok(());
    }
    // What a task shader of NV_mesh_shader hands on has no location.
    if has(Decoration::PerTaskNV) {
        return Ok(());
    }

    let patch = has(Decoration::Patch);
    let passes_through = is_input && has(Decoration::PassthroughNV);
    let is_arrayed = match reflection.stage {
        Stage::TessellationControl => !patch,
        Stage::TessellationEvaluation | Stage::Geometry => is_input && !patch,
        Stage::Mesh => !is_input,
        stage => stage == Stage::Fragment && has(Decoration::PerVertexKHR),
    };
    let ty = match module.declaration(variable.ty) {
        _ if !is_arrayed => variable.ty,
        (Op::TypeArray | Op::TypeRuntimeArray, operands) => operands[0],
        _ if passes_through => variable.ty,
        _ => return Err("the type is no array, as it must be in this stage".to_owned()),
    };
    let of_members = || members().filter_map(|it| module.literal(it, Decoration::Location)).min();
    let location = module.literal(id, Decoration::Location).or_else(of_members);
    let location = location.ok_or("the location is missing")?;
    let component =
        at_most("component", module.literal(id, Decoration::Component).unwrap_or(0), 3)?;
    let made_up_name = match component {
        0 => format!("location{location}"),
        _ => format!("location{location}_component{component}"),
    };
    let block_name = || context.names.structure(innermost).filter(|_| member_count > 0);
    let name = context.names.varying(id).or_else(block_name).unwrap_or(made_up_name);
    context.spend(2 * name.len())?;

    let ty = structs.types.outside_blocks(of_one_view(module, id.into(), ty))?;
    let locations = locations(context, &structs.types.structs, &ty, component)?;
    at_most("last location", location.saturating_add(locations - 1), MAX_LOCATION)?;
    let per_primitive = has(Decoration::PerPrimitiveEXT);
    let varying = Varying {
        ty: structs.varying(&ty, &name)?,
        name,
        location,
        locations,
        component,
        index: module.literal(id, Decoration::Index).unwrap_or(0),
        automatic: false,
        patch,
        per_primitive,
        used: variable.is_used || passes_through,
        origin: NOWHERE,
        per_sample: module.has(id, Decoration::Sample)
            || members().any(|member| module.has(member, Decoration::Sample)),
        ids: Vec::new(),
        spirv_name: module.name(id),
    };
    if passes_through {
        reflection.outputs.push(varying.clone());
    }
    let side = if is_input { &mut reflection.inputs } else { &mut reflection.outputs };
    side.push(varying);
    Ok(())
}

/// `gl_PerVertex`, with GLSL's names. `None` for a block of other built-ins.
fn per_vertex_block(built_ins: Vec<u32>) -> Option<BuiltInBlock> {
    let name = |number| match BuiltIn::from_u32(number)? {
        known @ (BuiltIn::Position
        | BuiltIn::PointSize
        | BuiltIn::ClipDistance
        | BuiltIn::CullDistance) => Some(format!("gl_{known:?}")),
        _ => None,
    };
    let members: Vec<String> = built_ins.into_iter().filter_map(name).collect();
    (!members.is_empty()).then_some(BuiltInBlock { members, origin: NOWHERE })
}

/// How many locations the type takes, which is at least one. It stops at the limit, because linking
/// walks a struct as often as others hold it.
fn locations(
    context: &Context<'_>,
    structs: &[Declared],
    ty: &Type,
    component: u32,
) -> Result<u32> {
    context.spend(1)?;
    let vector = |scalar: Scalar, count: u8| {
        let components = u32::from(count) * scalar.width().div_ceil(32);
        match components {
            _ if scalar == Scalar::Bool => Err("an input or output has a `bool`".to_owned()),
            _ if component > 0 && component + components > 4 => {
                Err("the components do not fit into their location".to_owned())
            }
            _ => Ok(components.div_ceil(4)),
        }
    };
    let count = match *ty {
        Type::Scalar(scalar) => vector(scalar, 1)?,
        Type::Vector(scalar, count) => vector(scalar, count)?,
        Type::Reference(_) => 1,
        Type::Matrix { scalar, columns, rows, .. } => u32::from(columns) * vector(scalar, rows)?,
        Type::Array { ref element, length, .. } => match length {
            Length::Fixed(length) | Length::Specialized { default: length, .. } => {
                locations(context, structs, element, component)?.saturating_mul(length)
            }
            Length::Runtime => return Err("an input or output has a run-time array".to_owned()),
        },
        Type::Struct(index) => {
            let mut sum = 0;
            for member in &structs[index].members {
                sum += locations(context, structs, &member.ty, member.component)?;
                at_most("number of locations", sum, MAX_LOCATION + 1)?;
            }
            Some(sum).filter(|&sum| sum > 0).ok_or("an input or output has an empty struct")?
        }
    };
    at_most("number of locations", count, MAX_LOCATION + 1)
}
