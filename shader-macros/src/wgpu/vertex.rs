//! Vertex buffer layouts.

use crate::adapters::Sealed;
use crate::{Format, Scalar, VertexBuffer, VertexFormat};
use wgpu::VertexStepMode;

impl VertexBuffer<wgpu::VertexFormat> {
    /// An element of a `VertexState`'s `buffers`.
    pub fn wgpu_layout(&self) -> wgpu::VertexBufferLayout<'_> {
        let step_mode =
            if self.is_per_instance { VertexStepMode::Instance } else { VertexStepMode::Vertex };
        wgpu::VertexBufferLayout {
            array_stride: self.stride.into(),
            step_mode,
            attributes: &self.attributes,
        }
    }
}

impl VertexFormat for wgpu::VertexFormat {}

impl Sealed for wgpu::VertexFormat {
    type Attribute = wgpu::VertexAttribute;

    fn plain(format: Format) -> Option<Self> {
        use wgpu::VertexFormat::*;
        let without_three = |one, two, four| [Some(one), Some(two), None, Some(four)];
        let by_components = match format.scalar {
            Scalar::U8 => without_three(Uint8, Uint8x2, Uint8x4),
            Scalar::I8 => without_three(Sint8, Sint8x2, Sint8x4),
            Scalar::U16 => without_three(Uint16, Uint16x2, Uint16x4),
            Scalar::I16 => without_three(Sint16, Sint16x2, Sint16x4),
            Scalar::F16 => without_three(Float16, Float16x2, Float16x4),
            Scalar::U32 => [Uint32, Uint32x2, Uint32x3, Uint32x4].map(Some),
            Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4].map(Some),
            Scalar::F32 => [Float32, Float32x2, Float32x3, Float32x4].map(Some),
            Scalar::F64 => [Float64, Float64x2, Float64x3, Float64x4].map(Some),
            Scalar::Bool | Scalar::I64 | Scalar::U64 => return None,
        };
        by_components[format.components as usize - 1]
    }

    fn bytes(self) -> u32 {
        self.size() as u32
    }

    fn attribute(self, shader_location: u32, offset: u32) -> Self::Attribute {
        wgpu::VertexAttribute { format: self, offset: offset.into(), shader_location }
    }
}
