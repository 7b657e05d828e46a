//! For vulkano 0.35. Generated buffer types need nothing from here: whatever is `Pod` is
//! `BufferContents`.

use crate::adapters::{Sealed, Slot};
use crate::{PipelineLayout, PushConstantRange, Shader, Stages, VertexBuffer, VertexFormat};
use ash::vk;
use vulkano::descriptor_set::layout::{
    DescriptorSetLayoutBinding, DescriptorSetLayoutCreateInfo, DescriptorType,
};
use vulkano::format::Format;
use vulkano::pipeline::graphics::vertex_input::{
    VertexInputAttributeDescription, VertexInputBindingDescription, VertexInputRate,
    VertexInputState,
};
use vulkano::pipeline::layout::{
    self, PipelineDescriptorSetLayoutCreateInfo, PipelineLayoutCreateFlags,
};
use vulkano::shader::{ShaderModuleCreateInfo, ShaderStages};

impl Shader {
    /// What `ShaderModule::new` takes.
    pub fn vulkano_module(&self) -> ShaderModuleCreateInfo<'static> {
        ShaderModuleCreateInfo::new(self.words)
    }
}

impl PipelineLayout {
    /// Takes the place of `PipelineDescriptorSetLayoutCreateInfo::from_stages`. Unlike that, it has
    /// this layout's overrides, the resources that are declared and not used, and push-constant
    /// ranges that hold the generated types: `from_stages` ignores the stride of a matrix.
    ///
    /// # Panics
    /// If a run-time array has no [`count`](Self::count), or a resource is a tensor.
    pub fn vulkano_layout(&self) -> PipelineDescriptorSetLayoutCreateInfo {
        let set = |set: u32| DescriptorSetLayoutCreateInfo {
            bindings: self
                .set(set)
                .map(|slot| (slot.binding.binding, layout_binding(slot)))
                .collect(),
            ..Default::default()
        };
        let range = |&PushConstantRange { stages, offset, size }| layout::PushConstantRange {
            stages: stages.into(),
            offset,
            size,
        };
        PipelineDescriptorSetLayoutCreateInfo {
            flags: PipelineLayoutCreateFlags::empty(),
            set_layouts: (0..self.set_count()).map(set).collect(),
            push_constant_ranges: self.ranges.iter().map(range).collect(),
        }
    }
}

fn layout_binding(slot: &Slot) -> DescriptorSetLayoutBinding {
    let Ok(ty) = DescriptorType::try_from(slot.descriptor_type()) else {
        panic!("vulkano has no descriptor for `{}`, a {:?}", slot.binding.name, slot.binding.kind)
    };
    let one = DescriptorSetLayoutBinding::descriptor_type(ty);
    DescriptorSetLayoutBinding {
        descriptor_count: slot.count(),
        stages: slot.binding.stages.into(),
        ..one
    }
}

impl From<Stages> for ShaderStages {
    fn from(stages: Stages) -> Self {
        vk::ShaderStageFlags::from_raw(stages.as_raw()).into()
    }
}

impl VertexBuffer<Format> {
    /// A graphics pipeline's `vertex_input_state`, with the buffers numbered from 0. It goes by
    /// location, not by name.
    pub fn vulkano_state(buffers: &[Self]) -> VertexInputState {
        let mut state = VertexInputState::new();
        for (binding, &Self { stride, is_per_instance, ref attributes }) in (0..).zip(buffers) {
            let input_rate = if is_per_instance {
                VertexInputRate::Instance { divisor: 1 }
            } else {
                VertexInputRate::Vertex
            };
            state.bindings.insert(
                binding,
                VertexInputBindingDescription { stride, input_rate, ..Default::default() },
            );
            for &(location, format, offset) in attributes {
                let attribute = VertexInputAttributeDescription {
                    binding,
                    format,
                    offset,
                    ..Default::default()
                };
                state.attributes.insert(location, attribute);
            }
        }
        state
    }
}

impl VertexFormat for Format {}

impl Sealed for Format {
    type Attribute = (u32, Self, u32);

    fn plain(format: crate::Format) -> Option<Self> {
        vk::Format::from_raw(format.as_raw()).try_into().ok()
    }

    fn bytes(self) -> u32 {
        self.block_size() as u32
    }

    fn attribute(self, location: u32, offset: u32) -> Self::Attribute {
        (location, self, offset)
    }
}

/// What the expansions of `adapt_vulkano!` name.
pub mod generated {
    use super::{Format, Sealed, VertexInputRate};
    use crate::{F16, VertexAttribute};
    use alloc::format;
    pub use core::iter::FromIterator;
    use vulkano::pipeline::graphics::vertex_input::VertexMemberInfo;
    pub use vulkano::pipeline::graphics::vertex_input::{Vertex, VertexBufferDescription};
    pub use vulkano::shader::SpecializationConstant;

    /// vulkano finds an input by its `OpName`, and in a stripped module by a name that it makes
    /// from the location.
    pub fn description(stride: u32, attributes: &[VertexAttribute]) -> VertexBufferDescription {
        let members = attributes.chunk_by(|a, b| a.name == b.name).flat_map(|columns| {
            let VertexAttribute { name, location, offset, format } = columns[0];
            let num_elements = columns.len() as u32;
            let stride = format.size();
            let format = Format::plain(format).expect("vulkano has every plain format");
            [name.into(), format!("vertex_input_{location}")]
                .map(|name| (name, VertexMemberInfo { offset, format, num_elements, stride }))
        });
        VertexBufferDescription {
            members: members.collect(),
            stride,
            input_rate: VertexInputRate::Vertex,
        }
    }

    impl From<F16> for SpecializationConstant {
        fn from(value: F16) -> Self {
            Self::F16(vulkano::half::f16::from_bits(value.to_bits()))
        }
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __adapt_vulkano {
    (set $($description:tt)*) => {};
    (constants $name:ident $($field:ident = $id:literal,)*) => {
        use $crate::__private::for_vulkano;

        impl $name {
            /// These values as the map that `ShaderModule::specialize` takes.
            pub fn vulkano_constants<M>(&self) -> M
            where
                M: for_vulkano::FromIterator<(u32, for_vulkano::SpecializationConstant)>,
            {
                M::from_iter([$(($id, for_vulkano::SpecializationConstant::from(self.$field))),*])
            }
        }
    };
    (vertex $name:ident) => {
        use $crate::__private::for_vulkano;

        // SAFETY: the attributes come from the offsets that `assert_layout!` checks.
        unsafe impl for_vulkano::Vertex for $name {
            fn per_vertex() -> for_vulkano::VertexBufferDescription {
                for_vulkano::description(Self::STRIDE, Self::ATTRIBUTES)
            }

            fn per_instance() -> for_vulkano::VertexBufferDescription {
                Self::per_vertex().per_instance()
            }

            fn per_instance_with_divisor(divisor: u32) -> for_vulkano::VertexBufferDescription {
                Self::per_vertex().per_instance_with_divisor(divisor)
            }
        }
    };
}
