//! Push constants under a layout whose ranges may overlap.
//!
//! Vulkan wants a push to name every stage whose range has any of its bytes, and only stages whose
//! range has all of them. So a push is cut wherever a range starts or ends.

use crate::{PipelineLayout, Stages};
use ash::vk;

/// The arguments of one `cmd_push_constants`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Push<'a> {
    /// Every stage whose range has these bytes.
    pub stages: vk::ShaderStageFlags,
    /// Where they start.
    pub offset: u32,
    /// The values.
    pub bytes: &'a [u8],
}

impl PipelineLayout {
    /// The calls of `cmd_push_constants` that put `bytes` at `offset`, which for a whole block is
    /// `PUSH_CONSTANT_RANGE.offset`. There is one, unless a range starts or ends among the bytes.
    ///
    /// # Panics
    /// If the offset or the length is no multiple of 4, or a byte is in none of the ranges.
    #[track_caller]
    pub fn ash_pushes<'a>(
        &self,
        mut offset: u32,
        mut bytes: &'a [u8],
    ) -> impl Iterator<Item = Push<'a>> {
        let size = bytes.len();
        assert!(
            offset.is_multiple_of(4) && size.is_multiple_of(4),
            "a push of {size} bytes at offset {offset}: both must be multiples of 4"
        );
        core::iter::from_fn(move || {
            if bytes.is_empty() {
                return None;
            }
            let mut stages = Stages::NONE;
            let mut size = bytes.len();
            for range in &self.ranges {
                let end = range.offset + range.size;
                if offset < range.offset {
                    size = size.min((range.offset - offset) as usize);
                } else if offset < end {
                    size = size.min((end - offset) as usize);
                    stages = stages | range.stages;
                }
            }
            assert!(stages != Stages::NONE, "the layout has no push constants at byte {offset}");
            let (part, rest) = bytes.split_at(size);
            let push = Push { stages: stages.into(), offset, bytes: part };
            offset += size as u32;
            bytes = rest;
            Some(push)
        })
    }
}
