//! The features of binding flags, held against the validation layer.

use ash::vk::{self, DescriptorBindingFlags as Flags};
use ash::{Device, ext, khr};
use offscreen::{Result, Scope};
use shader_macros::ash::Requirements;
use shader_macros::{Binding, PipelineLayout};

use super::device::complaints;
use super::feature_names;
use super::registry::plain;
use crate::shaders::ash::flagged_comp::{BINDINGS, SHADER};

fn allocate(scope: &Scope<'_>, wanted: &PipelineLayout) -> Result<()> {
    let device = &scope.gpu.device;
    let pool = unsafe { device.create_descriptor_pool(&wanted.ash_pool(1).info(), None) };
    let pool = scope.own(pool, Device::destroy_descriptor_pool)?;
    for set in wanted.ash_set_layouts() {
        let handle = unsafe { device.create_descriptor_set_layout(&set.info(), None) };
        let handle = scope.own(handle, Device::destroy_descriptor_set_layout)?;
        unsafe { device.allocate_descriptor_sets(&set.allocation(pool, handle).info()) }?;
    }
    Ok(())
}

#[track_caller]
fn assert_flag_needs(resource: Binding, flag: Flags, feature: &str) {
    let feature = format!("descriptor_binding_{feature}");
    let wanted = SHADER.layout().ash_binding_flags(resource, flag);
    let plainly = Requirements::new(&[SHADER], vk::API_VERSION_1_2);
    let needs = plainly.clone().with_layout(&wanted);
    let mut added = feature_names(&needs);
    added.retain(|name| !feature_names(&plainly).contains(name));
    assert_eq!(added, [feature.as_str()]);
    assert_eq!(complaints(&needs, |scope| allocate(scope, &wanted)), "");
    let said = complaints(&plainly, |scope| allocate(scope, &wanted));
    assert!(plain(&said).contains(&plain(&feature)), "without {feature}, the layer says: {said}");
}

#[test]
fn each_flag_needs_its_feature() {
    let heap = BINDINGS.maps;
    assert_flag_needs(heap, Flags::PARTIALLY_BOUND, "partially_bound");
    assert_flag_needs(heap, Flags::UPDATE_UNUSED_WHILE_PENDING, "update_unused_while_pending");
    assert_flag_needs(heap, Flags::VARIABLE_DESCRIPTOR_COUNT, "variable_descriptor_count");
    for (resource, kind) in [
        (BINDINGS.settings, "uniform_buffer"),
        (BINDINGS.results, "storage_buffer"),
        (BINDINGS.filtering, "sampled_image"),
        (BINDINGS.combined, "sampled_image"),
        (BINDINGS.maps, "sampled_image"),
        (BINDINGS.canvas, "storage_image"),
        (BINDINGS.table, "uniform_texel_buffer"),
        (BINDINGS.tally, "storage_texel_buffer"),
        (BINDINGS.world, "acceleration_structure"),
    ] {
        assert_flag_needs(resource, Flags::UPDATE_AFTER_BIND, &format!("{kind}_update_after_bind"));
    }
}

#[test]
fn before_vulkan_1_2_flags_need_the_extension_and_a_layout_without_them_nothing() {
    let heap = crate::shaders::ash::heap_comp::SHADER;
    let maps = crate::shaders::ash::heap_comp::BINDINGS.maps;
    let flagged = heap.layout().ash_binding_flags(maps, Flags::PARTIALLY_BOUND);
    let extensions = [ext::descriptor_indexing::NAME, khr::maintenance3::NAME];
    for (wanted, extensions) in [(heap.layout(), &[][..]), (flagged, &extensions)] {
        let needs = Requirements::new(&[heap], vk::API_VERSION_1_0).with_layout(&wanted);
        assert_eq!(needs.extensions, extensions);
        assert_eq!(complaints(&needs, |scope| allocate(scope, &wanted)), "");
    }
}
