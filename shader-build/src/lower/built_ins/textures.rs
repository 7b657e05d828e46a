//! Sampling, gathering and fetching.

use spirv::{Capability, ImageOperands as Mask, Op};

use super::images::{ImageOperands, TexelRead, image_of};
use super::{Call, Output};
use crate::ir::{Dim, ExprId, Image, Module, Scalar, Type};
use crate::language::builtins::texture::{
    CLAMP, FETCH, Form, GATHER, GRAD, LOD, PATTERNED, PROJ, Role, SPARSE,
};
use crate::language::{ModeGroup, Stage};
use crate::lower::function::{FunctionWriter, Opaque, Resource, Subscript};
use crate::lower::values::Typed;
use crate::spv::{BY_NUMBER, Id, Operand};

/// The instructions that sample: plain, projecting and sparse ones; each without and with a depth
/// comparison; each with an implicit and an explicit level of detail.
const SAMPLE: [[[Op; 2]; 2]; 3] = [
    [
        [Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod],
        [Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod],
    ],
    [
        [Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod],
        [Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod],
    ],
    [
        [Op::ImageSparseSampleImplicitLod, Op::ImageSparseSampleExplicitLod],
        [Op::ImageSparseSampleDrefImplicitLod, Op::ImageSparseSampleDrefExplicitLod],
    ],
];

/// `OpImageGatherQCOM`, which is newer than the crate `spirv`.
const PATTERNED_GATHER: u32 = 4545;

fn opcode(form: Form, is_shadow: bool, is_explicit: bool) -> Op {
    let sparse = usize::from(form.has(SPARSE));
    match (form.has(FETCH), form.has(GATHER), is_shadow) {
        (true, ..) => [Op::ImageFetch, Op::ImageSparseFetch][sparse],
        (_, true, false) => [Op::ImageGather, Op::ImageSparseGather][sparse],
        (_, true, true) => [Op::ImageDrefGather, Op::ImageSparseDrefGather][sparse],
        _ => {
            let family = &SAMPLE[2 * sparse + usize::from(form.has(PROJ))];
            family[usize::from(is_shadow)][usize::from(is_explicit)]
        }
    }
}

/// The evaluated arguments after the sampler and the coordinate.
#[derive(Default)]
struct Extras {
    /// The depth reference, or the component to gather.
    third: Option<Id>,
    output: Option<Output>,
    optional: ImageOperands,
}

fn extras(writer: &mut FunctionWriter, form: Form, image: Image, arguments: &[ExprId]) -> Extras {
    let mut extras = Extras::default();
    if arguments.len() == 2 {
        return extras;
    }
    for (role, &argument) in form.roles(image).into_iter().zip(&arguments[1..]).skip(1) {
        let mask = match role {
            Role::Coordinate | Role::Reference | Role::Component => {
                extras.third = Some(writer.value(argument));
                continue;
            }
            Role::Texel => {
                extras.output = Some(Output::new(writer, argument));
                continue;
            }
            Role::Lod => Mask::LOD,
            Role::Sample => Mask::SAMPLE,
            Role::Gradient => Mask::GRAD,
            Role::Offset if writer.ir[argument].value.is_some() => Mask::CONST_OFFSET,
            Role::Offset => Mask::OFFSET,
            Role::Offsets => Mask::CONST_OFFSETS,
            Role::MinLod => Mask::MIN_LOD,
            Role::Bias => Mask::BIAS,
        };
        extras.optional.add(mask, Some(writer.value(argument)));
    }
    extras
}

pub(super) fn texture(
    writer: &mut FunctionWriter,
    form: Form,
    ty: Type,
    arguments: &[ExprId],
) -> Id {
    let image = image_of(writer.ir, arguments);
    let sampler = writer.opaque(arguments[0]);
    let mut coordinate = writer.typed(arguments[1]);
    let Extras { mut third, output, mut optional } = extras(writer, form, image, arguments);
    optional.hint(writer.ir, sampler);
    if third.is_none() && image.shadow {
        let last = if form.has(PROJ) { 2 } else { writer.ir.types.part_count(coordinate.ty) - 1 };
        third = Some(writer.extract(Type::FLOAT, coordinate.id, last));
    } else if third.is_none() && form.has(GATHER) {
        third = Some(writer.module.int(0));
    }
    if image.dim == Dim::Rect && !form.has(FETCH) {
        coordinate.id = normalize_rectangle(writer, sampler, coordinate, &mut optional);
    }
    let mut position = coordinate.id;
    if form.has(PROJ) && coordinate.ty == Type::Vector(Scalar::F32, 4) && image.axes() < 3 {
        // SPIR-V wants the divisor right after the coordinates.
        let components: &[u8] = if image.axes() == 1 { &[0, 3] } else { &[0, 1, 3] };
        let ty = Type::Vector(Scalar::F32, image.axes() + 1);
        position = writer.shuffle(ty, position, position, components);
    }
    if form.has(FETCH) && image.dim == Dim::Rect {
        optional.add(Mask::LOD, Some(writer.module.int(0)));
    } else if !form.has(FETCH | GATHER | LOD | GRAD) && !has_derivatives(writer.ir) {
        optional.remove(Mask::BIAS);
        optional.add(Mask::LOD, Some(writer.module.scalar(Scalar::F32, 0)));
    }
    let handle = match form.has(FETCH) {
        true => {
            let span = writer.module.spv.span;
            writer.module.usage[sampler.image().variable].first_fetch.get_or_insert(span);
            writer.load_image(sampler)
        }
        false => load_for_sampling(writer, sampler, image.shadow),
    };
    let required: &[Id] = match third {
        Some(third) => &[handle, position, third],
        None => &[handle, position],
    };
    let op = opcode(form, image.shadow, optional.has(Mask::LOD | Mask::GRAD));
    let has_extended_offset = optional.has(Mask::OFFSET | Mask::CONST_OFFSETS);
    let start = writer.module.spv.next_handle();
    let result = if form.has(PATTERNED) {
        let pattern = writer.module.int(form.pattern());
        let operands = required.iter().chain([&pattern]).copied().map(Operand::Id);
        let all = [Operand::Literal(PATTERNED_GATHER)].into_iter().chain(operands);
        let ty = writer.module.type_id(ty);
        writer.compute(BY_NUMBER, ty, &[], &Vec::from_iter(all.chain(optional.finish())))
    } else {
        TexelRead { op, required, optional, texel: form.texel(image), output }.write(writer, ty)
    };
    if has_extended_offset {
        writer.module.need_since(start, Capability::ImageGatherExtended);
    }
    result
}

/// The arguments are a sampler, a coordinate, those that the form adds, a granularity, whether the
/// level is the coarse one, the footprint, and perhaps a bias.
pub(super) fn footprint(writer: &mut FunctionWriter, form: Form, mut call: Call) -> Id {
    let output = call.outputs.pop().expect("its row has one");
    let mut values = call.values[2..].iter().copied();
    let mut optional = ImageOperands::default();
    for (word, mask) in
        [(LOD, Mask::LOD), (GRAD, Mask::GRAD), (GRAD, Mask::GRAD), (CLAMP, Mask::MIN_LOD)]
    {
        if form.has(word) {
            optional.add(mask, values.next());
        }
    }
    let required = Vec::from_iter(call.values[..2].iter().copied().chain(values.by_ref().take(2)));
    values.for_each(|bias| optional.add(Mask::BIAS, Some(bias)));

    let ty = output.ty;
    let parts = Vec::from_iter(writer.parts(ty).map(|index| writer.ir.types.part(ty, index)));
    let members =
        Vec::from_iter([Type::BOOL].iter().chain(&parts).map(|&it| writer.module.type_id(it)));
    let answer = writer.module.compound(Op::TypeStruct, &members);
    let answer = writer.compute(Op::ImageSampleFootprintNV, answer, &required, &optional.finish());
    let parts =
        Vec::from_iter(parts.iter().zip(1..).map(|(&part, at)| writer.extract(part, answer, at)));
    let footprint = writer.op(Op::CompositeConstruct, ty, &parts);
    output.store(writer, footprint, ty);
    writer.extract(Type::BOOL, answer, 0)
}

pub(super) fn has_derivatives(ir: &Module) -> bool {
    ir.stage == Stage::Fragment || ir.modes.in_group(ModeGroup::Derivatives).is_some()
}

fn load_for_sampling(writer: &mut FunctionWriter, mut opaque: Opaque, compares: bool) -> Id {
    if let Opaque::Resource(texture) = opaque
        && let Some(variable) = writer.ir[texture.variable].sampler
    {
        // The textures of an array may share one sampler.
        let is_array = writer.ir[variable].ty.is_aggregate();
        let subscript = if is_array { texture.subscript } else { Subscript::None };
        opaque = Opaque::Combined(texture, Resource { variable, subscript, ..texture });
    }
    if let Opaque::Combined(texture, sampler) = opaque {
        for half in [texture, sampler] {
            let usage = &mut writer.module.usage[half.variable];
            usage.is_compared |= compares;
            usage.is_filtered |= !compares;
        }
    }
    writer.load_opaque(opaque)
}

/// A rectangle texture's coordinates and gradients count texels. Those of the 2D texture that
/// stands for it run from 0 to 1.
fn normalize_rectangle(
    writer: &mut FunctionWriter,
    sampler: Opaque,
    coordinate: Typed,
    optional: &mut ImageOperands,
) -> Id {
    const VEC2: Type = Type::Vector(Scalar::F32, 2);
    let operands = [writer.load_image(sampler), writer.module.int(0)];
    let size = writer.op(Op::ImageQuerySizeLod, Type::Vector(Scalar::I32, 2), &operands);
    writer.module.need(Capability::ImageQuery);
    let size = writer.op(Op::ConvertSToF, VEC2, &[size]);
    for gradient in optional.values_mut(Mask::GRAD) {
        *gradient = writer.op(Op::FDiv, VEC2, &[*gradient, size]);
    }
    let position = writer.shuffle(VEC2, coordinate.id, coordinate.id, &[0, 1]);
    let position = writer.op(Op::FDiv, VEC2, &[position, size]);
    let count = writer.ir.types.part_count(coordinate.ty) as usize;
    writer.shuffle(coordinate.ty, position, coordinate.id, &[0, 1, 4, 5][..count])
}
