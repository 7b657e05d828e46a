//! What the feature adds to generated modules.

/// What the expansions name.
pub mod parts {
    pub use ash::vk;
}

#[doc(hidden)]
#[macro_export]
macro_rules! __adapt_ash {
    (set $set:literal $wgpu:ident $name:ident<$($a:lifetime)?>
        $($(#[$doc:meta])* $field:ident @ $binding:literal: $kind:tt,)*
    ) => {
        /// The resources of one descriptor set, for ash.
        #[derive(Clone, Copy, Debug)]
        pub struct $name<$($a)?> {
            $($(#[$doc])* pub $field: $crate::__ash_field!($kind),)*
        }

        impl<$($a)?> $name<$($a)?> {
            /// The set's number.
            pub const SET: u32 = $set;

            /// The writes that put the resources into `set`, which was allocated as `layout`
            /// describes.
            #[track_caller]
            pub fn writes(
                &self,
                layout: &$crate::PipelineLayout,
                set: $crate::__private::for_ash::vk::DescriptorSet,
            ) -> $crate::ash::Writes {
                $crate::ash::Writes::new(layout, $set, set, &[$(($binding, &self.$field)),*])
            }
        }
    };
    (constants $name:ident $($ids:tt)*) => {
        impl $name {
            /// These values for a pipeline's stage.
            pub fn ash_specialization(&self) -> $crate::ash::Specialization {
                $crate::ash::Specialization::new(Self::ENTRIES, &self.to_bytes())
            }
        }
    };
}

/// The type of a field, from its `BindingKind`.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_field {
    ([$kind:ident]) => { &'a [$crate::__ash_field!($kind)] };
    ([$kind:ident; $length:literal]) => { [$crate::__ash_field!($kind); $length] };
    (Sampler) => { $crate::__private::for_ash::vk::Sampler };
    (CombinedImageSampler) => { $crate::ash::Texture };
    (SampledImage) => { $crate::ash::Image };
    (StorageImage) => { $crate::ash::Image };
    (InputAttachment) => { $crate::ash::Image };
    (UniformTexelBuffer) => { $crate::__private::for_ash::vk::BufferView };
    (StorageTexelBuffer) => { $crate::__private::for_ash::vk::BufferView };
    (UniformBuffer) => { $crate::ash::Buffer };
    (StorageBuffer) => { $crate::ash::Buffer };
    (AccelerationStructure) => { $crate::__private::for_ash::vk::AccelerationStructureKHR };
}
