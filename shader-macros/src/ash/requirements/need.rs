//! The vocabulary of the tables: one thing that a device must have.

use super::Feature;
use ash::vk;
use core::ffi::CStr;

pub(super) enum Need {
    /// A device extension, unless the version has absorbed it, and all that it depends on.
    Extension(&'static CStr),
    /// At least one of them.
    Features(&'static [Feature]),
    Subgroup(vk::SubgroupFeatureFlags),
    /// At least this minor version of Vulkan.
    Version(u32),
    /// Only below this minor version of Vulkan.
    Before(u32, &'static Need),
    /// Only from this minor version of Vulkan on.
    Since(u32, &'static Need),
    /// Only if the feature of this name is needed too, by any of the shaders.
    Beside(&'static str, &'static [Need]),
}

/// A feature of Vulkan 1.0.
macro_rules! basic {
    ($name:ident) => {
        Need::Features(&[Feature {
            structure: "PhysicalDeviceFeatures",
            name: stringify!($name),
            place: $crate::ash::requirements::place::place!(
                PhysicalDeviceFeatures2: features.$name
            ),
        }])
    };
}

/// A field of one of ash's feature structs.
macro_rules! field {
    ($structure:ident: $name:ident) => {
        Feature {
            structure: stringify!($structure),
            name: stringify!($name),
            place: $crate::ash::requirements::place::place!($structure: $name),
        }
    };
}

/// Any one of some fields of one struct.
macro_rules! features {
    ($structure:ident: $($name:ident)|+) => {
        // Rust 1.88 drops the list without the `const`.
        Need::Features(const { &[$(field!($structure: $name)),+] })
    };
}

/// The first field of a struct that is newer than ash, given the number of its `VkStructureType`.
macro_rules! newer_feature {
    ($structure:ident = $number:literal: $name:ident) => {
        Need::Features(&[Feature {
            structure: stringify!($structure),
            name: stringify!($name),
            place: $crate::ash::requirements::place::Place {
                structure_type: ash::vk::StructureType::from_raw($number),
                index: 0,
            },
        }])
    };
}

pub(super) use {basic, features, field, newer_feature};
