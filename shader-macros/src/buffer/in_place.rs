//! Changing a [`Padded`] value where it lies.
//!
//! A `Padded` is aligned as bytes are, so it cannot lend a reference to its value.

use super::Padded;
use super::layout::Layout;
use core::fmt;
use core::ops::{self, Deref, DerefMut};

/// The value of a [`Padded`], which is stored again when this is dropped. [`Padded::get_mut`] makes
/// it.
pub struct PaddedMut<'a, V, L: Layout<V>> {
    pub(super) value: V,
    pub(super) bytes: &'a mut [u8],
    pub(super) layout: core::marker::PhantomData<L>,
}

impl<V, L: Layout<V>> Deref for PaddedMut<'_, V, L> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.value
    }
}

impl<V, L: Layout<V>> DerefMut for PaddedMut<'_, V, L> {
    fn deref_mut(&mut self) -> &mut V {
        &mut self.value
    }
}

impl<V, L: Layout<V>> Drop for PaddedMut<'_, V, L> {
    fn drop(&mut self) {
        L::write(&self.value, self.bytes);
    }
}

impl<V: fmt::Debug, L: Layout<V>> fmt::Debug for PaddedMut<'_, V, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

macro_rules! assignments {
    ($($operator:ident::$method:ident),*) => {$(
        impl<V: ops::$operator<R>, R, const SIZE: usize, L: Layout<V>> ops::$operator<R>
            for Padded<V, SIZE, L>
        {
            fn $method(&mut self, operand: R) {
                self.get_mut().$method(operand);
            }
        }
    )*};
}

assignments! {
    AddAssign::add_assign, SubAssign::sub_assign, MulAssign::mul_assign, DivAssign::div_assign,
    BitAndAssign::bitand_assign, BitOrAssign::bitor_assign, BitXorAssign::bitxor_assign
}
