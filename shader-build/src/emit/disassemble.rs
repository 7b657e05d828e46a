//! SPIR-V as text that `spirv-as` turns back into the same instructions.
//!
//! rspirv spells the opcodes and most operands. Its own listing has Rust's escapes in strings, and shows the bits of
//! half-precision and specialization constants as other numbers, so literals are spelled here.

use std::collections::BTreeMap;

use rspirv::binary::Disassemble;
use rspirv::dr::{Instruction, Operand};
use spirv::{GlslStd450Op, Op};

use crate::{Diagnostic, Error};

/// The assembly text of a SPIR-V module, in the syntax of SPIRV-Tools.
pub fn disassemble(words: &[u32]) -> Result<String, Error> {
    let module = rspirv::dr::load_words(words)
        .map_err(|error| Diagnostic::error(format!("cannot disassemble the module: {error}")))?;
    let definitions = module.global_inst_iter().filter_map(|global| Some((global.result_id?, global))).collect();
    let mut text = module.header.as_ref().map(|header| header.disassemble() + "\n").unwrap_or_default();
    for instruction in module.all_inst_iter() {
        let result = instruction.result_id.map(|id| format!("%{id} = ")).unwrap_or_default();
        text += &format!("{result:>10}Op{}", instruction.class.opname);
        let ty = instruction.result_type.map(|id| format!("%{id}"));
        for word in ty.into_iter().chain(instruction.operands.iter().map(|o| operand(o, instruction, &definitions))) {
            text.push(' ');
            text += &word;
        }
        text.push('\n');
    }
    Ok(text)
}

fn operand(operand: &Operand, of: &Instruction, definitions: &BTreeMap<u32, &Instruction>) -> String {
    let is_constant = matches!(of.class.opcode, Op::Constant | Op::SpecConstant);
    let ty = of.result_type.filter(|_| is_constant).and_then(|id| definitions.get(&id));
    match (operand, ty) {
        (Operand::LiteralString(text), _) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
        (&Operand::LiteralBit32(bits), Some(ty)) => number(bits.into(), ty),
        (&Operand::LiteralBit64(bits), Some(ty)) => number(bits, ty),
        (&Operand::LiteralExtInstInteger(code), _) => {
            let set = of.operands[0].id_ref_any().and_then(|id| definitions.get(&id)?.operands.first());
            match (set, GlslStd450Op::from_u32(code)) {
                (Some(Operand::LiteralString(set)), Some(op)) if set == "GLSL.std.450" => format!("{op:?}"),
                _ => code.to_string(),
            }
        }
        _ => operand.disassemble(),
    }
}

fn number(bits: u64, ty: &Instruction) -> String {
    use Operand::LiteralBit32 as Literal;
    match (ty.class.opcode, &ty.operands[..]) {
        (Op::TypeInt, [Literal(64), Literal(1)]) => (bits as i64).to_string(),
        (Op::TypeInt, [_, Literal(1)]) => (bits as i32).to_string(),
        (Op::TypeFloat, [Literal(16), ..]) => hexadecimal_float(bits, 5, 10),
        (Op::TypeFloat, [Literal(32), ..]) => match f32::from_bits(bits as u32) {
            value if value.is_normal() || value == 0.0 => format!("{value:?}"),
            _ => hexadecimal_float(bits, 8, 23),
        },
        (Op::TypeFloat, _) => match f64::from_bits(bits) {
            value if value.is_normal() || value == 0.0 => format!("{value:?}"),
            _ => hexadecimal_float(bits, 11, 52),
        },
        _ => bits.to_string(),
    }
}

/// The exact spelling of any float. The assembler reads an exponent one above the largest as infinity or NaN.
fn hexadecimal_float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let mask = (1 << fraction_bits) - 1;
    let (biased, mut fraction) = (bits >> fraction_bits & ((1 << exponent_bits) - 1), bits & mask);
    let mut exponent = biased as i32 - ((1 << (exponent_bits - 1)) - 1);
    match (biased, fraction) {
        (0, 0) => return format!("{sign}0x0p+0"),
        (0, _) => {
            let shift = fraction_bits - fraction.ilog2();
            (fraction, exponent) = (fraction << shift & mask, exponent + 1 - shift as i32);
        }
        _ => {}
    }
    let digits = fraction_bits.div_ceil(4);
    format!("{sign}0x1.{:0width$x}p{exponent:+}", fraction << (digits * 4 - fraction_bits), width = digits as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_without_a_decimal_spelling_are_exact() {
        assert_eq!(hexadecimal_float(0x3e00, 5, 10), "0x1.800p+0");
        assert_eq!(hexadecimal_float(0x8001, 5, 10), "-0x1.000p-24");
        assert_eq!(hexadecimal_float(f32::INFINITY.to_bits().into(), 8, 23), "0x1.000000p+128");
    }

    #[test]
    fn other_words_are_refused() {
        assert!(disassemble(&[1, 2, 3]).unwrap_err().to_string().contains("cannot disassemble"));
    }
}
