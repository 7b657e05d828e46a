//! Functions, statements and expressions.

use spirv::{FunctionControl, LoopControl, SelectionControl};

use super::{
    BinaryOp, Bits, ExprId, FunctionId, Jump, Keywords, Module, Precision, Type, UnaryOp,
    VariableId,
};
use crate::language::builtins::BuiltInFunction;
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;

pub(crate) struct Function {
    pub name: Symbol,
    pub span: Span,
    /// The closing brace of its body.
    pub end: Span,
    pub result: Type,
    pub result_precision: Precision,
    /// Whether the result is declared `precise` or `nonuniformEXT`.
    pub result_keywords: Keywords,
    pub control: FunctionControl,
    pub parameters: Vec<VariableId>,
    /// `None` for a prototype. The entry point reaches none of those.
    pub body: Option<Vec<Statement>>,
    /// Each call in the body. There are no cycles.
    pub calls: Vec<(FunctionId, Span)>,
    /// The expressions of its `return` statements.
    pub results: Vec<ExprId>,
}

impl Function {
    /// One without qualifiers, for a pass to add.
    pub fn new(
        name: Symbol,
        span: Span,
        result: Type,
        parameters: Vec<VariableId>,
        body: Vec<Statement>,
    ) -> Self {
        Self {
            name,
            span,
            end: span,
            result,
            result_precision: Precision::None,
            result_keywords: Keywords::NONE,
            control: FunctionControl::NONE,
            parameters,
            body: Some(body),
            calls: Vec::new(),
            results: Vec::new(),
        }
    }
}

/// Every list of statements is a scope, except that the cases of a `switch` share one.
pub(crate) enum Statement {
    /// Brings a local variable or constant into scope. A variable's initialiser is an assignment
    /// that follows. A pass's temporaries need none.
    Declare(VariableId),
    /// Statements in braces, or a loop together with what its header declares.
    Scope(Vec<Statement>, Span),
    Expr(ExprId),
    If {
        arms: Vec<(ExprId, Vec<Statement>)>,
        otherwise: Vec<Statement>,
        control: SelectionControl,
    },
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
        control: SelectionControl,
    },
    Loop(Box<Loop>),
    Return(Option<ExprId>, Span),
    Jump(Jump, Span),
}

impl Statement {
    /// Visits each statement of a block, and then those inside it.
    pub fn walk(block: &mut [Self], visit: &mut dyn FnMut(&mut Self)) {
        for statement in block {
            visit(statement);
            match statement {
                Self::If { arms, otherwise, .. } => {
                    arms.iter_mut().for_each(|(_, body)| Self::walk(body, visit));
                    Self::walk(otherwise, visit);
                }
                Self::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| Self::walk(&mut case.body, visit));
                }
                Self::Loop(it) => Self::walk(&mut it.body, visit),
                Self::Scope(body, _) => Self::walk(body, visit),
                Self::Declare(_) | Self::Expr(_) | Self::Return(..) | Self::Jump(..) => {}
            }
        }
    }

    /// Whether it is more than declarations and braces.
    pub fn has_code(&self) -> bool {
        match self {
            Self::Declare(_) => false,
            Self::Scope(body, _) => body.iter().any(Self::has_code),
            Self::Expr(_)
            | Self::If { .. }
            | Self::Switch { .. }
            | Self::Loop(_)
            | Self::Return(..)
            | Self::Jump(..) => true,
        }
    }
}

/// A run of labels and the statements after it, which fall through into the next case.
#[derive(Default)]
pub(crate) struct Case {
    pub values: Vec<Bits>,
    pub is_default: bool,
    pub body: Vec<Statement>,
}

pub(crate) struct Loop {
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Vec<Statement>,
    /// False for `do`, which has no step.
    pub tests_first: bool,
    /// Each hint with its operand, in the order of their bits.
    pub controls: Vec<(LoopControl, Option<u32>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// Set for a constant, and for a specialization constant, whose default it is.
    pub value: Option<Value>,
    pub precision: Precision,
    /// `nonuniformEXT`, `precise`, and the memory qualifiers of what the expression names.
    pub keywords: Keywords,
    /// Whether it names memory: a variable or a dereference, or a part of one.
    pub is_place: bool,
}

impl Expr {
    /// One that is not constant and has no qualifiers.
    #[inline(always)]
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self {
            kind,
            ty,
            span,
            value: None,
            precision: Precision::None,
            keywords: Keywords::NONE,
            is_place: false,
        }
    }

    /// The same, for one that names memory.
    pub fn place(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { is_place: true, ..Self::new(kind, ty, span) }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, ExprKind::Constant)
    }

    pub fn is_specialized(&self) -> bool {
        self.value.is_some() && !self.is_constant()
    }
}

/// Where a constant's scalars start in [`Module::scalars`]: members and elements in order, and
/// matrices by column.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Value(pub u32);

#[derive(Clone, Copy)]
pub(crate) struct List {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Swizzle {
    pub components: [u8; 4],
    pub len: u8,
}

impl Swizzle {
    pub fn as_slice(&self) -> &[u8] {
        &self.components[..self.len as usize]
    }
}

#[derive(Clone, Copy)]
pub(crate) enum ExprKind {
    Constant,
    /// The initialiser `{}`.
    Zero,
    /// An index into [`Module::strings`].
    String(u32),
    Variable(VariableId),
    /// A function for a built-in one to call. Its parameters are all `in`.
    Function(FunctionId),
    /// The block that a reference points to.
    Dereference(ExprId),
    Member(ExprId, u32),
    /// The base is no swizzle.
    Index(ExprId, ExprId),
    /// The base is a vector of two or more components, and no swizzle.
    Swizzle(ExprId, Swizzle),
    /// Of a run-time array or a cooperative matrix.
    Length(ExprId),
    /// `-`, `!` or `~`.
    Unary(UnaryOp, ExprId),
    /// A scalar operand stays scalar. What is added to a reference is a `uint64_t` count of bytes.
    Binary(BinaryOp, ExprId, ExprId),
    /// To another component type of the same shape, or between addresses and integers.
    Convert(ExprId),
    /// From arguments that have the result's component type, or exactly the types of its members or
    /// elements.
    Construct(List),
    /// A texture and a sampler. Only ever the argument of a built-in function.
    Combine(ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// `target op= operand`, `++` and `--`.
    Modify {
        op: BinaryOp,
        target: ExprId,
        operand: ExprId,
        yields_old: bool,
    },
    Sequence(List),
    /// An `out` argument may differ from its parameter in component type.
    Call(FunctionId, List),
    BuiltIn(&'static BuiltInFunction, List),
    NonUniform(ExprId),
}

impl Module {
    /// Visits every statement of every function, each before those inside it.
    pub fn walk_statements_mut(&mut self, mut visit: impl FnMut(&mut Statement)) {
        for body in self.functions.iter_mut().filter_map(|function| function.body.as_mut()) {
            Statement::walk(body, &mut visit);
        }
    }

    pub fn for_each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        match kind {
            ExprKind::Constant
            | ExprKind::Zero
            | ExprKind::String(_)
            | ExprKind::Variable(_)
            | ExprKind::Function(_) => {}
            ExprKind::Dereference(a)
            | ExprKind::Member(a, _)
            | ExprKind::Swizzle(a, _)
            | ExprKind::Length(a)
            | ExprKind::Unary(_, a)
            | ExprKind::Convert(a)
            | ExprKind::NonUniform(a) => visit(a),
            ExprKind::Index(a, b)
            | ExprKind::Binary(_, a, b)
            | ExprKind::Combine(a, b)
            | ExprKind::Assign(a, b)
            | ExprKind::Modify { target: a, operand: b, .. } => {
                visit(a);
                visit(b);
            }
            ExprKind::Conditional(a, b, c) => [a, b, c].into_iter().for_each(visit),
            ExprKind::Construct(list)
            | ExprKind::Sequence(list)
            | ExprKind::Call(_, list)
            | ExprKind::BuiltIn(_, list) => {
                self.list(list).iter().copied().for_each(visit);
            }
        }
    }
}
