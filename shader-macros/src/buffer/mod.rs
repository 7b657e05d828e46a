//! What generated buffer types are made of.

mod address;
mod half;
mod in_place;
pub mod layout;
mod math;
pub(crate) mod own_types;
mod padded;
mod runtime_array;
mod serde_forms;
mod shape;

pub use address::DeviceAddress;
pub use half::F16;
pub use in_place::PaddedMut;
pub use math::MathType;
pub use padded::{Field, Padded};
pub use runtime_array::RuntimeArray;
