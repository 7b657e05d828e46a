//! The shapes of trees: source in, a fully bracketed spelling out.

use super::Parser;
use super::ast::{
    Ast, BinaryOp, DeclarationKind, ExprId, ExprKind, Item, Name, Statement, StatementKind,
};
use crate::preprocess::{Resolver, Settings, preprocess};
use crate::source::names::Names;

struct Tree {
    ast: Ast,
    names: Names,
}

impl Tree {
    fn of(body: &str) -> Self {
        let text = format!(
            "#version 460
             #extension GL_KHR_cooperative_matrix : enable
             #extension GL_EXT_nonuniform_qualifier : enable
             void main() {{ {body} }}"
        );
        let mut names = Names::default();
        let mut reports = Vec::new();
        let file = ("a.frag", text.as_str());
        let resolver: Resolver<'_> = &mut |_| Err(String::new());
        let source =
            preprocess(file, Settings::default(), resolver, &mut names, &mut Vec::new()).unwrap();
        let parsed = Parser::new(&source, &names, &mut reports)
            .and_then(|tokens| tokens.parse(&names, &mut reports));
        assert!(reports.is_empty(), "{body}: {}", reports[0].message);
        Self { ast: parsed.unwrap().0, names }
    }

    fn statements(&self, statements: &[Statement]) -> String {
        statements.iter().map(|statement| self.statement(statement)).collect::<Vec<_>>().join("; ")
    }

    fn statement(&self, statement: &Statement) -> String {
        match &statement.kind {
            StatementKind::Expr(id) => self.expr(*id),
            StatementKind::Compound(body) => format!("{{{}}}", self.statements(body)),
            StatementKind::Declaration(declaration) => match &declaration.kind {
                DeclarationKind::Variables { declarators, .. } => {
                    format!("variables/{}", declarators.len())
                }
                DeclarationKind::Qualifiers { names, .. } => format!("qualifiers/{}", names.len()),
                DeclarationKind::Prototype(prototype) => {
                    format!("prototype/{}", prototype.parameters.len())
                }
                _ => "declaration".to_owned(),
            },
            StatementKind::If { arms, otherwise, .. } => {
                let arms: Vec<_> =
                    arms.iter().map(|arm| &arm.1).chain(otherwise.as_deref()).collect();
                format!(
                    "if({})",
                    arms.into_iter().map(|arm| self.statement(arm)).collect::<Vec<_>>().join(" | ")
                )
            }
            _ => "statement".to_owned(),
        }
    }

    fn list(&self, ids: &[ExprId]) -> String {
        ids.iter().map(|&id| self.expr(id)).collect::<Vec<_>>().join(", ")
    }

    fn expr(&self, id: ExprId) -> String {
        let name = |name: &Name| self.names.text(name.symbol);
        let binary = |op: BinaryOp| {
            "* / % + - << >> < > <= >= == != & ^ | && ^^ ||".split(' ').nth(op as usize).unwrap()
        };
        match &self.ast.exprs[id.0 as usize].kind {
            ExprKind::Name(symbol) => self.names.text(*symbol).to_owned(),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Integer { value, unsigned, bits, .. } => {
                format!("{value}{}{bits}", if *unsigned { 'u' } else { 'i' })
            }
            ExprKind::Float { value, scalar } => format!("{value}f{}", scalar.width()),
            ExprKind::String(text) => format!("{text:?}"),
            ExprKind::Unary(op, operand) => {
                let form = "+_ -_ !_ ~_ ++_ --_ _++ _--".split(' ').nth(*op as usize).unwrap();
                format!("({})", form.replace('_', &self.expr(*operand)))
            }
            ExprKind::Binary(first, rest) => {
                rest.iter().fold(self.expr(*first), |left, &(op, right)| {
                    format!("({left} {} {})", binary(op), self.expr(right))
                })
            }
            &ExprKind::Assign(op, target, value) => {
                format!("({} {}= {})", self.expr(target), op.map_or("", binary), self.expr(value))
            }
            &ExprKind::Conditional(test, yes, no) => {
                format!("({} ? {} : {})", self.expr(test), self.expr(yes), self.expr(no))
            }
            ExprKind::IntrinsicId(value) => format!("id {}", self.expr(*value)),
            ExprKind::Comma(ids) | ExprKind::List(ids) | ExprKind::Intrinsic(_, ids) => {
                format!("<{}>", self.list(ids))
            }
            &ExprKind::Index(array, index) => format!("{}[{}]", self.expr(array), self.expr(index)),
            ExprKind::Field(value, field) => format!("{}.{}", self.expr(*value), name(field)),
            ExprKind::Method(value, method, ids) => {
                format!("{}->{}({})", self.expr(*value), name(method), self.list(ids))
            }
            ExprKind::Call(function, ids) => format!("{}({})", name(function), self.list(ids)),
            ExprKind::Construct(ty, ids) => {
                format!("new/{}({})", ty.dimensions.len(), self.list(ids))
            }
            ExprKind::NonUniform(value) => format!("nonuniform {}", self.expr(*value)),
        }
    }
}

#[track_caller]
fn parses(body: &str, expected: &str) {
    let tree = Tree::of(body);
    let [Item::Function { body, .. }] = &tree.ast.items[..] else { panic!("not one function") };
    assert_eq!(tree.statements(body), expected);
}

#[test]
fn operators_bind_by_precedence() {
    parses(
        "a || b ^^ c && d | e ^ f & g == h < i << j + k * l;",
        "(a || (b ^^ (c && (d | (e ^ (f & (g == (h < (i << (j + (k * l)))))))))))",
    );
    parses("a - b * c / d - e >= (f != g) % h;", "(((a - ((b * c) / d)) - e) >= ((f != g) % h))");
    parses("-~a.b[c]++ - --d;", "((-(~(a.b[c]++))) - (--d))");
    parses(
        "a = b >>= c ? d, e : f ? g : h = i, j;",
        "<(a = (b >>= (c ? <d, e> : (f ? g : (h = i))))), j>",
    );
}

#[test]
fn calls_and_constructors_are_told_from_indices() {
    parses("f(void); f((a, b), c).length(); a[b][c];", "f(); f(<a, b>, c)->length(); a[b][c]");
    parses("t[][n](a)[b]; coopmat<t, a, -b>(c) > d;", "new/2(a)[b]; (new/0(c) > d)");
    parses("nonuniformEXT(a).b; nonuniformEXT t c;", "nonuniform a.b; variables/1");
}

#[test]
fn literals_have_their_values() {
    parses("0, 017, 0xFFu, 3L, 4us, true;", "<0i32, 15i32, 255u32, 3i64, 4u16, true>");
    parses(
        "1., .5e1, 0.1, 0.1lf, 2.5hf, 1.0.x;",
        "<1f32, 5f32, 0.10000000149011612f32, 0.1f64, 2.5f16, 1f32.x>",
    );
    parses(r#""\x41\102\n\\\"";"#, r#""AB\n\\\"""#);
}

#[test]
fn statements_are_told_apart_without_knowing_types() {
    parses("a; a[n] b, c[n] = {d,}; struct S { t a; };", "a; variables/2; variables/0");
    parses(
        "precise a, b; t f(t, t[n] a); precision lowp t;",
        "qualifiers/2; prototype/2; declaration",
    );
    parses("if (a) if (b) c; else d; else if (e) { f; } else g;", "if(if(c | d) | {f} | g)");
}
