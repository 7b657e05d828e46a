//! Calls of texture and image functions, spelled so that naga reads them as Vulkan does.

use crate::ir::{BinaryOp, Expr, ExprId, ExprKind, Image, Keyword, Module, Storage, Type};
use crate::language::builtins::Lowering;
use crate::language::builtins::texture::{FETCH, OFFSET, SPARSE};
use crate::legalize::builder::{Builder, Call, rewrite_calls};

/// The image that a texture or image function takes, if the call is of one.
fn image_of(builder: &Builder<'_>, call: &Call) -> Option<Image> {
    let Type::Image(image) = builder.ty(*call.arguments.first()?) else { return None };
    Some(image)
}

/// naga ignores the offset of a fetch, so it is added to the coordinate.
pub(super) fn add_fetch_offsets(module: &mut Module) {
    rewrite_calls(module, |builder, call| {
        let Lowering::Texture(form) = call.row.lowering else { return None };
        if !form.has(FETCH) || !form.has(OFFSET) || form.has(SPARSE) {
            return None;
        }
        let mut arguments = call.arguments.clone();
        let mut offset = arguments.pop()?;
        let ty = builder.ty(arguments[1]);
        if builder.ty(offset) != ty {
            // naga writes an invalid constant if a constant vector is part of one.
            if builder.module[offset].is_constant() {
                offset = builder.hold(offset);
            }
            let same_layer = builder.bits(Type::INT, 0);
            offset = builder.construct(ty, &[offset, same_layer]);
        }
        arguments[1] = builder.op(arguments[1], BinaryOp::Add, offset);
        Some(builder.call("texelFetch", &arguments, call.result))
    });
}

/// Takes the coordinate of an array image apart and puts it together again. That rounds the layer,
/// which naga would truncate. It also declares the type of the coordinate without its layer, and
/// naga panics if an integer one is not declared.
pub(super) fn separate_layers(module: &mut Module) {
    rewrite_calls(module, |builder, call| {
        let image = image_of(builder, call).filter(|image| image.arrayed)?;
        if !matches!(
            call.row.lowering,
            Lowering::Texture(_) | Lowering::ImageRead { .. } | Lowering::ImageWrite
        ) {
            return None;
        }
        let ty @ Type::Vector(scalar, size) = builder.ty(call.arguments[1]) else { return None };
        let axes = image.axes();
        if size <= axes {
            return None;
        }
        // An index in the first argument is evaluated before the coordinate, so this is an operand.
        let coordinate = builder.temporary(ty);
        let held = builder.assign(coordinate, call.arguments[1]);
        let mut parts = vec![builder.swizzle(held, &[0, 1, 2][..axes as usize])];
        parts.extend((axes..size).map(|index| builder.part(coordinate, index.into())));
        if scalar.is_float() {
            parts[1] = builder.apply("roundEven", &[parts[1]]);
        }
        let mut arguments = call.arguments.clone();
        arguments[1] = builder.construct(ty, &parts);
        Some(builder.call_row(call.row, &arguments, call.result))
    });
}

/// naga ignores `NonUniform`, and takes an index to be uniform unless its value comes from
/// something that varies, whatever branches chose it. It takes every local variable to vary.
pub(super) fn hold_nonuniform_indices(module: &mut Module) {
    let mut marked = Vec::new();
    for (expr, id) in module.exprs.iter().zip((0..).map(ExprId)) {
        if expr.keywords.has(Keyword::NonUniform) && module.types.is_opaque(expr.ty) {
            marked.push(id);
        }
    }
    let mut is_held = vec![false; module.exprs.len()];
    while let Some(id) = marked.pop() {
        match module[id].kind {
            _ if std::mem::replace(&mut is_held[id.0 as usize], true) => {}
            ExprKind::Index(array, index) => {
                marked.push(array);
                if !module[index].is_constant() {
                    let copy = module.add_expr(module[index]);
                    let mut builder = Builder::new(module, module[index].span);
                    let held = builder.hold(copy);
                    builder.replace(index, held);
                }
            }
            ExprKind::Combine(texture, sampler) => marked.extend([texture, sampler]),
            ExprKind::Member(base, _) | ExprKind::NonUniform(base) => marked.push(base),
            _ => {}
        }
    }
}

/// naga marks a texture as one of depths once it sees a comparison, but panics if that is an array.
/// So an array that the shader itself combines for comparisons is declared as one of depths.
pub(super) fn declare_depth_arrays(module: &mut Module) {
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        let Expr {
            kind: ExprKind::Combine(texture, _),
            ty: Type::Image(Image { shadow: true, .. }),
            ..
        } = module[id]
        else {
            continue;
        };
        let Some(root) = module.root(texture).filter(|&it| module[it].storage == Storage::Uniform)
        else {
            continue;
        };
        let ty = module[root].ty;
        if let (Some(length), Type::Image(image)) =
            (module.types.length(ty), module.types.part(ty, 0))
        {
            module[root].ty =
                module.types.array_of(Type::Image(Image { shadow: true, ..image }), length);
        }
    }
}
