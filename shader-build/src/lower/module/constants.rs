//! Constants and specialization constants.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use super::ModuleWriter;
use crate::ir::{
    Bits, Contents, ExprId, ExprKind, Length, Module, Scalar, Storage, Type, Value, VariableId,
};
use crate::language::needs;
use crate::lower::function::FunctionWriter;
use crate::source::Order;
use crate::spv::{Id, Operand};

#[derive(Default)]
pub(super) struct Cache {
    /// The `uint` and `int` constants below 16, which every access chain asks for.
    small: [[Id; 16]; 2],
    scalars: FxHashMap<(u32, Bits), Id>,
    /// By constituents and then type. With no constituents, the null constant.
    composites: FxHashMap<Vec<Id>, Id>,
    aggregates: FxHashMap<(Value, Type), Id>,
    specialized: FxHashMap<ExprId, Id>,
    /// For a constant that is indexed by a variable, the private variable that holds it.
    tables: FxHashMap<Id, Id>,
}

impl ModuleWriter<'_> {
    pub fn uint(&mut self, value: u32) -> Id {
        self.scalar(Scalar::U32, value as Bits)
    }

    pub fn int(&mut self, value: u32) -> Id {
        self.scalar(Scalar::I32, value as Bits)
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: Bits) -> Id {
        if let (Scalar::I32 | Scalar::U32, 0..16) = (scalar, bits) {
            let sign = scalar.is_signed() as usize;
            if self.constants.small[sign][bits as usize].is_none() {
                self.constants.small[sign][bits as usize] =
                    self.declare_scalar(scalar, bits, false);
            }
            return self.constants.small[sign][bits as usize];
        }
        // Floats often differ only in their high bits, and the hash spreads only low bits upward.
        // This mixing loses nothing: each value still has a key of its own.
        let key = (scalar as u32, bits ^ bits >> 20 ^ bits >> 44);
        if let Some(&id) = self.constants.scalars.get(&key) {
            return id;
        }
        let id = self.declare_scalar(scalar, bits, false);
        self.constants.scalars.insert(key, id);
        id
    }

    fn declare_scalar(&mut self, scalar: Scalar, bits: Bits, is_specialized: bool) -> Id {
        let ty = self.type_id(Type::Vector(scalar, 1));
        let (fixed, specialized) = match scalar {
            Scalar::Bool if bits == 0 => (Op::ConstantFalse, Op::SpecConstantFalse),
            Scalar::Bool => (Op::ConstantTrue, Op::SpecConstantTrue),
            _ => (Op::Constant, Op::SpecConstant),
        };
        let op = if is_specialized { specialized } else { fixed };
        let (words, count) = literal_words(scalar, bits);
        let id = self.global(op, ty, &[], &words[..count]);
        if scalar.width() < 32 {
            self.need_narrow_arithmetic(Contents::scalar(scalar));
        }
        id
    }

    /// A scalar, or a vector with the value in every component.
    pub fn repeated(&mut self, scalar: Scalar, size: u8, bits: Bits) -> Id {
        let component = self.scalar(scalar, bits);
        match size {
            1 => component,
            _ => self.composite(Type::Vector(scalar, size), vec![component; size as usize]),
        }
    }

    /// A scalar or a vector of any length, with the value in every component.
    pub fn filled(&mut self, ty: Type, bits: Bits) -> Id {
        let component = self.scalar(ty.scalar().expect("it is made of scalars"), bits);
        if ty.is_scalar() {
            return component;
        }
        self.composite(ty, vec![component; self.ir.types.part_count(ty) as usize])
    }

    pub fn null(&mut self, ty: Type) -> Id {
        self.composite(ty, Vec::new())
    }

    fn composite(&mut self, ty: Type, constituents: Vec<Id>) -> Id {
        let is_replicated = self.ir.types.is_replicated(ty) && !constituents.is_empty();
        let ty = self.type_id(ty);
        let count = constituents.len();
        let mut key = constituents;
        key.push(ty);
        if let Some(&id) = self.constants.composites.get(&key) {
            return id;
        }
        let op = match count {
            0 => Op::ConstantNull,
            _ if is_replicated => Op::ConstantCompositeReplicateEXT,
            _ => Op::ConstantComposite,
        };
        let id = self.global(op, ty, &key[..count], &[]);
        if is_replicated {
            self.need(needs::REPLICATION);
        }
        self.constants.composites.insert(key, id);
        id
    }

    /// A folded value of any type but a reference, of which SPIR-V has no constants.
    pub fn constant(&mut self, ty: Type, value: Value) -> Id {
        if let Type::Vector(scalar, 1) = ty {
            return self.scalar(scalar, self.ir.scalars.as_slice()[value.0 as usize]);
        }
        if ty.is_aggregate()
            && let Some(&id) = self.constants.aggregates.get(&(value, ty))
        {
            return id;
        }
        let types = &self.ir.types;
        let count = types.part_count(ty);
        let mut parts = Vec::with_capacity(count as usize + 1);
        let mut next = value.0;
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

    /// An expression that needs no code: a constant, a specialization constant, or `{}`.
    pub fn constant_value(&mut self, id: ExprId) -> Id {
        self.usage.reach(id);
        let expr = &self.ir[id];
        match (expr.kind, expr.value) {
            (ExprKind::Zero, _) => self.null(expr.ty),
            (_, None) => unreachable!("only a function can compute this"),
            (ExprKind::Constant, Some(value)) => self.constant(expr.ty, value),
            (ExprKind::Variable(variable), Some(_)) => self.variable_ids[variable.0 as usize],
            (_, Some(_)) => self.specialized_operation(id),
        }
    }

    fn specialized_operation(&mut self, expr: ExprId) -> Id {
        if let Some(&id) = self.constants.specialized.get(&expr) {
            return id;
        }
        let id = FunctionWriter::specializing(self).operation(expr);
        self.need_narrow_arithmetic(self.ir.types.contents(self.ir[expr].ty));
        self.constants.specialized.insert(expr, id);
        id
    }

    /// An integer that is part of a type.
    pub fn length(&mut self, length: Length) -> Id {
        match length {
            Length::Fixed(length) => self.uint(length),
            Length::Specialized { expr, .. } => {
                self.usage.specialized_lengths.push(expr);
                self.constant_value(expr)
            }
            Length::Unsized => unreachable!("a run-time array has no constant length"),
        }
    }

    /// A private variable that holds a constant, so that it can be indexed by a variable.
    pub fn table(&mut self, constant: Id, ty: Type) -> Id {
        if let Some(&table) = self.constants.tables.get(&constant) {
            return table;
        }
        let pointee = self.type_id(ty);
        let table = self.new_global(StorageClass::Private, pointee, Some(constant));
        self.constants.tables.insert(constant, table);
        table
    }

    /// Declares those that have a `constant_id`, and then the named constants computed from them.
    /// Those go in the order of their declarations, so that a long chain needs no recursion.
    pub fn declare_specialization_constants(&mut self) {
        let ir = self.ir;
        let has_id = |id: &VariableId| ir[*id].qualifiers.constant_id.is_some();
        let mut constants: Vec<VariableId> = ir.globals.iter().copied().filter(has_id).collect();
        if constants.is_empty() {
            return;
        }
        sort_by_mention(ir, &mut constants);
        for constant in constants {
            let variable = &ir[constant];
            let default = variable.initializer.and_then(|default| ir.literal(default));
            let (Type::Vector(scalar, 1), Some(default)) = (variable.ty, default) else {
                unreachable!("a constant with an id is a scalar with a literal default");
            };
            self.spv.span = variable.span;
            let id = self.declare_scalar(scalar, default, true);
            self.decorate(id, Decoration::SpecId, variable.qualifiers.constant_id);
            self.name(id, None, variable.name);
            self.variable_ids[constant.0 as usize] = id;
        }
        for (index, variable) in ir.variables.iter().enumerate() {
            if let (Storage::Constant, Some(initializer)) = (variable.storage, variable.initializer)
                && ir[initializer].is_specialized()
            {
                self.spv.span = variable.span;
                let before = self.spv.last_id();
                let id = self.constant_value(initializer);
                self.name(id, None, variable.name.filter(|_| id > before));
                self.variable_ids[index] = id;
            }
        }
    }
}

/// A workgroup size often shares its id with a named constant, and tools that read the module keep
/// the last of the two. glslc's order makes that the same one: by first mention, and from SPIR-V
/// 1.6 on the size before all.
fn sort_by_mention(ir: &Module, constants: &mut [VariableId]) {
    let mut ranks = vec![usize::MAX; ir.variables.len()];
    if ir.spirv >= 6 {
        for size in ir.modes.local_size_constants.iter().flatten() {
            ranks[size.0 as usize] = 0;
        }
    }
    for (at, expr) in ir.exprs.iter().enumerate().rev() {
        if let ExprKind::Variable(variable) = expr.kind {
            ranks[variable.0 as usize] = at + 1;
        }
    }
    constants.order_by_key(|constant| ranks[constant.0 as usize]);
}

/// A number as two words, and how many of them its type takes. A bool takes none.
pub(in crate::lower) fn literal_words(scalar: Scalar, bits: Bits) -> ([Operand; 2], usize) {
    let count = match scalar {
        Scalar::Bool => 0,
        _ => 1 + (scalar.width() == 64) as usize,
    };
    ([Operand::Literal(bits as u32), Operand::Literal((bits >> 32) as u32)], count)
}
