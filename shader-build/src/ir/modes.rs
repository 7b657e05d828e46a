//! What a shader says about its stage as a whole.

use spirv::ExecutionMode;

use super::VariableId;
use crate::language::{ModeGroup, ModeRow, Need};
use crate::source::diagnostic::Span;

#[derive(Default)]
pub(crate) struct Modes {
    /// The execution modes that have no operand, each with the first place that sets it.
    pub flags: Vec<(ModeRow, Span)>,
    /// Those that have one literal operand.
    pub numbers: Vec<(ModeRow, u32)>,
    pub local_size: [Option<u32>; 3],
    /// The specialization constants that `local_size_x_id` and its siblings declare.
    pub local_size_constants: [Option<VariableId>; 3],
    /// How many pixels of a tile each invocation stands for. It takes the place of the size.
    pub tile_rate: Option<[u32; 3]>,
    /// The stride of each transform feedback buffer that has one.
    pub xfb_strides: Vec<(u32, u32)>,
    pub vulkan_memory_model: bool,
    /// Whether anything is declared `precise`.
    pub has_precise: bool,
    /// Whether `layout(primitive_culling);` is declared.
    pub primitive_culling: bool,
    /// Whether `#pragma use_storage_buffer` asks for the `StorageBuffer` class before SPIR-V 1.3.
    pub storage_buffer_class: bool,
    /// Whether `#pragma promote_uint32_indices` gives a `uint` index its full range.
    pub promotes_indices: bool,
    /// Whether a cooperative matrix changes its use as `EXT_cooperative_matrix_maintenance1` has it.
    pub has_matrix_maintenance: bool,
    /// Whether the shader calls `abortEXT`, which ends a block in a way that no pass knows.
    pub aborts: bool,
    /// What the shader needs for something that leaves no instruction, such as a constant.
    pub needs: Vec<Need>,
    /// What stands for each SPIR-V extension that the shader has only in a vendor's older form.
    pub vendor_forms: Vec<(&'static str, Need)>,
}

impl Modes {
    pub fn has(&self, mode: ExecutionMode) -> bool {
        self.flags.iter().any(|entry| entry.0.mode == mode)
    }

    pub fn declare(&mut self, row: ModeRow, span: Span) {
        if !self.has(row.mode) {
            self.flags.push((row, span));
        }
    }

    /// Sets a mode unless another of its group is set.
    pub fn declare_default(&mut self, row: ModeRow, span: Span) {
        if row.group.and_then(|group| self.in_group(group)).is_none() {
            self.declare(row, span);
        }
    }

    pub fn in_group(&self, group: ModeGroup) -> Option<ExecutionMode> {
        self.flags.iter().find(|entry| entry.0.group == Some(group)).map(|entry| entry.0.mode)
    }

    pub fn number(&self, mode: ExecutionMode) -> Option<u32> {
        self.numbers.iter().find(|entry| entry.0.mode == mode).map(|entry| entry.1)
    }

    pub fn xfb_stride(&self, buffer: u32) -> Option<u32> {
        self.xfb_strides.iter().find(|entry| entry.0 == buffer).map(|entry| entry.1)
    }
}
