//! Syntax tree to typed IR, in one pass. Everything that GLSL or Vulkan forbids is refused here.
//!
//! The [`Checker`] walks the tree and looks names up. It hands the operands that it has checked to
//! rules that know neither the tree nor the scopes: plain functions over a [`Context`], or over
//! just the dialect or the module. When the walk is done, the rules of [`interface`] judge the
//! shader as a whole.
//!
//! A mistake ends its expression or declarator, and checking goes on with the next. A name whose
//! declaration failed is poisoned, so that its uses say nothing more.

mod call;
mod context;
mod decl;
mod expr;
mod flow;
mod heap_layout;
mod interface;
mod log;
mod macro_values;
mod scope;
mod stmt;
mod types;

use rustc_hash::FxHashMap;

use crate::ir::Module;
use crate::preprocess::{ExtensionLine, Preprocessed};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::Names;
use crate::syntax::ast::{Ast, Item};
use call::overloads::Overloads;
use context::Context;
use decl::blocks::Blocks;
use decl::built_ins::Mentioned;
use decl::outputs::OutputDefaults;
use decl::stage_modes::apply_pragmas;
use decl::storage::Claims;
use flow::Flow;
use interface::implicit_sizes::ImplicitSizes;
pub(crate) use macro_values::macro_values;
use scope::Scopes;

/// The caller's choices that decide what is accepted.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The minor version of SPIR-V, if it is fixed. Otherwise it is the lowest that will do.
    pub spirv: Option<u8>,
    /// Whether the target is wgpu's, which cannot be raised. It changes only a message.
    pub is_for_wgpu: bool,
    /// Whether a resource may lack a `binding`.
    pub auto_bindings: bool,
    /// Whether an input or output may lack a `location`.
    pub auto_locations: bool,
}

impl Settings {
    /// The error for something that needs a later minor version of SPIR-V than the fixed one.
    pub fn target_too_low(self, what: &str, spirv: u8, span: Span) -> Report {
        let help = match spirv {
            ..=3 => "raise the target to `vulkan1.1` or later",
            _ if self.is_for_wgpu => "the target is `wgpu`, which does not support this",
            _ => "raise the target to `vulkan1.2` or later",
        };
        Report::error(span, format!("{what} needs SPIR-V 1.{spirv}")).help(help)
    }
}

/// The walk over one shader's syntax tree.
struct Checker<'a> {
    ast: &'a Ast,
    /// The `#extension` lines that are still ahead.
    extension_lines: &'a [ExtensionLine],
    cx: &'a mut Context,
    scopes: Scopes,
    flow: Flow,
    /// The shader's own functions of each name, by its symbol.
    overloads: FxHashMap<u32, Overloads>,
    blocks: Blocks,
    built_ins: Mentioned,
    claims: Claims,
    outputs: OutputDefaults,
    sizes: ImplicitSizes,
}

/// Returns the module unless it reports an error.
pub(crate) fn check(
    source: &Preprocessed,
    ast: &Ast,
    names: Names,
    settings: Settings,
    reports: &mut Vec<Report>,
) -> Option<Module> {
    let mut cx = Context::new(Module::new(source.stage, source.version, names), settings);
    cx.module.exprs.reserve(ast.exprs.len() * 3 / 2);
    let mut checker = Checker::new(source, ast, &mut cx);
    apply_pragmas(checker.cx, &mut checker.outputs, source);
    for item in &ast.items {
        let _ = match item {
            Item::Declaration(declaration) => checker.declaration(declaration, &mut Vec::new()),
            Item::Function { prototype, body, end } => checker.function(prototype, body, *end),
            Item::Unparsed(names) => checker.scopes.unparsed(checker.cx, names),
        };
    }
    // After an error, the rules about the whole shader would mostly repeat it.
    if !checker.cx.log.has_failed {
        checker.advance(Span::token(u32::MAX));
        let _ = interface::finish(checker.cx, checker.flow, &checker.sizes);
    }
    reports.append(&mut cx.log.reports);
    (!cx.log.has_failed).then_some(cx.module)
}

impl<'a> Checker<'a> {
    fn new(source: &'a Preprocessed, ast: &'a Ast, cx: &'a mut Context) -> Self {
        Self {
            ast,
            extension_lines: &source.extensions,
            scopes: Scopes::new(cx.module.names.len()),
            cx,
            flow: Flow::default(),
            overloads: FxHashMap::default(),
            blocks: Blocks::default(),
            built_ins: Mentioned::default(),
            claims: Claims::default(),
            outputs: OutputDefaults::default(),
            sizes: ImplicitSizes::default(),
        }
    }

    /// Obeys the `#extension` lines before a place.
    fn advance(&mut self, to: Span) {
        while let [line, rest @ ..] = self.extension_lines
            && line.at <= to.start
        {
            self.cx.set_extension(line.extension, line.behavior);
            self.extension_lines = rest;
        }
    }
}
