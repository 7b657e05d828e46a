//! For the test of every overload: calls of the rows whose arguments must suit each other in more
//! than their types.

use crate::language::Type;
use crate::language::builtins::{BuiltInFunction, Kind, Learning, Lowering, Pattern};
use spirv::Op;

/// What the calls use.
pub(super) const WRITTEN_HEAD: &str = "
layout(set = 1, binding = 0) buffer Numbers { float16_t numbers[]; };
layout(buffer_reference) buffer Packed { float16_t scale; };
float16_t decode(const Packed p, const uint block[2], const uint at[2]) { return p.scale; }
f16vec4 decode4(const Packed p, const uint block[2], const uint at[2]) { return f16vec4(p.scale); }
float16_t combine(const float16_t a, const float16_t b) { return a + b; }
float16_t visit(const uint row, const uint column, const float16_t x, const int y) { return x; }
coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> sums;
coopmat<float16_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> factors;
coopmat<floate4m3_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> small;
coopvecNV<float16_t, 8> neurons;
tensorLayoutNV<2> tensor;
tensorViewNV<2> view;
fcoopmatNV<16, gl_ScopeSubgroup, 16, 16> older;
float16_t halves[16];
uint words[8];
layout(set = 1, binding = 1) uniform tensorARM<uint, 2> grid;
layout(set = 1, binding = 2) uniform sampler2D picture;
layout(set = 1, binding = 3) uniform sampler3D volume;
gl_TextureFootprint2DNV area;
gl_TextureFootprint3DNV space;";

pub(super) fn written_call(row: &BuiltInFunction) -> Option<String> {
    let count = row.parameters.len();
    let arguments = match (row.lowering, row.parameters.first()?.pattern) {
        (Lowering::Learning(how), first) => match how {
            Learning::Saturate if matches!(first, Pattern::Generic) => return None,
            Learning::Saturate => "small, sums",
            Learning::CreateTensor { .. } => "3",
            Learning::LoadTensor => match (row.optional, count) {
                (1, 5) => "sums, numbers, 0u, tensor, decode",
                (1, _) => "sums, numbers, 0u, tensor, view, decode",
                (_, 6) => "sums, numbers, 0u, tensor, decode, decode4",
                _ => "sums, numbers, 0u, tensor, view, decode, decode4",
            },
            Learning::StoreTensor => "sums, numbers, 0u, tensor, view",
            Learning::Reduce => "sums, sums, gl_CooperativeMatrixReduceRowNV, combine",
            Learning::PerElement => "sums, sums, visit, 1",
            Learning::Transpose | Learning::TransposingConversion => "factors, sums",
            Learning::Regroup(Op::BitCastArrayQCOM) => "halves, words",
            Learning::Regroup(Op::ExtractSubArrayQCOM) => "words, 0, words",
            Learning::Regroup(Op::CompositeConstructCoopMatQCOM) => "words, factors",
            Learning::Regroup(_) => "factors, halves",
            Learning::LoadVector | Learning::StoreVector | Learning::AccumulateSum => {
                "neurons, numbers, 16u"
            }
            Learning::VectorProduct(_) if count == 11 => {
                "neurons, neurons, 0, numbers, 0u, 0, 8, 8, 0, false, 16"
            }
            Learning::VectorProduct(_) => {
                "neurons, neurons, 0, numbers, 0u, 0, numbers, 128u, 0, 8, 8, 0, false, 16"
            }
            Learning::AccumulateProduct => "neurons, neurons, numbers, 0u, 0, 3, 0",
        },
        (Lowering::CooperativeMulAdd, Pattern::Any(Kind::VendorsMatrix)) => "older, older, older",
        (
            Lowering::CooperativeLoad | Lowering::CooperativeStore,
            Pattern::Any(Kind::VendorsMatrix),
        ) => "older, numbers, 0u, 16u, true",
        (Lowering::Tensor(_), _) => match count {
            2 => "grid, 1u",
            3 => "grid, uint[](1u, 2u), words[0]",
            4 => "grid, uint[](1u, 2u), words, gl_TensorOperandsNonTemporalARM",
            _ => "grid, uint[](1u, 2u), words, gl_TensorOperandsOutOfBoundsValueARM, 7u",
        },
        (Lowering::Footprint(_), _) => return Some(footprint_call(row)),
        (Lowering::Abort, _) => {
            return Some("if (words[0] == 1u) abortEXT(\"%u\", words[1]);".into());
        }
        (Lowering::Direct(_), Pattern::Any(Kind::CooperativeMatrix)) => "sums, 1u",
        (Lowering::Direct(_), Pattern::Any(_)) => {
            let first = if row.name.contains("View") { "view" } else { "tensor" };
            let numbers = match row.parameters[1].pattern {
                Pattern::PerDimension(each) => 2 * usize::from(each),
                _ => count - 1,
            };
            return Some(format!("{}({first}{});", row.name, ", 1".repeat(numbers)));
        }
        _ => return None,
    };
    Some(format!("{}({arguments});", row.name))
}

fn footprint_call(row: &BuiltInFunction) -> String {
    let is_flat = matches!(row.parameters[1].pattern, Pattern::Exact(Type::Vector(_, 2)));
    let arguments = row.parameters.iter().map(|parameter| match parameter.pattern {
        Pattern::Exact(Type::Image(_)) => {
            if is_flat {
                "picture"
            } else {
                "volume"
            }
        }
        Pattern::Exact(Type::Vector(_, 2)) => "vec2(1)",
        Pattern::Exact(Type::Vector(_, 3)) => "vec3(1)",
        Pattern::Exact(Type::BOOL) => "true",
        Pattern::Exact(_) => "1",
        _ => {
            if is_flat {
                "area"
            } else {
                "space"
            }
        }
    });
    format!("{}({});", row.name, Vec::from_iter(arguments).join(", "))
}
