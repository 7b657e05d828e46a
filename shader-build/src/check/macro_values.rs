//! The values of macros, for the generated Rust.
//!
//! They are checked as any expression is, but into a module of their own. So nothing that a macro
//! mentions can reach the shader's SPIR-V, and no mistake in one is reported.

use super::context::Context;
use super::scope::Meaning;
use super::{Checker, Settings};
use crate::ir::{ExprId, Length, Module, Qualifiers, Variable};
use crate::language::{Storage, Type, builtins};
use crate::preprocess::{Kind, Preprocessed, Token};
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;
use crate::syntax::ast::{Ast, Declaration, DeclarationKind, Item, Name};

/// The scalars of the shader's constants that all macros together may mention. Folding may read
/// each.
const SCALARS: u32 = 1 << 22;

/// What a name is in the shader.
#[derive(Clone, Copy)]
enum Global {
    Undeclared,
    /// A constant that specialization cannot change, with its value.
    Constant(ExprId),
    Other,
}

/// Gives each macro that is a constant, in the order of `source`, and the module that holds the
/// values. `source` and `ast` are those of [`Preprocessed::macros_as_declarations`]. The names of
/// `shader` are only lent.
pub(crate) fn macro_values(
    source: &Preprocessed,
    ast: &Ast,
    shader: &mut Module,
    settings: Settings,
) -> (Module, Vec<(Symbol, ExprId)>) {
    let globals = globals(shader);
    let names = std::mem::take(&mut shader.names);
    let mut cx = Context::new(Module::new(source.stage, source.version, names), settings);
    let mut checker = Checker::new(source, ast, &mut cx);
    checker.advance(Span::token(0));
    let mut values = Vec::new();
    let mut scalars_left = SCALARS;
    for item in &ast.items {
        if let Item::Declaration(Declaration { kind, span }) = item
            && let DeclarationKind::Variables { declarators, .. } = kind
            && let [declarator] = &declarators[..]
            && let Some(initializer) = declarator.initializer
            && let tokens = &source.tokens[span.start as usize + 2..=span.end as usize]
            && let Some(left) = scalars_left.checked_sub(scalars(tokens, shader, &globals))
            && tokens.windows(3).all(|three| checker.admit(three, shader, &globals))
        {
            scalars_left = left;
            if let Ok(value) = checker.value(initializer)
                && checker.cx.module[value].is_constant()
                && !checker.cx.log.has_failed
            {
                values.push((declarator.name.symbol, value));
            }
        }
        checker.cx.log.has_failed = false;
    }
    std::mem::swap(&mut shader.names, &mut cx.module.names);
    (cx.module, values)
}

fn scalars(tokens: &[Token], shader: &Module, globals: &[Global]) -> u32 {
    let names = tokens.iter().filter(|token| token.kind == Kind::Name);
    let of_name = |token: &Token| match globals[token.symbol.0 as usize] {
        Global::Constant(value) => shader.types.components(shader[value].ty),
        Global::Undeclared | Global::Other => 0,
    };
    names.map(of_name).fold(0, u32::saturating_add)
}

/// By symbol.
fn globals(shader: &Module) -> Vec<Global> {
    let mut globals = vec![Global::Undeclared; shader.names.len()];
    for function in &shader.functions {
        globals[function.name.0 as usize] = Global::Other;
    }
    for &id in &shader.globals {
        if let Some(name) = shader[id].name {
            globals[name.0 as usize] =
                shader.fixed_value(id).map_or(Global::Other, Global::Constant);
        }
    }
    globals
}

impl Checker<'_> {
    /// Whether the middle one of three tokens can be part of a constant. One of the shader's
    /// constants is copied when it is first met. Most macros that are no constants end here, before
    /// an error is worded.
    fn admit(&mut self, three: &[Token], shader: &Module, globals: &[Global]) -> bool {
        let Token { kind, symbol, .. } = three[1];
        if kind != Kind::Name || three[0].kind == Kind::Dot || self.scopes.get(symbol).is_some() {
            return true;
        }
        let module = &mut self.cx.module;
        match globals[symbol.0 as usize] {
            Global::Other => false,
            Global::Undeclared => {
                let text = module.names.text(symbol);
                let is_type = || builtins::type_named(text).is_some();
                match three[2].kind {
                    Kind::LeftParen => {
                        is_type() || builtins::functions_named(text).next().is_some()
                    }
                    Kind::LeftBracket => is_type(),
                    _ => matches!(text, "true" | "false"),
                }
            }
            Global::Constant(value) => {
                let Some(ty) = copy_type(shader[value].ty, shader, module) else { return false };
                let span = Span::default();
                let bits = shader.value(value).expect("a constant has a value");
                let initializer = Some(module.add_constant(ty, bits, span));
                let variable =
                    Variable::new(Some(symbol), span, ty, Storage::Constant, Qualifiers::default());
                let id = module.add_variable(Variable { initializer, ..variable });
                self.scopes.insert(Name { symbol, span }, Meaning::Variable(id));
                true
            }
        }
    }
}

/// `None` for anything but numbers, and arrays of them.
fn copy_type(ty: Type, from: &Module, to: &mut Module) -> Option<Type> {
    match (ty, from.types.length(ty)) {
        (Type::Vector(..) | Type::Matrix(..), _) => Some(ty),
        (Type::Array(id), Some(length @ Length::Fixed(_))) => {
            let element = copy_type(from.types[id].element, from, to)?;
            Some(to.types.array_of(element, length))
        }
        _ => None,
    }
}
