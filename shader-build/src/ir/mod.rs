//! The typed intermediate form: the contract between `check` and everything after it.
//!
//! Whatever `check` lets through here is a valid program. Every conversion is a node of its own,
//! the operands of an operator have one scalar type (shifts aside), and every constant expression
//! is already folded. `validate.rs` spells the invariants out.
//!
//! # Evaluation order
//!
//! - Operands, arguments and indices are evaluated from left to right, each once.
//! - An assignment evaluates its target's indices, then its right side, and only then reads or
//!   writes the target.
//! - An `in` or `inout` argument is copied when it is evaluated. `out` and `inout` arguments are
//!   copied back after the call, from left to right, to the places that they named before it.
//! - `&&`, `||` and `?:` evaluate only the operands that decide the result.
//!
//! # Depth
//!
//! Nesting is bounded by the parser, except through the left operand of [`ExprKind::Binary`] and
//! through named constants: walk those with a loop.

mod code;
mod describe;
mod features;
pub(crate) mod fold;
mod intrinsics;
pub(crate) mod layout;
mod modes;
#[cfg(any(test, feature = "self-checks"))]
mod print;
mod spelling;
mod types;
mod usage;
#[cfg(any(test, feature = "self-checks"))]
mod validate;
mod variable;

pub(crate) use crate::language::{
    BinaryOp, Bits, Contents, Dim, Direction, Format, FormatTier, Image, ImageClass, Jump, Keyword,
    Keywords, Packing, Precision, Scalar, Storage, StructId, Type, UnaryOp,
};
pub(crate) use code::{Case, Expr, ExprKind, Function, List, Loop, Statement, Swizzle, Value};
pub(crate) use features::Features;
pub(crate) use intrinsics::{Intrinsic, IntrinsicOperand, Intrinsics};
pub(crate) use layout::Layout;
pub(crate) use modes::Modes;
pub(crate) use spelling::{Slot, Spelling, Spellings};
pub(crate) use types::{Array, Block, Length, Member, Struct, Types};
pub(crate) use usage::{Usage, VariableUse};
pub(crate) use variable::{Qualifiers, Variable};

use rustc_hash::FxHashMap;

use crate::language::builtins::BuiltInVariable;
use crate::language::{Stage, Version};
use crate::source::diagnostic::Span;
use crate::source::names::Names;

pub(crate) struct Module {
    pub stage: Stage,
    pub version: Version,
    /// The minor version of the SPIR-V to write.
    pub spirv: u8,
    pub modes: Modes,
    pub names: Names,
    pub types: Types,
    pub variables: Vec<Variable>,
    /// The variables of global scope, in the order of declaration.
    pub globals: Vec<VariableId>,
    pub functions: Vec<Function>,
    pub entry: FunctionId,
    /// Assignments to globals whose initialisers are not constant, until a pass moves them to the
    /// start of `main`.
    pub initializers: Vec<Statement>,
    pub exprs: Vec<Expr>,
    /// What [`List`]s point into.
    pub lists: Vec<ExprId>,
    /// What [`Value`]s point into.
    pub scalars: Vec<Bits>,
    pub strings: Vec<Box<str>>,
    pub intrinsics: Intrinsics,
    /// What is added to the bindings of each class of resources.
    pub binding_bases: [u32; 5],
    pub splits: FxHashMap<VariableId, SplitVariable>,
    pub spellings: Spellings,
}

/// An input, output or push-constant block that a pass has taken apart. The code goes on using the
/// whole, which lives in private memory.
#[derive(Default)]
pub(crate) struct SplitVariable {
    /// The variables that the outside sees in its place.
    pub parts: Vec<VariableId>,
    /// Assignments between the whole and its parts. Those of an output run after `main`, and others
    /// before it, if it uses the variable.
    pub copies: Vec<Statement>,
}

impl Module {
    pub fn new(stage: Stage, version: Version, names: Names) -> Self {
        Self {
            stage,
            version,
            spirv: 0,
            modes: Modes::default(),
            names,
            types: Types::default(),
            variables: Vec::with_capacity(32),
            globals: Vec::with_capacity(16),
            functions: Vec::new(),
            entry: FunctionId(0),
            initializers: Vec::new(),
            exprs: Vec::new(),
            lists: Vec::new(),
            scalars: Vec::new(),
            strings: Vec::new(),
            intrinsics: Intrinsics::default(),
            binding_bases: [0; 5],
            splits: FxHashMap::default(),
            spellings: Spellings::default(),
        }
    }

    pub fn add_expr(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId(self.exprs.len() as u32 - 1)
    }

    /// Adds a constant of a scalar type.
    pub fn add_scalar(&mut self, ty: Type, bits: Bits, span: Span) -> ExprId {
        let value = Some(Value(self.scalars.len() as u32));
        self.scalars.push(bits);
        self.add_expr(Expr { value, ..Expr::new(ExprKind::Constant, ty, span) })
    }

    pub fn add_list(&mut self, items: &[ExprId]) -> List {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(items);
        List { start, end: start + items.len() as u32 }
    }

    pub fn add_variable(&mut self, variable: Variable) -> VariableId {
        self.variables.push(variable);
        VariableId(self.variables.len() as u32 - 1)
    }

    pub fn add_global(&mut self, variable: Variable) -> VariableId {
        let is_in_heap = variable.qualifiers.is_in_heap;
        let id = self.add_variable(variable);
        if !is_in_heap {
            self.globals.push(id);
        }
        id
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// The layout of a variable's memory, if it has one.
    pub fn layout_of(&self, id: VariableId) -> Option<Layout> {
        let variable = &self[id];
        if variable.qualifiers.as_scalars {
            return Some(Layout {
                as_scalars: true,
                is_implicit: true,
                ..Layout::new(Packing::Scalar)
            });
        }
        let is_block =
            variable.storage.row().is_laid_out || matches!(variable.storage, Storage::Shared);
        if is_block && self.split(id).is_none() {
            Layout::of_block(&self.types, variable.ty)
        } else {
            None
        }
    }

    pub fn split(&self, id: VariableId) -> Option<&SplitVariable> {
        if self.splits.is_empty() { None } else { self.splits.get(&id) }
    }

    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.start as usize..list.end as usize]
    }

    /// The scalars of a constant, or the default ones of a specialization constant.
    pub fn value(&self, expr: ExprId) -> Option<&[Bits]> {
        let expr = &self[expr];
        let start = expr.value?.0 as usize;
        Some(&self.scalars[start..start + self.types.components(expr.ty) as usize])
    }

    /// The value of a scalar constant that specialization cannot change.
    pub fn literal(&self, expr: ExprId) -> Option<Bits> {
        match self[expr] {
            Expr {
                kind: ExprKind::Constant, ty: Type::Vector(_, 1), value: Some(value), ..
            } => Some(self.scalars[value.0 as usize]),
            _ => None,
        }
    }

    /// The value of a named constant that specialization cannot change.
    pub fn fixed_value(&self, id: VariableId) -> Option<ExprId> {
        let variable = &self[id];
        let is_fixed = matches!(variable.storage, Storage::Constant)
            && variable.qualifiers.constant_id.is_none();
        variable.initializer.filter(|&value| is_fixed && self[value].is_constant())
    }

    /// The expression that a chain of members, indices and swizzles starts from.
    pub fn place_start(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Member(base, _)
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _)
        | ExprKind::NonUniform(base) = self[expr].kind
        {
            expr = base;
        }
        expr
    }

    /// The variable that a chain of members, indices and swizzles starts from.
    pub fn root(&self, expr: ExprId) -> Option<VariableId> {
        match self[self.place_start(expr)].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The built-in variable that an expression names, by itself or as a member of its block.
    pub fn built_in_named(&self, expr: ExprId) -> Option<&'static BuiltInVariable> {
        match self[expr].kind {
            ExprKind::Variable(variable) => self[variable].qualifiers.built_in,
            ExprKind::Member(block, index) => {
                let Type::Struct(id) = self[block].ty else { return None };
                self.types[id].members[index as usize].qualifiers.built_in
            }
            _ => None,
        }
    }

    /// Where the crate is built with its self-checks, panics if `step` has broken an invariant.
    #[cfg_attr(not(any(test, feature = "self-checks")), expect(unused_variables))]
    pub fn self_check(&self, step: &str) {
        #[cfg(any(test, feature = "self-checks"))]
        if let Err(invariant) = self.validate() {
            panic!("after `{step}`, it does not hold that {invariant}\n{}", self.print());
        }
    }

    /// Whether it is an input or output that has a location.
    pub fn is_user_varying(&self, variable: &Variable) -> bool {
        variable.storage.is_varying()
            && variable.qualifiers.built_in.is_none()
            && !variable.qualifiers.is_spelled_built_in
            && self.types.block(variable.ty).is_none_or(|block| {
                let first = &block.members[0].qualifiers;
                first.built_in.is_none() && !first.is_spelled_built_in
            })
    }

    /// Whether it is an input of a geometry shader that is handed on, whole or in part, as it is.
    pub fn passes_through(&self, variable: &Variable) -> bool {
        let members = self.types.block(variable.ty).map_or(&[][..], |block| &block.members);
        variable.qualifiers.has(Keyword::Passthrough)
            || members.iter().any(|member| member.qualifiers.has(Keyword::Passthrough))
    }

    /// The variable's type without the array over vertices or primitives, and that over views.
    pub fn per_vertex_type(&self, variable: &Variable) -> Type {
        let ty = if variable.per_vertex { self.types.part(variable.ty, 0) } else { variable.ty };
        self.types.of_one_view(ty, &variable.qualifiers)
    }

    /// The name that the outside world knows a global by: its own, or its block's.
    pub fn public_name(&self, variable: &Variable) -> &str {
        let name = variable.name.or_else(|| self.types.block(variable.ty)?.name);
        name.map_or("", |name| self.names.text(name))
    }
}

macro_rules! handles {
    ($($handle:ident => $field:ident: $item:ty),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub(crate) struct $handle(pub u32);

        impl std::ops::Index<$handle> for Module {
            type Output = $item;

            #[inline(always)]
            fn index(&self, handle: $handle) -> &$item {
                &self.$field.as_slice()[handle.0 as usize]
            }
        }

        impl std::ops::IndexMut<$handle> for Module {
            #[inline(always)]
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$field.as_mut_slice()[handle.0 as usize]
            }
        }
    )*};
}

handles! {
    ExprId => exprs: Expr,
    VariableId => variables: Variable,
    FunctionId => functions: Function
}
