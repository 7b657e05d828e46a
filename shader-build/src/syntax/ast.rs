//! The syntax tree. It knows no types: `vec4` and `Light` are both names here, and a constructor is
//! a call.
//!
//! Long is not deep: runs of binary operators, commas and `else if`s are lists. What does nest is
//! bounded by the parser, so later phases may recurse over it.

pub(crate) use super::short_list::ShortList;
pub(crate) use crate::language::{
    BinaryOp, IntrinsicKind, Jump, Keyword, Scalar, Template, UnaryOp,
};
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;

#[derive(Default)]
pub(crate) struct Ast {
    pub items: Vec<Item>,
    pub exprs: Vec<Expr>,
}

pub(crate) enum Item {
    Declaration(Declaration),
    /// `end` is the closing brace.
    Function {
        prototype: Prototype,
        body: Vec<Statement>,
        end: Span,
    },
    /// Code with a syntax error, which has been reported, and the names that it may have declared.
    /// Where only a function's body is at fault, its prototype comes before this as a declaration.
    Unparsed(Vec<Name>),
}

#[derive(Clone, Copy)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

pub(crate) struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
}

pub(crate) enum DeclarationKind {
    /// `const float a = 1.0, b[2];`. Without declarators for `struct S { .. };`.
    Variables {
        ty: QualifiedType,
        declarators: Vec<Declarator>,
    },
    /// `uniform Camera { .. } camera;`. The instance has no initialiser.
    Block {
        qualifiers: Vec<Qualifier>,
        name: Name,
        members: Vec<Members>,
        instance: Option<Declarator>,
    },
    Prototype(Prototype),
    /// `precision highp float;`
    Precision {
        precision: Keyword,
        ty: TypeSpecifier,
    },
    /// Qualifiers with no type: `layout(local_size_x = 8) in;`, `invariant gl_Position, uv;`,
    /// `layout(buffer_reference) buffer Node;`. The name may also turn out to be a type, as in
    /// `const int;`.
    Qualifiers {
        qualifiers: Vec<Qualifier>,
        names: Vec<Name>,
        attributes: Vec<Attribute>,
    },
}

pub(crate) struct QualifiedType {
    pub qualifiers: Vec<Qualifier>,
    pub specifier: TypeSpecifier,
}

pub(crate) struct TypeSpecifier {
    pub base: BaseType,
    /// Outermost first, as written.
    pub dimensions: Vec<Dimension>,
    pub span: Span,
}

pub(crate) enum BaseType {
    Named(Name),
    Struct {
        name: Option<Name>,
        members: Vec<Members>,
    },
    /// The `{ .. }` of a block that is defined as a member of another.
    Block(Vec<Members>),
    /// `vector<float, 8>`. There is at least one argument, and a type among them is a name.
    Template(Template, Vec<ExprId>),
    /// `spirv_type(..)`, with an [`ExprKind::Intrinsic`].
    Intrinsic(ExprId),
}

#[derive(Clone, Copy)]
pub(crate) struct Dimension {
    pub size: Option<ExprId>,
    pub span: Span,
}

/// One line of a struct or block. Its declarators have no initialisers.
pub(crate) struct Members {
    pub ty: QualifiedType,
    pub declarators: Vec<Declarator>,
}

pub(crate) struct Declarator {
    pub name: Name,
    pub dimensions: Vec<Dimension>,
    pub initializer: Option<ExprId>,
}

pub(crate) struct Prototype {
    pub result: QualifiedType,
    pub name: Name,
    /// As written: `(void)` is one unnamed parameter.
    pub parameters: Vec<Parameter>,
    /// From before and after the prototype.
    pub attributes: Vec<Attribute>,
}

pub(crate) struct Parameter {
    pub ty: QualifiedType,
    pub name: Option<Name>,
    pub dimensions: Vec<Dimension>,
}

/// One entry of `[[unroll, dependency_length(4)]]`.
pub(crate) struct Attribute {
    pub name: Name,
    pub arguments: Vec<ExprId>,
}

#[derive(Clone, Copy)]
pub(crate) enum Qualifier {
    Keyword(Keyword, Span),
    /// One entry of a `layout(..)` list. The keyword `shared` is a name here.
    Layout(Name, Option<ExprId>),
    /// `spirv_decorate(..)` and its kin, with an [`ExprKind::Intrinsic`].
    Intrinsic(ExprId, Span),
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(crate) enum StatementKind {
    Empty,
    Expr(ExprId),
    Declaration(Box<Declaration>),
    Compound(Vec<Statement>),
    /// `if .. else if .. else ..`, with one arm for each condition.
    If {
        arms: Vec<(ExprId, Statement)>,
        otherwise: Option<Box<Statement>>,
        attributes: Vec<Attribute>,
    },
    Switch {
        selector: ExprId,
        body: Vec<Statement>,
        attributes: Vec<Attribute>,
    },
    /// `case value:`, or `default:`. The grammar takes it wherever a statement may stand.
    Label(Option<ExprId>),
    Loop(Box<Loop>),
    Return(Option<ExprId>),
    Jump(Jump),
}

/// `for`, `while` and `do`.
pub(crate) struct Loop {
    pub init: Option<Statement>,
    pub condition: Option<Condition>,
    pub step: Option<ExprId>,
    pub body: Statement,
    /// False for `do`.
    pub tests_first: bool,
    pub attributes: Vec<Attribute>,
}

pub(crate) enum Condition {
    Expr(ExprId),
    /// `while (bool more = next())`. The declarator has an initialiser.
    Declaration(QualifiedType, Declarator),
}

/// An index into [`Ast::exprs`].
#[derive(Clone, Copy)]
pub(crate) struct ExprId(pub u32);

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Parentheses leave no node.
pub(crate) enum ExprKind {
    Name(Symbol),
    Bool(bool),
    /// The digits' value, not yet checked against the range of the suffix's type.
    Integer {
        value: u64,
        unsigned: bool,
        bits: u8,
    },
    /// Rounded once, from the digits: to `f32` for a `float`, else to `f64`.
    Float {
        value: f64,
        scalar: Scalar,
    },
    /// With its escapes resolved.
    String(Box<str>),
    Unary(UnaryOp, ExprId),
    /// `first op operand op operand ..`, applied from left to right. Precedence is settled: an
    /// operand is itself a `Binary` only where it binds tighter or stood in parentheses.
    Binary(ExprId, ShortList<(BinaryOp, ExprId)>),
    /// `target = value`, or `target op= value`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(Vec<ExprId>),
    Index(ExprId, ExprId),
    /// A member or a swizzle.
    Field(ExprId, Name),
    /// `value.length()`
    Method(ExprId, Name, Vec<ExprId>),
    /// A function or constructor called by a plain name. `f(void)` has no arguments.
    Call(Name, ShortList<ExprId>),
    /// A constructor whose type has dimensions or arguments: `float[](..)`, `coopmat<..>(..)`.
    Construct(Box<TypeSpecifier>, Vec<ExprId>),
    /// `nonuniformEXT(value)`
    NonUniform(ExprId),
    /// `spirv_type(..)` or one of its kin. An entry `name = [a, b]` is an assignment of a list.
    Intrinsic(IntrinsicKind, Vec<ExprId>),
    /// `spirv_id value`, as an entry of the above.
    IntrinsicId(ExprId),
    /// `{ a, b }`, only as an initialiser or inside another list. May be empty.
    List(Vec<ExprId>),
}
