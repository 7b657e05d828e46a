//! Blocks that end in an array whose length the application chooses.

use super::Field;
use bytemuck::Pod;

/// The header of a block that ends in a run-time array, or in an array that a specialization
/// constant sizes.
///
/// The generated struct has the members before the array, and none if the array is alone. Byte
/// slices need no alignment.
///
/// ```
/// # use shader_macros::{Padded, RuntimeArray};
/// # #[repr(C)] #[derive(Clone, Copy)] struct Points { count: Padded<u32, 16> }
/// # shader_macros::__private::assert_layout!(Points, 16, count: 0);
/// # impl RuntimeArray for Points {
/// #     type Value = [f32; 3];
/// #     type Element = Padded<[f32; 3], 16>;
/// #     const OFFSET: usize = 16;
/// # }
/// // buffer Points { uint count; vec3 positions[]; };
/// let bytes: Vec<u8> = Points { count: 2.into() }.to_bytes(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
/// assert_eq!(bytes.len(), Points::size_for(2));
///
/// let (header, positions) = Points::read(&bytes);
/// assert_eq!(header.count.get(), 2);
/// assert_eq!(positions.last(), Some([4.0, 5.0, 6.0]));
/// ```
pub trait RuntimeArray: Pod {
    /// An element as it is written and read in Rust.
    type Value: Copy;
    /// An element as it is stored, with the padding up to the next.
    type Element: Field<Self::Value> + Pod;
    /// The offset of the first element.
    const OFFSET: usize;
    /// The distance between elements.
    const STRIDE: usize = size_of::<Self::Element>();

    /// The size in bytes of a buffer with `length` elements.
    ///
    /// # Panics
    /// If that is more than `usize` holds.
    fn size_for(length: usize) -> usize {
        let size = Self::STRIDE
            .checked_mul(length)
            .and_then(|elements| elements.checked_add(Self::OFFSET));
        size.expect("the buffer's size overflows `usize`")
    }

    /// The number of whole elements in a buffer of `size` bytes.
    fn length_for(size: usize) -> usize {
        size.saturating_sub(Self::OFFSET) / Self::STRIDE
    }

    /// Writes the header and the elements to the start of `bytes`, such as a mapped buffer.
    ///
    /// # Panics
    /// If `bytes` is shorter than [`size_for`](Self::size_for) the elements.
    fn write(&self, elements: &[Self::Value], bytes: &mut [u8]) {
        let needed = Self::size_for(elements.len());
        let given = bytes.len();
        assert!(
            given >= needed,
            "{} elements need {needed} bytes, but the buffer has {given}",
            elements.len()
        );
        bytes[..size_of::<Self>()].copy_from_slice(bytemuck::bytes_of(self));
        for (&value, bytes) in
            elements.iter().zip(bytes[Self::OFFSET..].chunks_exact_mut(Self::STRIDE))
        {
            bytes.copy_from_slice(bytemuck::bytes_of(&Self::Element::from(value)));
        }
    }

    /// The header and the elements in a new collection, such as a `Vec<u8>`.
    fn to_bytes<B: Default + for<'a> Extend<&'a u8>>(&self, elements: &[Self::Value]) -> B {
        let mut bytes = B::default();
        bytes.extend(bytemuck::bytes_of(self));
        bytes.extend(core::iter::repeat_n(&0, Self::OFFSET - size_of::<Self>()));
        for &value in elements {
            bytes.extend(bytemuck::bytes_of(&Self::Element::from(value)));
        }
        bytes
    }

    /// The header, and every whole element that follows it.
    ///
    /// # Panics
    /// If `bytes` is shorter than [`OFFSET`](Self::OFFSET).
    fn read(
        bytes: &[u8],
    ) -> (Self, impl ExactSizeIterator<Item = Self::Value> + DoubleEndedIterator + Clone) {
        let needed = Self::OFFSET;
        let given = bytes.len();
        assert!(given >= needed, "the header needs {needed} bytes, but the buffer has {given}");
        let element = |bytes| bytemuck::pod_read_unaligned::<Self::Element>(bytes).into_value();
        let elements = bytes[Self::OFFSET..].chunks_exact(Self::STRIDE).map(element);
        (bytemuck::pod_read_unaligned(&bytes[..size_of::<Self>()]), elements)
    }
}
