//! Vulkan's own description of itself: the vk.xml that vulkano's crate ships.

use std::collections::HashMap;
use std::fs;
use std::sync::LazyLock;

use ash::vk;
use roxmltree::{Document, Node};
use shader_macros::ash::Requirements;

pub type Entry = Node<'static, 'static>;

static DOCUMENT: LazyLock<Document<'static>> = LazyLock::new(|| {
    let metadata = cargo_metadata::MetadataCommand::new().exec().unwrap();
    let vulkano = metadata.packages.iter().find(|it| it.name.as_str() == "vulkano").unwrap();
    let text = fs::read_to_string(vulkano.manifest_path.with_file_name("vk.xml")).unwrap();
    Document::parse(text.leak()).unwrap()
});

/// By tag and name, the first element that does more than mention that name.
static DEFINITIONS: LazyLock<HashMap<(&str, &str), Entry>> = LazyLock::new(|| {
    let mut definitions = HashMap::new();
    for node in DOCUMENT.descendants().filter(|node| node.attributes().len() > 1) {
        if let Some(name) = node.attribute("name") {
            definitions.entry((node.tag_name().name(), name)).or_insert(node);
        }
    }
    definitions
});

/// A name without what tells Rust's spelling from C's.
pub fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// The SPIR-V capabilities and extensions, each with the ways to enable it as its children.
pub fn spirv_entries() -> impl Iterator<Item = Entry> {
    DOCUMENT
        .descendants()
        .filter(|node| matches!(node.tag_name().name(), "spirvcapability" | "spirvextension"))
}

/// Whether a device that meets the requirements has this version or extension.
fn provides(needs: &Requirements, name: &str) -> bool {
    if let Some(minor) = name.strip_prefix("VK_VERSION_1_") {
        return vk::api_version_minor(needs.api_version) >= minor.parse().unwrap();
    }
    let extension = DEFINITIONS[&("extension", name)];
    needs.extensions.iter().any(|listed| listed.to_str() == Ok(name))
        || extension.attribute("type") == Some("instance")
        || extension.attribute("promotedto").is_some_and(|heir| provides(needs, heir))
}

/// Evaluates a `depends` attribute, in which `+` is "and" and `,` is "or", from left to right.
fn holds(needs: &Requirements, condition: &str) -> bool {
    let mut depth = 0;
    for (at, character) in condition.char_indices().rev() {
        let sides = || [&condition[..at], &condition[at + 1..]].map(|side| holds(needs, side));
        match character {
            ')' => depth += 1,
            '(' => depth -= 1,
            '+' if depth == 0 => return sides() == [true; 2],
            ',' if depth == 0 => return sides().contains(&true),
            _ => {}
        }
    }
    match condition.strip_prefix('(') {
        Some(inner) => holds(needs, &inner[..inner.len() - 1]),
        None => provides(needs, condition),
    }
}

/// The listed extensions that lack something that they depend on.
pub fn unmet_dependencies(needs: &Requirements) -> Vec<&'static str> {
    let names = needs.extensions.iter().map(|name| name.to_str().unwrap());
    let condition = |name| DEFINITIONS.get(&("extension", name))?.attribute("depends");
    names.filter(|name| condition(*name).is_some_and(|it| !holds(needs, it))).collect()
}

/// Whether the requirements include one of the ways to enable a SPIR-V capability or extension.
pub fn enables(needs: &Requirements, entry: Entry) -> bool {
    entry.children().filter(Node::is_element).any(|way| {
        if let Some(feature) = way.attribute("feature") {
            let mut listed = needs.features.iter().copied().flatten();
            holds(needs, way.attribute("requires").unwrap())
                && listed.any(|it| plain(it.name) == plain(feature))
        } else if let Some(bit) = way.attribute("value") {
            bit == format!("VK_SUBGROUP_FEATURE_{:?}_BIT", needs.subgroup_operations)
        } else {
            provides(needs, way.attribute("version").or(way.attribute("extension")).unwrap())
        }
    })
}

/// A struct of features, as C lays it out after `sType` and `pNext`.
pub struct FeatureStruct {
    pub structure_type: i32,
    /// In the spelling of [`plain`].
    pub fields: Vec<String>,
}

/// Every struct of features that can be chained. The first has those of Vulkan 1.0.
pub static FEATURE_STRUCTS: LazyLock<Vec<FeatureStruct>> = LazyLock::new(|| {
    let members = |definition: Entry| definition.children().filter(|it| it.has_tag_name("member"));
    let text = |member: &Entry, tag| member.children().find(|it| it.has_tag_name(tag))?.text();
    let fields = |definition| {
        let switches = members(definition).filter(|it| text(it, "type") == Some("VkBool32"));
        switches.map(|member| plain(text(&member, "name").unwrap())).collect()
    };
    let mut structs = vec![FeatureStruct {
        structure_type: vk::StructureType::PHYSICAL_DEVICE_FEATURES_2.as_raw(),
        fields: fields(DEFINITIONS[&("type", "VkPhysicalDeviceFeatures")]),
    }];
    for definition in DOCUMENT.descendants() {
        if definition.attribute("structextends").is_some_and(|it| it.contains("DeviceFeatures2")) {
            let tag = members(definition).next().unwrap().attribute("values").unwrap();
            let structure_type = enum_value(tag);
            structs.push(FeatureStruct { structure_type, fields: fields(definition) });
        }
    }
    structs
});

/// Each extension has a block of a thousand numbers.
fn enum_value(name: &str) -> i32 {
    let definition = DEFINITIONS[&("enum", name)];
    if let Some(value) = definition.attribute("value") {
        return value.parse().unwrap();
    }
    let owner = definition.ancestors().find_map(|node| node.attribute("number"));
    let extension: i32 = definition.attribute("extnumber").or(owner).unwrap().parse().unwrap();
    let offset: i32 = definition.attribute("offset").unwrap().parse().unwrap();
    1_000_000_000 + (extension - 1) * 1000 + offset
}
