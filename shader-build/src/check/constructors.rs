//! Constructors.

use super::conversions::widened;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::EXT_buffer_reference_uvec2;
use crate::language::Gate;
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast;

/// What fits in one instruction beside its opcode, type and id.
const MAX_CONSTITUENTS: usize = 65_532;
const UVEC2: Type = Type::Vector(Scalar::U32, 2);

impl Checker<'_> {
    pub(super) fn constructor(
        &mut self,
        ty: Type,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let arguments = self.each(arguments, Self::value)?;
        let Some(&first) = arguments.first() else {
            return self
                .fail(span, format!("the constructor of {} needs arguments", self.shown(ty)));
        };
        let from = self.module[first].ty;
        match (ty, from, arguments.len()) {
            (Type::UINT64 | UVEC2 | Type::Reference(_), Type::Reference(_), 1)
            | (Type::Reference(_), Type::UINT64 | UVEC2, 1) => {
                if ty == UVEC2 || from == UVEC2 {
                    self.require(&Gate::extension(&[EXT_buffer_reference_uvec2]), span, |_| {
                        "a reference as a `uvec2`".into()
                    })?;
                }
                let converted = self.converted(first, ty);
                Ok(self.rvalue(converted))
            }
            (Type::AccelerationStructure, Type::UINT64 | UVEC2, 1) => Ok(self.converted(first, ty)),
            (Type::Vector(..) | Type::Matrix(..), ..) => self.numeric(ty, arguments, span),
            (Type::Array(_) | Type::Struct(_), ..) => self.aggregate(ty, arguments, span),
            (Type::Cooperative(scalar, _), Type::Vector(_, 1), 1) => {
                let component = self.converted(first, Type::Vector(scalar, 1));
                Ok(self.construct(ty, &[component], span))
            }
            (Type::Cooperative(_, shape), Type::Cooperative(_, same), 1) if shape == same => {
                let converted = self.converted(first, ty);
                Ok(self.rvalue(converted))
            }
            (Type::Image(image @ Image { class: ImageClass::Combined, .. }), ..) => {
                self.combine(image, &arguments, span)
            }
            (Type::Image(Image { class: ImageClass::Texture, .. }), Type::Image(_), _) => {
                let report = Report::error(
                    span,
                    format!("in Vulkan {} is a type, not a function", self.shown(ty)),
                );
                Err(self.report(report.help("use `texture`")))
            }
            _ => self.fail(
                span,
                format!("{} cannot be constructed from these arguments", self.shown(ty)),
            ),
        }
    }

    pub(super) fn construct(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let list = self.module.add_list(arguments);
        self.node(ExprKind::Construct(list), ty, span)
    }

    fn combine(&mut self, image: Image, arguments: &[ExprId], span: Span) -> Checked<ExprId> {
        let texture = Type::Image(Image { class: ImageClass::Texture, shadow: false, ..image });
        match *arguments {
            [first, second]
                if self.module[first].ty == texture
                    && matches!(self.module[second].ty, Type::Sampler { .. }) =>
            {
                Ok(self.node(ExprKind::Combine(first, second), Type::Image(image), span))
            }
            _ => self.fail(
                span,
                format!(
                    "{} is constructed from a {} and a `sampler`",
                    self.shown(Type::Image(image)),
                    self.shown(texture)
                ),
            ),
        }
    }

    fn numeric(&mut self, ty: Type, mut arguments: Vec<ExprId>, span: Span) -> Checked<ExprId> {
        let (needed, mut given) = (self.module.types.components(ty), 0);
        let is_alone = arguments.len() == 1;
        for &argument in &arguments {
            let Expr { ty: from, span: at, .. } = self.module[argument];
            match (ty, from) {
                (Type::Matrix(..), Type::Matrix(..)) if !is_alone => {
                    return self.fail(at, "a matrix made from a matrix takes no other argument");
                }
                (_, Type::Vector(..) | Type::Matrix(..)) if given >= needed => {
                    return self.fail(
                        at,
                        format!("{} is already full before this argument", self.shown(ty)),
                    );
                }
                (_, Type::Vector(..) | Type::Matrix(..)) => {
                    given += self.module.types.components(from)
                }
                _ => {
                    return self.fail(
                        at,
                        format!(
                            "{} cannot be constructed from {}",
                            self.shown(ty),
                            self.shown(from)
                        ),
                    );
                }
            }
        }
        let first = self.module[arguments[0]].ty;
        if given < needed
            && given > 1
            && !matches!((ty, first), (Type::Matrix(..), Type::Matrix(..)))
        {
            return self.fail(
                span,
                format!(
                    "{} needs {needed} components, but the arguments have {given}",
                    self.shown(ty)
                ),
            );
        }
        let Some(own) = ty.scalar() else { return Ok(arguments[0]) };
        if is_alone && first.with_scalar(own) == ty {
            let converted = self.converted(arguments[0], ty);
            return Ok(self.rvalue(converted));
        }
        // A storage-only type is put together in 32 bits and then converted.
        let scalar = if own.width() < 32 && !self.arithmetic.has(own) { widened(own) } else { own };
        for argument in &mut arguments {
            if let Type::Matrix(from, ..) = self.module[*argument].ty
                && !scalar.is_float()
            {
                *argument = self.construct(Type::Vector(from, 4), &[*argument], span);
            }
            *argument = self.converted(*argument, self.module[*argument].ty.with_scalar(scalar));
        }
        let whole = match (ty, self.module[arguments[0]].ty) {
            (Type::Vector(_, size), Type::Vector(_, from)) if from == size => arguments[0],
            (Type::Vector(_, size), Type::Vector(_, from)) if from > size => {
                self.swizzle(arguments[0], &[0, 1, 2][..size as usize], span)
            }
            _ => self.construct(ty.with_scalar(scalar), &arguments, span),
        };
        let converted = self.converted(whole, ty);
        Ok(self.rvalue(converted))
    }

    /// An array or struct from its elements or members. An array's missing sizes come from them.
    pub(super) fn aggregate(
        &mut self,
        mut ty: Type,
        mut parts: Vec<ExprId>,
        span: Span,
    ) -> Checked<ExprId> {
        if parts.len() > MAX_CONSTITUENTS {
            return self.fail(
                span,
                format!(
                    "more elements than SPIR-V's limit of {MAX_CONSTITUENTS} in one constructor"
                ),
            );
        }
        if let Type::Array(id) = ty {
            let Array { element, length, .. } = self.module.types[id];
            let element = self.sized_like(element, self.module[parts[0]].ty);
            ty = self.array_of(
                element,
                if length == Length::Unsized { Length::Fixed(parts.len() as u32) } else { length },
                span,
            )?;
        }
        self.check_aggregate_use(ty, span, "constructed")?;
        self.check_part_count(ty, parts.len(), span)?;
        for (part, index) in parts.iter_mut().zip(0..) {
            *part = self.coerce(*part, self.module.types.part(ty, index))?;
        }
        Ok(self.construct(ty, &parts, span))
    }

    pub(super) fn check_part_count(&mut self, ty: Type, given: usize, span: Span) -> Checked {
        match self.module.types.part_count(ty) {
            count if count as usize == given => Ok(()),
            count => self.fail(
                span,
                format!("{} is made of {count} values, but {given} are given", self.shown(ty)),
            ),
        }
    }

    /// `ty` with the sizes that it lacks taken from `model`.
    pub(super) fn sized_like(&mut self, ty: Type, model: Type) -> Type {
        let (Type::Array(own), Type::Array(other)) = (ty, model) else { return ty };
        let (own, other) = (&self.module.types[own], &self.module.types[other]);
        let length = if own.length == Length::Unsized { other.length } else { own.length };
        let element = self.sized_like(own.element, other.element);
        self.module.types.array_of(element, length)
    }
}
