//! Execution modes, as the rows of layout qualifiers, attributes and built-ins mention them.

use spirv::ExecutionMode;

use super::Need;

/// An execution mode.
#[derive(Clone, Copy)]
pub(crate) struct ModeRow {
    pub mode: ExecutionMode,
    pub group: Option<ModeGroup>,
    pub needs: &'static [Need],
    /// The minor version of SPIR-V that the Vulkan extension behind the mode asks for. Only a
    /// target that is not fixed is raised to it, since glslc accepts the mode in any version.
    pub preferred_spirv: u8,
}

/// A shader has at most one mode of each group.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ModeGroup {
    Input,
    Output,
    Spacing,
    Winding,
    Depth,
    /// How the stencil reference of a front face changes.
    Front,
    Back,
    Interlock,
    Derivatives,
}

impl ModeRow {
    pub const fn new(mode: ExecutionMode) -> Self {
        Self { mode, group: None, needs: &[], preferred_spirv: 0 }
    }

    pub const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub const fn prefers_spirv(self, preferred_spirv: u8) -> Self {
        Self { preferred_spirv, ..self }
    }
}

impl ModeGroup {
    pub const fn mode(self, mode: ExecutionMode) -> ModeRow {
        ModeRow { group: Some(self), ..ModeRow::new(mode) }
    }
}
