//! `Requirements` against the Vulkan specification's own table, in the vk.xml that vulkano's crate ships.

use std::collections::BTreeSet;
use std::fs;

use ash::vk;
use roxmltree::Node;
use shader_macros::ash::Requirements;
use shader_macros::{Shader, Stage};

use crate::shaders;

fn registry() -> String {
    let metadata = cargo_metadata::MetadataCommand::new().exec().unwrap();
    let vulkano =
        metadata.packages.iter().find(|package| package.name.as_str() == "vulkano").unwrap();
    fs::read_to_string(vulkano.manifest_path.with_file_name("vk.xml")).unwrap()
}

/// Every word in the parts of the compiler that can ask for a capability or an extension.
fn compilers_words() -> BTreeSet<String> {
    let files = ["emit", "language"]
        .map(|folder| glob::glob(&format!("../../shader-build/src/{folder}/**/*.rs")));
    let text: String = files
        .into_iter()
        .flatten()
        .flatten()
        .map(|path| fs::read_to_string(path.unwrap()).unwrap())
        .collect();
    text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect()
}

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// Whether the requirements include one way of enabling something.
fn satisfies(needs: &Requirements, way: Node<'_, '_>) -> bool {
    let has = |name: &str| match name.strip_prefix("VK_VERSION_1_") {
        Some(minor) => vk::api_version_minor(needs.api_version) >= minor.parse().unwrap(),
        None => needs.extensions.iter().any(|extension| extension.to_str() == Ok(name)),
    };
    let is_available = way.attribute("requires").is_none_or(|any| any.split(',').any(has));
    if let Some(feature) = way.attribute("feature") {
        is_available
            && needs
                .features
                .iter()
                .copied()
                .flatten()
                .any(|listed| plain(listed.name) == plain(feature))
    } else if let Some(bit) = way.attribute("value") {
        bit == format!("VK_SUBGROUP_FEATURE_{:?}_BIT", needs.subgroup_operations)
    } else {
        has(way.attribute("version").or(way.attribute("extension")).unwrap())
    }
}

/// For a module that declares only these capabilities and SPIR-V extensions.
fn needs(names: &[&str], api_version: u32) -> Requirements {
    let names = names.iter().map(|&name| &*name.to_owned().leak()).collect::<Vec<_>>().leak();
    Requirements::new(
        &[Shader::new("", Stage::Compute, &[], (1, 0)).with_capabilities(names)],
        api_version,
    )
}

#[test]
fn what_the_compiler_can_declare_is_enabled_as_the_specification_says() {
    let (registry, words) = (registry(), compilers_words());
    let registry = roxmltree::Document::parse(&registry).unwrap();
    let entries = registry
        .descendants()
        .filter(|node| matches!(node.tag_name().name(), "spirvcapability" | "spirvextension"));
    let (mut checked, mut wrong) = (0, Vec::new());
    for entry in entries {
        // SPIR-V 1.6 dropped the suffixes of the capabilities that it absorbed.
        let name = entry.attribute("name").unwrap();
        let spellings = [name, name.trim_end_matches("KHR"), name.trim_end_matches("EXT")];
        let Some(name) = spellings.into_iter().find(|name| words.contains(*name)) else { continue };
        // A capability counts on its SPIR-V extension for an older Vulkan, so only an extension stands alone there.
        let oldest = if name.starts_with("SPV_") { 0 } else { 3 };
        for version in (oldest..=3).map(|minor| vk::make_api_version(0, 1, minor, 0)) {
            // In SPIR-V, culling comes only with ray queries or ray tracing.
            let beside =
                if name == "RayTraversalPrimitiveCullingKHR" { "RayQueryKHR" } else { "Shader" };
            let needs = needs(&[name, beside], version);
            if !entry.children().filter(Node::is_element).any(|way| satisfies(&needs, way)) {
                wrong.push(format!("{name}: {needs:?}"));
            }
        }
        checked += 1;
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(checked > 120, "only {checked} names were found in the compiler");
}

#[test]
fn the_version_decides_between_extension_and_core() {
    let kinds = [shaders::ash::kinds_comp::SHADER];
    let needs = Requirements::new(&kinds, vk::API_VERSION_1_0);
    assert_eq!(needs.api_version, vk::API_VERSION_1_2);
    let features: Vec<_> = needs.features.iter().map(|any| any[0].name).collect();
    assert!(
        features.contains(&"scalar_block_layout") && features.contains(&"runtime_descriptor_array"),
        "{features:?}"
    );
    let half = |version| self::needs(&["Float16"], version).extensions;
    assert_eq!(half(vk::API_VERSION_1_1), [c"VK_KHR_shader_float16_int8"]);
    assert_eq!(half(vk::API_VERSION_1_2), [c""; 0]);
}

#[test]
fn what_a_device_lacks_is_named() {
    let gpu = offscreen::Gpu::open(&[], &mut []).unwrap();
    let mut needs = needs(&["Float64"], vk::make_api_version(0, 1, 99, 0));
    needs.extensions.push(c"VK_EXT_none");
    assert_eq!(
        unsafe { needs.missing(&gpu.instance, gpu.physical) }.unwrap(),
        ["Vulkan 1.99", "VK_EXT_none"]
    );
}
