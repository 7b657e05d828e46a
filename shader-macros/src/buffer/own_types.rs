//! What generated code needs for the setting `types`. The generator knows only the name of a user's
//! type, so rustc has to find out the rest.

use super::Padded;
use bytemuck::Pod;
use core::marker::PhantomData;

/// `Pod`, with a better message where it is missing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for a GLSL type, because it is not `bytemuck::Pod`",
    label = "`types` names it",
    note = "glam and nalgebra implement `Pod` with their feature `bytemuck`"
)]
pub trait OwnType {}

#[diagnostic::do_not_recommend]
impl<T: Pod> OwnType for T {}

/// Compiles only if `T` is `Pod`.
pub const fn require_pod<T: OwnType>() {}

/// `Converts::<T, V>::HOLDS` says whether `T: From<V>`. An inherent constant goes before a trait's,
/// but only where its bounds are met.
pub struct Converts<T, V>(PhantomData<(T, V)>);

impl<T: From<V>, V> Converts<T, V> {
    /// It does.
    pub const HOLDS: bool = true;
}

/// The other half of [`Converts`].
pub trait Otherwise {
    /// It does not.
    const HOLDS: bool = false;
}

impl<T, V> Otherwise for Converts<T, V> {}

/// A condition, as a type.
pub struct If<const CONDITION: bool>;

/// Picks one of two types by an [`If`].
pub trait Either<Yes, No> {
    /// The one that is picked.
    type Type;
}

impl<Yes, No> Either<Yes, No> for If<true> {
    type Type = Yes;
}

impl<Yes, No> Either<Yes, No> for If<false> {
    type Type = No;
}

/// A `V` if that `FILLS` the field, and otherwise a [`Padded`] one.
pub type PlainOrPadded<V, const SIZE: usize, L, const FILLS: bool> =
    <If<FILLS> as Either<V, Padded<V, SIZE, L>>>::Type;

/// `T`, in a spelling that a `packed` struct accepts even if `T` has a `repr(align)`.
pub type Packable<T> = <If<true> as Either<T, ()>>::Type;
