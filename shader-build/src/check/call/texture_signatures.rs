//! The overloads of the texture functions, which follow from the type of the first argument.

use spirv::Op;

use super::signatures::Signature;
use crate::ir::{Length, Types};
use crate::language::Extension::{
    ARB_gpu_shader5, EXT_samplerless_texture_functions, EXT_texture_shadow_lod,
};
use crate::language::Scalar::{F32, I32};
use crate::language::builtins::texture::{
    FETCH, Form, GATHER, LOD, PROJ, Role, SPARSE, fills_coordinate,
};
use crate::language::builtins::{BuiltInFunction, DERIVATIVE_STAGES, Lowering, Mode};
use crate::language::{Dim, Gate, Image, ImageClass, Type};

const SHADOW_LOD: Gate = Gate::extension(&[EXT_texture_shadow_lod]);
const SAMPLERLESS: Gate = Gate::extension(&[EXT_samplerless_texture_functions]);
const GATHER_EXTENDED: Gate = Gate::since(400, 310).or(&[ARB_gpu_shader5]);

pub(super) fn expand(
    row: &BuiltInFunction,
    types: &mut Types,
    arguments: &[Type],
    found: &mut Vec<Signature>,
) {
    let &[generic @ Type::Image(image), ..] = arguments else { return };
    let (class, size) = (image.class, Type::Vector(I32, image.extents()));
    let is_texture = matches!(class, ImageClass::Combined | ImageClass::Texture);
    let (second, result) = match row.lowering {
        Lowering::Texture(form) if form.accepts(image) => {
            return expand_form(form, types, image, found);
        }
        Lowering::SubpassLoad if class == ImageClass::Subpass => {
            (image.multisampled.then_some(Type::INT), Type::Vector(image.scalar, 4))
        }
        Lowering::Query(Op::ImageQuerySizeLod) if is_texture => {
            (image.has_levels().then_some(Type::INT), size)
        }
        Lowering::Query(Op::ImageQuerySize) if class == ImageClass::Storage => (None, size),
        Lowering::Query(Op::ImageQueryLod)
            if class == ImageClass::Combined && image.has_levels() =>
        {
            (Some(Type::Vector(F32, image.axes())), Type::Vector(F32, 2))
        }
        Lowering::Query(Op::ImageQueryLevels) if is_texture && image.has_levels() => {
            (None, Type::INT)
        }
        Lowering::Query(Op::ImageQuerySamples) if image.multisampled => match (row.name, class) {
            ("imageSamples", ImageClass::Storage)
            | ("textureSamples", ImageClass::Combined | ImageClass::Texture) => (None, Type::INT),
            _ => return,
        },
        _ => return,
    };
    let parameters = [generic].into_iter().chain(second).map(|ty| (ty, Mode::In)).collect();
    let gate = if class == ImageClass::Texture && image.dim != Dim::Buffer {
        SAMPLERLESS
    } else {
        Gate::ALWAYS
    };
    found.push(Signature { parameters, result, gate, generic });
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

fn parameter(form: Form, types: &mut Types, image: Image, role: Role) -> (Type, Mode) {
    match role {
        Role::Coordinate => (coordinate(form, image), Mode::In),
        Role::Lod | Role::Sample if form.has(FETCH) => (Type::INT, Mode::In),
        Role::Gradient => (Type::Vector(F32, image.axes()), Mode::In),
        Role::Offset => (Type::Vector(I32, image.axes()), Mode::In),
        Role::Offsets => (types.array_of(Type::Vector(I32, 2), Length::Fixed(4)), Mode::Constant),
        Role::Texel => (form.texel(image), Mode::Out),
        Role::Component => (Type::INT, Mode::Constant),
        Role::Reference | Role::Lod | Role::Sample | Role::MinLod | Role::Bias => {
            (Type::FLOAT, Mode::In)
        }
    }
}

fn expand_form(form: Form, types: &mut Types, image: Image, found: &mut Vec<Signature>) {
    let (roles, generic) = (form.roles(image), Type::Image(image));
    let mut parameters = Vec::with_capacity(8);
    parameters.push((generic, Mode::In));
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
    if let Some(&last @ (Role::Bias | Role::Component)) = roles.last() {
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
