//! Precision qualifiers and their defaults.

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Stage;
use crate::source::diagnostic::Span;
use crate::syntax::ast::TypeSpecifier;

/// Whether it is one of the few textures that have a default precision in GLSL ES.
fn is_basic(image: Image) -> bool {
    let is_sampled = matches!(image.class, ImageClass::Combined | ImageClass::Texture);
    let is_plain = !image.arrayed && !image.multisampled && !image.shadow;
    is_sampled
        && is_plain
        && image.scalar == Scalar::F32
        && matches!(image.dim, Dim::D2 | Dim::Cube)
}

impl Checker<'_> {
    /// The type whose `precision` statement covers `ty`, if precision applies to it.
    fn precision_key(&self, ty: Type) -> Option<Type> {
        match self.module.types.innermost(ty) {
            Type::Vector(Scalar::F32, _) | Type::Matrix(Scalar::F32, ..) => Some(Type::FLOAT),
            Type::Vector(Scalar::I32 | Scalar::U32, _) => Some(Type::INT),
            opaque @ (Type::Image(_) | Type::Sampler { .. }) => Some(opaque),
            _ => None,
        }
    }

    /// The precision of a declaration: the one written, or else the default in force.
    pub(super) fn precision_of(
        &mut self,
        ty: Type,
        written: Precision,
        span: Span,
    ) -> Checked<Precision> {
        let is_written = !matches!(written, Precision::None);
        if !is_written && !self.dialect.version.es && self.scopes.precisions.is_empty() {
            return Ok(Precision::High);
        }
        let Some(key) = self.precision_key(ty) else {
            let is_sized = self
                .module
                .types
                .innermost(ty)
                .scalar()
                .is_some_and(|scalar| scalar != Scalar::Bool);
            return match is_written && !is_sized {
                true => {
                    self.fail(span, format!("{} cannot have a precision qualifier", self.shown(ty)))
                }
                false => Ok(Precision::High),
            };
        };
        let default =
            self.scopes.precisions.iter().rev().find(|entry| entry.0 == key).map(|entry| entry.1);
        let is_fragment = self.dialect.stage == Stage::Fragment;
        match (default, key) {
            _ if is_written => Ok(written),
            (Some(default), _) => Ok(default),
            _ if !self.dialect.version.es => Ok(Precision::High),
            (_, Type::FLOAT | Type::INT) if !is_fragment => Ok(Precision::High),
            (_, Type::INT) => Ok(Precision::Medium),
            (_, Type::Image(image)) if is_basic(image) => Ok(Precision::Low),
            _ => {
                let name = self.module.describe(key);
                self.scopes.precisions.push((key, Precision::High));
                self.fail(
                    span,
                    format!("`{name}` has no default precision: add `precision highp {name};`"),
                )
            }
        }
    }

    pub(super) fn default_precision(
        &mut self,
        precision: Precision,
        specifier: &TypeSpecifier,
    ) -> Checked {
        let ty = self.specifier(specifier)?;
        let message = "a default precision can be set only for `float`, `int` and opaque types";
        self.refuse(self.precision_key(ty) != Some(ty), specifier.span, message)?;
        self.scopes.precisions.push((ty, precision));
        Ok(())
    }
}
