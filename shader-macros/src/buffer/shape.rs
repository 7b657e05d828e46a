//! Layouts as data, because a `const fn` cannot call the methods of [`Layout`].

use super::layout::{After, Bool, Columns, Layout, Plain, RowMajor, Stride};
use bytemuck::Pod;

/// Which bytes of a value go where.
pub enum Shape {
    Bytes(usize),
    Bool,
    After(usize, &'static Shape),
    Parts { count: usize, value_stride: usize, stride: usize, each: &'static Shape },
}

impl Shape {
    /// As [`Layout::write`], from the value's bytes.
    pub(super) const fn write(&self, value: &[u8], bytes: &mut [u8]) {
        match *self {
            Self::Bytes(size) => {
                let length = if size < bytes.len() { size } else { bytes.len() };
                bytes.split_at_mut(length).0.copy_from_slice(value.split_at(length).0);
            }
            Self::Bool => Self::Bytes(4).write(&(value[0] as u32).to_ne_bytes(), bytes),
            Self::After(gap, inner) => inner.write(value, bytes.split_at_mut(gap).1),
            Self::Parts { count, value_stride, stride, each } => {
                let mut index = 0;
                while index < count {
                    let part = value.split_at(index * value_stride).1;
                    each.write(part, bytes.split_at_mut(index * stride).1);
                    index += 1;
                }
            }
        }
    }
}

/// One of this crate's own layouts.
///
/// # Safety
/// Every byte of a `V` is initialised.
pub unsafe trait Shaped<V>: Layout<V> {
    const SHAPE: Shape;
}

// SAFETY: `Pod` promises it.
unsafe impl<V: Pod> Shaped<V> for Plain {
    const SHAPE: Shape = Shape::Bytes(size_of::<V>());
}

// SAFETY: a `bool` is one byte, 0 or 1.
unsafe impl Shaped<bool> for Bool {
    const SHAPE: Shape = Shape::Bool;
}

// SAFETY: `L` promises it of the elements, and an array has nothing between them.
unsafe impl<V, const N: usize, const STRIDE: usize, L: Shaped<V>> Shaped<[V; N]>
    for Stride<STRIDE, L>
{
    const SHAPE: Shape =
        Shape::Parts { count: N, value_stride: size_of::<V>(), stride: STRIDE, each: &L::SHAPE };
}

// SAFETY: arrays of `Pod` are `Pod`.
unsafe impl<T: Pod, const ROWS: usize, const COLUMNS: usize, const STRIDE: usize>
    Shaped<[[T; ROWS]; COLUMNS]> for RowMajor<STRIDE>
{
    const SHAPE: Shape = Shape::Parts {
        count: COLUMNS,
        value_stride: size_of::<[T; ROWS]>(),
        stride: size_of::<T>(),
        each: &<Stride<STRIDE> as Shaped<[T; ROWS]>>::SHAPE,
    };
}

// SAFETY: `L` promises it.
unsafe impl<V, const GAP: usize, L: Shaped<V>> Shaped<V> for After<GAP, L> {
    const SHAPE: Shape = Shape::After(GAP, &L::SHAPE);
}

// SAFETY: `Pod` promises it.
unsafe impl<M: Pod, C: Pod, const N: usize, L: Shaped<[C; N]>> Shaped<M> for Columns<[C; N], L> {
    const SHAPE: Shape = match L::SHAPE {
        Shape::Parts { count, stride, each, .. } => {
            Shape::Parts { count, value_stride: size_of::<M>() / N, stride, each }
        }
        _ => panic!("`Columns` takes `Stride` or `RowMajor`"),
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Padded;

    #[track_caller]
    fn check<V: Copy + 'static, const SIZE: usize, L: Shaped<V>>(value: V) {
        let [made, converted] = [Padded::<V, SIZE, L>::new(value), value.into()];
        assert_eq!(bytemuck::bytes_of(&made), bytemuck::bytes_of(&converted));
    }

    #[test]
    fn each_shape_writes_what_its_layout_does() {
        let matrix = [[1_u16, 2, 3], [4, 5, 6]];
        let wide = [[1_u16, 2, 3, 9], [4, 5, 6, 9]];
        check::<_, 16, Plain>(matrix);
        check::<_, 11, Plain>(matrix);
        check::<_, 13, Stride<8>>(matrix);
        check::<_, 48, RowMajor<16>>(matrix);
        check::<_, 56, After<8, Stride<24, RowMajor<8>>>>([matrix; 2]);
        check::<_, 32, Stride<16, Stride<4, Bool>>>([[true, false], [false, true]]);
        check::<_, 32, Columns<[[u16; 3]; 2], Stride<16>>>(matrix);
        check::<_, 12, Columns<[[u16; 3]; 2], Stride<6>>>(wide);
        check::<_, 24, Columns<[[u16; 3]; 2], RowMajor<8>>>(wide);
    }
}
