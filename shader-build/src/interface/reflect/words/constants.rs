//! The values of constants with the default specialization, for the lengths of arrays and the size
//! of a workgroup.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Decoration, ExecutionMode, Op};

use super::{Context, NOWHERE, Result, types};
use crate::interface::reflect::{Constant, Length, Scalar, SpecConstant};
use crate::spv::read::{ForeignModule, Instruction};

/// No length is taken from a longer composite, and each insertion would copy it.
const MOST_COMPONENTS: usize = 16;

/// A scalar constant.
#[derive(Clone, Copy)]
struct Number {
    scalar: Scalar,
    /// Without sign extension.
    bits: u64,
    is_specialized: bool,
    /// Its `SpecId`, if it is one specialization constant.
    id: Option<u32>,
}

impl Number {
    fn new(scalar: Scalar, bits: u64) -> Self {
        let bits = bits & u64::MAX >> (64 - scalar.width());
        Self { scalar, bits, is_specialized: false, id: None }
    }

    fn signed(self) -> i64 {
        let spare = 64 - self.scalar.width();
        (self.bits as i64) << spare >> spare
    }

    fn length(self) -> Option<Length> {
        let is_positive = self.bits > 0 && !(self.scalar.is_signed() && self.signed() < 0);
        let default = u32::try_from(self.bits).ok()?;
        (is_positive && self.scalar.is_integer()).then_some(match self.is_specialized {
            true => Length::Specialized { default, id: self.id },
            false => Length::Fixed(default),
        })
    }
}

pub(super) struct Constants<'a> {
    module: &'a ForeignModule<'a>,
    /// The scalars and the short composites of scalars.
    values: FxHashMap<u32, Vec<Number>>,
    /// The result id of each constant that has a `SpecId`.
    specialized: Vec<u32>,
    /// The constant that is the built-in `WorkgroupSize`, which overrules every execution mode.
    workgroup_size: Option<u32>,
    /// By function, whether the mode of its size has ids or literals, and those.
    local_sizes: FxHashMap<u32, (bool, [u32; 3])>,
}

impl<'a> Constants<'a> {
    /// A constant comes after its operands, so one pass evaluates all.
    pub fn new(module: &'a ForeignModule<'a>) -> Self {
        let mut constants = Self {
            module,
            values: FxHashMap::default(),
            specialized: Vec::new(),
            workgroup_size: None,
            local_sizes: FxHashMap::default(),
        };
        for instruction in module.globals() {
            let id = instruction.result;
            match (instruction.op, instruction.operands) {
                (Some(Op::ExecutionMode | Op::ExecutionModeId), &[function, mode, x, y, z]) => {
                    let has_ids = mode == ExecutionMode::LocalSizeId as u32;
                    if has_ids || mode == ExecutionMode::LocalSize as u32 {
                        constants.local_sizes.insert(function, (has_ids, [x, y, z]));
                    }
                }
                (Some(op), _) if op.is_constant() => {
                    let value = constants.evaluate(op, instruction);
                    constants.values.extend(value.map(|value| (id, value)));
                    if module.has(id, Decoration::SpecId) {
                        constants.specialized.push(id);
                    }
                    let built_in = module.literal(id, Decoration::BuiltIn);
                    if built_in == Some(BuiltIn::WorkgroupSize as u32) {
                        constants.workgroup_size = Some(id);
                    }
                }
                _ => {}
            }
        }
        constants
    }

    fn number(&self, id: u32) -> Option<Number> {
        match self.values.get(&id)?[..] {
            [number] => Some(number),
            _ => None,
        }
    }

    fn evaluate(&self, op: Op, instruction: &Instruction<'_>) -> Option<Vec<Number>> {
        let bits = match (op, instruction.operands) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => 0,
            (Op::Constant | Op::SpecConstant, &[low]) => low.into(),
            (Op::Constant | Op::SpecConstant, &[low, high]) => {
                u64::from(high) << 32 | u64::from(low)
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, parts)
                if parts.len() <= MOST_COMPONENTS =>
            {
                return parts.iter().map(|&part| self.number(part)).collect();
            }
            (Op::SpecConstantOp, [opcode, operands @ ..]) if operands.len() <= MOST_COMPONENTS => {
                return self.operation(Op::from_u32(*opcode)?, instruction.ty, operands);
            }
            _ => return None,
        };
        let number = Number::new(types::any_scalar(self.module, instruction.ty)?, bits);
        let id = self.module.literal(instruction.result, Decoration::SpecId);
        Some(vec![Number { is_specialized: id.is_some(), id, ..number }])
    }

    fn operation(&self, op: Op, ty: u32, operands: &[u32]) -> Option<Vec<Number>> {
        let value = |id: &u32| self.values.get(id);
        match (op, operands) {
            (Op::CompositeExtract, [whole, index]) => {
                return Some(vec![*value(whole)?.get(*index as usize)?]);
            }
            (Op::CompositeInsert, [part, whole, index]) => {
                let mut whole = value(whole)?.clone();
                *whole.get_mut(*index as usize)? = self.number(*part)?;
                return Some(whole);
            }
            (Op::VectorShuffle, [one, other, indices @ ..]) => {
                let both = [&value(one)?[..], value(other)?].concat();
                return indices.iter().map(|&index| both.get(index as usize).copied()).collect();
            }
            _ => {}
        }
        let (scalar, count) = match self.module.declaration(ty) {
            (Op::TypeVector, &[component, count @ 2..=4]) => (component, count as usize),
            _ => (ty, 1),
        };
        let scalar = types::any_scalar(self.module, scalar)?;
        let component = |index: usize| {
            // The condition of a selection may be one scalar for all components.
            let part = |id| value(id).and_then(|parts| parts.get(index).or(parts.first()).copied());
            let operands: Vec<Number> = operands.iter().map(part).collect::<Option<_>>()?;
            Some(Number { is_specialized: true, ..Number::new(scalar, compute(op, &operands)?) })
        };
        (0..count).map(component).collect()
    }

    pub fn length(&self, id: u32) -> Result<Length> {
        let length = self.number(id).and_then(Number::length);
        length.ok_or_else(|| format!("the length %{id} is not known to be a positive integer"))
    }

    /// `None` if the module leaves the size to the device.
    pub fn workgroup(&self, function: u32) -> Result<Option<[Length; 3]>> {
        let numbers = match (self.workgroup_size, self.local_sizes.get(&function)) {
            (Some(id), _) => self.values.get(&id).cloned(),
            (None, Some((true, ids))) => ids.iter().map(|&id| self.number(id)).collect(),
            (None, Some((false, size))) => {
                Some(size.map(|length| Number::new(Scalar::U32, length.into())).to_vec())
            }
            (None, None) => return Ok(None),
        };
        let lengths: Option<Vec<Length>> =
            numbers.and_then(|numbers| numbers.into_iter().map(Number::length).collect());
        let size = lengths.and_then(|lengths| lengths.try_into().ok());
        Ok(Some(size.ok_or("its workgroup size is not three positive integers")?))
    }

    /// Each id once, under the first name that it has.
    pub fn specialization(
        &self,
        context: &Context<'_>,
        workgroup: Option<[Length; 3]>,
    ) -> Result<Vec<SpecConstant>> {
        let mut constants: Vec<SpecConstant> = Vec::new();
        let mut indices = FxHashMap::default();
        for &result in &self.specialized {
            let Some(number @ Number { scalar, id: Some(id), .. }) = self.number(result) else {
                return Err(format!("its specialization constant %{result} is no scalar"));
            };
            let name = context.names.plain(result).unwrap_or_default();
            context.spend(size_of::<SpecConstant>() + name.len())?;
            let bits = if scalar.is_signed() { number.signed() as u64 } else { number.bits };
            let constant =
                SpecConstant { id, default: Constant { name, scalar, bits, origin: NOWHERE } };
            let index = *indices.entry(id).or_insert(constants.len());
            match constants.get_mut(index) {
                None => constants.push(constant),
                Some(known) if known.default.name.is_empty() => *known = constant,
                Some(_) => {}
            }
        }
        for SpecConstant { id, default } in &mut constants {
            let sets = |length: &Length| match *length {
                Length::Specialized { id: own, .. } => own == Some(*id),
                Length::Fixed(_) | Length::Runtime => false,
            };
            if default.name.is_empty() {
                default.name = match workgroup.and_then(|it| it.iter().position(sets)) {
                    Some(axis) => format!("local_size_{}", ["x", "y", "z"][axis]),
                    None => format!("constant_{id}"),
                };
            }
        }
        Ok(constants)
    }
}

/// One component of an `OpSpecConstantOp`. `None` where its result is undefined.
fn compute(op: Op, operands: &[Number]) -> Option<u64> {
    let first = *operands.first()?;
    let second = *operands.get(1).unwrap_or(&first);
    let [a, b] = [first.bits, second.bits];
    let [signed_a, signed_b] = [first.signed(), second.signed()];
    let shift = Some(b).filter(|&shift| shift < first.scalar.width().into());
    Some(match op {
        Op::UConvert => a,
        Op::SConvert => signed_a as u64,
        Op::SNegate => a.wrapping_neg(),
        Op::Not => !a,
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::SRem => signed_a.checked_rem(signed_b)? as u64,
        // It has the sign of the divisor.
        Op::SMod => match signed_a.checked_rem(signed_b)? {
            rest if rest != 0 && (rest < 0) != (signed_b < 0) => (rest + signed_b) as u64,
            rest => rest as u64,
        },
        Op::ShiftLeftLogical => a << shift?,
        Op::ShiftRightLogical => a >> shift?,
        Op::ShiftRightArithmetic => (signed_a >> shift?) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::LogicalNot => (a == 0).into(),
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        Op::Select => operands.get(if a != 0 { 1 } else { 2 })?.bits,
        _ => return None,
    })
}
