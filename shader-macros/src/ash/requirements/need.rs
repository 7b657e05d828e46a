//! The vocabulary of the tables: one thing that a device must have.

use super::Feature;
use ash::{Instance, vk};
use core::ffi::{CStr, c_void};
use core::ptr;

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
            // SAFETY: the field's type makes the caller vouch for the handles.
            query: |instance, device| {
                unsafe { instance.get_physical_device_features(device) }.$name
            },
        }])
    };
}

/// A field of one of ash's feature structs.
macro_rules! field {
    ($structure:ident: $name:ident) => {
        Feature {
            structure: stringify!($structure),
            name: stringify!($name),
            query: |instance, device| {
                let mut answer = vk::$structure::default();
                let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut answer);
                // SAFETY: the field's type makes the caller vouch for the handles.
                unsafe { instance.get_physical_device_features2(device, &mut chain) };
                answer.$name
            },
        }
    };
}

/// Any one of some fields of one struct.
macro_rules! features {
    ($structure:ident: $($name:ident)|+) => {
        Need::Features(&[$(field!($structure: $name)),+])
    };
}

/// The first field of a struct that is newer than ash, given the number of its `VkStructureType`.
macro_rules! newer_feature {
    ($structure:ident = $number:literal: $name:ident) => {
        Need::Features(&[Feature {
            structure: stringify!($structure),
            name: stringify!($name),
            // SAFETY: the field's type makes the caller vouch for the handles.
            query: |instance, device| unsafe { need::first_field(instance, device, $number) },
        }])
    };
}

pub(super) use {basic, features, field, newer_feature};

/// Any feature struct with no more fields than this has room for.
#[repr(C)]
struct FeatureStruct {
    structure_type: i32,
    next: *mut c_void,
    fields: [vk::Bool32; 8],
}

/// # Safety
/// `device` belongs to `instance`, and the struct of this type fits a [`FeatureStruct`].
pub(super) unsafe fn first_field(
    instance: &Instance,
    device: vk::PhysicalDevice,
    structure_type: i32,
) -> vk::Bool32 {
    let mut answer = FeatureStruct { structure_type, next: ptr::null_mut(), fields: [0; 8] };
    let mut chain =
        vk::PhysicalDeviceFeatures2 { p_next: (&raw mut answer).cast(), ..Default::default() };
    // SAFETY: as the caller promises.
    unsafe { instance.get_physical_device_features2(device, &mut chain) };
    answer.fields[0]
}
