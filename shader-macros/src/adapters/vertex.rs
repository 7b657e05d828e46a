//! Where a vertex shader's inputs lie in a vertex buffer.

use crate::{Format, Varying, VertexAttribute};
use alloc::vec::Vec;

/// A library's type for the format of an attribute: `vk::Format`, `wgpu::VertexFormat` or vulkano's
/// `Format`.
pub trait VertexFormat: Sealed {}

pub trait Sealed: Copy {
    type Attribute;

    /// The format that reaches the shader unchanged, if the library has it.
    fn plain(format: Format) -> Option<Self>;
    fn bytes(self) -> u32;
    fn attribute(self, location: u32, offset: u32) -> Self::Attribute;
}

/// One vertex buffer: its stride, its rate and the inputs that it feeds.
///
/// The generated `Vertex::buffer()` has all of a shader's inputs, interleaved. For other formats or
/// several buffers, describe your own types:
///
/// ```text
/// let corners = VertexBuffer::of::<Corner>()
///     .input(mesh::INPUTS.position, offset_of!(Corner, position))
///     .input_as(mesh::INPUTS.color, offset_of!(Corner, color), vk::Format::R8G8B8A8_UNORM);
/// let instances = VertexBuffer::of::<Mat4>().per_instance().input(mesh::INPUTS.model, 0);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct VertexBuffer<F: VertexFormat> {
    pub(crate) stride: u32,
    pub(crate) is_per_instance: bool,
    pub(crate) attributes: Vec<F::Attribute>,
}

impl<F: VertexFormat> VertexBuffer<F> {
    /// A buffer with a `T` for each vertex, and no inputs yet.
    pub fn of<T>() -> Self {
        Self { stride: size_of::<T>() as u32, is_per_instance: false, attributes: Vec::new() }
    }

    /// Steps to the next element for each instance, not for each vertex.
    pub fn per_instance(self) -> Self {
        Self { is_per_instance: true, ..self }
    }

    /// Feeds an input from `offset`, where the data has the type that the shader declares.
    ///
    /// # Panics
    /// As [`input_as`](Self::input_as) does, or if the library has no such format.
    #[track_caller]
    pub fn input(self, input: Varying, offset: usize) -> Self {
        self.input_as(input, offset, plain(input.name, format_of(input)))
    }

    /// Feeds an input from `offset`, where the data has a normalised, packed or narrower format.
    /// The columns of a matrix and the elements of an array each have that format, and follow each
    /// other without gaps.
    ///
    /// # Panics
    /// If the data would end after the element. Also if the input has a `component`, since one
    /// attribute feeds a whole location: pass the input at component 0, with a format that covers
    /// the others.
    #[track_caller]
    pub fn input_as(mut self, input: Varying, offset: usize, format: F) -> Self {
        let Varying { name, location, locations, component, .. } = input;
        assert!(
            component == 0,
            "`{name}` starts at component {component}: feed its whole location instead"
        );
        // A location holds 16 bytes, so `dvec3` and `dvec4` take two.
        let step = format_of(input).size().div_ceil(16);
        let count = locations / step;
        let stride = self.stride;
        let end = offset + (count * format.bytes()) as usize;
        assert!(
            end <= stride as usize,
            "`{name}` would end at byte {end} of an element that has {stride}"
        );
        let attribute =
            |at: u32| format.attribute(location + at * step, offset as u32 + at * format.bytes());
        self.attributes.extend((0..count).map(attribute));
        self
    }

    #[doc(hidden)]
    pub fn with_attributes(self, attributes: &[VertexAttribute]) -> Self {
        let attribute =
            |it: &VertexAttribute| plain::<F>(it.name, it.format).attribute(it.location, it.offset);
        Self { attributes: attributes.iter().map(attribute).collect(), ..self }
    }
}

#[track_caller]
fn format_of(input: Varying) -> Format {
    let Some(format) = input.format else {
        panic!("`{}` is not a vertex shader's input", input.name)
    };
    format
}

#[track_caller]
fn plain<F: VertexFormat>(name: &str, format: Format) -> F {
    let Some(format) = F::plain(format) else {
        panic!(
            "this library has no vertex format for `{name}`, which is {format:?}: \
             pick one with `input_as`"
        )
    };
    format
}
