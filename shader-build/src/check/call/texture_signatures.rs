//! The overloads of the texture functions, which follow from the type of the first argument.

use spirv::Op;

use super::signatures::Signature;
use crate::ir::{Length, Types};
use crate::language::Extension::{
    ARB_gpu_shader5, EXT_samplerless_texture_functions, EXT_texture_shadow_lod,
};
use crate::language::Scalar::{F32, I32};
use crate::language::builtins::texture::{
    BIASED, FETCH, Form, GATHER, LOD, PROJ, Role, SPARSE, fills_coordinate,
};
use crate::language::builtins::{BuiltInFunction, DERIVATIVE_STAGES, FRAGMENT, Lowering, Passing};
use crate::language::{Dim, Gate, Image, ImageClass, Type};

const SHADOW_LOD: Gate = Gate::extension(&[EXT_texture_shadow_lod]);
const SAMPLERLESS: Gate = Gate::extension(&[EXT_samplerless_texture_functions]);
const GATHER_EXTENDED: Gate = Gate::since(400, 310).or(&[ARB_gpu_shader5]);

/// Appends the overloads of a row whose parameters follow from the image that it is given.
pub(super) fn expand(
    row: &BuiltInFunction,
    types: &mut Types,
    arguments: &[Type],
    found: &mut Vec<Signature>,
) {
    let &[generic @ Type::Image(image), ..] = arguments else { return };
    let (second, result) = match row.lowering {
        Lowering::FragmentFetch(op)
            if image.multisampled
                && matches!(image.class, ImageClass::Combined | ImageClass::Subpass) =>
        {
            let is_mask = op == Op::FragmentMaskFetchAMD;
            let is_subpass = image.class == ImageClass::Subpass;
            let coordinate = (!is_subpass).then_some(Type::Vector(I32, image.extents()));
            let all =
                [generic].into_iter().chain(coordinate).chain((!is_mask).then_some(Type::UINT));
            let result = if is_mask { Type::UINT } else { Type::Vector(image.scalar, 4) };
            let gate = if is_subpass { Gate::ALWAYS.only(FRAGMENT) } else { Gate::ALWAYS };
            return found.push(Signature {
                parameters: all.map(|ty| (ty, Passing::In)).collect(),
                result,
                gate,
                generic,
            });
        }
        Lowering::Texture(form) if form.accepts(image) => {
            return expand_form(form, types, image, found);
        }
        Lowering::SubpassLoad if image.class == ImageClass::Subpass => {
            (image.multisampled.then_some(Type::INT), Type::Vector(image.scalar, 4))
        }
        Lowering::Query(op) if row.image_classes.contains(&image.class) => {
            let Some(signature) = query(op, image) else { return };
            signature
        }
        _ => return,
    };
    let parameters = [generic].into_iter().chain(second).map(|ty| (ty, Passing::In)).collect();
    let is_samplerless = image.class == ImageClass::Texture && image.dim != Dim::Buffer;
    let gate = if is_samplerless { SAMPLERLESS } else { Gate::ALWAYS };
    found.push(Signature { parameters, result, gate, generic });
}

/// The second parameter and the result of a query, if the image can answer it.
fn query(op: Op, image: Image) -> Option<(Option<Type>, Type)> {
    let size = Type::Vector(I32, image.extents());
    Some(match op {
        Op::ImageQuerySizeLod => (image.has_levels().then_some(Type::INT), size),
        Op::ImageQuerySize => (None, size),
        Op::ImageQueryLod if image.has_levels() => {
            (Some(Type::Vector(F32, image.axes())), Type::Vector(F32, 2))
        }
        Op::ImageQueryLevels if image.has_levels() => (None, Type::INT),
        Op::ImageQuerySamples if image.multisampled => (None, Type::INT),
        _ => return None,
    })
}

fn coordinate(form: Form, image: Image) -> Type {
    let size = image.axes() + u8::from(image.arrayed);
    let size = match (form.has(PROJ), image.shadow && !form.has_separate_reference(image)) {
        (true, true) => 4,
        (true, false) => size + 1,
        (false, true) => size.max(2) + 1,
        (false, false) => size,
    };
    Type::Vector(if form.has(FETCH) { I32 } else { F32 }, size)
}

fn parameter(form: Form, types: &mut Types, image: Image, role: Role) -> (Type, Passing) {
    match role {
        Role::Coordinate => (coordinate(form, image), Passing::In),
        Role::Lod | Role::Sample if form.has(FETCH) => (Type::INT, Passing::In),
        Role::Gradient => (Type::Vector(F32, image.axes()), Passing::In),
        Role::Offset => (Type::Vector(I32, image.axes()), Passing::In),
        Role::Offsets => {
            (types.array_of(Type::Vector(I32, 2), Length::Fixed(4)), Passing::Constant)
        }
        Role::Texel => (form.texel(image), Passing::Out),
        Role::Component => (Type::INT, Passing::Constant),
        Role::Reference | Role::Lod | Role::Sample | Role::MinLod | Role::Bias => {
            (Type::FLOAT, Passing::In)
        }
    }
}

fn expand_form(form: Form, types: &mut Types, image: Image, found: &mut Vec<Signature>) {
    let roles = form.roles(image);
    let generic = Type::Image(image);
    let mut parameters = Vec::with_capacity(8);
    parameters.push((generic, Passing::In));
    for &role in &roles {
        parameters.push(parameter(form, types, image, role));
    }
    let is_full = fills_coordinate(image);
    let gate = match image.class {
        ImageClass::Texture if image.dim != Dim::Buffer => SAMPLERLESS,
        _ if is_full && form.has(LOD) => SHADOW_LOD,
        _ if form.has(GATHER) && (image.shadow || image.dim == Dim::Rect) => GATHER_EXTENDED,
        _ => Gate::ALWAYS,
    };
    let result = if form.has(SPARSE) { Type::INT } else { form.texel(image) };
    let first = found.len();
    let mut signature = Signature { parameters, result, gate, generic };
    if let Some(&last @ (Role::Bias | Role::Component)) = roles.last()
        && !form.has(BIASED)
    {
        let gate = match last {
            Role::Bias if is_full && image.arrayed => SHADOW_LOD.only(DERIVATIVE_STAGES),
            Role::Bias => gate.only(DERIVATIVE_STAGES),
            _ => GATHER_EXTENDED,
        };
        found.push(Signature { gate, ..signature.clone() });
        signature.parameters.pop();
    }
    found.push(signature);
    if form.has(PROJ) && coordinate(form, image) != Type::Vector(F32, 4) {
        for index in first..found.len() {
            let mut wide = found[index].clone();
            wide.parameters[1].0 = Type::Vector(F32, 4);
            found.push(wide);
        }
    }
}
