//! `Requirements` against the Vulkan specification's table, and against the validation layer.

mod chain;
mod device;
mod flags;
mod registry;
mod rules;

use std::collections::BTreeSet;

use ash::vk;
use shader_build::Compiled;
use shader_build::reflect::{Packing, ResourceKind};
use shader_macros::ash::Requirements;
use shader_macros::{Shader, Stage};

use crate::{corpus, shaders};

const VERSIONS: [u32; 4] =
    [vk::API_VERSION_1_0, vk::API_VERSION_1_1, vk::API_VERSION_1_2, vk::API_VERSION_1_3];

/// Sorted, with " or " within an entry that has several.
fn feature_names(needs: &Requirements) -> Vec<String> {
    let choices = needs.features.iter().map(|choice| choice.iter().map(|feature| feature.name));
    let mut names: Vec<_> = choices.map(|names| Vec::from_iter(names).join(" or ")).collect();
    names.sort_unstable();
    names
}

fn leaked(names: &[impl AsRef<str>]) -> &'static [&'static str] {
    names.iter().map(|name| &*name.as_ref().to_owned().leak()).collect::<Vec<_>>().leak()
}

/// For a module that declares only these capabilities and SPIR-V extensions.
fn needs_of(names: &[&str], api_version: u32) -> Requirements {
    let shader = Shader::new("", Stage::Compute, &[], (1, 0)).with_capabilities(leaked(names));
    Requirements::new(&[shader], api_version)
}

/// As much of a generated `Shader` as decides whether its module may be created.
fn shader_of(compiled: Compiled) -> Shader {
    let reflection = compiled.reflection;
    let stage = match reflection.stage {
        shader_build::Stage::Task => Stage::Task,
        shader_build::Stage::Mesh => Stage::Mesh,
        _ => Stage::Compute,
    };
    let has_std430_uniforms = reflection.resources.iter().any(|resource| {
        resource.kind == ResourceKind::UniformBuffer
            && reflection.structs[resource.block.unwrap()].packing == Some(Packing::Std430)
    });
    Shader::new("", stage, compiled.words.leak(), reflection.spirv_version)
        .with_capabilities(leaked(&reflection.capabilities))
        .with_extensions(leaked(&reflection.extensions))
        .with_std430_uniforms(has_std430_uniforms)
}

/// What the compiler can declare and the registry is too old to know.
const NEWER_THAN_THE_REGISTRY: [&str; 4] = [
    "ComputeDerivativeGroupLinearKHR",
    "ComputeDerivativeGroupQuadsKHR",
    "RayQueryPositionFetchKHR",
    "SPV_KHR_compute_shader_derivatives",
];

#[test]
fn what_is_declared_or_has_a_row_is_enabled_as_the_registry_says() {
    let mut declared = BTreeSet::new();
    for (_, compiled) in corpus::valid_shaders() {
        declared.extend(compiled.reflection.capabilities);
        declared.extend(compiled.reflection.extensions);
    }
    let nothing = format!("{:?}", needs_of(&[], vk::API_VERSION_1_0));
    let has_row = |name: &str| format!("{:?}", needs_of(&[name], vk::API_VERSION_1_0)) != nothing;

    let mut wrong = Vec::new();
    for entry in registry::spirv_entries() {
        // SPIR-V dropped the suffixes of the capabilities that it absorbed.
        let name = entry.attribute("name").unwrap();
        let spellings = [name, name.trim_end_matches("KHR"), name.trim_end_matches("EXT")];
        let Some(name) = spellings.into_iter().find(|it| declared.remove(*it) || has_row(it))
        else {
            continue;
        };
        // Under an older Vulkan a capability counts on its SPIR-V extension, and is never alone.
        let versions = if name.starts_with("SPV_") { &VERSIONS[..] } else { &VERSIONS[3..] };
        for &version in versions {
            // In SPIR-V, culling comes only with ray queries or ray tracing.
            let beside =
                if name == "RayTraversalPrimitiveCullingKHR" { "RayQueryKHR" } else { "Shader" };
            let needs = needs_of(&[name, beside], version);
            if !registry::enables(&needs, entry) {
                wrong.push(format!("{name} is not enabled by {needs:?}"));
            }
        }
        for version in VERSIONS {
            let unmet = registry::unmet_dependencies(&needs_of(&[name], version));
            wrong.extend(unmet.iter().map(|it| format!("for {name}, {it} lacks a dependency")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    declared.retain(|name| !NEWER_THAN_THE_REGISTRY.contains(&name.as_str()));
    assert!(declared.is_empty(), "the registry does not know {declared:?}");
}

#[test]
fn the_layer_accepts_the_projects_modules_with_nothing_more_enabled() {
    let mut faults = Vec::new();
    let mut count = 0;
    for (path, compiled) in corpus::valid_shaders() {
        let shader = shader_of(compiled);
        let needs = Requirements::new(&[shader], vk::API_VERSION_1_0);
        let lacking = device::lacking(&needs);
        if !lacking.is_empty() {
            println!("{}: the driver lacks {lacking:?}", path.display());
            continue;
        }
        let said = device::complaints(&needs, |it| it.module(&shader.ash_module()).map(drop));
        faults.extend((!said.is_empty()).then(|| format!("{}: {said}", path.display())));
        count += 1;
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count >= 80, "the driver takes only {count} shaders");
}

#[test]
fn the_version_decides_between_extension_and_core() {
    let needs = Requirements::new(&[shaders::ash::kinds_comp::SHADER], vk::API_VERSION_1_0);
    assert_eq!(needs.api_version, vk::API_VERSION_1_2);
    let half = |version| needs_of(&["Float16"], version).extensions;
    assert_eq!(half(vk::API_VERSION_1_1), [c"VK_KHR_shader_float16_int8"]);
    assert_eq!(half(vk::API_VERSION_1_2), [c""; 0]);
    let converging = needs_of(&["SPV_KHR_maximal_reconvergence"], vk::API_VERSION_1_0);
    assert_eq!(converging.api_version, vk::API_VERSION_1_1);
}

#[test]
fn what_a_device_lacks_is_named() {
    let mut needs = needs_of(&["Float64"], vk::make_api_version(0, 1, 99, 0));
    needs.extensions.push(c"VK_EXT_none");
    assert_eq!(device::lacking(&needs), ["Vulkan 1.99", "VK_EXT_none"]);
}
