//! Resources, inputs and outputs that wgpu cannot take.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, ImageFormat};

use super::{Verdict, refuse, tables};
use crate::ir::{
    Contents, Dim, Image, ImageClass, Keyword, Keywords, Module, Spelling, Storage, Type, Variable,
    VariableId,
};
use crate::language::Stage;
use crate::language::builtins::BuiltInVariable;
use crate::legalize::Lowered;
use crate::source::diagnostic::Span;

pub(super) fn each_global(&Lowered { module, usage, .. }: &Lowered<'_>) -> Verdict {
    let mut slots = FxHashSet::default();
    for &(id, span) in &usage.globals {
        let variable = &module[id];
        if variable.storage.has_binding() && !slots.insert(variable.slot()) {
            return refuse(span, "two resources on one binding");
        }
        if let (Type::Array(_), Some(fetch)) = (variable.ty, usage[id].first_fetch) {
            return refuse(
                fetch,
                "fetching from an array of textures: sample it, or use an array texture",
            );
        }
        let fault = match module.types.innermost(variable.ty) {
            Type::Image(image) => image_fault(variable, image),
            _ if variable.storage.is_varying() => varying_fault(module, id),
            _ => block_fault(module, id),
        };
        if let Some(what) = fault {
            return refuse(span, what);
        }
    }
    Ok(())
}

pub(super) fn built_in(module: &Module, row: &BuiltInVariable, span: Span) -> Verdict {
    // The clip and cull distances are known as outputs only.
    let is_array_input = row.storage == Storage::Input && row.length.is_some();
    if is_array_input || row.built_in.is_some_and(|it| !tables::BUILT_INS.contains(&it)) {
        return refuse(span, &format!("`{}` in a {} shader", row.name, module.stage));
    }
    let is_a_row = module.modes.local_size[1..].iter().all(|size| matches!(size, None | Some(1)));
    if matches!(row.built_in, Some(BuiltIn::SubgroupId | BuiltIn::SubgroupLocalInvocationId))
        && !is_a_row
    {
        return refuse(span, &format!("`{}` in a workgroup of more than one dimension", row.name));
    }
    Ok(())
}

fn image_fault(variable: &Variable, image: Image) -> Option<&'static str> {
    let qualifiers = &variable.qualifiers;
    if image.class == ImageClass::Storage {
        if image.dim == Dim::Cube || image.multisampled {
            return Some("cube and multisampled storage images");
        }
        if variable.ty.is_aggregate() {
            return Some("arrays of storage images");
        }
        if qualifiers.keywords.any(Keywords::COHERENCE.with(Keyword::Volatile)) {
            return Some("`coherent` and `volatile` images");
        }
        let lacks_format = qualifiers.format.is_none_or(|it| it.spirv == ImageFormat::R64i);
        return lacks_format.then_some("storage images without a format qualifier");
    }
    if image.dim == Dim::D1 && (image.arrayed || image.shadow) {
        return Some("one-dimensional array and shadow textures");
    }
    (image.multisampled && image.arrayed).then_some("multisampled array textures")
}

fn varying_fault(module: &Module, id: VariableId) -> Option<&'static str> {
    let variable = &module[id];
    if variable.per_vertex && !matches!(module.per_vertex_type(variable), Type::Vector(..)) {
        return Some("per-vertex inputs that are not scalars or vectors");
    }
    matches!(variable.qualifiers.component, Some(1..)).then_some("the `component` qualifier")
}

fn block_fault(module: &Module, id: VariableId) -> Option<&'static str> {
    let variable = &module[id];
    let layout = module.layout_of(id).filter(|layout| !layout.is_implicit)?;
    let spelling = module.spellings.get(&module.types, variable.ty, layout);
    match variable.storage {
        _ if matches!(variable.ty, Type::Array(_)) => Some("arrays of blocks"),
        Storage::Uniform if module.types.contents(variable.ty).any(Contents::UNSIZED) => {
            Some("a run-time array in a uniform block")
        }
        Storage::PushConstant if module.types.contents(variable.ty).any(Contents::ARRAY) => {
            Some("a push-constant block this large")
        }
        _ if !matches!(spelling, Some(Spelling::Impossible)) => None,
        _ if module.types.contents(variable.ty).any(Contents::BITS_8) => {
            Some("8- and 16-bit integers")
        }
        Storage::Uniform => Some("this uniform block's layout: use `std140`"),
        _ => Some("this block's layout: use `std430`"),
    }
}

/// What no one use shows.
pub(super) fn taken_together(&Lowered { module, usage, .. }: &Lowered<'_>) -> Verdict {
    let globals = || usage.globals.iter().map(|&(id, _)| id);
    let built_in = |id: VariableId| module[id].qualifiers.built_in?.built_in;
    let mut built_ins = usage.reached().filter_map(|id| module.built_in_named(id)?.built_in);
    if module.stage == Stage::Vertex && !built_ins.any(|it| it == BuiltIn::Position) {
        let main = module[module.entry].span;
        return refuse(main, "a vertex shader that does not write `gl_Position`");
    }
    let mut barycentrics = globals().filter(|&id| {
        matches!(built_in(id), Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR))
    });
    if let Some(second) = barycentrics.nth(1) {
        return refuse(module[second].span, "both kinds of barycentric coordinates in one shader");
    }
    for id in globals().filter(|&id| usage[id].is_compared && module[id].ty.is_aggregate()) {
        match module.types.innermost(module[id].ty) {
            Type::Image(Image { shadow: true, .. }) => {}
            Type::Image(_) => {
                let what = "comparing with this array through a parameter: make it shadow samplers";
                return refuse(module[id].span, what);
            }
            _ => return refuse(module[id].span, "depth comparison with an array of samplers"),
        }
    }
    if let Some(id) = globals().find(|&id| usage[id].is_compared && usage[id].is_filtered) {
        let what = "using one texture or sampler both with and without depth comparison";
        return refuse(module[id].span, what);
    }
    Ok(())
}
