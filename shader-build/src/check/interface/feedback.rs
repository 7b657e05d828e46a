//! Transform feedback: the offsets of captured outputs, and the strides of their buffers.

use spirv::ExecutionMode;

use crate::check::log::{Checked, Log};
use crate::ir::layout::{Extent, Layout, round_up};
use crate::ir::{Module, Qualifiers, Types, Variable, VariableId};
use crate::language::layout_qualifiers::FEEDBACK_MODE;
use crate::language::{Packing, Type};
use crate::source::Order;
use crate::source::diagnostic::{Report, Span};

/// `gl_MaxTransformFeedbackInterleavedComponents`, in bytes.
const MAX_STRIDE: u32 = 64 * 4;

/// An output, or a member of one, that is written to a buffer.
struct Capture {
    buffer: u32,
    offset: u32,
    extent: Extent,
    span: Span,
}

impl Capture {
    fn end(&self) -> u32 {
        self.offset.saturating_add(self.extent.size)
    }
}

/// Captured values are packed with only their scalars aligned.
fn extent(types: &Types, ty: Type) -> Extent {
    let Extent { size, align } = Layout::new(Packing::Scalar).extent(types, ty);
    Extent { size: round_up(size, align), align }
}

pub(crate) fn set_stride(
    module: &mut Module,
    log: &mut Log,
    buffer: u32,
    stride: Option<u32>,
    span: Span,
) -> Checked {
    let Some(stride) = stride else { return Ok(()) };
    module.modes.declare(FEEDBACK_MODE, span);
    match module.modes.xfb_stride(buffer) {
        Some(earlier) if earlier != stride => {
            return log.fail(span, format!("buffer {buffer} already has the stride {earlier}"));
        }
        Some(_) => {}
        None => module.modes.xfb_strides.push((buffer, stride)),
    }
    Ok(())
}

/// Gives the members of captured blocks their offsets, and each buffer its stride.
pub(super) fn finish_feedback(module: &mut Module, log: &mut Log) -> Checked {
    if !module.modes.has(ExecutionMode::Xfb) {
        return Ok(());
    }
    let mut captures = Vec::new();
    for id in module.globals.clone() {
        collect_captures(module, id, &mut captures);
    }
    captures.order_by_key(|capture| (capture.buffer, capture.offset));
    for capture in &captures {
        let message = "`xfb_offset` must be a multiple of the component size";
        log.refuse(capture.offset % capture.extent.align != 0, capture.span, message)?;
    }
    for (earlier, later) in captures.iter().zip(captures.iter().skip(1)) {
        if earlier.buffer == later.buffer && later.offset < earlier.end() {
            let report = Report::error(later.span, "this overlaps another captured output");
            return Err(log.report(report.related(earlier.span, "captured here")));
        }
    }
    (0..4).try_for_each(|buffer| finish_stride(module, log, buffer, &captures))
}

fn collect_captures(module: &mut Module, id: VariableId, captures: &mut Vec<Capture>) {
    let Variable {
        ty,
        span,
        qualifiers: Qualifiers { xfb_buffer: Some(buffer), xfb_offset, .. },
        ..
    } = module[id]
    else {
        return;
    };
    let types = &mut module.types;
    let block = match types.innermost(ty) {
        Type::Struct(id) if types[id].block.is_some() => id,
        _ => {
            if let Some(offset) = xfb_offset {
                captures.push(Capture { buffer, offset, extent: extent(types, ty), span });
            }
            return;
        }
    };
    let mut next = xfb_offset;
    for index in 0..types[block].members.len() {
        let extent = extent(types, types[block].members[index].ty);
        let member = &mut types[block].members[index];
        member.qualifiers.xfb_offset =
            member.qualifiers.xfb_offset.or(next.map(|next| round_up(next, extent.align)));
        if let Some(offset) = member.qualifiers.xfb_offset {
            captures.push(Capture { buffer, offset, extent, span: member.span });
            next = next.map(|_| offset.saturating_add(extent.size));
        }
    }
    module[id].qualifiers.xfb_offset = None;
}

fn finish_stride(module: &mut Module, log: &mut Log, buffer: u32, captures: &[Capture]) -> Checked {
    let own = || captures.iter().filter(|capture| capture.buffer == buffer);
    let align = own().map(|capture| capture.extent.align).max().unwrap_or(4);
    let needed = round_up(own().map(Capture::end).max().unwrap_or(0), align);
    let span = own().next_back().map_or(module[module.entry].span, |capture| capture.span);
    let stride = module.modes.xfb_stride(buffer).unwrap_or(needed);
    if stride < needed || !stride.is_multiple_of(align) || stride > MAX_STRIDE {
        let range = format!("a multiple of {align} from {needed} to {MAX_STRIDE}");
        let what = format!("the stride of transform feedback buffer {buffer}");
        return log.fail(span, format!("{what} is {stride}, but must be {range}"));
    }
    set_stride(module, log, buffer, Some(stride), span)
}
