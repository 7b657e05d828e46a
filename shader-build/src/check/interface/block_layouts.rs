//! The sizes and explicit offsets of blocks.

use crate::check::log::{Checked, Log};
use crate::ir::layout::Layout;
use crate::ir::{Block, Length, Module};
use crate::language::StructId;
use crate::source::Order;
use crate::source::diagnostic::Report;

/// Sizes and offsets must fit the 32 bits that SPIR-V and Vulkan give them, signed or not.
const MAX_BLOCK_SIZE: u32 = i32::MAX as u32;

/// Every array must have its size by now.
pub(super) fn check_block_layouts(module: &Module, log: &mut Log) -> Checked {
    let mut outcome = Ok(());
    for id in module.types.struct_ids() {
        if let Some(Block { packing: Some(packing), .. }) = module.types[id].block
            && let Some(report) = layout_fault(module, id, Layout::new(packing))
        {
            outcome = Err(log.report(report));
        }
    }
    outcome
}

fn layout_fault(module: &Module, id: StructId, layout: Layout) -> Option<Report> {
    let types = &module.types;
    let block = &module.types[id];
    let laid_out = layout.members(types, id);
    if laid_out.end > MAX_BLOCK_SIZE {
        return Some(Report::error(
            block.span,
            format!("the block is larger than the limit of {MAX_BLOCK_SIZE} bytes"),
        ));
    }
    if block.members.iter().all(|member| member.qualifiers.offset.is_none()) {
        return None;
    }
    let mut ranges = Vec::new();
    for (member, &offset) in block.members.iter().zip(&laid_out.offsets) {
        let extent = layout.of_member(member).extent(types, member.ty);
        if let Some(written) =
            member.qualifiers.offset.filter(|written| written % extent.align != 0)
        {
            let message = format!(
                "the offset {written} is not a multiple of the member's alignment, {}",
                extent.align
            );
            return Some(Report::error(member.span, message));
        }
        let is_endless = types.length(member.ty) == Some(Length::Unsized);
        ranges.push((offset, if is_endless { u32::MAX } else { offset + extent.size }, member));
    }
    ranges.order_by_key(|range| range.0);
    let pair = ranges.windows(2).find(|pair| pair[1].0 < pair[0].1)?;
    let earlier = pair[0].2;
    let later = pair[1].2;
    let message = format!(
        "{} at offset {} overlaps {}",
        module.quoted(later.name),
        pair[1].0,
        module.quoted(earlier.name)
    );
    Some(
        Report::error(later.span, message)
            .related(earlier.span, format!("starts at offset {}", pair[0].0)),
    )
}
