//! SPIR-V as text that `spirv-as` turns back into the same instructions.
//!
//! rspirv parses the instructions and spells most operands. Its own listing will not do: it has
//! Rust's escapes in strings, shows some constants' bits as other numbers, and its loader refuses
//! `OpExecutionModeId`.

use rspirv::binary::{Consumer, Disassemble, ParseAction};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{GlslStd450Op, Op};

use crate::source::diagnostic::{Diagnostic, Error};

const HEADER_WORDS: usize = 5;

/// The assembly text of a SPIR-V module, in the syntax of SPIRV-Tools.
pub fn disassemble(words: &[u32]) -> Result<String, Error> {
    let mut listing = Listing::default();
    let words = unwrap_spec_constant_ops(words, &mut listing.spec_constant_ops);
    rspirv::binary::parse_words(words, &mut listing)
        .map_err(|error| Diagnostic::error(format!("cannot disassemble the module: {error}")))?;
    Ok(listing.text)
}

/// Turns each `OpSpecConstantOp` into the instruction that it wraps, and notes its id. rspirv
/// cannot parse one that has a list of operands, as a swizzle does.
fn unwrap_spec_constant_ops(words: &[u32], ids: &mut FxHashSet<u32>) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS.min(words.len()));
    let mut unwrapped = header.to_vec();
    while let Some(first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((*first as usize >> 16).clamp(1, rest.len()));
        match *instruction {
            [_, ty, id, opcode, ref operands @ ..]
                if first & 0xffff == Op::SpecConstantOp as u32 =>
            {
                unwrapped.extend([(instruction.len() as u32 - 1) << 16 | opcode, ty, id]);
                unwrapped.extend(operands);
                ids.insert(id);
            }
            _ => unwrapped.extend(instruction),
        }
    }
    unwrapped
}

#[derive(Default)]
struct Listing {
    text: String,
    definitions: FxHashMap<u32, Instruction>,
    spec_constant_ops: FxHashSet<u32>,
}

impl Consumer for Listing {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.text = header.disassemble() + "\n";
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        let name = instruction.class.opname;
        let result = instruction.result_id.map(|id| format!("%{id} = ")).unwrap_or_default();
        let ty = instruction.result_type.map(|id| format!(" %{id}")).unwrap_or_default();
        let mut line = match instruction.result_id {
            Some(id) if self.spec_constant_ops.contains(&id) => {
                format!("{result:>10}OpSpecConstantOp{ty} {name}")
            }
            _ => format!("{result:>10}Op{name}{ty}"),
        };
        for operand in &instruction.operands {
            line = line + " " + &self.operand(operand, &instruction);
        }
        self.text += &(line + "\n");
        self.definitions.extend(instruction.result_id.map(|id| (id, instruction)));
        ParseAction::Continue
    }
}

impl Listing {
    fn operand(&self, operand: &Operand, of: &Instruction) -> String {
        let first = || self.definitions.get(&of.operands[0].id_ref_any()?);
        let literal_type = match of.class.opcode {
            Op::Constant | Op::SpecConstant => of.result_type,
            Op::Switch => first().and_then(|selector| selector.result_type),
            _ => None,
        };
        match (operand, literal_type.and_then(|id| self.definitions.get(&id))) {
            (Operand::LiteralString(text), _) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            (&Operand::LiteralBit32(bits), Some(ty)) => number(bits.into(), ty),
            (&Operand::LiteralBit64(bits), Some(ty)) => number(bits, ty),
            (&Operand::LiteralExtInstInteger(code), _) => {
                match (first().and_then(|set| set.operands.first()), GlslStd450Op::from_u32(code)) {
                    (Some(Operand::LiteralString(set)), Some(op)) if set == "GLSL.std.450" => {
                        format!("{op:?}")
                    }
                    _ => code.to_string(),
                }
            }
            (Operand::CooperativeMatrixOperands(flags), _) => flags.disassemble(),
            _ => operand.disassemble(),
        }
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

/// The exact spelling of any float. The assembler reads an exponent one above the largest as
/// infinity or NaN.
fn hexadecimal_float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let mask = (1 << fraction_bits) - 1;
    let biased = bits >> fraction_bits & ((1 << exponent_bits) - 1);
    let mut fraction = bits & mask;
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
    format!(
        "{sign}0x1.{:0width$x}p{exponent:+}",
        fraction << (digits * 4 - fraction_bits),
        width = digits as usize
    )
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
