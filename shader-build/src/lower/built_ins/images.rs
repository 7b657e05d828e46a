//! Storage images, input attachments and queries, and what all image instructions share.

use spirv::{Capability, Decoration, ImageOperands as Mask, Op};

use super::Output;
use crate::ir::{Dim, ExprId, Image, ImageClass, Keyword, Module, Scalar, Type};
use crate::language::builtins::{BuiltInFunction, Lowering};
use crate::lower::function::{FunctionWriter, Opaque};
use crate::source::Order;
use crate::spv::{Id, Operand};

/// The optional operands of an image instruction, added in any order.
#[derive(Default)]
pub(super) struct ImageOperands(Vec<(Mask, Option<Id>)>);

impl ImageOperands {
    pub fn add(&mut self, mask: Mask, value: Option<Id>) {
        self.0.push((mask, value));
    }

    /// Says `nontemporal` where SPIR-V can. It changes no result.
    pub fn hint(&mut self, ir: &Module, image: Opaque) {
        if ir.spirv >= 6 && ir[image.image().variable].qualifiers.has(Keyword::Nontemporal) {
            self.add(Mask::NONTEMPORAL, None);
        }
    }

    pub fn remove(&mut self, unwanted: Mask) {
        self.0.retain(|(mask, _)| *mask != unwanted);
    }

    pub fn has(&self, any_of: Mask) -> bool {
        self.0.iter().any(|(mask, _)| mask.intersects(any_of))
    }

    pub fn values_mut(&mut self, wanted: Mask) -> impl Iterator<Item = &mut Id> {
        self.0.iter_mut().filter(move |(mask, _)| *mask == wanted).flat_map(|(_, value)| value)
    }

    /// The mask, and then the operands in the order of their bits. Nothing if there are none.
    pub fn finish(mut self) -> Vec<Operand> {
        if self.0.is_empty() {
            return Vec::new();
        }
        self.0.order_by_key(|(mask, _)| mask.bits());
        let all: Mask = self.0.iter().map(|(mask, _)| *mask).collect();
        let values = self.0.iter().filter_map(|(_, value)| value.map(Operand::Id));
        [Operand::Literal(all.bits())].into_iter().chain(values).collect()
    }
}

/// The type of an image function's first argument.
pub(super) fn image_of(ir: &Module, arguments: &[ExprId]) -> Image {
    let Type::Image(image) = ir[arguments[0]].ty else { unreachable!("it takes an image first") };
    image
}

/// An instruction that reads a texel.
pub(super) struct TexelRead<'r> {
    pub op: Op,
    pub required: &'r [Id],
    pub optional: ImageOperands,
    pub texel: Type,
    /// Where a sparse instruction stores the texel. It then returns the residency code.
    pub output: Option<Output>,
}

impl TexelRead<'_> {
    pub fn write(self, writer: &mut FunctionWriter, ty: Type) -> Id {
        let optional = self.optional.finish();
        let result = writer.module.type_id(ty);
        let Some(output) = self.output else {
            return writer.compute(self.op, result, self.required, &optional);
        };
        let members = [result, writer.module.type_id(self.texel)];
        let pair = writer.module.compound(Op::TypeStruct, &members);
        let pair = writer.compute(self.op, pair, self.required, &optional);
        let texel = writer.extract(self.texel, pair, 1);
        output.store(writer, texel, self.texel);
        writer.extract(ty, pair, 0)
    }
}

/// One texel of a storage image or an input attachment.
struct Access {
    image: Opaque,
    coordinate: Id,
    optional: ImageOperands,
    /// Whether it is a storage image whose format the shader does not give.
    lacks_format: bool,
    /// The argument after those that name the texel.
    last: Option<ExprId>,
}

fn access(writer: &mut FunctionWriter, row: &BuiltInFunction, arguments: &[ExprId]) -> Access {
    let ir = writer.ir;
    let ty = image_of(ir, arguments);
    let is_storage = ty.class != ImageClass::Subpass;
    let is_write = matches!(row.lowering, Lowering::ImageWrite);
    let image = writer.opaque(arguments[0]);
    let coordinate = match is_storage {
        true => writer.value(arguments[1]),
        false => writer.module.repeated(Scalar::I32, 2, 0),
    };
    let mut rest = arguments[1 + usize::from(is_storage)..].iter().copied();
    let mut optional = ImageOperands::default();
    if ty.multisampled {
        optional.add(Mask::SAMPLE, rest.next().map(|sample| writer.value(sample)));
    }
    if row.takes_level() {
        optional.add(Mask::LOD, rest.next().map(|level| writer.value(level)));
    }
    optional.hint(ir, image);
    let qualifiers = &ir[image.image().variable].qualifiers;
    if is_storage {
        let keywords = qualifiers.keywords.or(ir[arguments[0]].keywords);
        let coherence = writer.coherence(keywords);
        if coherence.scope.is_some() {
            let mask = if is_write { Mask::MAKE_TEXEL_AVAILABLE } else { Mask::MAKE_TEXEL_VISIBLE };
            optional.add(mask, coherence.scope);
        }
        if coherence.is_non_private {
            optional.add(Mask::NON_PRIVATE_TEXEL, None);
        }
        if ir.modes.vulkan_memory_model && keywords.has(Keyword::Volatile) {
            optional.add(Mask::VOLATILE_TEXEL, None);
        }
    }
    let lacks_format = is_storage && qualifiers.format.is_none();
    Access { image, coordinate, optional, lacks_format, last: rest.next() }
}

pub(super) fn read(
    writer: &mut FunctionWriter,
    row: &BuiltInFunction,
    op: Op,
    ty: Type,
    arguments: &[ExprId],
) -> Id {
    let Access { image, coordinate, optional, lacks_format, last } = access(writer, row, arguments);
    let output = last.map(|output| Output::new(writer, output));
    let required = &[writer.load_image(image), coordinate];
    let texel = Type::Vector(image_of(writer.ir, arguments).scalar, 4);
    let start = writer.module.spv.next_handle();
    let result = TexelRead { op, required, optional, texel, output }.write(writer, ty);
    if lacks_format {
        writer.module.need_since(start, Capability::StorageImageReadWithoutFormat);
    }
    result
}

pub(super) fn write(
    writer: &mut FunctionWriter,
    row: &BuiltInFunction,
    arguments: &[ExprId],
) -> Id {
    let Access { image, coordinate, optional, lacks_format, last } = access(writer, row, arguments);
    let texel = writer.value(last.expect("a store has a texel"));
    let image = writer.load_image(image);
    writer.effect(Op::ImageWrite, &[image, coordinate, texel], &optional.finish());
    if lacks_format {
        writer.module.need(Capability::StorageImageWriteWithoutFormat);
    }
    Id::NONE
}

pub(super) fn query(writer: &mut FunctionWriter, mut op: Op, ty: Type, arguments: &[ExprId]) -> Id {
    let opaque = writer.opaque(arguments[0]);
    let mut second = arguments.get(1).map(|&argument| writer.value(argument));
    if op == Op::ImageQuerySizeLod && second.is_none() {
        // The 2D image that stands for a rectangle has levels.
        match image_of(writer.ir, arguments).dim {
            Dim::Rect => second = Some(writer.module.int(0)),
            _ => op = Op::ImageQuerySize,
        }
    }
    let image = match op {
        Op::ImageQueryLod => writer.load_opaque(opaque),
        _ => writer.load_image(opaque),
    };
    writer.op(op, ty, &[&[image], second.as_slice()].concat())
}

pub(super) fn fragment_fetch(
    writer: &mut FunctionWriter,
    op: Op,
    ty: Type,
    arguments: &[ExprId],
) -> Id {
    let image = writer.opaque(arguments[0]);
    let mut operands = vec![Id::NONE];
    if image_of(writer.ir, arguments).class == ImageClass::Subpass {
        operands.push(writer.module.repeated(Scalar::I32, 2, 0));
    }
    operands.extend(arguments[1..].iter().map(|&argument| writer.value(argument)));
    operands[0] = writer.load_image(image);
    writer.op(op, ty, &operands)
}

/// `of_textures` are the decorations for the first argument's texture and for the third's.
pub(super) fn process(
    writer: &mut FunctionWriter,
    op: Op,
    of_textures: [Option<Decoration>; 2],
    of_samplers: Option<Decoration>,
    arguments: &[ExprId],
) -> Id {
    let mut operands = Vec::new();
    let mut samplers = Vec::new();
    for &argument in arguments {
        let is_sampler = matches!(writer.ir[argument].ty, Type::Image(_));
        samplers.extend(is_sampler.then(|| (operands.len(), writer.opaque(argument))));
        operands.push(if is_sampler { Id::NONE } else { writer.value(argument) });
    }
    for ((position, opaque), of_texture) in samplers.into_iter().zip(of_textures) {
        operands[position] = writer.load_marked(opaque, [of_texture, of_samplers]);
    }
    writer.op(op, Type::Vector(Scalar::F32, 4), &operands)
}
