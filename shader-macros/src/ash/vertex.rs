//! Vertex input descriptions.

use crate::adapters::Sealed;
use crate::{Format, VertexBuffer, VertexFormat};
use alloc::vec::Vec;
use ash::vk;

/// The descriptions of a pipeline's vertex buffers and attributes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VertexInput {
    /// One for each buffer.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// One for each input, or for each of its columns or elements.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    /// Numbers the buffers from 0, in the order given.
    pub fn new(buffers: &[VertexBuffer<vk::Format>]) -> Self {
        let mut input = Self { bindings: Vec::new(), attributes: Vec::new() };
        for (binding, &VertexBuffer { stride, is_per_instance, ref attributes }) in
            (0..).zip(buffers)
        {
            let input_rate = if is_per_instance {
                vk::VertexInputRate::INSTANCE
            } else {
                vk::VertexInputRate::VERTEX
            };
            input.bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            input.attributes.extend(attributes.iter().map(|attribute| attribute.binding(binding)));
        }
        input
    }

    /// What a graphics pipeline's `vertex_input_state` takes.
    pub fn info(&self) -> vk::PipelineVertexInputStateCreateInfo<'_> {
        vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&self.bindings)
            .vertex_attribute_descriptions(&self.attributes)
    }
}

/// Vulkan numbers its uncompressed formats in runs of one size. This has the last of each run, and
/// that size.
const RUNS: [(vk::Format, u32); 19] = [
    (vk::Format::R4G4_UNORM_PACK8, 1),
    (vk::Format::A1R5G5B5_UNORM_PACK16, 2),
    (vk::Format::R8_SRGB, 1),
    (vk::Format::R8G8_SRGB, 2),
    (vk::Format::B8G8R8_SRGB, 3),
    (vk::Format::A2B10G10R10_SINT_PACK32, 4),
    (vk::Format::R16_SFLOAT, 2),
    (vk::Format::R16G16_SFLOAT, 4),
    (vk::Format::R16G16B16_SFLOAT, 6),
    (vk::Format::R16G16B16A16_SFLOAT, 8),
    (vk::Format::R32_SFLOAT, 4),
    (vk::Format::R32G32_SFLOAT, 8),
    (vk::Format::R32G32B32_SFLOAT, 12),
    (vk::Format::R32G32B32A32_SFLOAT, 16),
    (vk::Format::R64_SFLOAT, 8),
    (vk::Format::R64G64_SFLOAT, 16),
    (vk::Format::R64G64B64_SFLOAT, 24),
    (vk::Format::R64G64B64A64_SFLOAT, 32),
    (vk::Format::E5B9G9R9_UFLOAT_PACK32, 4),
];

impl VertexFormat for vk::Format {}

impl Sealed for vk::Format {
    type Attribute = vk::VertexInputAttributeDescription;

    fn plain(format: Format) -> Option<Self> {
        Some(format.into())
    }

    fn bytes(self) -> u32 {
        let run = RUNS.iter().find(|run| Self::UNDEFINED < self && self <= run.0);
        run.unwrap_or_else(|| panic!("{self:?} is not a vertex format")).1
    }

    fn attribute(self, location: u32, offset: u32) -> Self::Attribute {
        vk::VertexInputAttributeDescription { location, binding: 0, format: self, offset }
    }
}
