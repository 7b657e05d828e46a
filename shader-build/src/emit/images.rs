//! Storage images, input attachments and queries, and what all image instructions share.

use rspirv::dr::Operand;
use spirv::{Capability, ImageOperands as Mask, Op, Word};

use super::Emitter;
use super::instructions::ids;
use super::places::Place;
use crate::ir::*;
use crate::language::builtins::Lowering;

/// The optional operands of an image instruction, added in any order.
#[derive(Default)]
pub(super) struct ImageOperands(Vec<(Mask, Option<Word>)>);

impl ImageOperands {
    pub fn add(&mut self, mask: Mask, value: Option<Word>) {
        self.0.push((mask, value));
    }

    pub fn has(&self, any_of: Mask) -> bool {
        self.0.iter().any(|operand| operand.0.intersects(any_of))
    }

    pub fn values_mut(&mut self, mask: Mask) -> impl Iterator<Item = &mut Word> {
        self.0
            .iter_mut()
            .filter(move |operand| operand.0 == mask)
            .filter_map(|operand| operand.1.as_mut())
    }

    /// All operands of the instruction: the required ones, the mask, and the optional ones in the order of their bits.
    pub fn after(mut self, required: &[Word]) -> Vec<Operand> {
        let mut operands = ids(required);
        if !self.0.is_empty() {
            self.0.sort_by_key(|operand| operand.0.bits());
            operands.push(Operand::ImageOperands(
                self.0.iter().fold(Mask::NONE, |all, operand| all | operand.0),
            ));
            operands.extend(self.0.iter().filter_map(|operand| operand.1).map(Operand::IdRef));
        }
        operands
    }
}

impl Emitter<'_> {
    /// Writes an instruction that reads a texel. A sparse one stores it in `output` and returns the residency code.
    pub(super) fn read_texel(
        &mut self,
        op: Op,
        ty: Type,
        texel: Type,
        operands: Vec<Operand>,
        output: Option<(Place, Type)>,
    ) -> Word {
        let result = self.type_id(ty);
        let Some((mut place, output_type)) = output else {
            return self.compute(op, result, operands);
        };
        let members = [result, self.type_id(texel)];
        let pair = self.compound(Op::TypeStruct, &members);
        let pair = self.compute(op, pair, operands);
        let value = self.extract(texel, pair, 1);
        let value = self.convert(value, texel, output_type);
        self.store(&mut place, value);
        self.extract(ty, pair, 0)
    }

    pub(super) fn image_access(
        &mut self,
        lowering: Lowering,
        ty: Type,
        arguments: &[ExprId],
    ) -> Word {
        let Type::Image(image) = self.ir[arguments[0]].ty else { return 0 };
        let (opaque, mut rest, mut optional) =
            (self.opaque(arguments[0]), arguments[1..].iter().copied(), ImageOperands::default());
        let is_subpass = image.class == ImageClass::Subpass;
        let coordinate = if is_subpass {
            Some(self.repeated(Scalar::I32, 2, 0))
        } else {
            rest.next().map(|it| self.value(it))
        };
        if image.multisampled {
            optional.add(Mask::SAMPLE, rest.next().map(|sample| self.value(sample)));
        }
        let is_write = matches!(lowering, Lowering::ImageWrite);
        if let Some(resource) = opaque.resource().filter(|_| !is_subpass) {
            let qualifiers = &self.ir[resource.variable].qualifiers;
            if qualifiers.format.is_none() {
                self.need(if is_write {
                    Capability::StorageImageWriteWithoutFormat
                } else {
                    Capability::StorageImageReadWithoutFormat
                });
            }
            self.texel_coherence(
                qualifiers.keywords.or(self.ir[arguments[0]].keywords),
                is_write,
                &mut optional,
            );
        }
        let last = rest.next();
        if let (true, Some(texel)) = (is_write, last) {
            let texel = self.value(texel);
            let operands =
                optional.after(&[self.load_image(opaque), coordinate.unwrap_or(0), texel]);
            self.effect(Op::ImageWrite, operands);
            return 0;
        }
        let output = last.map(|output| (self.place(output), self.ir[output].ty));
        let op = if matches!(lowering, Lowering::ImageRead { sparse: true }) {
            Op::ImageSparseRead
        } else {
            Op::ImageRead
        };
        let operands = optional.after(&[self.load_image(opaque), coordinate.unwrap_or(0)]);
        self.read_texel(op, ty, Type::Vector(image.scalar, 4), operands, output)
    }

    fn texel_coherence(
        &mut self,
        keywords: Keywords,
        is_write: bool,
        optional: &mut ImageOperands,
    ) {
        if let Some(scope) = self.coherence_scope(keywords) {
            optional.add(
                if is_write { Mask::MAKE_TEXEL_AVAILABLE } else { Mask::MAKE_TEXEL_VISIBLE },
                Some(scope),
            );
        }
        if self.is_non_private(keywords) {
            optional.add(Mask::NON_PRIVATE_TEXEL, None);
        }
        if self.ir.modes.vulkan_memory_model && keywords.has(Keyword::Volatile) {
            optional.add(Mask::VOLATILE_TEXEL, None);
        }
    }

    pub(super) fn query(&mut self, mut op: Op, ty: Type, arguments: &[ExprId]) -> Word {
        let (opaque, mut second) =
            (self.opaque(arguments[0]), arguments.get(1).map(|&argument| self.value(argument)));
        if op == Op::ImageQuerySizeLod && second.is_none() {
            match self.ir[arguments[0]].ty {
                Type::Image(Image { dim: Dim::Rect, .. }) => second = Some(self.int(0)),
                _ => op = Op::ImageQuerySize,
            }
        }
        let image = if op == Op::ImageQueryLod {
            self.load_opaque(opaque).id
        } else {
            self.load_image(opaque)
        };
        self.op(op, ty, &[&[image], second.as_slice()].concat())
    }
}
