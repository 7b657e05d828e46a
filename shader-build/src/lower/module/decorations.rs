//! Decorations, and the qualifiers that they come from.

use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op};

use super::ModuleWriter;
use crate::ir::{
    Contents, Keyword, Keywords, Precision, Qualifiers, Scalar, Storage, Type, Variable,
};
use crate::language::builtins::BuiltInVariable;
use crate::language::needs;
use crate::spv::{Id, Operand, Section};

impl ModuleWriter<'_> {
    pub fn decorate(&mut self, id: Id, decoration: Decoration, value: Option<u32>) {
        self.annotate(id, None, decoration, value);
    }

    /// For a decoration that the crate `spirv` does not know.
    pub fn decorate_by_number(&mut self, id: Id, decoration: u32) {
        self.state(Section::Annotations, Op::Decorate, &[id], &[Operand::Literal(decoration)]);
    }

    /// For a decoration that each use of a variable asks for.
    pub fn decorate_once(&mut self, id: Id, decoration: Decoration) {
        if !self.decorated.contains(&(id, decoration)) {
            self.decorated.push((id, decoration));
            self.decorate(id, decoration, None);
        }
    }

    /// Decorates an id, or one of its members.
    pub fn annotate(
        &mut self,
        id: Id,
        member: Option<u32>,
        decoration: Decoration,
        value: Option<u32>,
    ) {
        use Operand::Literal;
        let decoration = Literal(decoration as u32);
        let (op, operands): (Op, &[Operand]) = match (member, value) {
            (None, None) => (Op::Decorate, &[decoration]),
            (None, Some(value)) => (Op::Decorate, &[decoration, Literal(value)]),
            (Some(member), None) => (Op::MemberDecorate, &[Literal(member), decoration]),
            (Some(member), Some(value)) => {
                (Op::MemberDecorate, &[Literal(member), decoration, Literal(value)])
            }
        };
        self.state(Section::Annotations, op, &[id], operands);
    }

    pub fn decorate_precision(
        &mut self,
        id: Id,
        member: Option<u32>,
        ty: Type,
        precision: Precision,
    ) {
        use Scalar::{F32, I32, U32};
        if precision.is_relaxed()
            && matches!(
                self.ir.types.innermost(ty),
                Type::Vector(F32 | I32 | U32, _) | Type::Matrix(F32, ..) | Type::Image(_)
            )
        {
            self.annotate(id, member, Decoration::RelaxedPrecision, None);
        }
    }

    /// What the newest variable or pointer parameter needs to hold `ty` in the shader's own memory.
    pub fn decorate_private_memory(&mut self, id: Id, ty: Type) {
        let contents = self.ir.types.contents(ty);
        if contents.any(Contents::NARROW) {
            self.need_narrow_arithmetic(contents);
        }
        if contents.any(Contents::REFERENCE)
            && matches!(self.ir.types.innermost(ty), Type::Reference(_))
        {
            self.decorate(id, Decoration::AliasedPointer, None);
        }
    }

    /// The numbers that tie a variable to the outside.
    pub(super) fn decorate_slots(&mut self, id: Id, variable: &Variable) {
        let own = &variable.qualifiers;
        if variable.storage.has_binding() || own.binding.is_some() {
            let (set, binding) = variable.slot();
            self.decorate(id, Decoration::DescriptorSet, Some(set));
            self.decorate(id, Decoration::Binding, Some(binding));
        }
        if let Some(index) = own.input_attachment_index {
            self.decorate(id, Decoration::InputAttachmentIndex, Some(index));
        }
        if let (Storage::TileImage, Some(location)) = (variable.storage, own.location) {
            self.decorate(id, Decoration::Location, Some(location));
        }
        if own.bank.or(own.member_offset).or(own.secondary_view_offset).is_some() {
            self.decorate_vendors_slots(id, own);
        }
        if let Some(index) = own.index {
            self.decorate(id, Decoration::Index, Some(index));
        }
        if let Some(buffer) = own.xfb_buffer
            && self.ir.modes.has(ExecutionMode::Xfb)
        {
            self.decorate(id, Decoration::XfbBuffer, Some(buffer));
            self.decorate(id, Decoration::XfbStride, self.ir.modes.xfb_stride(buffer));
        }
        if let Some(stream @ 1..) = own.stream {
            self.decorate(id, Decoration::Stream, Some(stream));
            self.need(Capability::GeometryStreams);
        }
    }

    fn decorate_vendors_slots(&mut self, id: Id, own: &Qualifiers) {
        for (number, decoration, need) in [
            (own.bank, Decoration::BankNV, needs::PUSH_CONSTANT_BANKS),
            (own.member_offset, Decoration::MemberOffsetNV, needs::PUSH_CONSTANT_BANKS),
            (
                own.secondary_view_offset,
                Decoration::SecondaryViewportRelativeNV,
                needs::STEREO_VIEWS,
            ),
        ] {
            if number.is_some() {
                self.decorate(id, decoration, number);
                self.need(need);
            }
        }
    }

    /// What a global variable and a member have in common.
    pub(super) fn decorate_qualifiers(
        &mut self,
        id: Id,
        member: Option<u32>,
        ty: Type,
        qualifiers: &Qualifiers,
    ) {
        self.decorate_precision(id, member, ty, qualifiers.precision);
        if let Some(location) = qualifiers.location
            && (member.is_some() || !self.ir.types.is_opaque(ty))
        {
            self.annotate(id, member, Decoration::Location, Some(location));
        }
        if let Some(component) = qualifiers.component {
            self.annotate(id, member, Decoration::Component, Some(component));
        }
        if let Some(offset) = qualifiers.xfb_offset {
            self.annotate(id, member, Decoration::Offset, Some(offset));
        }
        if let Some(row @ &BuiltInVariable { built_in: Some(built_in), .. }) = qualifiers.built_in {
            use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
            self.annotate(id, member, Decoration::BuiltIn, Some(built_in as u32));
            // These may stand unused in a block without their capabilities.
            let is_free = matches!(
                built_in,
                Position | PointSize | ClipDistance | CullDistance | BuiltIn::ViewportMaskNV
            );
            if member.is_none() || !is_free {
                self.need_all(row.needs);
            }
        }
        if member.is_some() {
            self.decorate_as_spelled(id, member, qualifiers.intrinsic);
        }
        if qualifiers.keywords != Keywords::NONE {
            self.decorate_keywords(id, member, qualifiers);
        }
    }

    fn decorate_keywords(&mut self, id: Id, member: Option<u32>, qualifiers: &Qualifiers) {
        for row in qualifiers.keywords.iter().map(Keyword::row) {
            if let Some(decoration) = row.decoration {
                self.annotate(id, member, decoration, None);
            }
            self.need_all(row.needs);
        }
        // The Vulkan memory model says these on each access instead.
        if !self.ir.modes.vulkan_memory_model {
            if qualifiers.has(Keyword::Volatile) {
                self.annotate(id, member, Decoration::Volatile, None);
            }
            if qualifiers.keywords.any(Keywords::COHERENCE.with(Keyword::Volatile))
                && qualifiers.built_in.is_none()
            {
                self.annotate(id, member, Decoration::Coherent, None);
            }
        }
    }
}
