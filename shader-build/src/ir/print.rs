//! The IR as text, for tests and for the validator's complaints.
//!
//! It looks like GLSL in which every conversion is written out and every operation is in brackets.
//! A variable is its name and its number, and a `precise` operation has a `!` in front.

use std::fmt::Write;

use super::{
    Expr, ExprId, ExprKind, FunctionId, Keyword, List, Module, Statement, Type, VariableId, fold,
};

/// Deeper operands are left out, so that printing needs little stack.
const MAX_DEPTH: usize = 24;

impl Module {
    pub fn print(&self) -> String {
        let mut printer = Printer { module: self, text: String::new(), indent: 0 };
        for &global in &self.globals {
            printer.line(&format!("{};", self.print_declaration(global)));
            if let Some(split) = self.splits.get(&global) {
                let parts = split.parts.iter().map(|&part| self.print_declaration(part));
                printer.block(
                    &format!("split into {}", Vec::from_iter(parts).join(", ")),
                    &split.copies,
                );
            }
        }
        printer.statements(&self.initializers);
        for (id, function) in (0..).map(FunctionId).zip(&self.functions) {
            let Some(body) = &function.body else { continue };
            let parameters = function.parameters.iter().map(|&it| self.print_declaration(it));
            let head = format!(
                "{} {}({})",
                self.describe(function.result),
                self.print_function(id),
                Vec::from_iter(parameters).join(", ")
            );
            printer.block(&head, body);
        }
        printer.text
    }

    fn print_function(&self, id: FunctionId) -> String {
        format!("{}#{}", self.names.text(self[id].name), id.0)
    }

    fn print_variable(&self, id: VariableId) -> String {
        format!("{}#{}", self.public_name(&self[id]), id.0)
    }

    fn print_declaration(&self, id: VariableId) -> String {
        let variable = &self[id];
        let ty = self.describe(variable.ty);
        let mut text = format!("{:?} {ty} {}", variable.storage, self.print_variable(id));
        let qualifiers = &variable.qualifiers;
        let numbers = [
            ("set", qualifiers.set),
            ("binding", qualifiers.binding),
            ("location", qualifiers.location),
            ("index", qualifiers.index),
            ("constant_id", qualifiers.constant_id),
        ];
        for (name, number) in numbers {
            text.extend(number.map(|number| format!(" @{name}({number})")));
        }
        text.extend(variable.initializer.map(|value| format!(" = {}", self.print_expr(value))));
        text
    }

    pub fn print_expr(&self, id: ExprId) -> String {
        self.print_nested(id, MAX_DEPTH)
    }

    fn print_nested(&self, id: ExprId, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "...".into() };
        let Expr { kind, ty, keywords, .. } = self[id];
        let of = |operand| self.print_nested(operand, depth);
        let all = |list: List| Vec::from_iter(self.list(list).iter().map(|&it| of(it))).join(", ");
        let mark = if keywords.has(Keyword::Precise) { "!" } else { "" };
        match kind {
            ExprKind::Constant => self.print_constant(id),
            ExprKind::Zero => format!("{}{{}}", self.describe(ty)),
            ExprKind::String(index) => format!("{:?}", self.strings[index as usize]),
            ExprKind::Variable(variable) => self.print_variable(variable),
            ExprKind::Function(function) => self.print_function(function),
            ExprKind::Dereference(address) => format!("(*{})", of(address)),
            ExprKind::Member(base, index) => format!("{}.{index}", of(base)),
            ExprKind::Index(base, index) => format!("{}[{}]", of(base), of(index)),
            ExprKind::Swizzle(base, swizzle) => {
                let letters = swizzle.as_slice().iter().map(|&at| b"xyzw"[at as usize] as char);
                format!("{}.{}", of(base), String::from_iter(letters))
            }
            ExprKind::Length(base) => format!("{}.length()", of(base)),
            ExprKind::Unary(op, operand) => format!("{mark}({op:?} {})", of(operand)),
            ExprKind::Binary(op, a, b) => format!("{mark}({} {} {})", of(a), op.spelling(), of(b)),
            ExprKind::Convert(operand) => format!("({} as {})", of(operand), self.describe(ty)),
            ExprKind::Construct(list) => format!("{}({})", self.describe(ty), all(list)),
            ExprKind::Combine(a, b) => format!("{}({}, {})", self.describe(ty), of(a), of(b)),
            ExprKind::Conditional(a, b, c) => format!("({} ? {} : {})", of(a), of(b), of(c)),
            ExprKind::Assign(target, value) => format!("({} = {})", of(target), of(value)),
            ExprKind::Modify { op, target, operand, yields_old } => {
                let old = if yields_old { "old " } else { "" };
                format!("{mark}({old}{} {}= {})", of(target), op.spelling(), of(operand))
            }
            ExprKind::Sequence(list) => format!("({})", all(list)),
            ExprKind::Call(function, list) => {
                format!("{}({})", self.print_function(function), all(list))
            }
            ExprKind::BuiltIn(row, list) => format!("{mark}{}({})", row.name, all(list)),
            ExprKind::NonUniform(operand) => format!("nonuniformEXT({})", of(operand)),
        }
    }

    fn print_constant(&self, id: ExprId) -> String {
        let ty = self[id].ty;
        let (Some(scalar), Some(scalars)) = (ty.scalar(), self.value(id)) else {
            return format!("{}(...)", self.describe(ty));
        };
        let numbers = scalars.iter().map(|&bits| match scalar.is_float() {
            true => format!("{:?}", fold::real(scalar, bits)),
            false => fold::integer(scalar, bits).to_string(),
        });
        let numbers = Vec::from_iter(numbers).join(", ");
        match ty {
            Type::INT | Type::FLOAT => numbers,
            _ => format!("{}({numbers})", self.describe(ty)),
        }
    }
}

struct Printer<'a> {
    module: &'a Module,
    text: String,
    indent: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "{:1$}{line}", "", self.indent).expect("a string takes any text");
    }

    fn block(&mut self, head: &str, body: &[Statement]) {
        self.line(format!("{head} {{").trim_start());
        self.indent += 4;
        self.statements(body);
        self.indent -= 4;
        self.line("}");
    }

    fn statements(&mut self, statements: &[Statement]) {
        let module = self.module;
        let optional =
            |expr: Option<ExprId>| expr.map_or(String::new(), |it| module.print_expr(it));
        for statement in statements {
            match statement {
                Statement::Declare(id) => self.line(&format!("{};", module.print_declaration(*id))),
                Statement::Scope(body, _) => self.block("", body),
                Statement::Expr(expr) => self.line(&format!("{};", module.print_expr(*expr))),
                Statement::If { arms, otherwise, .. } => {
                    for (index, (condition, body)) in arms.iter().enumerate() {
                        let word = if index == 0 { "if" } else { "else if" };
                        self.block(&format!("{word} {}", module.print_expr(*condition)), body);
                    }
                    if !otherwise.is_empty() {
                        self.block("else", otherwise);
                    }
                }
                Statement::Switch { selector, cases, .. } => {
                    self.line(&format!("switch {}", module.print_expr(*selector)));
                    for case in cases {
                        let default = if case.is_default { " default" } else { "" };
                        self.block(&format!("case {:?}{default}", case.values), &case.body);
                    }
                }
                Statement::Loop(it) => {
                    let word = if it.tests_first { "for" } else { "do" };
                    let head =
                        format!("{word} ({}; {})", optional(it.condition), optional(it.step));
                    self.block(&head, &it.body);
                }
                Statement::Return(value, _) => self.line(&format!("return {};", optional(*value))),
                Statement::Jump(jump, _) => self.line(&format!("{jump:?};")),
            }
        }
    }
}
