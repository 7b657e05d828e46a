//! Operations on values that have been evaluated. They work in a function and among the
//! specialization constants alike.

mod composites;
mod conversions;
mod operators;

use composites::by_column;
pub(super) use composites::construct;
pub(super) use conversions::convert;
pub(super) use operators::{binary, componentwise, fill, kind_of, spread, unary};

use crate::ir::{Bits, Type};
use crate::spv::Id;

/// An evaluated operand.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub id: Id,
    pub ty: Type,
    /// Its value, if it is a scalar constant.
    pub literal: Option<Bits>,
}

impl Typed {
    #[inline(always)]
    pub fn new(id: Id, ty: Type) -> Self {
        Self { id, ty, literal: None }
    }
}
