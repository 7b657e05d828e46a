//! Syntax tree to typed IR, in one pass. Everything that the language or Vulkan forbids is refused here.
//!
//! A mistake ends its expression or declarator and checking goes on with the next. A name whose declaration failed is
//! poisoned, so that its uses say nothing more.

mod access;
mod atomics;
mod blocks;
mod built_in_calls;
mod built_in_names;
mod call;
mod calls;
mod constructors;
mod conversions;
mod cooperative;
mod declarations;
mod expressions;
mod feedback;
mod functions;
mod implicit_sizes;
mod initializers;
mod interface;
mod layout_qualifiers;
mod locations;
mod modes;
mod nodes;
mod operators;
mod overloads;
mod places;
mod precision;
mod qualifiers;
mod redeclarations;
mod resources;
mod scope;
mod statements;
mod types;
mod varyings;

use rustc_hash::FxHashMap;

use crate::ir::{Contents, Module, Scalar, Type};
use crate::language::builtins::arithmetic_gate;
use crate::language::{Behavior, Dialect, Gate};
use crate::preprocess::{ExtensionLine, Preprocessed};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::{Names, Symbol};
use crate::syntax::ast::{Ast, Item};

/// The caller's choices that decide what is accepted.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The minor version of SPIR-V, if it is fixed. Otherwise it is the lowest that will do.
    pub spirv: Option<u8>,
    /// Whether a resource may lack a `binding`.
    pub auto_bindings: bool,
    /// Whether an input or output may lack a `location`.
    pub auto_locations: bool,
}

/// Proof that an error has been reported.
#[derive(Clone, Copy)]
struct Reported;

type Checked<T = ()> = Result<T, Reported>;

struct Checker<'a> {
    ast: &'a Ast,
    settings: Settings,
    reports: &'a mut Vec<Report>,
    failed: bool,
    dialect: Dialect,
    /// The `#extension` lines that are still ahead.
    extension_lines: &'a [ExtensionLine],
    /// The scalar types that the dialect can compute with.
    arithmetic: Contents,
    module: Module,
    scopes: scope::Scopes,
    /// The functions of each name, by its symbol.
    overloads: FxHashMap<u32, overloads::Overloads>,
    /// The function whose body is being checked.
    body: Option<statements::Body>,
    interface: interface::Interface,
    built_ins: built_in_names::Declared,
    implicit_sizes: implicit_sizes::Uses,
}

/// Returns the module unless it reports an error.
pub(crate) fn check(
    source: &Preprocessed,
    ast: &Ast,
    names: Names,
    settings: Settings,
    reports: &mut Vec<Report>,
) -> Option<Module> {
    let mut checker = Checker {
        ast,
        settings,
        reports,
        failed: false,
        dialect: Dialect::new(source.stage, source.version),
        extension_lines: &source.extensions,
        arithmetic: Contents::NONE,
        scopes: scope::Scopes::new(names.len()),
        module: Module::new(source.stage, source.version, names),
        overloads: FxHashMap::default(),
        body: None,
        interface: interface::Interface::default(),
        built_ins: built_in_names::Declared::default(),
        implicit_sizes: implicit_sizes::Uses::default(),
    };
    checker.module.exprs.reserve(ast.exprs.len() * 3 / 2);
    checker.module.spirv = settings.spirv.unwrap_or(0);
    checker.dialect_changed();
    checker.pragmas(&source.pragmas);
    for item in &ast.items {
        let _ = match item {
            Item::Declaration(declaration) => checker.declaration(declaration, &mut Vec::new()),
            Item::Function { prototype, body, end } => checker.function(prototype, body, *end),
            Item::Unparsed(names) => checker.unparsed(names),
        };
    }
    checker.finish();
    (!checker.failed).then_some(checker.module)
}

impl Checker<'_> {
    /// The rules about the shader as a whole. After an error they would mostly repeat it.
    fn finish(&mut self) {
        if self.failed {
            return;
        }
        self.advance(Span::token(u32::MAX));
        let Ok(entry) = self.entry_point() else { return };
        self.module.entry = entry;
        let _ = self.check_call_graph();
        self.check_reached_functions();
        self.drop_broken_read_only();
        if self.finish_modes().is_ok() && self.finish_implicit_sizes().is_ok() {
            let _ = self.check_block_layouts();
            let _ = self.assign_locations();
            let _ = self.finish_feedback();
        }
    }

    /// Obeys the `#extension` lines before a place.
    fn advance(&mut self, to: Span) {
        while let [line, rest @ ..] = self.extension_lines
            && line.at <= to.start
        {
            self.dialect.set(line.extension, line.behavior);
            self.extension_lines = rest;
            self.dialect_changed();
        }
    }

    fn dialect_changed(&mut self) {
        self.arithmetic = Contents::NONE;
        for scalar in Scalar::ALL {
            if arithmetic_gate(scalar).is_provided(&self.dialect) {
                self.arithmetic = self.arithmetic.or(Contents::scalar(scalar));
            }
        }
    }

    /// Admits the use of a feature, or says what it needs. `what` is the subject of that sentence.
    fn require(&mut self, gate: &Gate, span: Span, what: impl FnOnce(&Self) -> String) -> Checked {
        if gate.spirv <= self.module.spirv
            && gate.stages.has(self.dialect.stage)
            && gate.is_core(&self.dialect)
        {
            return Ok(());
        }
        let what = what(self);
        self.require_beyond_core(gate, span, &what)
    }

    fn require_beyond_core(&mut self, gate: &Gate, span: Span, what: &str) -> Checked {
        if !gate.is_open(&self.dialect) {
            return self.fail(span, format!("{what} {}", gate.obstacle(&self.dialect)));
        }
        let with = |behavior| {
            gate.extensions.iter().find(|&&extension| self.dialect.behavior(extension) == behavior)
        };
        if let (false, None, Some(extension)) =
            (gate.is_core(&self.dialect), with(Behavior::Enable), with(Behavior::Warn))
        {
            self.report(Report::glslc_warning(span, format!("{what} uses {}", extension.name())));
        }
        if self.settings.spirv.is_some_and(|highest| highest < gate.spirv) {
            let target = if gate.spirv <= 3 { "vulkan1.1" } else { "vulkan1.2" };
            let report = Report::error(span, format!("{what} needs SPIR-V 1.{}", gate.spirv));
            return Err(
                self.report(report.help(format!("raise the target to `{target}` or later")))
            );
        }
        self.module.spirv = self.module.spirv.max(gate.spirv);
        Ok(())
    }

    fn report(&mut self, report: Report) -> Reported {
        self.failed |= report.is_error;
        self.reports.push(report);
        Reported
    }

    fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.report(Report::error(span, message)))
    }

    /// Fails with a fixed message if `is_wrong`.
    fn refuse(&mut self, is_wrong: bool, span: Span, message: &str) -> Checked {
        if is_wrong { self.fail(span, message) } else { Ok(()) }
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.module.names.text(symbol)
    }

    /// A name as messages show it.
    fn quoted(&self, symbol: Symbol) -> String {
        format!("`{}`", self.text(symbol))
    }

    /// A type as messages show it.
    fn shown(&self, ty: Type) -> String {
        format!("`{}`", self.module.describe(ty))
    }

    fn contents(&self, ty: Type) -> Contents {
        self.module.types.contents(ty)
    }
}
