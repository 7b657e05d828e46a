//! Types that take arguments in angle brackets, and the integers that are part of types.

use super::intrinsics::spelled_scalar;
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::check::types::not_constant;
use crate::ir::{Expr, ExprId, ExprKind, Length, fold};
use crate::language::Extension::{
    ARM_tensors_bfloat16, ARM_tensors_float_e4m3, ARM_tensors_float_e5m2,
};
use crate::language::{Gate, Scalar, Template, Type};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{self, Name};

/// What fits in one instruction as the components of a constant.
const MAX_COMPONENTS: u32 = 65_532;
const MAX_TENSOR_DIMENSIONS: u32 = 5;
const TOO_MANY: &str = "the shader has more than the limit of 65536 types with arguments";

impl Checker<'_> {
    pub fn template(
        &mut self,
        template: Template,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> Checked<Type> {
        if let Template::TensorLayout | Template::TensorView = template {
            let arguments = self.each(arguments, Self::value)?;
            return tensor_type(self.cx, &arguments, template == Template::TensorView, span);
        }
        let ast::Expr { ref kind, span: at } = self.ast.exprs[arguments[0].0 as usize];
        let component = match (template, kind) {
            (Template::FloatMatrix | Template::SignedMatrix | Template::UnsignedMatrix, _) => {
                let bits = self.integer_constant(arguments[0], "the size of the components")?;
                let scalar = match (template, bits) {
                    (Template::FloatMatrix, 16) => Scalar::F16,
                    (Template::FloatMatrix, 32) => Scalar::F32,
                    (Template::FloatMatrix, 64) => Scalar::F64,
                    (Template::SignedMatrix | Template::UnsignedMatrix, 8 | 16 | 32) => {
                        Scalar::integer(bits as u32, template == Template::SignedMatrix)
                    }
                    _ => {
                        return self
                            .cx
                            .fail(at, format!("no such matrix has components of {bits} bits"));
                    }
                };
                let numbers = self.each(&arguments[1..], Self::value)?;
                return cooperative_matrix(self.cx, scalar, &numbers, true, at);
            }
            (_, &ast::ExprKind::Name(symbol)) => {
                self.scopes.expect_type(self.cx, Name { symbol, span: at })?
            }
            (_, ast::ExprKind::Intrinsic(..)) => {
                let ty = self.intrinsic_type(arguments[0])?;
                spelled_scalar(&self.cx.module, ty).map_or(ty, |scalar| Type::Vector(scalar, 1))
            }
            _ => return self.cx.fail(at, "expected the type of the components"),
        };
        let numbers = self.each(&arguments[1..], Self::value)?;
        match (template, component) {
            (Template::Vector, Type::Vector(scalar, 1)) => {
                long_vector(self.cx, scalar, &numbers, false, at)
            }
            (Template::StorageTensor, Type::Vector(scalar, 1)) => {
                storage_tensor(self.cx, scalar, &numbers, at)
            }
            (Template::StorageTensor, _) => self.cx.fail(at, "a tensor's elements must be scalars"),
            (Template::Vector, _) => self.cx.fail(at, "a vector's components must be scalars"),
            (Template::CooperativeVector, Type::Vector(scalar, 1)) if scalar != Scalar::Bool => {
                self.cx.use_vulkan_memory_model(at)?;
                long_vector(self.cx, scalar, &numbers, true, at)
            }
            (_, Type::Vector(scalar, 1)) if scalar != Scalar::Bool => {
                cooperative_matrix(self.cx, scalar, &numbers, false, at)
            }
            _ => self.cx.fail(
                at,
                format!("the components of `{}` must be integers or floats", template.spelling()),
            ),
        }
    }
}

/// An integer constant or specialization constant that is part of a type.
pub(super) fn length(cx: &mut Context, expr: ExprId, lowest: u32, what: &str) -> Checked<Length> {
    let Expr { ty, span, .. } = cx.module[expr];
    let value = match (ty, cx.module.value(expr)) {
        (Type::Vector(scalar, 1), Some(&[bits])) if scalar.is_integer() => {
            fold::integer(scalar, bits)
        }
        _ => {
            return Err(cx.report(not_constant(
                &cx.module,
                expr,
                format!("{what} must be a constant integer expression"),
            )));
        }
    };
    let is_constant = cx.module[expr].is_constant();
    if value > i32::MAX.into() || is_constant && value < lowest.into() {
        let message = format!("{what} must be from {lowest} to {}, but is {value}", i32::MAX);
        return cx.fail(span, message);
    }
    if value < lowest.into() {
        let message =
            format!("{what} is {value} unless it is specialized, and must be at least {lowest}");
        let help = "give the specialization constants other defaults, or always set them";
        cx.report(Report::warning(span, message).help(help));
    }
    Ok(part_of_type(cx, expr, value.max(lowest.into()) as u32))
}

pub(super) fn part_of_type(cx: &mut Context, mut expr: ExprId, default: u32) -> Length {
    if cx.module[expr].is_constant() {
        return Length::Fixed(default);
    }
    // Every mention of one named constant, or of another name for it, gives the same type.
    if let ExprKind::Variable(mut variable) = cx.module[expr].kind {
        while let Some(ExprKind::Variable(same)) =
            cx.module[variable].initializer.map(|it| cx.module[it].kind)
        {
            variable = same;
        }
        expr = *cx.length_constants.entry(variable).or_insert(expr);
    }
    Length::Specialized { expr, default }
}

/// The same as [`length`], where SPIR-V takes only 32 bits.
fn argument(cx: &mut Context, expr: ExprId, lowest: u32, what: &str) -> Checked<Length> {
    let length = length(cx, expr, lowest, what)?;
    let Expr { ty, span, .. } = cx.module[expr];
    let is_other_size = cx.module[expr].is_specialized() && !matches!(ty, Type::INT | Type::UINT);
    cx.refuse(is_other_size, span, "this specialization constant must be an `int` or a `uint`")?;
    Ok(length)
}

fn cooperative_matrix(
    cx: &mut Context,
    scalar: Scalar,
    numbers: &[ExprId],
    is_vendors: bool,
    span: Span,
) -> Checked<Type> {
    // SPIR-V has cooperative matrices only under this memory model.
    cx.use_vulkan_memory_model(span)?;
    let (scope, rows, columns, usage) = match (numbers, is_vendors) {
        (&[scope, rows, columns, usage], false) => (scope, rows, columns, Some(usage)),
        (&[scope, rows, columns], true) => (scope, rows, columns, None),
        (_, false) => {
            return cx
                .fail(span, "`coopmat` takes a component type, a scope, rows, columns and a use");
        }
        (_, true) => {
            return cx.fail(span, "this matrix takes a component size, a scope, rows and columns");
        }
    };
    let shape = [
        argument(cx, scope, 0, "the scope")?,
        argument(cx, rows, 1, "the number of rows")?,
        argument(cx, columns, 1, "the number of columns")?,
        usage.map_or(Ok(Length::Fixed(0)), |usage| argument(cx, usage, 0, "the use"))?,
    ];
    let message = "the scope must be `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`";
    cx.refuse(matches!(shape[0], Length::Fixed(..2 | 4..)), span, message)?;
    let message = "the use must be one of the `gl_MatrixUse` constants";
    cx.refuse(matches!(shape[3], Length::Fixed(3..)), span, message)?;
    let is_microscaling = scalar.encoding().is_some_and(|it| it.is_microscaling());
    cx.refuse(is_microscaling, span, "there are no cooperative matrices of this type")?;
    let ty = cx.module.types.cooperative_of(scalar, shape, is_vendors);
    ty.map_or_else(|| cx.fail(span, TOO_MANY), Ok)
}

fn storage_tensor(
    cx: &mut Context,
    scalar: Scalar,
    numbers: &[ExprId],
    span: Span,
) -> Checked<Type> {
    let gate = match scalar {
        Scalar::BF16 => Gate::extension(&[ARM_tensors_bfloat16]),
        Scalar::E5M2 => Gate::extension(&[ARM_tensors_float_e5m2]),
        Scalar::E4M3 => Gate::extension(&[ARM_tensors_float_e4m3]),
        _ if scalar.is_encoded() => return cx.fail(span, "there are no tensors of this type"),
        _ => Gate::ALWAYS,
    };
    cx.require(&gate, span, |_| format!("a tensor of `{}`", scalar.spelling().0))?;
    let &[rank] = numbers else {
        return cx.fail(span, "a tensor takes an element type and a rank");
    };
    match length(cx, rank, 1, "the rank")? {
        Length::Fixed(rank @ ..=255) => Ok(Type::StorageTensor(scalar, rank as u8)),
        _ => cx.fail(span, "the rank must be at most 255, and cannot be specialized"),
    }
}

fn long_vector(
    cx: &mut Context,
    scalar: Scalar,
    numbers: &[ExprId],
    is_cooperative: bool,
    span: Span,
) -> Checked<Type> {
    let &[count] = numbers else {
        return cx.fail(span, "a vector takes a component type and a number of components");
    };
    let length = argument(cx, count, 1, "the number of components")?;
    if length.default() > MAX_COMPONENTS {
        return cx.fail(span, format!("more components than the limit of {MAX_COMPONENTS}"));
    }
    let ty = cx.module.types.long_of(scalar, length, is_cooperative);
    ty.map_or_else(|| cx.fail(span, TOO_MANY), Ok)
}

/// A tensor layout or view, from the arguments of its type or of the function that creates it.
pub(crate) fn tensor_type(
    cx: &mut Context,
    given: &[ExprId],
    is_view: bool,
    span: Span,
) -> Checked<Type> {
    let first = given.first().map(|&it| argument(cx, it, 1, "the number of dimensions"));
    let Some(first) = first.transpose()?.filter(|it| it.default() <= MAX_TENSOR_DIMENSIONS) else {
        return cx.fail(
            span,
            format!("expected a constant number of dimensions, from 1 to {MAX_TENSOR_DIMENSIONS}"),
        );
    };
    let dimensions = first.default();
    let mut arguments = vec![first, Length::Fixed(0)];
    arguments.extend((0..if is_view { dimensions } else { 0 }).map(Length::Fixed));
    cx.refuse(given.len() > arguments.len(), span, "there are too many arguments")?;
    for (position, &expr) in given.iter().enumerate().skip(1) {
        arguments[position] = match (position, cx.module[expr].ty, cx.module.value(expr)) {
            (1, Type::BOOL, Some(&[flag])) if is_view => part_of_type(cx, expr, flag as u32),
            (1, ..) if is_view => {
                return cx.fail(cx.module[expr].span, "expected a constant `bool`");
            }
            _ => argument(cx, expr, 0, "this argument")?,
        };
    }
    let message = "the clamp mode must be one of the `gl_CooperativeMatrixClampMode` constants";
    cx.refuse(matches!(arguments[1], Length::Fixed(5..)), span, message)?;
    let order = &arguments[2..];
    let is_misplaced = |(position, it): (usize, &Length)| matches!(*it, Length::Fixed(axis) if axis >= dimensions || order[..position].contains(it));
    let message = "a view must name each of its dimensions once";
    cx.refuse(order.iter().enumerate().any(is_misplaced), span, message)?;
    let ty = cx.module.types.tensor_of(&arguments, is_view);
    ty.map_or_else(|| cx.fail(span, TOO_MANY), Ok)
}
