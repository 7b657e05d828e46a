//! The pipeline layout of a program: `BINDINGS`, `SETS` and `PUSH_CONSTANT_RANGES`, for all its variants at once.

use super::descriptors::{self, Demands, StageSet};
use super::record::{Entry, Record};
use super::shared::Definitions;
use super::text::put;
use crate::Stage;
use crate::interface::link::{Shader, take_one_descriptor};
use crate::interface::reflect::{Reflection, Resource};
use std::collections::BTreeMap;

type Slot = (u32, u32);

fn slot(resource: &Resource) -> Slot {
    (resource.set, resource.binding)
}

/// `None` if variants put different descriptors at one binding, so that no layout serves them all.
pub(super) fn layout(shaders: &[&Shader], definitions: &mut Definitions) -> Option<String> {
    let reflections: Vec<&Reflection> = shaders
        .iter()
        .flat_map(|shader| &shader.variants)
        .map(|variant| &variant.reflection)
        .collect();
    let mut demands: BTreeMap<Slot, Demands> = BTreeMap::new();
    // Each name of each binding, with the first stage that uses the name.
    let mut named: Vec<(&Resource, Stage)> = Vec::new();
    for reflection in &reflections {
        for resource in &reflection.resources {
            let is_known =
                |known: &Resource| slot(known) == slot(resource) && known.name == resource.name;
            demands.entry(slot(resource)).or_default().add(reflection, resource);
            if !named.iter().any(|(known, _)| is_known(known)) {
                named.push((resource, reflection.stage));
            }
        }
    }
    if reflections.len() > shaders.len()
        && !reflections.iter().all(|reflection| fits(reflection, &named))
    {
        return None;
    }
    let entry = |&(resource, stage): &(&Resource, Stage)| {
        let is_ambiguous = named
            .iter()
            .any(|(other, _)| other.name == resource.name && slot(other) != slot(resource));
        Entry {
            field: if is_ambiguous {
                format!("{}_{}", resource.name, stage.ending())
            } else {
                resource.name.clone()
            },
            doc: descriptors::documentation(resource),
            value: demands[&slot(resource)].binding(resource),
        }
    };
    let bindings = Record::new("Bindings", "Binding", named.iter().map(entry).collect());
    let counted =
        named.iter().map(|&(resource, _)| (resource, demands[&slot(resource)].count)).collect();
    let structs = super::sets::items(counted, &bindings, definitions).concat();
    Some(
        [
            bindings.source(definitions) + &structs,
            sets(&named, &bindings),
            push_constant_ranges(&reflections),
        ]
        .join("\n"),
    )
}

/// Whether, for each of its bindings, the shader accepts the descriptor that the layout has there.
fn fits(reflection: &Reflection, named: &[(&Resource, Stage)]) -> bool {
    reflection.resources.iter().all(|resource| {
        named.iter().find(|(first, _)| slot(first) == slot(resource)).is_some_and(|(first, _)| {
            let mut views = reflection.resources.iter().filter(|view| slot(view) == slot(first));
            views.any(|view| take_one_descriptor(view, first))
        })
    })
}

fn sets(named: &[(&Resource, Stage)], bindings: &Record) -> String {
    let mut fields: BTreeMap<Slot, &str> = BTreeMap::new();
    for ((resource, _), entry) in named.iter().zip(&bindings.entries) {
        fields.entry(slot(resource)).or_insert(&entry.field);
    }
    let mut layouts = String::new();
    for set in 0..fields.last_key_value().map_or(0, |(&(last, _), _)| last + 1) {
        let members: Vec<_> = fields
            .range((set, 0)..=(set, u32::MAX))
            .map(|(_, field)| format!("BINDINGS.{field}"))
            .collect();
        put!(layouts, "    sm::SetLayout::new({set}, &[{}]),", members.join(", "));
    }
    format!(
        "/// A layout for each descriptor set from 0 to the highest.\npub const SETS: &[sm::SetLayout] = &[\n{layouts}];\n"
    )
}

/// Vulkan allows a stage in only one range, so a stage's range spans the blocks of all its shaders and variants.
fn push_constant_ranges(reflections: &[&Reflection]) -> String {
    let mut spans: BTreeMap<Stage, (u32, u32)> = BTreeMap::new();
    for reflection in reflections {
        if let Some(block) = &reflection.push_constants {
            let (start, end) = spans.entry(reflection.stage).or_insert((u32::MAX, 0));
            (*start, *end) = (block.offset.min(*start), (block.offset + block.size).max(*end));
        }
    }
    let mut ranges: BTreeMap<(u32, u32), StageSet> = BTreeMap::new();
    spans.into_iter().for_each(|(stage, span)| ranges.entry(span).or_default().insert(stage));
    let mut list = String::new();
    for ((start, end), stages) in ranges {
        put!(list, "    {},", descriptors::push_constant_range(&stages, start, end - start));
    }
    format!(
        "/// The push-constant ranges of the stages, with equal ones joined.\n\
         pub const PUSH_CONSTANT_RANGES: &[sm::PushConstantRange] = &[\n{list}];\n"
    )
}
