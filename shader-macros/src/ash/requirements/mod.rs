//! What shaders ask of a device.
//!
//! A module's capabilities and SPIR-V extensions are looked up in a table, and its instructions are
//! searched for what no capability stands for. Some needs hold only for a version of Vulkan, or
//! beside a feature, so the list is gone through until it adds nothing more.

mod atomics;
mod binding_flags;
mod blocks;
mod capabilities;
mod device;
mod extensions;
mod module;
mod need;
mod place;
mod rules;
mod spirv;

pub use device::DeviceInfo;

use crate::{PipelineLayout, Shader};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use ash::prelude::VkResult;
use ash::{Instance, vk};
use core::ffi::CStr;
use core::fmt;
use need::Need;
use place::Place;

/// What a device must have, and have enabled, to run some shaders.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// The version that was given, or a later one if the shaders need that.
    pub api_version: u32,
    /// The device extensions that are not part of that version, and those that they depend on.
    pub extensions: Vec<&'static CStr>,
    /// The features. An entry has one, or several of which any one will do.
    pub features: Vec<&'static [Feature]>,
    /// The kinds of subgroup operation. These need no enabling.
    pub subgroup_operations: vk::SubgroupFeatureFlags,
}

/// A device feature, named as in ash.
#[derive(Clone, Copy)]
pub struct Feature {
    /// The struct in `ash::vk`, unless it is newer than ash. Where Vulkan has absorbed it,
    /// `PhysicalDeviceVulkan12Features` or its like serves too.
    pub structure: &'static str,
    /// The field.
    pub name: &'static str,
    place: Place,
}

impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        (self.structure, self.name) == (other.structure, other.name)
    }
}

impl fmt::Debug for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.structure, self.name)
    }
}

impl Requirements {
    /// What the shaders need in an application that asks for `api_version`, such as
    /// `vk::API_VERSION_1_2`. Pass all that will run on one device: a feature that one shader needs
    /// can make another shader need a further one.
    pub fn new(shaders: &[Shader], api_version: u32) -> Self {
        let mut needs = Vec::new();
        for shader in shaders {
            for name in shader.capabilities.iter().chain(shader.extensions) {
                needs.extend(capabilities::needs_of(name));
            }
            needs.extend(rules::needs_of(shader));
        }
        let asked = vk::api_version_minor(api_version);
        Self::meeting(&needs, shaders.iter().map(lowest_minor).fold(asked, u32::max))
    }

    /// Adds what the [binding flags](PipelineLayout::ash_binding_flags) of a layout for these
    /// shaders need.
    #[must_use]
    pub fn with_layout(mut self, layout: &PipelineLayout) -> Self {
        let minor = vk::api_version_minor(self.api_version);
        for need in layout.slots.iter().flat_map(binding_flags::needs_of) {
            self.add(need, minor);
        }
        self
    }

    /// For the first minor version from `minor` on that can meet the needs.
    fn meeting(needs: &[&[Need]], minor: u32) -> Self {
        let api_version = vk::make_api_version(0, 1, minor, 0);
        let mut all = Self {
            api_version,
            extensions: Vec::new(),
            features: Vec::new(),
            subgroup_operations: vk::SubgroupFeatureFlags::empty(),
        };
        let mut features_before = None;
        while features_before != Some(all.features.len()) {
            features_before = Some(all.features.len());
            needs.iter().copied().flatten().for_each(|need| all.add(need, minor));
        }
        if all.api_version > api_version {
            return Self::meeting(needs, vk::api_version_minor(all.api_version));
        }
        // A choice is made already if one of its features is needed anyway.
        let entries = all.features.clone();
        let is_certain = |feature: &Feature| entries.contains(&core::slice::from_ref(feature));
        all.features.retain(|choice| choice.len() == 1 || !choice.iter().any(is_certain));
        all
    }

    fn add(&mut self, need: &Need, minor: u32) {
        match *need {
            Need::Extension(name) => {
                if !extensions::is_absorbed(name, minor) && !self.extensions.contains(&name) {
                    self.extensions.push(name);
                    extensions::dependencies(name).iter().for_each(|need| self.add(need, minor));
                }
            }
            Need::Features(choice) => {
                if !self.features.contains(&choice) {
                    self.features.push(choice);
                }
            }
            Need::Subgroup(operations) => self.subgroup_operations |= operations,
            Need::Version(least) => {
                self.api_version = self.api_version.max(vk::make_api_version(0, 1, least, 0));
            }
            Need::Before(version, need) if minor < version => self.add(need, minor),
            Need::Since(version, need) if minor >= version => self.add(need, minor),
            Need::Beside(name, needs) if self.has_feature(name) => {
                needs.iter().for_each(|need| self.add(need, minor));
            }
            Need::Before(..) | Need::Since(..) | Need::Beside(..) => {}
        }
    }

    fn has_feature(&self, name: &str) -> bool {
        self.features.iter().any(|choice| matches!(choice, [feature] if feature.name == name))
    }

    /// The names of what the device lacks. Features are looked at only if it has the version and
    /// the extensions, since Vulkan allows no questions about them otherwise.
    ///
    /// # Safety
    /// `device` belongs to `instance`, which was created for Vulkan 1.1 or later.
    pub unsafe fn missing(
        &self,
        instance: &Instance,
        device: vk::PhysicalDevice,
    ) -> VkResult<Vec<String>> {
        // SAFETY: the caller vouches for the handles, here and below.
        let version = unsafe { instance.get_physical_device_properties(device) }.api_version;
        let offered = unsafe { instance.enumerate_device_extension_properties(device) }?;
        let mut missing = Vec::new();
        if version < self.api_version {
            missing.push(format!("Vulkan 1.{}", vk::api_version_minor(self.api_version)));
        }
        for &name in &self.extensions {
            if !offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name)) {
                missing.push(name.to_string_lossy().into_owned());
            }
        }
        if !missing.is_empty() {
            return Ok(missing);
        }
        let is_offered = |feature: &Feature| unsafe { feature.place.is_offered(instance, device) };
        for choice in &self.features {
            if !choice.iter().any(is_offered) {
                let names: Vec<_> = choice.iter().map(|feature| feature.name).collect();
                missing.push(names.join(" or "));
            }
        }
        if !self.subgroup_operations.is_empty() {
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
            unsafe { instance.get_physical_device_properties2(device, &mut properties) };
            let lacking = self.subgroup_operations & !subgroups.supported_operations;
            if !lacking.is_empty() {
                missing.push(format!("subgroup operations {lacking:?}"));
            }
        }
        Ok(missing)
    }
}

/// The minor version of the first Vulkan that takes the shader's SPIR-V.
fn lowest_minor(shader: &Shader) -> u32 {
    match shader.spirv_version.1 {
        0 => 0,
        1..=3 => 1,
        4..=5 => 2,
        _ => 3,
    }
}
