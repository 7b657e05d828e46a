//! The feature for each kind of atomic operation, by its type and the memory that it works on.

use super::Feature;
use super::module::Number::{self, Float, Integer};
use super::need::Need::{self, Extension};
use super::need::{features, field};
use super::spirv::{op, storage_class};
use ash::{ext, khr};

enum Memory {
    Buffer,
    Shared,
    Image,
}

/// The groups in which Vulkan offers operations on floats.
enum Operation {
    /// A load, a store or an exchange.
    Transfer,
    Add,
    MinMax,
}

macro_rules! int64 {
    ($name:ident) => {
        const {
            &[
                Extension(khr::shader_atomic_int64::NAME),
        features!(PhysicalDeviceShaderAtomicInt64Features: $name),
            ]
        }
    };
}

macro_rules! float {
    ($name:ident) => {
        const {
            &[
                Extension(ext::shader_atomic_float::NAME),
        features!(PhysicalDeviceShaderAtomicFloatFeaturesEXT: $name),
            ]
        }
    };
}

macro_rules! float2 {
    ($name:ident) => {
        const {
            &[
                Extension(ext::shader_atomic_float2::NAME),
        features!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT: $name),
            ]
        }
    };
}

/// What an atomic instruction needs for a number in this storage class.
pub(super) fn needs_of(opcode: u32, class: u32, number: Number) -> &'static [Need] {
    use Memory::{Buffer, Image, Shared};
    use Operation::{Add, MinMax, Transfer};
    let memory = match class {
        storage_class::WORKGROUP | storage_class::TASK_PAYLOAD_WORKGROUP => Shared,
        storage_class::IMAGE => Image,
        _ => Buffer,
    };
    let operation = match opcode {
        op::ATOMIC_F_ADD => Add,
        op::ATOMIC_F_MIN | op::ATOMIC_F_MAX => MinMax,
        _ => Transfer,
    };
    match (memory, number, operation) {
        (Buffer, Integer(64), _) => int64!(shader_buffer_int64_atomics),
        (Shared, Integer(64), _) => int64!(shader_shared_int64_atomics),
        // The capability of a 64-bit image brings the feature for atomics on it.
        (_, Integer(_), _) => &[],

        (Buffer, Float(16), Transfer) => float2!(shader_buffer_float16_atomics),
        (Buffer, Float(16), Add) => float2!(shader_buffer_float16_atomic_add),
        (Buffer, Float(16), MinMax) => float2!(shader_buffer_float16_atomic_min_max),
        (Buffer, Float(64), Transfer) => float!(shader_buffer_float64_atomics),
        (Buffer, Float(64), Add) => float!(shader_buffer_float64_atomic_add),
        (Buffer, Float(64), MinMax) => float2!(shader_buffer_float64_atomic_min_max),
        (Buffer, Float(_), Transfer) => float!(shader_buffer_float32_atomics),
        (Buffer, Float(_), Add) => float!(shader_buffer_float32_atomic_add),
        (Buffer, Float(_), MinMax) => float2!(shader_buffer_float32_atomic_min_max),

        (Shared, Float(16), Transfer) => float2!(shader_shared_float16_atomics),
        (Shared, Float(16), Add) => float2!(shader_shared_float16_atomic_add),
        (Shared, Float(16), MinMax) => float2!(shader_shared_float16_atomic_min_max),
        (Shared, Float(64), Transfer) => float!(shader_shared_float64_atomics),
        (Shared, Float(64), Add) => float!(shader_shared_float64_atomic_add),
        (Shared, Float(64), MinMax) => float2!(shader_shared_float64_atomic_min_max),
        (Shared, Float(_), Transfer) => float!(shader_shared_float32_atomics),
        (Shared, Float(_), Add) => float!(shader_shared_float32_atomic_add),
        (Shared, Float(_), MinMax) => float2!(shader_shared_float32_atomic_min_max),

        (Image, Float(_), Transfer) => float!(shader_image_float32_atomics),
        (Image, Float(_), Add) => float!(shader_image_float32_atomic_add),
        (Image, Float(_), MinMax) => float2!(shader_image_float32_atomic_min_max),
    }
}
