//! The rules on the functions of the machine-learning extensions.

use spirv::Op;

use super::regrouping::check_regrouping;
use crate::check::context::Context;
use crate::check::expr::coercion::coerce;
use crate::check::expr::constructors::matrix_converts;
use crate::check::expr::places::{check_readable, storage_of};
use crate::check::log::Checked;
use crate::ir::{Expr, ExprId, ExprKind, Length};
use crate::language::builtins::Learning;
use crate::language::{Direction, Keyword, Scalar, Storage, Type};
use crate::source::diagnostic::Span;

const ACCUMULATOR: Length = Length::Fixed(2);
const USE_B: Length = Length::Fixed(1);

/// The arguments are of the kinds that the row asks for.
pub(super) fn check_learning(
    cx: &mut Context,
    how: Learning,
    arguments: &mut [ExprId],
    span: Span,
) -> Checked {
    let types = Vec::from_iter(arguments.iter().map(|&it| cx.module[it].ty));
    match how {
        Learning::CreateTensor { .. } => Ok(()),
        Learning::Saturate => {
            let fits = match (types[0], types[1]) {
                (Type::Cooperative(to, target), Type::Cooperative(from, source)) => {
                    matches!(to, Scalar::E5M2 | Scalar::E4M3)
                        && from != to
                        && matrix_converts(cx, source, target)
                }
                (result, _) => matches!(result.scalar(), Some(Scalar::E5M2 | Scalar::E4M3)),
            };
            cx.refuse(!fits, span, "the result must have the value's shape and 8-bit floats")
        }
        Learning::LoadTensor => {
            check_readable(cx, arguments[1]).and_then(|()| check_decoding(cx, arguments))
        }
        Learning::LoadVector => {
            check_readable(cx, arguments[1]).and_then(|()| check_numbers(cx, arguments[1]))
        }
        Learning::StoreTensor => check_written(cx, arguments[1]),
        Learning::StoreVector => {
            check_written(cx, arguments[1]).and_then(|()| check_numbers(cx, arguments[1]))
        }
        Learning::Reduce => check_reduction(cx, arguments, span),
        Learning::PerElement => check_per_element(cx, arguments, span),
        Learning::Transpose => {
            let [to, from] = [0, 1].map(|index| shape(cx, arguments[index]));
            let pairs = [
                (to[0], from[0]),
                (to[1], from[2]),
                (to[2], from[1]),
                (to[3], USE_B),
                (from[3], ACCUMULATOR),
            ];
            let is_wrong = types[0].scalar() != types[1].scalar() || pairs.iter().any(differs);
            cx.refuse(
                is_wrong,
                span,
                "an accumulator is transposed to a B matrix of its scope and type",
            )
        }
        Learning::TransposingConversion => {
            let [to, from] = [0, 1].map(|index| shape(cx, arguments[index]));
            let pairs =
                [(to[0], from[0]), (to[1], from[2]), (to[2], from[1]), (from[3], ACCUMULATOR)];
            let is_wrong = to[3] == ACCUMULATOR || pairs.iter().any(differs);
            cx.refuse(
                is_wrong,
                span,
                "an accumulator is transposed to a matrix A or B of its scope",
            )
        }
        Learning::Regroup(op) => check_regrouping(cx, op, arguments, span),
        Learning::VectorProduct(op) => check_product(cx, op, arguments, span),
        Learning::AccumulateProduct => {
            cx.refuse(
                types[0].scalar() != types[1].scalar(),
                span,
                "the vectors differ in their component types",
            )?;
            check_interpretation(cx, arguments[6])?;
            check_written(cx, arguments[2]).and_then(|()| check_in_buffer(cx, arguments[2]))
        }
        Learning::AccumulateSum => {
            check_written(cx, arguments[1]).and_then(|()| check_in_buffer(cx, arguments[1]))
        }
    }
}

/// The scope, the rows, the columns and the use of a cooperative matrix.
pub(super) fn shape(cx: &Context, matrix: ExprId) -> [Length; 4] {
    let Type::Cooperative(_, id) = cx.module[matrix].ty else {
        unreachable!("its row asks for one")
    };
    cx.module.types.cooperative(id)
}

/// Whether two numbers differ however the shader is specialized.
pub(super) fn differs(pair: &(Length, Length)) -> bool {
    matches!(pair, (Length::Fixed(a), Length::Fixed(b)) if a != b)
}

fn component(cx: &Context, whole: ExprId) -> Type {
    cx.module.types.part(cx.module[whole].ty, 0)
}

pub(super) fn check_written(cx: &mut Context, memory: ExprId) -> Checked {
    let Expr { keywords, span, .. } = cx.module[memory];
    cx.refuse(keywords.has(Keyword::ReadOnly), span, "this is `readonly` and cannot be written")
}

fn check_numbers(cx: &mut Context, array: ExprId) -> Checked {
    let holds_numbers =
        matches!(component(cx, array), Type::Vector(scalar, _) if scalar != Scalar::Bool);
    cx.refuse(!holds_numbers, cx.module[array].span, "expected an array of numbers")
}

fn check_in_buffer(cx: &mut Context, array: ExprId) -> Checked {
    let is_elsewhere = storage_of(&cx.module, array) != Some(Storage::Buffer);
    cx.refuse(is_elsewhere, cx.module[array].span, "this argument must be in a buffer")?;
    check_numbers(cx, array)
}

/// The result and the parameters of a function that is an argument.
fn callback(cx: &mut Context, argument: ExprId) -> Checked<(Type, Vec<Type>)> {
    let Expr { kind: ExprKind::Function(id), span, .. } = cx.module[argument] else {
        unreachable!("its row asks for one")
    };
    let parameters = || cx.module[id].parameters.iter().map(|&it| &cx.module[it]);
    let are_values = parameters().all(|it| {
        it.storage == Storage::Parameter(Direction::In)
            && it.qualifiers.has(Keyword::Const)
            && !cx.module.types.is_opaque(it.ty)
    });
    let types = parameters().map(|it| it.ty).collect();
    cx.refuse(!are_values, span, "this function's parameters must all be `const in` values")?;
    Ok((cx.module[id].result, types))
}

fn expect_callback(
    cx: &mut Context,
    argument: ExprId,
    result: Type,
    parameters: &[Type],
) -> Checked {
    if callback(cx, argument)? == (result, parameters.to_vec()) {
        return Ok(());
    }
    let list = Vec::from_iter(parameters.iter().map(|&ty| cx.module.describe(ty))).join(", ");
    let message = format!("this function must take `({list})` and return {}", cx.shown(result));
    cx.fail(cx.module[argument].span, message)
}

/// The last arguments of a load may be a function that decodes one element, and one that decodes
/// several.
fn check_decoding(cx: &mut Context, arguments: &[ExprId]) -> Checked {
    let Type::Tensor(layout) = cx.module[arguments[3]].ty else {
        unreachable!("its row asks for one")
    };
    let coordinate = cx.module.types.array_of(Type::UINT, cx.module.types.tensor(layout)[0]);
    let element = component(cx, arguments[0]);
    let functions =
        Vec::from_iter(arguments.iter().copied().filter(|&it| cx.module[it].ty == Type::Function));
    for (position, function) in functions.into_iter().enumerate() {
        let span = cx.module[function].span;
        let is_elsewhere = storage_of(&cx.module, arguments[1]) != Some(Storage::Buffer);
        cx.refuse(is_elsewhere, span, "only what is in a buffer can be decoded")?;
        let (result, parameters) = callback(cx, function)?;
        let Some(&block @ Type::Reference(_)) = parameters.first() else {
            return cx.fail(span, "this function must take a buffer reference first");
        };
        let is_pack = !cx.module.types.is_replicated(result)
            && result.with_scalar(Scalar::F32) != Type::FLOAT
            && result.scalar() == element.scalar()
            && matches!(
                (result, cx.module.types.part_count(result)),
                (Type::Vector(..) | Type::Long(..), 2 | 4 | 8)
            );
        let message = "this function must return 2, 4 or 8 of the matrix's components";
        cx.refuse(position == 1 && !is_pack, span, message)?;
        expect_callback(
            cx,
            function,
            if position == 0 { element } else { result },
            &[block, coordinate, coordinate],
        )?;
    }
    Ok(())
}

fn check_reduction(cx: &mut Context, arguments: &[ExprId], span: Span) -> Checked {
    let [to, from] = [0, 1].map(|index| shape(cx, arguments[index]));
    let element = component(cx, arguments[1]);
    let is_wrong = element != component(cx, arguments[0])
        || [(to[0], from[0]), (to[3], ACCUMULATOR), (from[3], ACCUMULATOR)].iter().any(differs);
    cx.refuse(is_wrong, span, "expected two accumulators of one scope and component type")?;
    let doubled =
        |length| if let Length::Fixed(size) = length { Length::Fixed(2 * size) } else { length };
    let sizes: &[(Length, Length)] = match cx.module.literal(arguments[2]) {
        Some(1) => &[(to[1], from[1])],
        Some(2) => &[(to[2], from[2])],
        Some(3) => &[],
        Some(4) => &[(doubled(to[1]), from[1]), (doubled(to[2]), from[2])],
        _ => {
            return cx
                .fail(span, "the mask must be one of the `gl_CooperativeMatrixReduce` constants");
        }
    };
    cx.refuse(sizes.iter().any(differs), span, "the result's size does not suit this reduction")?;
    expect_callback(cx, arguments[3], element, &[element, element])
}

fn check_per_element(cx: &mut Context, arguments: &mut [ExprId], span: Span) -> Checked {
    let matrix = cx.module[arguments[1]].ty;
    let element = component(cx, arguments[1]);
    cx.refuse(cx.module[arguments[0]].ty != matrix, span, "the two matrices must have one type")?;
    let (_, declared) = callback(cx, arguments[2])?;
    let mut parameters = vec![Type::UINT, Type::UINT, element];
    for extra in &mut arguments[3..] {
        let Expr { ty, span, .. } = cx.module[*extra];
        let is_other = ty != matrix && matches!(ty, Type::Cooperative(..));
        cx.refuse(is_other, span, "a further matrix must have the type of the first")?;
        if let (false, Some(&wanted)) = (ty == matrix, declared.get(parameters.len())) {
            *extra = coerce(cx, *extra, wanted)?;
        }
        parameters.push(if ty == matrix { element } else { cx.module[*extra].ty });
    }
    expect_callback(cx, arguments[2], element, &parameters)
}

/// The `gl_ComponentType` constants of four 8-bit integers in each `uint`.
const PACKED: [u64; 2] = [1_000_491_000, 1_000_491_001];

fn check_interpretation(cx: &mut Context, argument: ExprId) -> Checked {
    let is_known = cx
        .module
        .literal(argument)
        .is_none_or(|it| matches!(it, 0..=10 | 1_000_491_000..=1_000_491_003));
    cx.refuse(
        !is_known,
        cx.module[argument].span,
        "expected one of the `gl_ComponentType` constants",
    )
}

fn check_product(cx: &mut Context, op: Op, arguments: &[ExprId], span: Span) -> Checked {
    let has_bias = op == Op::CooperativeVectorMatrixMulAddNV;
    check_interpretation(cx, arguments[2])?;
    // An array, an offset and an interpretation, for the matrix and then for the bias.
    for memory in arguments[3..].chunks(3).take(1 + usize::from(has_bias)) {
        check_readable(cx, memory[0])?;
        check_in_buffer(cx, memory[0])?;
        check_interpretation(cx, memory[2])?;
    }
    let &[.., rows, columns, layout, _, _] = arguments else { unreachable!("its row has them") };
    let message = "the layout must be one of the `gl_CooperativeVectorMatrixLayout` constants";
    cx.refuse(cx.module.literal(layout) > Some(3), cx.module[layout].span, message)?;
    let is_usual = |it: ExprId| {
        matches!(
            cx.module[it].ty.scalar(),
            Some(Scalar::F16 | Scalar::F32 | Scalar::I32 | Scalar::U32)
        )
    };
    cx.refuse(
        !is_usual(arguments[0]),
        span,
        "the result must be of `float16_t`, `float`, `int` or `uint`",
    )?;
    let misses = |vector: ExprId, count: ExprId| {
        let ty = cx.module[vector].ty;
        !cx.module.types.is_replicated(ty)
            && cx
                .module
                .literal(count)
                .is_some_and(|it| it != u64::from(cx.module.types.part_count(ty)))
    };
    let is_plain = cx.module.literal(arguments[2]).is_some_and(|it| !PACKED.contains(&it));
    let is_wrong = misses(arguments[0], rows) || is_plain && misses(arguments[1], columns);
    cx.refuse(is_wrong, span, "the result must have `M` components, and the input `K`")
}
