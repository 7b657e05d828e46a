//! What `device_info` makes of an application's description, read back with vk.xml's layouts.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_void};
use std::{ptr, slice};

use ash::{ext, khr, vk};
use shader_macros::ash::Requirements;

use super::needs_of;
use super::registry::{FEATURE_STRUCTS, FeatureStruct, plain, spirv_entries};

/// Room for any struct of features.
#[derive(Clone, PartialEq, Debug)]
#[repr(C)]
struct Switches {
    structure_type: i32,
    next: *const c_void,
    fields: [vk::Bool32; 64],
}

fn layout_of(structure_type: i32) -> Option<&'static FeatureStruct> {
    FEATURE_STRUCTS.iter().find(|it| it.structure_type == structure_type)
}

/// The types of the chained structs, and the names of the features that are on. Structs that are
/// newer than the registry are left out.
fn read(info: &vk::DeviceCreateInfo<'_>) -> (Vec<i32>, BTreeSet<String>) {
    let mut types = Vec::new();
    let mut names = BTreeSet::new();
    let mut add = |layout: &FeatureStruct, first: *const vk::Bool32| {
        let switches = unsafe { slice::from_raw_parts(first, layout.fields.len()) };
        let on = layout.fields.iter().zip(switches).filter(|(_, switch)| **switch == vk::TRUE);
        names.extend(on.map(|(name, _)| name.clone()));
    };
    if !info.p_enabled_features.is_null() {
        add(&FEATURE_STRUCTS[0], info.p_enabled_features.cast());
    }
    let mut link = info.p_next.cast::<vk::BaseInStructure<'_>>();
    while let Some(head) = unsafe { link.as_ref() } {
        if let Some(layout) = layout_of(head.s_type.as_raw()) {
            types.push(layout.structure_type);
            add(layout, unsafe { link.add(1).cast() });
        }
        link = head.p_next;
    }
    (types, names)
}

fn names(names: &[&str]) -> BTreeSet<String> {
    names.iter().map(|name| plain(name)).collect()
}

#[test]
fn each_feature_is_switched_on_once_with_or_without_the_structs_of_the_versions() {
    let is_known = |name: &String| FEATURE_STRUCTS.iter().any(|it| it.fields.contains(name));
    let mut seen = BTreeSet::new();
    for entry in spirv_entries() {
        let needs = needs_of(&[entry.attribute("name").unwrap()], vk::API_VERSION_1_3);
        let wanted = needs.features.iter().map(|choice| plain(choice[0].name));
        let wanted: BTreeSet<_> = wanted.filter(is_known).collect();
        let alone = unsafe { needs.device_info(Default::default()) };
        assert_eq!(read(&alone.info()).1, wanted);

        let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
        let mut basic = vk::PhysicalDeviceFeatures2::default();
        let info = vk::DeviceCreateInfo::default().push_next(&mut v11).push_next(&mut v12);
        let beside = unsafe { needs.device_info(info.push_next(&mut v13).push_next(&mut basic)) };
        let (types, enabled) = read(&beside.info());
        assert!(enabled.is_superset(&wanted), "{enabled:?} for {needs:?}");
        assert!(enabled == wanted || !needs.extensions.is_empty(), "{enabled:?} for {needs:?}");
        assert!(beside.info().p_enabled_features.is_null());
        for name in &wanted {
            let homes = types.iter().filter(|&&ty| layout_of(ty).unwrap().fields.contains(name));
            assert_eq!(homes.count(), 1, "{name} is in two of {types:?}");
        }
        seen.extend(wanted);
    }
    assert!(seen.len() >= 50, "only {seen:?}");
}

#[test]
fn a_feature_that_only_vulkan_1_2_has_takes_in_the_applications_structs() {
    let needs = needs_of(&["ShaderLayer"], vk::API_VERSION_1_2);
    let version = vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES.as_raw();
    let absorbed = &layout_of(version).unwrap().fields;
    let mut count = 0;
    for layout in FEATURE_STRUCTS.iter().filter(|it| it.structure_type != version) {
        let structure_type = layout.structure_type;
        let rival = vk::StructureType::PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES_EXT;
        if !layout.fields.iter().all(|it| absorbed.contains(it)) || structure_type == rival.as_raw()
        {
            continue;
        }
        for (at, name) in layout.fields.iter().enumerate() {
            let mut own = Switches { structure_type, next: ptr::null(), fields: [vk::FALSE; 64] };
            own.fields[at] = vk::TRUE;
            let info = vk::DeviceCreateInfo { p_next: (&raw mut own).cast(), ..Default::default() };
            let found = read(&unsafe { needs.device_info(info) }.info());
            assert_eq!(found, (vec![version], names(&[name, "shader_output_layer"])));
        }
        count += 1;
    }
    assert_eq!(count, 13);
}

#[test]
fn the_applications_choices_are_kept_and_its_structs_put_back() {
    let capabilities = ["Float64", "Int8", "RuntimeDescriptorArray", "SPV_EXT_descriptor_indexing"];
    let needs = needs_of(&capabilities, vk::API_VERSION_1_1);
    let structure_type = vk::StructureType::PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES.as_raw();
    let mut own = Switches { structure_type, next: ptr::null(), fields: [vk::FALSE; 64] };
    own.fields[0] = vk::TRUE;
    let before = own.clone();
    let basic = vk::PhysicalDeviceFeatures::default().wide_lines(true);
    let extensions = [khr::swapchain::NAME, ext::descriptor_indexing::NAME].map(CStr::as_ptr);
    let queues = [vk::DeviceQueueCreateInfo::default()];
    let info = vk::DeviceCreateInfo { p_next: (&raw mut own).cast(), ..Default::default() }
        .enabled_features(&basic)
        .enabled_extension_names(&extensions)
        .queue_create_infos(&queues);

    let complete = unsafe { needs.device_info(info) };
    let info = complete.info();
    let expected = [
        "wide_lines",
        "shader_float64",
        "shader_float16",
        "shader_int8",
        "runtime_descriptor_array",
    ];
    assert_eq!(read(&info).1, names(&expected));
    assert_eq!(info.p_queue_create_infos, queues.as_ptr());
    let listed = (0..info.enabled_extension_count as usize)
        .map(|at| unsafe { CStr::from_ptr(*info.pp_enabled_extension_names.add(at)) });
    assert_eq!(
        Vec::from_iter(listed),
        [khr::swapchain::NAME, ext::descriptor_indexing::NAME, khr::shader_float16_int8::NAME]
    );
    drop(complete);
    assert_eq!(own, before);
}

#[test]
fn an_extension_that_became_a_feature_brings_it_where_vulkan_asks() {
    let mut needs = Requirements::new(&[], vk::API_VERSION_1_2);
    needs.extensions.push(ext::shader_viewport_index_layer::NAME);
    assert_eq!(read(&unsafe { needs.device_info(Default::default()) }.info()).0, [0; 0]);
    let mut own = vk::PhysicalDeviceVulkan12Features::default();
    let info = unsafe { needs.device_info(vk::DeviceCreateInfo::default().push_next(&mut own)) };
    let expected = ["shader_output_layer", "shader_output_viewport_index"];
    assert_eq!(read(&info.info()).1, names(&expected));
}
