//! What generated buffer types are made of.

mod address;
mod half;
pub mod layout;
mod math;
mod padded;
mod runtime_array;

pub use address::DeviceAddress;
pub use half::F16;
pub use math::MathType;
pub use padded::{Field, Padded};
pub use runtime_array::RuntimeArray;
