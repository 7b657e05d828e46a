//! Refuses a reloaded shader that needs more of the device than the built ones did.

use std::format;
use std::string::String;
use std::vec::Vec;

use ash::vk;
use shader_build::__private::Reload;

use super::Error;
use crate::Shader;
use crate::ash::Requirements;

pub(super) fn check(reload: &Reload, built: &[Shader], shaders: &[Shader]) -> Result<(), Error> {
    for (index, shader) in shaders.iter().enumerate().filter(|(at, it)| **it != built[*at]) {
        let more = beyond_device(built, shader, reload.is_for_wgpu(index));
        if more.is_empty() {
            continue;
        }
        // A capability is to blame if the built shader would need more with that alone.
        let is_cause = |capabilities: &&'static [&'static str]| {
            !beyond_vulkan(built, &Shader { capabilities, ..built[index] }).is_empty()
        };
        let cause = shader.capabilities.chunks(1).find(is_cause).map(|only| only[0]);
        return Err(reload.needs_more(index, &more.join(", "), cause));
    }
    Ok(())
}

/// wgpu has features of its own, and enables Vulkan's as it sees fit.
fn beyond_device(built: &[Shader], shader: &Shader, is_for_wgpu: bool) -> Vec<String> {
    match is_for_wgpu {
        #[cfg(feature = "wgpu")]
        true => {
            let without = |rest, built: &Shader| rest - built.wgpu_features();
            let more = built.iter().fold(shader.wgpu_features(), without);
            more.iter_names().map(|(name, _)| format!("the feature `{name}`")).collect()
        }
        _ => beyond_vulkan(built, shader),
    }
}

/// In words, each thing that `shader` needs and the `built` ones do not.
fn beyond_vulkan(built: &[Shader], shader: &Shader) -> Vec<String> {
    let had = Requirements::new(built, vk::API_VERSION_1_0);
    let needs = Requirements::new(&[built, &[*shader]].concat(), vk::API_VERSION_1_0);
    let mut more = Vec::new();
    if needs.api_version > had.api_version {
        more.push(format!("Vulkan 1.{}", vk::api_version_minor(needs.api_version)));
    }
    for choice in needs.features.iter().filter(|choice| !had.features.contains(choice)) {
        let names = Vec::from_iter(choice.iter().map(|feature| feature.name));
        more.push(format!("the device feature `{}`", names.join("` or `")));
    }
    for name in needs.extensions.iter().filter(|name| !had.extensions.contains(name)) {
        more.push(format!("the extension `{}`", name.to_string_lossy()));
    }
    let operations = needs.subgroup_operations & !had.subgroup_operations;
    if !operations.is_empty() {
        more.push(format!("the subgroup operations {operations:?}"));
    }
    // This one may be newer than ash, which then knows nothing of its needs.
    let is_new = |name: &&&str| built.iter().all(|shader| !shader.extensions.contains(name));
    let extension = shader.extensions.iter().find(is_new).filter(|_| more.is_empty());
    more.extend(extension.map(|name| format!("the SPIR-V extension `{name}`")));
    more
}
