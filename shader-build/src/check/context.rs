//! What every rule may use: the module so far, the dialect at this point of the shader, and the
//! log.

use rustc_hash::FxHashMap;

use super::Settings;
use super::heap_layout::Heaps;
use super::log::{Checked, Log, Reported};
use crate::ir::fold::{self, Folder};
use crate::ir::{ExprId, ExprKind, Module, VariableId};
use crate::language::Extension::EXT_spec_constant_composites;
use crate::language::builtins::arithmetic_gate;
use crate::language::{Behavior, Contents, Dialect, Extension, Gate, Scalar, StructId, Type};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::Symbol;

pub(crate) struct Context {
    pub module: Module,
    pub dialect: Dialect,
    pub settings: Settings,
    pub folder: Folder,
    pub log: Log,
    /// The `buffer_reference` blocks whose `readonly` members are written all the same.
    pub written_references: Vec<StructId>,
    /// For each specialization constant that is part of a type, the expression that stands for it
    /// there.
    pub length_constants: FxHashMap<VariableId, ExprId>,
    pub heaps: Heaps,
    /// The built-in structs of texture footprints in two and three dimensions, once they are named.
    pub footprints: [Option<Type>; 2],
}

/// What can be folded in a dialect.
fn folder_for(dialect: &Dialect) -> Folder {
    let mut arithmetic = Contents::NONE;
    for scalar in Scalar::ALL {
        if arithmetic_gate(scalar).is_provided(dialect) {
            arithmetic = arithmetic.or(Contents::scalar(scalar));
        }
    }
    let specializes_matrices = dialect.has(EXT_spec_constant_composites);
    Folder { specializes_matrices, ..Folder::new(arithmetic) }
}

impl Context {
    pub fn new(mut module: Module, settings: Settings) -> Self {
        module.spirv = settings.spirv.unwrap_or(0);
        let dialect = Dialect::new(module.stage, module.version);
        let folder = folder_for(&dialect);
        Self {
            module,
            dialect,
            settings,
            folder,
            log: Log::default(),
            written_references: Vec::new(),
            length_constants: FxHashMap::default(),
            heaps: Heaps::default(),
            footprints: [None; 2],
        }
    }

    /// Obeys one `#extension` line, where `None` stands for `all`.
    pub fn set_extension(&mut self, extension: Option<Extension>, behavior: Behavior) {
        self.dialect.set(extension, behavior);
        self.folder = folder_for(&self.dialect);
    }

    /// Admits the use of a feature, or says what it needs. `what` is the subject of that sentence.
    pub fn require(
        &mut self,
        gate: &Gate,
        span: Span,
        what: impl FnOnce(&Module) -> String,
    ) -> Checked {
        let is_enabled = |&extension| self.dialect.behavior(extension) == Behavior::Enable;
        if gate.spirv <= self.module.spirv
            && gate.stages.has(self.dialect.stage)
            && (gate.is_core(&self.dialect) || gate.extensions.iter().any(is_enabled))
        {
            return Ok(());
        }
        let what = what(&self.module);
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
            return Err(self.report(self.settings.target_too_low(what, gate.spirv, span)));
        }
        self.module.spirv = self.module.spirv.max(gate.spirv);
        Ok(())
    }

    pub fn use_vulkan_memory_model(&mut self, span: Span) -> Checked {
        self.module.modes.vulkan_memory_model = true;
        self.require(&Gate::ALWAYS.spirv(3), span, |_| {
            "the Vulkan memory model, which this uses,".into()
        })
    }

    /// Adds an operation whose operands have been checked.
    #[inline(always)]
    pub fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.folder.node(&mut self.module, kind, ty, span)
    }

    /// Adds a constructor whose arguments have been checked and converted.
    pub fn construct(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let list = self.module.add_list(arguments);
        let expr = self.node(ExprKind::Construct(list), ty, span);
        if self.folder.has_overflowed {
            self.folder.has_overflowed = false;
            let limit = fold::MAX_CONSTANT_SCALARS;
            let message = format!("the constants exceed the limit of {limit} scalars");
            self.report(Report::error(span, message));
        }
        expr
    }

    pub fn report(&mut self, report: Report) -> Reported {
        self.log.report(report)
    }

    pub fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        self.log.fail(span, message)
    }

    /// Fails with a fixed message if `is_wrong`.
    #[inline(always)]
    pub fn refuse(&mut self, is_wrong: bool, span: Span, message: &str) -> Checked {
        if is_wrong { self.log.fail(span, message) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn text(&self, symbol: Symbol) -> &str {
        self.module.names.text(symbol)
    }

    pub fn quoted(&self, symbol: Symbol) -> String {
        self.module.quoted(symbol)
    }

    pub fn shown(&self, ty: Type) -> String {
        self.module.shown(ty)
    }

    #[inline(always)]
    pub fn contents(&self, ty: Type) -> Contents {
        self.module.types.contents(ty)
    }
}
