//! Loads Vulkan and opens a device.

use std::ffi::CStr;

use ash::prelude::VkResult;
use ash::{Device, Entry, Instance, ext, khr, vk};

use crate::Result;
use crate::validation::{self, Validation};

/// A device with one queue.
pub struct Gpu {
    /// The device's functions.
    pub device: Device,
    /// The instance's functions.
    pub instance: Instance,
    /// The device, for queries.
    pub physical: vk::PhysicalDevice,
    pub(crate) queue_family: u32,
    validation: Option<Validation>,
    /// Keeps the Vulkan loader in memory.
    _entry: Entry,
}

impl Gpu {
    /// Opens the first device that has Vulkan 1.3 and these extensions, under the validation layer
    /// if that is installed. It enables these features and every core feature that the device has.
    pub fn open(
        extensions: &[&CStr],
        features: &mut [&mut dyn vk::ExtendsDeviceCreateInfo],
    ) -> Result<Self> {
        Self::open_with(vk::API_VERSION_1_3, extensions, |instance, physical, info| {
            create_with_core_features(instance, physical, info, features)
        })
    }

    /// As [`Self::open`], for an application that asks for `api_version` and picks its own
    /// features: `create` adds them to the description that it is given, and creates the device.
    pub fn open_with<F>(api_version: u32, extensions: &[&CStr], create: F) -> Result<Self>
    where
        F: FnOnce(&Instance, vk::PhysicalDevice, vk::DeviceCreateInfo<'_>) -> VkResult<Device>,
    {
        let entry = unsafe { Entry::load()? };
        let layers = unsafe { entry.enumerate_instance_layer_properties()? };
        let validate =
            layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(validation::LAYER));
        let instance = create_instance(&entry, api_version, validate)?;
        let validation = validate.then(|| Validation::listen(&entry, &instance)).transpose()?;
        let (physical, queue_family) = unsafe { instance.enumerate_physical_devices()? }
            .into_iter()
            .find_map(|physical| Some((physical, queue_family(&instance, physical, extensions)?)))
            .ok_or_else(|| {
                extensions
                    .iter()
                    .fold("no device has Vulkan 1.3".to_owned(), |s, e| format!("{s}, {e:?}"))
            })?;

        let mut names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        if has_extension(&instance, physical, khr::portability_subset::NAME) {
            names.push(khr::portability_subset::NAME.as_ptr());
        }
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names);
        let device = create(&instance, physical, info).map_err(|error| {
            let said = validation.as_ref().map(Validation::take_messages).unwrap_or_default();
            [vec![error.to_string()], said].concat().join("\n")
        })?;
        Ok(Self { device, instance, physical, queue_family, validation, _entry: entry })
    }

    /// The device's name.
    pub fn name(&self) -> String {
        let properties = unsafe { self.instance.get_physical_device_properties(self.physical) };
        properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Takes what the validation layer has said since the last call, or `None` without the layer.
    pub fn take_messages(&self) -> Option<Vec<String>> {
        self.validation.as_ref().map(Validation::take_messages)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe { self.device.destroy_device(None) };
        self.validation = None;
        unsafe { self.instance.destroy_instance(None) };
    }
}

fn create_instance(entry: &Entry, api_version: u32, validate: bool) -> Result<Instance> {
    let mut layers = Vec::new();
    let mut extensions = Vec::new();
    let mut flags = vk::InstanceCreateFlags::empty();
    if validate {
        layers.push(validation::LAYER.as_ptr());
        extensions.push(ext::debug_utils::NAME.as_ptr());
    }
    // Device extensions depend on these two, which later versions have built in.
    if api_version < vk::API_VERSION_1_1 {
        extensions.push(khr::get_physical_device_properties2::NAME.as_ptr());
        extensions.push(khr::device_group_creation::NAME.as_ptr());
    }
    // MoltenVK is listed only to programs that ask for it.
    if cfg!(target_os = "macos") {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
    }
    let application = vk::ApplicationInfo::default().api_version(api_version);
    let info = vk::InstanceCreateInfo::default()
        .flags(flags)
        .application_info(&application)
        .enabled_layer_names(&layers)
        .enabled_extension_names(&extensions);
    Ok(unsafe { entry.create_instance(&info, None)? })
}

fn has_extension(instance: &Instance, physical: vk::PhysicalDevice, name: &CStr) -> bool {
    let offered =
        unsafe { instance.enumerate_device_extension_properties(physical) }.unwrap_or_default();
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// The family that can draw and compute, if the device is recent enough and has the extensions.
fn queue_family(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    extensions: &[&CStr],
) -> Option<u32> {
    let version = unsafe { instance.get_physical_device_properties(physical) }.api_version;
    let suits = version >= vk::API_VERSION_1_3
        && extensions.iter().all(|name| has_extension(instance, physical, name));
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    families
        .iter()
        .position(|family| suits && family.queue_flags.contains(wanted))
        .map(|index| index as u32)
}

fn create_with_core_features(
    instance: &Instance,
    physical: vk::PhysicalDevice,
    info: vk::DeviceCreateInfo<'_>,
    features: &mut [&mut dyn vk::ExtendsDeviceCreateInfo],
) -> VkResult<Device> {
    let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut core = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut v11)
        .push_next(&mut v12)
        .push_next(&mut v13);
    unsafe { instance.get_physical_device_features2(physical, &mut core) };
    // The one feature that slows every shader down.
    core.features.robust_buffer_access = vk::FALSE;

    let info = features
        .iter_mut()
        .fold(info.push_next(&mut core), |info, feature| info.push_next(&mut **feature));
    unsafe { instance.create_device(physical, &info, None) }
}
