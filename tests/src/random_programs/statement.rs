//! Statements. Every loop counts its rounds in a variable that nothing else writes.
//!
//! Whatever keeps a statement well defined is on its first line, so a failing program can be shrunk
//! by deleting lines and blocks.

use super::expression::Level;
use super::generator::{Effects, Generator, Mutability, Repairs};
use super::types::{INT, Type, UINT};

/// Where a statement stands.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The result of the function.
    pub result: Option<&'a Type>,
    pub nesting: usize,
    pub can_break: bool,
    pub can_continue: bool,
}

const MAX_NESTING: usize = 4;

impl Context<'_> {
    fn line(self, text: &str) -> String {
        format!("{}{text}\n", "    ".repeat(self.nesting))
    }
}

impl Generator {
    /// Up to `count` statements, and then calls that report the variables from `first_local` on,
    /// before they go out of scope.
    pub fn statements(&mut self, context: Context<'_>, count: usize, first_local: usize) -> String {
        let mut text = String::new();
        for index in 0..count {
            if index == 0 || self.budget > 0 {
                text += &self.statement(context);
            }
        }
        text + &self.see_variables(context, first_local)
    }

    pub fn see_variables(&mut self, context: Context<'_>, first: usize) -> String {
        let seen = self.variables[first..]
            .iter()
            .filter(|variable| variable.mutability == Mutability::Writable);
        let seen: Vec<_> =
            seen.map(|variable| (variable.name.clone(), variable.ty.clone())).collect();
        seen.iter().map(|(name, ty)| context.line(&(self.see(name, ty) + ";"))).collect()
    }

    /// Generates a full expression, of a random depth. Nothing before it is unordered with it.
    pub fn full<T>(&mut self, generate: impl FnOnce(&mut Self, u32) -> T) -> T {
        self.unordered = Effects::default();
        let depth = self.rng.u32(1..5);
        generate(self, depth)
    }

    pub fn return_statement(&mut self, context: Context<'_>) -> String {
        let value = context.result.map(|ty| self.full(|this, depth| this.stored(ty, depth)));
        context.line(&value.map_or("return;".to_owned(), |value| format!("return {value};")))
    }

    fn statement(&mut self, context: Context<'_>) -> String {
        match self.rng.u32(..if context.nesting < MAX_NESTING { 20 } else { 13 }) {
            0..3 => self.simple(context, Self::declaration),
            3..9 => self.simple(context, Self::side_effect),
            9..12 => self.simple(context, |this, depth| {
                let ty = if this.rng.bool() { this.used_type() } else { this.numeric_type() };
                let value = this.expression(&ty, depth + 1);
                this.see(&value.text, &ty)
            }),
            12 if context.nesting > 1 => {
                let condition = self.full(Self::condition).text;
                context.line(&format!("if ({condition}) {}", self.jump(context).trim()))
            }
            12..16 => self.selection(context),
            16..19 => self.iteration(context),
            _ => self.switch(context),
        }
    }

    fn simple(
        &mut self,
        context: Context<'_>,
        generate: impl FnOnce(&mut Self, u32) -> String,
    ) -> String {
        self.repairs = Some(Repairs::default());
        let text = self.full(generate);
        context.line(&format!("{text};{}", self.repairs.take().unwrap_or_default().text))
    }

    fn declaration(&mut self, depth: u32) -> String {
        let ty = if self.rng.bool() { self.used_type() } else { self.any_type(12) };
        let value = self.initializer(&ty, depth);
        // The variable may take the name of a global, which its initializer can still use. It must
        // not while a repair is queued, since that statement may name the global.
        let index = self.rng.usize(..self.variables.len());
        let hides = self.variables[index].name.starts_with('g')
            && self
                .variables
                .iter()
                .filter(|other| other.name == self.variables[index].name)
                .count()
                == 1
            && self.repairs.as_ref().is_some_and(|repairs| repairs.variables == 0);
        let name = if hides { self.variables[index].name.clone() } else { self.fresh_name("v") };
        let (qualifier, mutability) = if self.one_in(6) {
            ("const ", Mutability::ReadOnly)
        } else {
            ("", Mutability::Writable)
        };
        self.declare(&name, &ty, mutability);
        format!("{qualifier}{} = {value}", self.declarator(&name, &ty))
    }

    fn initializer(&mut self, ty: &Type, depth: u32) -> String {
        if ty.components() == 1 || !self.one_in(4) {
            return self.stored(ty, depth);
        }
        let parts: Vec<_> =
            ty.parts().iter().map(|(_, part)| self.initializer(part, depth / 2)).collect();
        format!("{{ {} }}", parts.join(", "))
    }

    fn jump(&mut self, context: Context<'_>) -> String {
        match self.rng.u32(..5) {
            0..2 if context.can_continue => context.line("continue;"),
            0..4 if context.can_break => context.line("break;"),
            // Returns from the main work stay rare, or little of it would run.
            _ if context.result.is_none() && !self.one_in(3) => context.line(";"),
            _ => self.return_statement(context),
        }
    }

    /// The lines between braces. They may end in a jump, with or without dead code after it.
    fn block(&mut self, context: Context<'_>) -> String {
        let inner = Context { nesting: context.nesting + 1, ..context };
        let first_local = self.variables.len();
        let count = self.rng.usize(1..4);
        let mut text = self.statements(inner, count, first_local);
        if context.nesting > 1 && self.one_in(6) {
            text += &self.jump(inner);
            if self.one_in(3) {
                text += &self.simple(inner, Self::side_effect);
            }
        }
        self.variables.truncate(first_local);
        text
    }

    fn selection(&mut self, context: Context<'_>) -> String {
        let mut text = context.line(&format!("if ({}) {{", self.full(Self::condition).text))
            + &self.block(context);
        if self.one_in(5) {
            text += &(context
                .line(&format!("}} else if ({}) {{", self.full(Self::condition).text))
                + &self.block(context));
        }
        if self.rng.bool() {
            text += &(context.line("} else {") + &self.block(context));
        }
        text + &context.line("}")
    }

    fn iteration(&mut self, context: Context<'_>) -> String {
        let i = self.fresh_name("i");
        let rounds = self.rng.u32(2..4);
        let outer = self.variables.len();
        self.declare(&i, &INT.vector(1), Mutability::ReadOnly);
        let also = |this: &mut Self, joint: &str, generate: fn(&mut Self, u32) -> String| {
            if this.rng.bool() { format!("{joint}{}", this.full(generate)) } else { String::new() }
        };
        let and = |this: &mut Self| {
            also(this, " && ", |this, depth| this.condition(depth).above(Level::And))
        };
        let (head, tail) = match self.rng.u32(..7) {
            0..3 => {
                let and = and(self);
                let step = also(self, ", ", Self::side_effect);
                (format!("for (int {i} = 0; {i} < {rounds}{and}; ++{i}{step}) {{"), "}".to_owned())
            }
            3 => (format!("int {i} = 0; while ({i}++ < {rounds}{}) {{", and(self)), "}".to_owned()),
            4 => (
                format!("int {i} = {rounds}; while (bool more = {i}-- > 0{}) {{", and(self)),
                "}".to_owned(),
            ),
            5 => (format!("int {i} = 0; for (;;) {{ if (++{i} > {rounds}) break;"), "}".to_owned()),
            _ => (
                format!("int {i} = 0; do {{"),
                format!("}} while (++{i} < {rounds}{});", and(self)),
            ),
        };
        let body = self.block(Context { can_break: true, can_continue: true, ..context });
        self.variables.truncate(outer);
        context.line(&head) + &body + &context.line(&tail)
    }

    fn switch(&mut self, context: Context<'_>) -> String {
        let scalar = self.pick(&[INT, UINT]);
        let selector =
            self.full(|this, depth| this.expression(&scalar.vector(1), depth)).at(Level::BitAnd);
        let mut labels: Vec<_> =
            (0..4).map(|value| format!("case {}:", scalar.literal(value))).collect();
        labels.push("default:".to_owned());
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..5));
        let inner = Context { can_break: true, ..context };
        let mut text = context.line(&format!("switch ({selector} & {}) {{", scalar.literal(3)));
        for (index, label) in labels.iter().enumerate() {
            if index + 1 < labels.len() && self.one_in(4) {
                text += &context.line(label);
            } else {
                text += &(context.line(&format!("{label} {{")) + &self.block(inner));
                // glslc refuses a last case that holds nothing but constants.
                text += &context.line(if self.one_in(3) { "} trace++;" } else { "} break;" });
            }
        }
        text + &context.line("}")
    }
}
