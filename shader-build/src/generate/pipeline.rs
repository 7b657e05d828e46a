//! The pipeline layout of a program: `BINDINGS`, `SETS` and `PUSH_CONSTANT_RANGES`, for all its
//! variants at once.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, Entry};
use super::descriptors::{self, Demands, StageSet};
use super::sets;
use super::shared::Definitions;
use super::text::put;
use crate::interface::link::{Shader, take_one_descriptor};
use crate::interface::reflect::{Reflection, Resource};
use crate::language::Stage;

/// One binding number of one set.
struct Slot<'a> {
    demands: Demands,
    /// The first resource that is declared there, as an index into the program's `BINDINGS`.
    first: usize,
    names: FxHashSet<&'a str>,
}

/// A field of the program's `BINDINGS`: one name at one binding.
struct Named<'a> {
    resource: &'a Resource,
    /// The first stage that has it.
    reflection: &'a Reflection,
}

/// The resources of all the stages and variants of a program.
#[derive(Default)]
struct Resources<'a> {
    /// By set and binding number.
    slots: BTreeMap<(u32, u32), Slot<'a>>,
    named: Vec<Named<'a>>,
}

/// `None` if variants put different descriptors at one binding, so that no layout serves them all.
pub(super) fn layout(shaders: &[&Shader], definitions: &mut Definitions) -> Option<String> {
    let variants = shaders.iter().flat_map(|shader| &shader.variants);
    let reflections: Vec<&Reflection> = variants.map(|variant| &variant.reflection).collect();
    let mut resources = Resources::default();
    for reflection in &reflections {
        resources.add(reflection);
    }
    let has_variants = reflections.len() > shaders.len();
    if has_variants && !reflections.iter().all(|reflection| resources.serve(reflection)) {
        return None;
    }
    let bindings = resources.bindings();
    let counted = resources
        .named
        .iter()
        .map(|&Named { resource, .. }| (resource, resources.slots[&resource.slot()].demands.count));
    let structs = sets::items(counted.collect(), &bindings, definitions).concat();
    let parts = [
        bindings.source(definitions) + &structs,
        resources.set_layouts(&bindings),
        push_constant_ranges(&reflections),
    ];
    Some(parts.join("\n"))
}

impl<'a> Resources<'a> {
    fn add(&mut self, reflection: &'a Reflection) {
        for resource in &reflection.resources {
            let slot = self.slots.entry(resource.slot()).or_insert_with(|| Slot {
                demands: Demands::default(),
                first: self.named.len(),
                names: FxHashSet::default(),
            });
            slot.demands.add(reflection, resource);
            if slot.names.insert(&resource.name) {
                self.named.push(Named { resource, reflection });
            }
        }
    }

    /// Whether, at each of its bindings, the shader accepts the first descriptor that is declared
    /// there. Of several resources at one binding, one must.
    fn serve(&self, reflection: &Reflection) -> bool {
        let mut is_served: FxHashMap<(u32, u32), bool> = FxHashMap::default();
        for resource in &reflection.resources {
            let first = self.named[self.slots[&resource.slot()].first].resource;
            *is_served.entry(resource.slot()).or_default() |= take_one_descriptor(resource, first);
        }
        is_served.into_values().all(|is_served| is_served)
    }

    /// A name that has several bindings gets the ending of a stage.
    fn bindings(&self) -> Catalog {
        let mut bindings_of: FxHashMap<&str, usize> = FxHashMap::default();
        for named in &self.named {
            *bindings_of.entry(&named.resource.name).or_default() += 1;
        }
        let entry = |&Named { resource, reflection }: &Named<'_>| Entry {
            field: match bindings_of[resource.name.as_str()] {
                1 => resource.name.clone(),
                _ => format!("{}_{}", resource.name, reflection.stage.ending()),
            },
            doc: descriptors::documentation(resource),
            comment: descriptors::comment(reflection, resource),
            value: self.slots[&resource.slot()].demands.binding(resource),
        };
        Catalog::new("Bindings", "Binding", self.named.iter().map(entry).collect())
    }

    fn set_layouts(&self, bindings: &Catalog) -> String {
        let mut layouts = String::new();
        for set in 0..self.slots.last_key_value().map_or(0, |(&(last, _), _)| last + 1) {
            let slots = self.slots.range((set, 0)..=(set, u32::MAX));
            let members: Vec<_> = slots
                .map(|(_, slot)| format!("BINDINGS.{}", bindings.entries[slot.first].field))
                .collect();
            put!(layouts, "    sm::SetLayout::new({set}, &[{}]),", members.join(", "));
        }
        format!(
            "/// A layout for each descriptor set from 0 to the highest.\n\
             pub const SETS: &[sm::SetLayout] = sm::list![\n{layouts}];\n"
        )
    }
}

/// Vulkan allows a stage in only one range, so a stage's range spans the blocks of all its shaders
/// and variants.
fn push_constant_ranges(reflections: &[&Reflection]) -> String {
    let mut spans: BTreeMap<Stage, (u32, u32)> = BTreeMap::new();
    for reflection in reflections {
        if let Some(block) = &reflection.push_constants {
            let (start, end) = spans.entry(reflection.stage).or_insert((u32::MAX, 0));
            *start = block.offset.min(*start);
            *end = (block.offset + block.size).max(*end);
        }
    }
    let mut ranges: BTreeMap<(u32, u32), StageSet> = BTreeMap::new();
    for (stage, span) in spans {
        ranges.entry(span).or_default().insert(stage);
    }
    let mut list = String::new();
    for ((start, end), stages) in ranges {
        put!(list, "    {},", descriptors::push_constant_range(&stages, start, end - start));
    }
    format!(
        "/// The push-constant ranges of the stages, with equal ones joined.\n\
         pub const PUSH_CONSTANT_RANGES: &[sm::PushConstantRange] = sm::list![\n{list}];\n"
    )
}
