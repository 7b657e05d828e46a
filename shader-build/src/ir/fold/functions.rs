//! Built-in functions on constants, each as its row's [`Fold`] says.

use super::{Operand, from_integer, from_real, integer, operators, real};
use crate::language::builtins::{Fold, Resizing};
use crate::language::{Bits, Scalar, Type};

/// The result, which has `count` components of type `scalar`.
pub(super) fn call(
    fold: Fold,
    arguments: &[Operand<'_>],
    scalar: Scalar,
    count: usize,
) -> Vec<Bits> {
    let first = arguments[0];
    let each = |component: &dyn Fn(usize) -> Bits| (0..count).map(component).collect();
    match fold {
        Fold::Real(function) => each(&|at| {
            let operands: Vec<f64> = arguments.iter().map(|a| real(a.scalar(), a.at(at))).collect();
            from_real(scalar, function(&operands))
        }),
        Fold::Integer(function) => each(&|at| {
            let operands: Vec<i128> =
                arguments.iter().map(|a| integer(a.scalar(), a.at(at))).collect();
            from_integer(scalar, function(&operands))
        }),
        Fold::Whole(function) => {
            let result = function(&arguments.iter().map(Operand::reals).collect::<Vec<_>>());
            each(&|at| from_real(scalar, result[at]))
        }
        Fold::Operator(op) => operators::each(op, first, arguments[1]),
        Fold::Transpose => {
            let columns =
                if let Type::Matrix(_, columns, _) = first.ty { columns as usize } else { 1 };
            each(&|at| first.bits[at % columns * (count / columns) + at / columns])
        }
        Fold::Select => each(&|at| arguments[arguments[2].at(at) as usize].at(at)),
        Fold::Bitcast => {
            let whole = join(first.bits.iter().copied(), first.scalar().width());
            let lane = |at: usize| match count == first.bits.len() {
                true => first.bits[at],
                false => whole >> (at as u32 * scalar.width()),
            };
            each(&|at| {
                from_integer(Scalar::integer(scalar.width(), scalar.is_signed()), lane(at) as i128)
            })
        }
        Fold::Pack(quantize) => {
            vec![join(
                first.reals().into_iter().map(|x| quantize(x) as Bits),
                32 / first.bits.len() as u32,
            )]
        }
        Fold::Unpack(expand) => {
            let width = 32 / count;
            each(&|at| {
                from_real(
                    scalar,
                    expand((first.bits[0] >> (at * width) & ((1 << width) - 1)) as u16),
                )
            })
        }
    }
}

/// The bits that a function of 32-bit operands sees of a narrower one, where they differ from its
/// value.
pub(super) fn resize(resizing: Resizing, operand: Operand<'_>) -> Option<Vec<Bits>> {
    let width = operand.scalar().width();
    let shift = match resizing {
        Resizing::LowBits if width < 32 => 0,
        Resizing::HighBits if width < 32 => 32 - width,
        Resizing::LowBits
        | Resizing::HighBits
        | Resizing::Value
        | Resizing::Flat
        | Resizing::Halves => return None,
    };
    Some(operand.bits.iter().map(|bits| (bits & ((1 << width) - 1)) << shift).collect())
}

/// The low `width` bits of each lane side by side, as far as they fit.
fn join(lanes: impl Iterator<Item = Bits>, width: u32) -> Bits {
    let mask = Bits::MAX >> (64 - width);
    lanes
        .zip((0..64).step_by(width as usize))
        .fold(0, |whole, (lane, shift)| whole | (lane & mask) << shift)
}
