//! Constants and specialization constants.

use rspirv::dr::Operand;
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, Word};

use super::Emitter;
use super::instructions::ids;
use crate::ir::*;

#[derive(Default)]
pub(super) struct Cache {
    /// The `int` and `uint` constants below 16, which every access chain asks for.
    small: [[Word; 16]; 2],
    scalars: FxHashMap<(Word, Bits), Word>,
    /// By type and constituents. With none, the null constant.
    composites: FxHashMap<Vec<Word>, Word>,
    aggregates: FxHashMap<(Value, Type), Word>,
    specialized: FxHashMap<ExprId, Word>,
    /// For a constant that is indexed by a variable, the private variable that holds it.
    pub tables: FxHashMap<Word, Word>,
}

impl Emitter<'_> {
    pub(super) fn uint(&mut self, value: u32) -> Word {
        self.scalar(Scalar::U32, value as Bits)
    }

    pub(super) fn int(&mut self, value: u32) -> Word {
        self.scalar(Scalar::I32, value as Bits)
    }

    pub(super) fn scalar(&mut self, scalar: Scalar, bits: Bits) -> Word {
        if let (Scalar::I32 | Scalar::U32, 0..16) = (scalar, bits) {
            let sign = scalar.is_signed() as usize;
            if self.constants.small[sign][bits as usize] == 0 {
                self.constants.small[sign][bits as usize] =
                    self.declare_scalar(scalar, bits, false);
            }
            return self.constants.small[sign][bits as usize];
        }
        // Floats often differ only in their high bits, and the hash spreads only low bits upward.
        let key = (scalar as Word, bits ^ bits >> 20 ^ bits >> 44);
        if let Some(&id) = self.constants.scalars.get(&key) {
            return id;
        }
        let id = self.declare_scalar(scalar, bits, false);
        self.constants.scalars.insert(key, id);
        id
    }

    fn declare_scalar(&mut self, scalar: Scalar, bits: Bits, is_specialized: bool) -> Word {
        let ty = self.type_id(Type::Vector(scalar, 1));
        let (fixed, specialized, operands) = match scalar {
            Scalar::Bool if bits == 0 => (Op::ConstantFalse, Op::SpecConstantFalse, Vec::new()),
            Scalar::Bool => (Op::ConstantTrue, Op::SpecConstantTrue, Vec::new()),
            _ => (Op::Constant, Op::SpecConstant, vec![literal(scalar, bits)]),
        };
        if self.for_wgpu && !crate::ir::fold::real(scalar, bits).is_finite() {
            self.refuse_for_wgpu("infinity or NaN in a constant of this type");
        }
        if scalar.width() < 32 {
            self.need_narrow_arithmetic(Contents::scalar(scalar));
        }
        self.global(if is_specialized { specialized } else { fixed }, Some(ty), operands)
    }

    /// A scalar, or a vector with the value in every component.
    pub(super) fn repeated(&mut self, scalar: Scalar, size: u8, bits: Bits) -> Word {
        let component = self.scalar(scalar, bits);
        if size == 1 {
            component
        } else {
            self.composite(Type::Vector(scalar, size), vec![component; size as usize])
        }
    }

    pub(super) fn null(&mut self, ty: Type) -> Word {
        self.composite(ty, Vec::new())
    }

    fn composite(&mut self, ty: Type, mut key: Vec<Word>) -> Word {
        let (ty, count) = (self.type_id(ty), key.len());
        key.push(ty);
        if let Some(&id) = self.constants.composites.get(&key) {
            return id;
        }
        let id = self.global(
            if count == 0 { Op::ConstantNull } else { Op::ConstantComposite },
            Some(ty),
            ids(&key[..count]),
        );
        self.constants.composites.insert(key, id);
        id
    }

    pub(super) fn constant(&mut self, ty: Type, value: Value) -> Word {
        if let Type::Vector(scalar, 1) = ty {
            return self.scalar(scalar, self.ir.scalars.as_slice()[value.0 as usize]);
        }
        if let Type::Reference(_) = ty {
            let address = self.constant(Type::UINT64, value);
            return self.convert(address, Type::UINT64, ty);
        }
        if ty.is_aggregate()
            && let Some(&id) = self.constants.aggregates.get(&(value, ty))
        {
            return id;
        }
        let (types, count, mut next) = (&self.ir.types, self.ir.types.part_count(ty), value.0);
        let mut parts = Vec::with_capacity(count as usize + 1);
        for index in 0..count {
            let part = types.part(ty, index);
            parts.push(self.constant(part, Value(next)));
            next += types.components(part);
        }
        let id = self.composite(ty, parts);
        if ty.is_aggregate() {
            self.constants.aggregates.insert((value, ty), id);
        }
        id
    }

    pub(super) fn length(&mut self, length: Length) -> Word {
        match length {
            Length::Specialized { expr, default } if self.for_wgpu => {
                self.span = self.ir[expr].span;
                self.refuse_for_wgpu("arrays sized by specialization constants");
                self.uint(default)
            }
            Length::Specialized { expr, .. } => self.value(expr),
            _ => self.uint(length.default()),
        }
    }

    /// An expression of specialization constants, as a constant.
    pub(super) fn specialized(&mut self, expr: ExprId) -> Word {
        if let ExprKind::Variable(variable) = self.ir[expr].kind {
            return self.emission(variable).id;
        }
        if let Some(&id) = self.constants.specialized.get(&expr) {
            return id;
        }
        let outer = std::mem::replace(&mut self.is_specializing, true);
        let id = self.operation(expr);
        self.is_specializing = outer;
        self.need_narrow_arithmetic(self.ir.types.contents(self.ir[expr].ty));
        self.constants.specialized.insert(expr, id);
        id
    }

    /// Those with an id, and then the others in the order of declaration, so that a long chain needs no recursion.
    pub(super) fn declare_specialization_constants(&mut self) {
        let ir = self.ir;
        let mut constants: Vec<VariableId> = ir
            .globals
            .iter()
            .copied()
            .filter(|&id| ir[id].qualifiers.constant_id.is_some())
            .collect();
        if constants.is_empty() {
            return;
        }
        self.sort_by_mention(&mut constants);
        for constant in constants {
            let Variable {
                ty: Type::Vector(scalar, _),
                initializer: Some(default),
                name,
                ref qualifiers,
                ..
            } = ir[constant]
            else {
                continue;
            };
            let id = self.declare_scalar(scalar, ir.literal(default).unwrap_or(0), true);
            self.decorate(id, Decoration::SpecId, qualifiers.constant_id);
            self.name(id, None, name);
            self.emission(constant).id = id;
        }
        for (variable, index) in ir.variables.iter().zip(0..) {
            if let (Storage::Constant, Some(initializer)) = (variable.storage, variable.initializer)
                && ir[initializer].is_specialized()
            {
                self.span = variable.span;
                let (before, id) = (self.bound, self.specialized(initializer));
                self.name(id, None, variable.name.filter(|_| id > before));
                self.emission(VariableId(index)).id = id;
            }
        }
    }

    /// A workgroup size often shares its id with a named constant, and tools that read the module keep the last of
    /// the two. glslc's order makes that the same one: by first mention, and from SPIR-V 1.6 on the size before all.
    fn sort_by_mention(&self, constants: &mut [VariableId]) {
        let mut ranks = vec![usize::MAX; self.ir.variables.len()];
        for size in
            self.ir.modes.local_size_constants.iter().flatten().filter(|_| self.ir.spirv >= 6)
        {
            ranks[size.0 as usize] = 0;
        }
        for (at, expr) in self.ir.exprs.iter().enumerate().rev() {
            if let ExprKind::Variable(variable) = expr.kind {
                ranks[variable.0 as usize] = at + 1;
            }
        }
        constants.sort_by_key(|constant| ranks[constant.0 as usize]);
    }
}

/// A number in as many words as its type takes.
pub(super) fn literal(scalar: Scalar, bits: Bits) -> Operand {
    if scalar.width() == 64 {
        Operand::LiteralBit64(bits)
    } else {
        Operand::LiteralBit32(bits as u32)
    }
}
