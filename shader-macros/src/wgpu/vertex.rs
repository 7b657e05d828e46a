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
        let without_three = |one, two, four| [Some(one), Some(two), None, Some(four)];
        let by_components = match format.scalar {
            Scalar::U8 => without_three(Self::Uint8, Self::Uint8x2, Self::Uint8x4),
            Scalar::I8 => without_three(Self::Sint8, Self::Sint8x2, Self::Sint8x4),
            Scalar::U16 => without_three(Self::Uint16, Self::Uint16x2, Self::Uint16x4),
            Scalar::I16 => without_three(Self::Sint16, Self::Sint16x2, Self::Sint16x4),
            Scalar::F16 => without_three(Self::Float16, Self::Float16x2, Self::Float16x4),
            Scalar::U32 => [Self::Uint32, Self::Uint32x2, Self::Uint32x3, Self::Uint32x4].map(Some),
            Scalar::I32 => [Self::Sint32, Self::Sint32x2, Self::Sint32x3, Self::Sint32x4].map(Some),
            Scalar::F32 => {
                [Self::Float32, Self::Float32x2, Self::Float32x3, Self::Float32x4].map(Some)
            }
            Scalar::F64 => {
                [Self::Float64, Self::Float64x2, Self::Float64x3, Self::Float64x4].map(Some)
            }
            _ => return None,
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
