//! The functions that look into a ballot, which WGSL lacks, as arithmetic on its four words.

use spirv::GroupOperation;

use crate::ir::BinaryOp::{Add, BitAnd, ShiftRight, Subtract};
use crate::ir::{Expr, ExprId, ExprKind, Qualifiers, Scalar, Type, Variable, VariableId};
use crate::language::builtins::VARIABLES;
use crate::legalize::builder::{Builder, Call};

/// The bit of one invocation: the given one, or else this one.
pub(super) fn bit(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let [ballot] = builder.hold_arguments(call);
    let lane = match call.arguments.get(1) {
        Some(&given) => builder.hold(given),
        None => built_in(builder, "gl_SubgroupInvocationID"),
    };
    let index = builder.op_bits(lane, ShiftRight, 5);
    let word = Expr::place(ExprKind::Index(ballot, index), Type::UINT, builder.span);
    let word = builder.module.add_expr(word);
    let position = builder.op_bits(lane, BitAnd, 31);
    let shifted = builder.op(word, ShiftRight, position);
    let bit = builder.op_bits(shifted, BitAnd, 1);
    builder.cast(bit, Scalar::Bool)
}

/// How many bits are set below a limit: the subgroup's size, or this invocation, or the next.
pub(super) fn count(builder: &mut Builder<'_>, call: &Call, operation: GroupOperation) -> ExprId {
    let [ballot] = builder.hold_arguments(call);
    let is_whole = operation == GroupOperation::Reduce;
    let limit =
        built_in(builder, if is_whole { "gl_SubgroupSize" } else { "gl_SubgroupInvocationID" });
    let limit = builder.op_bits(limit, Add, (operation == GroupOperation::InclusiveScan).into());
    let limit = builder.cast(limit, Scalar::I32);
    let [none, all] = [0, 32].map(|number| builder.bits(Type::INT, number));
    let mut sum = builder.bits(Type::UINT, 0);
    for index in 0..4 {
        let left = builder.op_bits(limit, Subtract, 32 * u64::from(index));
        let width = builder.apply("clamp", &[left, none, all]);
        let word = builder.part(ballot, index);
        let counted = builder.apply("bitfieldExtract", &[word, none, width]);
        let count = builder.apply("bitCount", &[counted]);
        sum = builder.op(sum, Add, count);
    }
    sum
}

/// A built-in input, which is declared now unless the shader has mentioned it.
fn built_in(builder: &mut Builder<'_>, name: &str) -> ExprId {
    let span = builder.span;
    let module = &mut *builder.module;
    let row = VARIABLES.iter().find(|row| row.name == name).expect("GLSL has it");
    let is_it = |&id: &VariableId| {
        module[id].qualifiers.built_in.is_some_and(|it| it.built_in == row.built_in)
    };
    let id = module.globals.iter().copied().find(is_it).unwrap_or_else(|| {
        let qualifiers = Qualifiers { built_in: Some(row), ..Qualifiers::default() };
        let name = Some(module.names.intern(name));
        module.add_global(Variable::new(name, span, row.ty, row.storage, qualifiers))
    });
    module.add_expr(Expr::place(ExprKind::Variable(id), row.ty, span))
}
