//! Where in the control flow the walk is, and the findings whose verdict depends on that.

use super::log::{Checked, Log};
use crate::ir::{ExprId, FunctionId, Module};
use crate::language::builtins::Section;
use crate::source::diagnostic::{Report, Span};

#[derive(Default)]
pub(crate) struct Flow {
    /// `None` at global scope.
    pub body: Option<Body>,
    /// The calls in the initialisers of globals, which count as the entry point's.
    pub initializer_calls: Vec<(FunctionId, Span)>,
    /// Errors that count only if the entry point reaches their function.
    pub errors_if_reached: Vec<(FunctionId, Report)>,
    /// Where derivatives are needed, and in which function if only a call of that needs them.
    pub derivatives: Vec<(Option<FunctionId>, Span)>,
    /// The arguments of each call that sets how many vertices and primitives a mesh has, and the
    /// function that it stands in.
    pub mesh_counts: Vec<(FunctionId, [ExprId; 2])>,
    /// The sections of `main` that have been begun, and whether each has been ended.
    pub sections: Vec<(&'static Section, bool)>,
}

/// A place in the body of a function.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub function: FunctionId,
    pub is_main: bool,
    /// Whether a `return` has come before.
    pub has_returned: bool,
    pub enclosure: Enclosure,
}

/// The statements around a place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Enclosure {
    pub is_conditional: bool,
    pub can_break: bool,
    pub can_continue: bool,
}

impl Enclosure {
    pub const IF: Self = Self { is_conditional: true, can_break: false, can_continue: false };
    pub const SWITCH: Self = Self { can_break: true, ..Self::IF };
    pub const LOOP: Self = Self { can_continue: true, ..Self::SWITCH };

    pub fn within(self, outer: Self) -> Self {
        Self {
            is_conditional: self.is_conditional || outer.is_conditional,
            can_break: self.can_break || outer.can_break,
            can_continue: self.can_continue || outer.can_continue,
        }
    }
}

impl Flow {
    /// The body that a statement stands in.
    pub fn statement_body(&mut self) -> &mut Body {
        self.body.as_mut().expect("statements stand only in functions")
    }

    pub fn note_call(&mut self, module: &mut Module, callee: FunctionId, span: Span) {
        match self.body {
            Some(body) => module[body.function].calls.push((callee, span)),
            None => self.initializer_calls.push((callee, span)),
        }
    }

    pub fn note_derivative_if_reached(&mut self, span: Span) {
        self.derivatives.push((self.body.map(|body| body.function), span));
    }

    /// Refuses what this stage cannot do, unless it stands in a function that is never called:
    /// shaders of several stages share headers.
    pub fn refuse_if_reached(
        &mut self,
        log: &mut Log,
        is_wrong: bool,
        span: Span,
        message: &str,
    ) -> Checked {
        match self.body {
            Some(body) if is_wrong && !body.is_main => {
                self.errors_if_reached.push((body.function, Report::error(span, message)));
                Ok(())
            }
            _ => log.refuse(is_wrong, span, message),
        }
    }

    /// Refuses a place that not every invocation is sure to reach. `what` stands there.
    pub fn check_straight_line(&self, log: &mut Log, what: &str, span: Span) -> Checked {
        let is_straight =
            |body: Body| body.is_main && !body.enclosure.is_conditional && !body.has_returned;
        if self.body.is_some_and(is_straight) {
            return Ok(());
        }
        let message =
            format!("{what} must be in `main`, outside control flow and before any `return`");
        log.fail(span, message)
    }

    /// Notes a call that begins a section, or that ends it.
    pub fn delimit_section(
        &mut self,
        log: &mut Log,
        section: &'static Section,
        is_end: bool,
        span: Span,
    ) -> Checked {
        let name = section.name;
        match self.sections.iter_mut().find(|entry| entry.0.name == name) {
            None if !is_end => self.sections.push((section, false)),
            Some((_, is_ended @ false)) if is_end => *is_ended = true,
            _ => return log.fail(span, format!("{name} must be begun once and then ended once")),
        }
        self.check_straight_line(log, name, span)
    }
}
