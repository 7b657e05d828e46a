//! What shaders ask of a device.

use super::needs::{self, Need, ROWS};
use crate::{Access, BindingKind, Shader, Stage};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use ash::prelude::VkResult;
use ash::{Instance, vk};
use core::ffi::CStr;
use core::fmt;

/// What a device must have, and have enabled, to run some shaders.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// The version that was given, or a later one if the SPIR-V needs that.
    pub api_version: u32,
    /// The device extensions that are not part of that version.
    pub extensions: Vec<&'static CStr>,
    /// The features. Most entries have one. Of several, the shaders need those for the kinds of memory, clock or
    /// shading rate that they use.
    pub features: Vec<&'static [Feature]>,
    /// The kinds of subgroup operation. These need no enabling.
    pub subgroup_operations: vk::SubgroupFeatureFlags,
}

/// A device feature, named as in ash.
#[derive(Clone, Copy)]
pub struct Feature {
    /// The struct in `ash::vk`. Where Vulkan has absorbed it, `PhysicalDeviceVulkan12Features` or its like serves too.
    pub structure: &'static str,
    /// The field.
    pub name: &'static str,
    pub(super) query: unsafe fn(&Instance, vk::PhysicalDevice) -> vk::Bool32,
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
    /// What the shaders need in an application that asks for `api_version`, such as `vk::API_VERSION_1_2`.
    pub fn new(shaders: &[Shader], api_version: u32) -> Self {
        let minor =
            shaders.iter().map(lowest_minor).fold(vk::api_version_minor(api_version), u32::max);
        let mut all = Self {
            api_version: vk::make_api_version(0, 1, minor, 0),
            extensions: Vec::new(),
            features: Vec::new(),
            subgroup_operations: vk::SubgroupFeatureFlags::empty(),
        };
        for shader in shaders {
            for cause in shader
                .capabilities
                .iter()
                .chain(shader.extensions)
                .copied()
                .chain(other_causes(shader))
            {
                let rows = ROWS.iter().filter(|row| row.0.split(' ').any(|name| name == cause));
                rows.flat_map(|row| row.1).for_each(|need| all.add(need, minor));
            }
        }
        all
    }

    fn add(&mut self, need: &Need, minor: u32) {
        match *need {
            Need::Extension(name) if !self.extensions.contains(&name) => self.extensions.push(name),
            Need::Features(features) if !self.features.contains(&features) => {
                self.features.push(features)
            }
            Need::Subgroup(operations) => self.subgroup_operations |= operations,
            Need::Before(version, need) if minor < version => self.add(need, minor),
            Need::Since(version, need) if minor >= version => self.add(need, minor),
            _ => {}
        }
    }

    /// The names of what the device lacks. Features are looked at only if it has the version and the extensions, since
    /// Vulkan allows no questions about them otherwise.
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
        let lacks = |name: &&&CStr| {
            !offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(**name))
        };
        missing.extend(
            self.extensions.iter().filter(lacks).map(|name| name.to_string_lossy().into_owned()),
        );
        if !missing.is_empty() {
            return Ok(missing);
        }
        for features in &self.features {
            if features
                .iter()
                .all(|feature| unsafe { (feature.query)(instance, device) } == vk::FALSE)
            {
                missing.push(
                    features.iter().map(|feature| feature.name).collect::<Vec<_>>().join(" or "),
                );
            }
        }
        if !self.subgroup_operations.is_empty() {
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
            unsafe { instance.get_physical_device_properties2(device, &mut properties) };
            let lacking = self.subgroup_operations & !subgroups.supported_operations;
            missing
                .extend((!lacking.is_empty()).then(|| format!("subgroup operations {lacking:?}")));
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

/// What needs a feature although no capability stands for it.
fn other_causes(shader: &Shader) -> impl Iterator<Item = &'static str> {
    use Stage::{
        Fragment, Geometry, Mesh, Task, TessellationControl, TessellationEvaluation, Vertex,
    };
    let stores = shader
        .bindings
        .iter()
        .any(|it| it.used && matches!(it.access, Access::Write | Access::ReadWrite));
    let by_stage = match shader.stage {
        Vertex | TessellationControl | TessellationEvaluation | Geometry => {
            stores.then_some(needs::VERTEX_STORES)
        }
        Fragment => stores.then_some(needs::FRAGMENT_STORES),
        Task => Some(needs::TASK_STAGE),
        Mesh => Some(needs::MESH_STAGE),
        _ => None,
    };
    let has_structures =
        shader.bindings.iter().any(|it| it.kind == BindingKind::AccelerationStructure);
    let declared = [
        has_structures.then_some(needs::ACCELERATION_STRUCTURES),
        shader.scalar_blocks.then_some(needs::SCALAR_BLOCKS),
        shader.std430_uniforms.then_some(needs::STD430_UNIFORMS),
    ];
    declared.into_iter().flatten().chain(by_stage)
}
