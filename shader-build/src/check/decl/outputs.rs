//! What an output inherits: invariance, its transform feedback buffer and its vertex stream.

use super::qualifiers::Declared;
use crate::check::context::Context;
use crate::check::interface::feedback::set_stride;
use crate::check::log::Checked;
use crate::ir::{Qualifiers, Variable};
use crate::language::layout_qualifiers::FEEDBACK_MODE;
use crate::language::{Contents, Keyword, Stage};
use crate::source::diagnostic::Span;

/// What holds for the outputs that are declared from here on, unless they say otherwise.
#[derive(Default)]
pub(crate) struct OutputDefaults {
    /// Whether `#pragma STDGL invariant(all)` is given.
    pub all_invariant: bool,
    xfb_buffer: u32,
    stream: u32,
}

impl OutputDefaults {
    /// `layout(xfb_buffer = 1) out;` and the like.
    pub fn set(&mut self, cx: &mut Context, declared: &Declared, span: Span) -> Checked {
        if let Some(buffer) = declared.qualifiers.xfb_buffer {
            cx.module.modes.declare(FEEDBACK_MODE, span);
            self.xfb_buffer = buffer;
        }
        self.stream = declared.qualifiers.stream.unwrap_or(self.stream);
        set_stride(&mut cx.module, &mut cx.log, self.xfb_buffer, declared.xfb_stride, span)
    }

    /// Completes an output. `stride` is the `xfb_stride` of its declaration.
    pub fn pass_on(
        &self,
        cx: &mut Context,
        variable: &mut Variable,
        stride: Option<u32>,
    ) -> Checked {
        let own = &mut variable.qualifiers;
        if self.all_invariant {
            own.keywords = own.keywords.with(Keyword::Invariant);
        }
        if matches!(cx.dialect.stage, Stage::Fragment | Stage::Mesh) {
            return Ok(());
        }
        let mut is_captured = own.xfb_buffer.or(own.xfb_offset).is_some();
        let is_unsized = cx.contents(variable.ty).any(Contents::UNSIZED) && !variable.per_vertex;
        let message = "a captured array needs a size";
        cx.refuse(is_unsized && own.xfb_offset.is_some(), variable.span, message)?;
        let buffer = *own.xfb_buffer.get_or_insert(self.xfb_buffer);
        let stream = *own.stream.get_or_insert(self.stream);
        for member in cx.module.types.block(variable.ty).map_or(&[][..], |block| &block.members) {
            let Qualifiers { xfb_buffer, xfb_offset, stream: member_stream, .. } =
                member.qualifiers;
            if xfb_buffer.is_some_and(|other| other != buffer)
                || member_stream.is_some_and(|other| other != stream)
            {
                let message = "a member's `xfb_buffer` and `stream` must be those of its block";
                return cx.fail(member.span, message);
            }
            is_captured |= xfb_buffer.or(xfb_offset).is_some();
        }
        if is_captured {
            cx.module.modes.declare(FEEDBACK_MODE, variable.span);
        }
        set_stride(&mut cx.module, &mut cx.log, buffer, stride, variable.span)
    }
}
