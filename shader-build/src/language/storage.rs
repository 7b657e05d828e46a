//! Where a variable lives.

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Storage {
    Local,
    Parameter(Direction),
    /// A global without a storage qualifier.
    Private,
    /// A name for its initialiser, which is a constant or a specialization constant.
    Constant,
    Input,
    Output,
    /// A uniform block, or a variable of an opaque type.
    Uniform,
    Buffer,
    PushConstant,
    ShaderRecord,
    Shared,
    TaskPayload,
    RayPayload,
    RayPayloadIn,
    HitAttribute,
    CallableData,
    CallableDataIn,
}

impl Storage {
    pub fn is_varying(self) -> bool {
        matches!(self, Self::Input | Self::Output)
    }

    pub fn has_binding(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer)
    }

    /// Whether the application sees the memory, and so its layout.
    pub fn is_laid_out(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer | Self::PushConstant | Self::ShaderRecord)
    }

    /// For what a call passes to another shader: the storage among whose locations it is numbered.
    pub fn payload_space(self) -> Option<Self> {
        match self {
            Self::RayPayload | Self::RayPayloadIn => Some(Self::RayPayload),
            Self::CallableData | Self::CallableDataIn => Some(Self::CallableData),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}
