//! The field type for members that the GPU stores differently from Rust.

use super::PaddedMut;
use super::layout::{Layout, Plain, Stride};
use super::shape::Shaped;
use bytemuck::{Pod, Zeroable};
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

/// A `V` as the GPU stores it: in `SIZE` bytes, which include the padding up to the next member.
///
/// Generated structs have no padding fields, so they are written as plain literals. A member whose
/// bytes are those of its Rust value has that type. Any other is a `Padded`: write it with
/// `.into()` and read it with `.get()`.
///
/// ```
/// use shader_macros::{Padded, bytemuck, layout::Stride};
///
/// // What a std140 `mat3` becomes: three columns, 16 bytes apart.
/// let mut normal: Padded<[[f32; 3]; 3], 48, Stride<16>> =
///     [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].into();
/// normal.set_at(1, [0.0, 2.0, 0.0]);
/// assert_eq!(normal.get()[1][1], 2.0);
/// assert_eq!(bytemuck::bytes_of(&normal)[20..24], 2.0f32.to_ne_bytes());
/// ```
#[repr(transparent)]
pub struct Padded<V, const SIZE: usize, L = Plain> {
    bytes: [u8; SIZE],
    meaning: PhantomData<fn(L) -> V>,
}

impl<V, const SIZE: usize, L: Layout<V>> Padded<V, SIZE, L> {
    /// As `value.into()`, but also in a `const`.
    ///
    /// ```
    /// # use shader_macros::Padded;
    /// const UP: Padded<[f32; 3], 16> = Padded::new([0.0, 1.0, 0.0]);
    /// assert_eq!(UP.at(1), 1.0);
    /// ```
    pub const fn new(value: V) -> Self
    where
        V: Copy,
        L: Shaped<V>,
    {
        // SAFETY: these are the bytes of `value`, and `Shaped` promises that all are initialised.
        let source =
            unsafe { core::slice::from_raw_parts((&raw const value).cast(), size_of::<V>()) };
        let mut bytes = [0; SIZE];
        L::SHAPE.write(source, &mut bytes);
        Self { bytes, meaning: PhantomData }
    }

    /// The value, to be changed in place. Operators such as `+=` and `|=` need no call of this.
    ///
    /// ```
    /// # use shader_macros::Padded;
    /// let mut color: Padded<[f32; 3], 16> = [1.0; 3].into();
    /// color.get_mut()[2] = 0.5;
    /// let mut count: Padded<u32, 16> = 1.into();
    /// count += 2;
    /// assert!(color == [1.0, 1.0, 0.5] && count == 3);
    /// ```
    pub fn get_mut(&mut self) -> PaddedMut<'_, V, L> {
        PaddedMut { value: self.get(), bytes: &mut self.bytes, layout: PhantomData }
    }

    /// The value.
    pub fn get(&self) -> V {
        L::read(&self.bytes)
    }

    /// Replaces the value.
    pub fn set(&mut self, value: V) {
        L::write(&value, &mut self.bytes);
    }
}

impl<V, const N: usize, const SIZE: usize, const STRIDE: usize, L: Layout<V>>
    Padded<[V; N], SIZE, Stride<STRIDE, L>>
{
    /// One element or column, without a copy of the others.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    pub fn at(&self, index: usize) -> V {
        L::read(&self.bytes[offset(index, N, STRIDE)..])
    }

    /// Replaces one element or column.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    pub fn set_at(&mut self, index: usize, value: V) {
        L::write(&value, &mut self.bytes[offset(index, N, STRIDE)..]);
    }
}

impl<V: Pod, const N: usize, const SIZE: usize> Padded<[V; N], SIZE> {
    /// One component or element, without a copy of the others.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    pub fn at(&self, index: usize) -> V {
        Plain::read(&self.bytes[offset(index, N, size_of::<V>())..])
    }

    /// Replaces one component or element.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    pub fn set_at(&mut self, index: usize, value: V) {
        Plain::write(&value, &mut self.bytes[offset(index, N, size_of::<V>())..]);
    }
}

fn offset(index: usize, length: usize, stride: usize) -> usize {
    assert!(index < length, "index {index} is out of bounds for a length of {length}");
    index * stride
}

impl<V, const SIZE: usize, L: Layout<V>> From<V> for Padded<V, SIZE, L> {
    fn from(value: V) -> Self {
        let mut padded = Self::default();
        padded.set(value);
        padded
    }
}

impl<V, const SIZE: usize, L> Default for Padded<V, SIZE, L> {
    fn default() -> Self {
        Self { bytes: [0; SIZE], meaning: PhantomData }
    }
}

impl<V, const SIZE: usize, L> Clone for Padded<V, SIZE, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V, const SIZE: usize, L> Copy for Padded<V, SIZE, L> {}

/// Compares values, whatever the padding holds.
impl<V: PartialEq, const SIZE: usize, L: Layout<V>> PartialEq for Padded<V, SIZE, L> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<V: PartialEq, const SIZE: usize, L: Layout<V>> PartialEq<V> for Padded<V, SIZE, L> {
    fn eq(&self, other: &V) -> bool {
        self.get() == *other
    }
}

impl<V: Eq, const SIZE: usize, L: Layout<V>> Eq for Padded<V, SIZE, L> {}

impl<V: PartialOrd, const SIZE: usize, L: Layout<V>> PartialOrd for Padded<V, SIZE, L> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.get().partial_cmp(&other.get())
    }
}

impl<V: Ord, const SIZE: usize, L: Layout<V>> Ord for Padded<V, SIZE, L> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.get().cmp(&other.get())
    }
}

impl<V: Hash, const SIZE: usize, L: Layout<V>> Hash for Padded<V, SIZE, L> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl<V: fmt::Debug, const SIZE: usize, L: Layout<V>> fmt::Debug for Padded<V, SIZE, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

// SAFETY: it is a transparent array of bytes.
unsafe impl<V, const SIZE: usize, L> Zeroable for Padded<V, SIZE, L> {}
// SAFETY: as above.
unsafe impl<V: 'static, const SIZE: usize, L: 'static> Pod for Padded<V, SIZE, L> {}

/// A field of a generated struct that holds a `V`: either `V` itself, or a [`Padded`] one.
pub trait Field<V>: From<V> {
    /// The value.
    fn into_value(self) -> V;
}

impl<V> Field<V> for V {
    fn into_value(self) -> V {
        self
    }
}

impl<V, const SIZE: usize, L: Layout<V>> Field<V> for Padded<V, SIZE, L> {
    fn into_value(self) -> V {
        self.get()
    }
}
