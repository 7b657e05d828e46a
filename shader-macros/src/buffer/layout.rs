//! The ways in which a [`Padded`](crate::Padded) field arranges its value. Only generated code
//! needs to name them.

use bytemuck::Pod;

/// An arrangement of a `V` in bytes.
///
/// `bytes` starts at the value and ends with the field. Under `scalar` rules that can be inside a
/// struct's tail padding.
pub trait Layout<V>: 'static {
    /// Stores `value`, and leaves the padding as it is.
    fn write(value: &V, bytes: &mut [u8]);
    /// Loads a value.
    fn read(bytes: &[u8]) -> V;
}

/// As in Rust.
#[derive(Debug)]
pub enum Plain {}

impl<V: Pod> Layout<V> for Plain {
    fn write(value: &V, bytes: &mut [u8]) {
        let length = size_of::<V>().min(bytes.len());
        bytes[..length].copy_from_slice(&bytemuck::bytes_of(value)[..length]);
    }

    fn read(bytes: &[u8]) -> V {
        let length = size_of::<V>().min(bytes.len());
        let mut value = V::zeroed();
        bytemuck::bytes_of_mut(&mut value)[..length].copy_from_slice(&bytes[..length]);
        value
    }
}

/// A `bool` in four bytes, of which anything but zero is true.
#[derive(Debug)]
pub enum Bool {}

impl Layout<bool> for Bool {
    #[inline]
    fn write(value: &bool, bytes: &mut [u8]) {
        Plain::write(&u32::from(*value), bytes);
    }

    #[inline]
    fn read(bytes: &[u8]) -> bool {
        <Plain as Layout<u32>>::read(bytes) != 0
    }
}

/// Elements or columns that are `STRIDE` bytes apart, each arranged as `L`.
#[derive(Debug)]
pub struct Stride<const STRIDE: usize, L = Plain>(L);

impl<V, const N: usize, const STRIDE: usize, L: Layout<V>> Layout<[V; N]> for Stride<STRIDE, L> {
    fn write(value: &[V; N], bytes: &mut [u8]) {
        for (element, bytes) in value.iter().zip(bytes.chunks_mut(STRIDE)) {
            L::write(element, bytes);
        }
    }

    fn read(bytes: &[u8]) -> [V; N] {
        core::array::from_fn(|index| L::read(&bytes[index * STRIDE..]))
    }
}

/// A matrix, given by columns as every other is, and stored as rows that are `STRIDE` bytes apart.
#[derive(Debug)]
pub enum RowMajor<const STRIDE: usize> {}

impl<T: Pod, const ROWS: usize, const COLUMNS: usize, const STRIDE: usize>
    Layout<[[T; ROWS]; COLUMNS]> for RowMajor<STRIDE>
{
    fn write(value: &[[T; ROWS]; COLUMNS], bytes: &mut [u8]) {
        Stride::<STRIDE>::write(&transpose(value), bytes);
    }

    fn read(bytes: &[u8]) -> [[T; ROWS]; COLUMNS] {
        transpose(&Stride::<STRIDE>::read(bytes))
    }
}

fn transpose<T: Copy, const A: usize, const B: usize>(matrix: &[[T; A]; B]) -> [[T; B]; A] {
    core::array::from_fn(|a| core::array::from_fn(|b| matrix[b][a]))
}

/// A first member that an explicit offset puts `GAP` bytes into its block, arranged as `L`.
#[derive(Debug)]
pub struct After<const GAP: usize, L = Plain>(L);

impl<V, const GAP: usize, L: Layout<V>> Layout<V> for After<GAP, L> {
    fn write(value: &V, bytes: &mut [u8]) {
        L::write(value, &mut bytes[GAP..]);
    }

    fn read(bytes: &[u8]) -> V {
        L::read(&bytes[GAP..])
    }
}

/// A matrix type of the user's, whose columns are those of the array `A` and may have padding after
/// each. `L` is the [`Stride`] or [`RowMajor`] that arranges that array.
#[derive(Debug)]
pub struct Columns<A, L>(A, L);

impl<M: Pod, C: Pod, const N: usize, L: Layout<[C; N]>> Layout<M> for Columns<[C; N], L> {
    fn write(value: &M, bytes: &mut [u8]) {
        let column =
            |index| Plain::read(&bytemuck::bytes_of(value)[index * (size_of::<M>() / N)..]);
        L::write(&core::array::from_fn(column), bytes);
    }

    fn read(bytes: &[u8]) -> M {
        let mut matrix = M::zeroed();
        for (index, column) in L::read(bytes).iter().enumerate() {
            let start = index * (size_of::<M>() / N);
            Plain::write(column, &mut bytemuck::bytes_of_mut(&mut matrix)[start..]);
        }
        matrix
    }
}
