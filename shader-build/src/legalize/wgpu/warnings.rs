//! What wgpu does on some platforms only, or without keeping a promise.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Op};

use super::interface::SAMPLING;
use crate::ir::{ExprKind, Keyword, Scalar, Storage, Type};
use crate::language::builtins::{Instruction, Lowering};
use crate::legalize::Lowered;
use crate::source::diagnostic::Report;

pub(super) fn warnings(lowered: &Lowered<'_>) -> Vec<Report> {
    let point_size =
        point(lowered, BuiltIn::PointSize, "without it, points have size 1 on every platform");
    let point_coord = point(lowered, BuiltIn::PointCoord, "draw a quad for each point");
    let all = [
        point_size,
        point_coord,
        double_bits(lowered),
        precise(lowered),
        sampling(lowered),
        mixed_set(lowered),
    ];
    all.into_iter().flatten().collect()
}

fn point(
    &Lowered { module, usage, .. }: &Lowered<'_>,
    wanted: BuiltIn,
    help: &str,
) -> Option<Report> {
    usage.reached().find_map(|id| {
        let name = module.built_in_named(id).filter(|row| row.built_in == Some(wanted))?.name;
        let message =
            format!("wgpu has no `{name}` on D3D12 or the web, so the shader fails there");
        Some(Report::warning(module[id].span, message).help(help))
    })
}

fn double_bits(&Lowered { module, usage, .. }: &Lowered<'_>) -> Option<Report> {
    usage.reached().find_map(|id| {
        let ExprKind::BuiltIn(row, arguments) = module[id].kind else { return None };
        let Lowering::Direct([Instruction::Core(Op::Bitcast), ..]) = row.lowering else {
            return None;
        };
        let sides = [id, module.list(arguments)[0]].map(|it| module[it].ty.scalar());
        let message = || format!("wgpu has no `{}` on D3D12, so the shader fails there", row.name);
        sides.contains(&Some(Scalar::F64)).then(|| Report::warning(module[id].span, message()))
    })
}

fn precise(&Lowered { module, usage, .. }: &Lowered<'_>) -> Option<Report> {
    let first = usage.reached().find(|&id| module[id].keywords.has(Keyword::Precise))?;
    let message = "wgpu drops `precise`, so a driver may fuse or reorder this";
    Some(Report::warning(module[first].span, message).help("`invariant gl_Position;` is kept"))
}

/// naga forgets where a value is sampled when it fills in the default interpolation.
fn sampling(&Lowered { module, usage, .. }: &Lowered<'_>) -> Option<Report> {
    let mut globals = usage.globals.iter().map(|&(id, _)| &module[id]);
    let lost = globals.find(|it| {
        it.storage == Storage::Input
            && it.qualifiers.keywords.any(SAMPLING)
            && !it.qualifiers.has(Keyword::NoPerspective)
    })?;
    let message = "wgpu drops `centroid` and `sample` here, and interpolates at the pixel's centre";
    Some(Report::warning(lost.span, message).note("it keeps them beside `noperspective`"))
}

fn mixed_set(&Lowered { module, usage, .. }: &Lowered<'_>) -> Option<Report> {
    let uniforms = || {
        usage.globals.iter().map(|&(id, _)| &module[id]).filter(|it| it.storage == Storage::Uniform)
    };
    let sets: FxHashSet<u32> =
        uniforms().filter(|it| matches!(it.ty, Type::Struct(_))).map(|it| it.slot().0).collect();
    let array =
        uniforms().find(|it| matches!(it.ty, Type::Array(_)) && sets.contains(&it.slot().0))?;
    let message =
        "wgpu makes no bind group that has both an array of resources and a uniform block";
    Some(Report::warning(array.span, message).help("give the array a `set` of its own"))
}
