//! The pieces of SPIR-V that a shader spells by their numbers. Nothing is known of what they do.

use rustc_hash::FxHashMap;

use super::{ExprId, FunctionId, Type};
use crate::language::{IntrinsicId, IntrinsicKind};
use crate::source::diagnostic::Span;

pub(crate) struct Intrinsic {
    pub kind: IntrinsicKind,
    pub span: Span,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    /// The extended instruction set, or an empty name for the core.
    pub set: String,
    /// The opcode, the mode, the decoration or the storage class.
    pub number: u32,
    pub operands: Vec<IntrinsicOperand>,
    /// The one before it among the qualifiers of a declaration.
    pub previous: Option<IntrinsicId>,
}

#[derive(PartialEq)]
pub(crate) enum IntrinsicOperand {
    Word(u32),
    Text(String),
    /// A constant, a specialization constant or a global variable.
    Value(ExprId),
    Type(Type),
}

#[derive(Default)]
pub(crate) struct Intrinsics {
    pub all: Vec<Intrinsic>,
    /// The last one among the qualifiers of each function's result.
    pub of_functions: FxHashMap<FunctionId, IntrinsicId>,
}

impl Intrinsic {
    pub fn new(kind: IntrinsicKind, span: Span) -> Self {
        Self {
            kind,
            span,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            set: String::new(),
            number: 0,
            operands: Vec::new(),
            previous: None,
        }
    }
}

impl Intrinsics {
    pub fn add(&mut self, intrinsic: Intrinsic) -> IntrinsicId {
        self.all.push(intrinsic);
        IntrinsicId(self.all.len() as u32 - 1)
    }

    pub fn get(&self, id: IntrinsicId) -> &Intrinsic {
        &self.all[id.0 as usize]
    }

    /// Those of one declaration, from its last.
    pub fn chain(&self, last: Option<IntrinsicId>) -> impl Iterator<Item = &Intrinsic> {
        std::iter::successors(last.map(|id| self.get(id)), |it| it.previous.map(|id| self.get(id)))
    }

    /// The instruction among those of one declaration.
    pub fn instruction(&self, last: Option<IntrinsicId>) -> Option<&Intrinsic> {
        self.chain(last).find(|it| it.kind == IntrinsicKind::Instruction)
    }

    /// The instruction that a call of the function stands for, if it has one and so no body.
    pub fn instruction_of(&self, function: FunctionId) -> Option<&Intrinsic> {
        if self.all.is_empty() {
            None
        } else {
            self.instruction(self.of_functions.get(&function).copied())
        }
    }
}
