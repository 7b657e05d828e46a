//! Transform feedback and vertex streams.

use spirv::ExecutionMode;

use super::qualifiers::Declared;
use super::{Checked, Checker};
use crate::ir::layout::{Extent, round_up};
use crate::ir::*;
use crate::language::Stage;
use crate::source::diagnostic::{Report, Span};

/// `gl_MaxTransformFeedbackInterleavedComponents`, in bytes.
const MAX_STRIDE: u32 = 64 * 4;

/// A captured value: its buffer, offset and extent.
type Capture = (u32, u32, Extent, Span);

/// Captured values are packed with only their scalars aligned.
fn extent(types: &Types, ty: Type) -> Extent {
    let Extent { size, align } = crate::ir::layout::Layout::new(Packing::Scalar).extent(types, ty);
    Extent { size: round_up(size, align), align }
}

impl Checker<'_> {
    pub(super) fn feedback_defaults(&mut self, declared: &Declared, span: Span) -> Checked {
        if let Some(buffer) = declared.qualifiers.xfb_buffer {
            self.module.modes.add(ExecutionMode::Xfb);
            self.interface.xfb_buffer = buffer;
        }
        self.interface.stream = declared.qualifiers.stream.unwrap_or(self.interface.stream);
        self.set_stride(self.interface.xfb_buffer, declared.xfb_stride, span)
    }

    fn set_stride(&mut self, buffer: u32, stride: Option<u32>, span: Span) -> Checked {
        let Some(stride) = stride else { return Ok(()) };
        self.module.modes.add(ExecutionMode::Xfb);
        match self.module.modes.xfb_stride(buffer) {
            Some(earlier) if earlier != stride => {
                return self
                    .fail(span, format!("buffer {buffer} already has the stride {earlier}"));
            }
            Some(_) => {}
            None => self.module.modes.xfb_strides.push((buffer, stride)),
        }
        Ok(())
    }

    pub(super) fn inherit_output_defaults(
        &mut self,
        variable: &mut Variable,
        stride: Option<u32>,
    ) -> Checked {
        let own = &mut variable.qualifiers;
        if self.interface.all_invariant {
            own.keywords = own.keywords.with(Keyword::Invariant);
        }
        if matches!(self.dialect.stage, Stage::Fragment | Stage::Mesh) {
            return Ok(());
        }
        let mut is_captured = own.xfb_buffer.or(own.xfb_offset).is_some();
        let is_unsized = self.contents(variable.ty).any(Contents::UNSIZED) && !variable.per_vertex;
        self.refuse(
            is_unsized && own.xfb_offset.is_some(),
            variable.span,
            "a captured array needs a size",
        )?;
        let buffer = *own.xfb_buffer.get_or_insert(self.interface.xfb_buffer);
        let stream = *own.stream.get_or_insert(self.interface.stream);
        for member in self.module.types.block(variable.ty).map_or(&[][..], |block| &block.members) {
            let Qualifiers { xfb_buffer, xfb_offset, stream: member_stream, .. } =
                member.qualifiers;
            if xfb_buffer.is_some_and(|other| other != buffer)
                || member_stream.is_some_and(|other| other != stream)
            {
                return self.fail(
                    member.span,
                    "a member's `xfb_buffer` and `stream` must be those of its block",
                );
            }
            is_captured |= xfb_buffer.or(xfb_offset).is_some();
        }
        if is_captured {
            self.module.modes.add(ExecutionMode::Xfb);
        }
        self.set_stride(buffer, stride, variable.span)
    }

    /// Gives the members of captured blocks their offsets, and each buffer its stride.
    pub(super) fn finish_feedback(&mut self) -> Checked {
        if !self.module.modes.flags.contains(&ExecutionMode::Xfb) {
            return Ok(());
        }
        let mut captures = Vec::new();
        for id in self.module.globals.clone() {
            self.collect_captures(id, &mut captures);
        }
        captures.sort_by_key(|capture| (capture.0, capture.1));
        for &(_, offset, extent, span) in &captures {
            self.refuse(
                offset % extent.align != 0,
                span,
                "`xfb_offset` must be a multiple of the component size",
            )?;
        }
        if let Some(pair) = captures
            .windows(2)
            .find(|p| p[0].0 == p[1].0 && p[1].1 < p[0].1.saturating_add(p[0].2.size))
        {
            let report = Report::error(pair[1].3, "this overlaps another captured output")
                .related(pair[0].3, "captured here");
            return Err(self.report(report));
        }
        (0..4).try_for_each(|buffer| self.finish_stride(buffer, &captures))
    }

    fn collect_captures(&mut self, id: VariableId, captures: &mut Vec<Capture>) {
        let Variable {
            ty,
            span,
            qualifiers: Qualifiers { xfb_buffer: Some(buffer), xfb_offset, .. },
            ..
        } = self.module[id]
        else {
            return;
        };
        let types = &mut self.module.types;
        let (Type::Struct(block), Some(_)) = (types.innermost(ty), types.block(ty)) else {
            return captures
                .extend(xfb_offset.map(|offset| (buffer, offset, extent(types, ty), span)));
        };
        let mut next = xfb_offset;
        for index in 0..types[block].members.len() {
            let extent = extent(types, types[block].members[index].ty);
            let member = &mut types[block].members[index];
            member.qualifiers.xfb_offset =
                member.qualifiers.xfb_offset.or(next.map(|next| round_up(next, extent.align)));
            if let Some(offset) = member.qualifiers.xfb_offset {
                captures.push((buffer, offset, extent, member.span));
                next = next.map(|_| offset.saturating_add(extent.size));
            }
        }
        self.module[id].qualifiers.xfb_offset = None;
    }

    fn finish_stride(&mut self, buffer: u32, captures: &[Capture]) -> Checked {
        let own = || captures.iter().filter(|capture| capture.0 == buffer);
        let align = own().map(|capture| capture.2.align).max().unwrap_or(4);
        let needed = round_up(
            own().map(|capture| capture.1.saturating_add(capture.2.size)).max().unwrap_or(0),
            align,
        );
        let span =
            own().next_back().map_or(self.module[self.module.entry].span, |capture| capture.3);
        let stride = self.module.modes.xfb_stride(buffer).unwrap_or(needed);
        if stride < needed || !stride.is_multiple_of(align) || stride > MAX_STRIDE {
            let range = format!("a multiple of {align} from {needed} to {MAX_STRIDE}");
            return self.fail(
                span,
                format!("the stride of transform feedback buffer {buffer} is {stride}, but must be {range}"),
            );
        }
        self.set_stride(buffer, Some(stride), span)
    }
}
