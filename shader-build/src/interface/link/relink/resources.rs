//! Holds the resources and push constants of a reloaded shader against the built pipeline layout.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Decoration;

use super::{Layouts, Misfit};
use crate::interface::link::numbering::declared_name;
use crate::interface::link::{Binary, Shader, glsl, patch};
use crate::interface::reflect::{Reflection, Resource, ResourceKind};
use crate::language::Stage;

/// The built resource that `resource` stands for, even if it has become another kind.
fn counterpart<'a>(built: &'a Reflection, resource: &Resource) -> Option<&'a Resource> {
    let name = declared_name(resource);
    let same = built.resources.iter().find(|it| declared_name(it) == name);
    same.or_else(|| built.resources.iter().find(|it| it.name == resource.name))
}

/// Gives each automatic binding the number that it had.
pub(super) fn number(built: &Reflection, binary: &mut Binary) {
    let mut numbers = FxHashMap::default();
    for resource in binary.reflection.resources.iter_mut().filter(|it| it.automatic) {
        if let Some(old) = counterpart(built, resource) {
            resource.binding = old.binding;
            numbers.extend(resource.id.map(|id| (id, old.binding)));
        }
    }
    patch::redecorate(&mut binary.words, Decoration::Binding, numbers);
}

pub(super) fn compare(layouts: &mut Layouts<'_>, misfits: &mut Vec<Misfit>) {
    let Layouts { built, new, .. } = *layouts;
    let mut taken = FxHashSet::default();
    for resource in &new.resources {
        // Two declarations can lead to one, if a block was given the instance name of another.
        let old = counterpart(built, resource).filter(|&old| taken.insert(std::ptr::from_ref(old)));
        let Some(old) = old else {
            let message = format!("the resource `{}` is new", resource.name);
            misfits.push(Misfit::at(resource.origin, message));
            continue;
        };
        match (change(old, resource, new.is_for_wgpu), old.block.zip(resource.block)) {
            (Some(message), _) => misfits.push(Misfit::at(resource.origin, message)),
            (None, Some((old, block))) => layouts.expect_same(old, block),
            (None, None) => {}
        }
    }
    for (what, old, block) in [
        ("push-constant", &built.push_constants, &new.push_constants),
        ("shader-record", &built.shader_record, &new.shader_record),
    ] {
        match (old, block) {
            (Some(old), Some(block)) => layouts.expect_same(old.block, block.block),
            (None, Some(block)) => {
                let declared = &new.structs[block.block];
                let message = format!("the {what} block `{}` is new", declared.name);
                misfits.push(Misfit::at(declared.origin, message));
            }
            (_, None) => {}
        }
    }
}

/// In words, what keeps the descriptors of `old` from serving `new`.
fn change(old: &Resource, new: &Resource, is_for_wgpu: bool) -> Option<String> {
    let name = &new.name;
    let access = |it: &Resource| (it.readable, it.writable);
    let has_other_type = old.block.is_none() && old.type_name != new.type_name;
    let needs_more = |built| new.implied_count.is_none_or(|count| count > built);
    Some(if old.slot() != new.slot() {
        let Resource { set, binding, .. } = new;
        format!(
            "`{name}` has moved from set {}, binding {} to set {set}, binding {binding}",
            old.set, old.binding
        )
    } else if old.kind != new.kind
        || has_other_type
        || old.count != new.count
        || access(old) != access(new)
    {
        format!("`{}` is now `{}`", glsl::resource(old), glsl::resource(new))
    } else if old.image != new.image {
        format!("`{name}` has another format")
    } else if old.input_attachment_index != new.input_attachment_index {
        format!("`{name}` has another `input_attachment_index`")
    } else if let Some(count) = old.implied_count.filter(|&count| needs_more(count)) {
        format!("`{name}` is indexed beyond the {count} that its layout has")
    } else if is_for_wgpu && new.used && old.comparison != new.comparison {
        format!("whether `{name}` is sampled with a comparison has changed")
    } else {
        return None;
    })
}

/// A layout for wgpu leaves out some resources that nothing used: writable ones from the vertex
/// stage, and arrays or else uniform blocks from a set that has both.
pub(super) fn compare_wgpu_entries(
    program: &[Shader],
    built: &Reflection,
    new: &Reflection,
    misfits: &mut Vec<Misfit>,
) {
    let all = || program.iter().flat_map(|shader| &shader.variants[0].reflection.resources);
    for resource in new.resources.iter().filter(|it| new.is_for_wgpu && it.used) {
        if counterpart(built, resource).is_none_or(|old| old.used) {
            continue;
        }
        let is_block = |it: &Resource| it.kind == ResourceKind::UniformBuffer;
        let is_array = |it: &Resource| it.count.is_some();
        let in_set = || all().filter(|it| it.set == resource.set);
        let was_left_out = resource.writable && new.stage == Stage::Vertex
            || is_array(resource) && in_set().any(is_block)
            || is_block(resource) && in_set().any(|it| is_array(it) && it.used);
        if was_left_out {
            let message =
                format!("`{}` was not used, so wgpu's layout does not give it", resource.name);
            misfits.push(Misfit::at(resource.origin, message));
        }
    }
}
