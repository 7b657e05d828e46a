//! What the adapters for ash, vulkano and wgpu have in common.

mod layout;
mod vertex;

pub use layout::PipelineLayout;
pub(crate) use layout::Slot;
pub(crate) use vertex::Sealed;
pub use vertex::{VertexBuffer, VertexFormat};

/// Takes one of these, and adds what each library needs to it:
///
/// ```text
/// set 0 WgpuSet0 AshSet0<'a>
///     camera @ 0: UniformBuffer, maps @ 1: [SampledImage; 4], rest @ 2: [SampledImage],
/// constants SpecConstants taps = 0, fog = 1,
/// vertex Vertex
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __adapt {
    (vertex $name:ident) => {
        impl $name {
            /// A vertex buffer of these, for any of the libraries.
            pub fn buffer<F: $crate::VertexFormat>() -> $crate::VertexBuffer<F> {
                $crate::VertexBuffer::of::<Self>().with_attributes(Self::ATTRIBUTES)
            }
        }
        $crate::__private::adapt_vulkano! { vertex $name }
    };
    ($($description:tt)*) => {
        $crate::__private::adapt_ash! { $($description)* }
        $crate::__private::adapt_vulkano! { $($description)* }
        $crate::__private::adapt_wgpu! { $($description)* }
    };
}
