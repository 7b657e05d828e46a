//! What the feature adds to generated modules.

/// What the expansions name.
pub mod parts {
    use crate::F16;
    use crate::wgpu::{Layouts, NeedsTargetWgpu};
    pub use alloc::vec::Vec;
    use wgpu::BindingResource;
    pub use wgpu::{BindGroup, BindGroupEntry, BufferBinding, Device, Sampler, TextureView};

    /// The bind group of the set `set`.
    #[track_caller]
    pub fn bind_group(
        device: &Device,
        layouts: &Layouts,
        set: u32,
        entries: &[BindGroupEntry<'_>],
    ) -> BindGroup {
        let Some(Some(layout)) = layouts.groups.get(set as usize) else {
            panic!("the layout has no set {set}")
        };
        let is_kept =
            |entry: &&BindGroupEntry<'_>| !layouts.left_out.contains(&(set, entry.binding));
        let entries: &Vec<_> = &entries.iter().filter(is_kept).cloned().collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// A field of a generated set.
    pub trait Field {
        /// What its entry binds.
        fn resource(&self) -> BindingResource<'_>;
    }

    macro_rules! fields {
        ($($ty:ty: $one:expr, $many:expr;)*) => {$(
            impl Field for $ty {
                fn resource(&self) -> BindingResource<'_> {
                    $one(Clone::clone(self))
                }
            }

            impl Field for &[$ty] {
                fn resource(&self) -> BindingResource<'_> {
                    $many(*self)
                }
            }

            impl<const N: usize> Field for [$ty; N] {
                fn resource(&self) -> BindingResource<'_> {
                    $many(self.as_slice())
                }
            }
        )*};
    }

    fields! {
        BufferBinding<'_>: BindingResource::Buffer, BindingResource::BufferArray;
        &Sampler: BindingResource::Sampler, BindingResource::SamplerArray;
        &TextureView: BindingResource::TextureView, BindingResource::TextureViewArray;
        &NeedsTargetWgpu: refuse, refuse;
    }

    fn refuse<T>(_: T) -> BindingResource<'static> {
        panic!("WebGPU has no such resource: compile the shader with `target = \"wgpu\"`")
    }

    /// wgpu takes every pipeline constant as an `f64`.
    pub trait Constant {
        /// The nearest `f64`.
        fn value(self) -> f64;
    }

    macro_rules! constants {
        ($($ty:ty)*) => {$(
            impl Constant for $ty {
                fn value(self) -> f64 {
                    self as f64
                }
            }
        )*};
    }

    constants!(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

    impl Constant for bool {
        fn value(self) -> f64 {
            self.into()
        }
    }

    impl Constant for F16 {
        fn value(self) -> f64 {
            f32::from(self).into()
        }
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __adapt_wgpu {
    (set $set:literal $name:ident $ash:ident<$($a:lifetime)?>
        $($(#[$doc:meta])* $field:ident @ $binding:literal: $kind:tt,)*
    ) => {
        use $crate::__private::for_wgpu;

        /// The resources of one descriptor set, as a bind group for wgpu.
        #[derive(Clone, Debug)]
        pub struct $name<'a> {
            $($(#[$doc])* pub $field: $crate::__wgpu_field!($kind),)*
        }

        impl $name<'_> {
            /// The set's number, which is the bind group's index.
            pub const SET: u32 = $set;

            /// Creates the bind group.
            #[track_caller]
            pub fn bind_group(
                &self,
                device: &for_wgpu::Device,
                layouts: &$crate::wgpu::Layouts,
            ) -> for_wgpu::BindGroup {
                for_wgpu::bind_group(device, layouts, $set, &self.entries())
            }

            /// The entries, for a `BindGroupDescriptor` of your own.
            pub fn entries(&self) -> for_wgpu::Vec<for_wgpu::BindGroupEntry<'_>> {
                for_wgpu::Vec::from([$(for_wgpu::BindGroupEntry {
                    binding: $binding,
                    resource: for_wgpu::Field::resource(&self.$field),
                }),*])
            }
        }
    };
    (constants $name:ident $($field:ident = $id:literal,)*) => {
        impl $name {
            /// These values as the `constants` of `PipelineCompilationOptions`.
            pub fn wgpu_constants(&self) -> [(&'static str, f64); Self::ENTRIES.len()] {
                [$((
                    ::core::stringify!($id),
                    $crate::__private::for_wgpu::Constant::value(self.$field),
                )),*]
            }
        }
    };
}

/// The type of a field, from its `BindingKind`.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_field {
    ([$kind:ident]) => { &'a [$crate::__wgpu_field!($kind)] };
    ([$kind:ident; $length:literal]) => { [$crate::__wgpu_field!($kind); $length] };
    (Sampler) => { &'a for_wgpu::Sampler };
    (SampledImage) => { &'a for_wgpu::TextureView };
    (StorageImage) => { &'a for_wgpu::TextureView };
    (UniformBuffer) => { for_wgpu::BufferBinding<'a> };
    (StorageBuffer) => { for_wgpu::BufferBinding<'a> };
    ($other:ident) => { &'a $crate::wgpu::NeedsTargetWgpu };
}
