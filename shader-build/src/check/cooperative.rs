//! Cooperative matrices: their types, and the rules on the functions that take them.

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::builtins::{BuiltInFunction, Lowering};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub(super) fn cooperative_matrix(
        &mut self,
        component: Name,
        arguments: &[ast::ExprId],
    ) -> Checked<Type> {
        let span = component.span;
        let scalar = match self.expect_type(component)? {
            Type::Vector(scalar, 1) if scalar != Scalar::Bool => scalar,
            _ => {
                return self
                    .fail(span, "a cooperative matrix's components must be integers or floats");
            }
        };
        // SPIR-V has cooperative matrices only under this memory model.
        self.use_vulkan_memory_model(span)?;
        let &[scope, rows, columns, usage] = arguments else {
            return self
                .fail(span, "`coopmat` takes a component type, a scope, rows, columns and a use");
        };
        let shape = [
            self.length(scope, 0, "the scope")?,
            self.length(rows, 1, "the number of rows")?,
            self.length(columns, 1, "the number of columns")?,
            self.length(usage, 0, "the use")?,
        ];
        let (is_scope_wrong, is_use_wrong) =
            (matches!(shape[0], Length::Fixed(..2 | 4..)), matches!(shape[3], Length::Fixed(3..)));
        self.refuse(
            is_scope_wrong,
            span,
            "the scope must be `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`",
        )?;
        self.refuse(is_use_wrong, span, "the use must be one of the `gl_MatrixUse` constants")?;

        Ok(self.module.types.cooperative_of(scalar, shape))
    }

    pub(super) fn check_cooperative_transfer(
        &mut self,
        row: &BuiltInFunction,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked {
        let (matrix, memory) = (self.module[arguments[0]].ty, self.module[arguments[1]]);
        let element =
            self.module.types.length(memory.ty).map(|_| self.module.types.part(memory.ty, 0));
        let is_right = matches!((matrix, element), (Type::Cooperative(..), Some(Type::Vector(scalar, _))) if scalar != Scalar::Bool);
        self.refuse(!is_right, span, "expected a cooperative matrix and an array of numbers")?;
        match row.lowering {
            Lowering::CooperativeLoad => self.check_readable(arguments[1])?,
            _ => self.refuse(
                memory.keywords.has(Keyword::ReadOnly),
                memory.span,
                "this is `readonly` and cannot be written",
            )?,
        }
        let is_known = self.module.literal(arguments[4]).is_none_or(|layout| layout < 2);
        self.refuse(
            !is_known,
            span,
            "the layout must be one of the `gl_CooperativeMatrixLayout` constants",
        )
    }

    pub(super) fn check_cooperative_product(
        &mut self,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked {
        let shape = |index: usize| match self.module[arguments[index]].ty {
            Type::Cooperative(_, shape) => Some(self.module.types.cooperative(shape)),
            _ => None,
        };
        let (Some(a), Some(b), Some(c)) = (shape(0), shape(1), shape(2)) else {
            return self.fail(span, "expected three cooperative matrices");
        };
        let uses = [(a[3], Length::Fixed(0)), (b[3], Length::Fixed(1)), (c[3], Length::Fixed(2))];
        let differs = |pair: &(Length, Length)| matches!(pair, (Length::Fixed(x), Length::Fixed(y)) if x != y);
        self.refuse(
            uses.iter().any(differs),
            span,
            "the matrices' uses must be A, B and accumulator",
        )?;
        let sizes_differ = [(a[2], b[1]), (a[1], c[1]), (b[2], c[2])].iter().any(differs);
        self.refuse(sizes_differ, span, "the matrices' sizes do not make a product")?;
        let is_integer =
            matches!(self.module[arguments[2]].ty.scalar(), Some(scalar) if scalar.is_integer());
        let flags = arguments.get(3).and_then(|&flags| self.module.literal(flags)).unwrap_or(0);
        let is_unknown = flags != 0 && (flags != 0x10 || !is_integer);
        self.refuse(is_unknown, span, "the only flag is saturating accumulation, for integers")
    }
}
