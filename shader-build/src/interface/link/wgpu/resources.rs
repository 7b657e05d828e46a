//! Finds resources that no bind-group layout can serve. What a stage only declares is not in its
//! module, and so does not count.

use std::collections::BTreeMap;

use crate::interface::link::check::Meeting;
use crate::interface::link::glsl;
use crate::interface::link::mismatch::{Advice, Mismatch, Site};
use crate::interface::link::shader::Variant;
use crate::interface::reflect::{Resource, ResourceKind};

/// A resource that one variant uses.
#[derive(Clone, Copy)]
struct Use<'a> {
    variant: Variant<'a>,
    resource: &'a Resource,
}

/// The first use of each kind in some variants.
#[derive(Default)]
struct Uses<'a> {
    /// By set and binding, and then by [`Use::manner`].
    bindings: BTreeMap<(u32, u32), BTreeMap<(bool, bool), Use<'a>>>,
    /// By set.
    arrays: BTreeMap<u32, Use<'a>>,
    uniform_blocks: BTreeMap<u32, Use<'a>>,
}

pub(super) fn mismatches<'a>(meeting: &Meeting<'a>) -> Vec<Mismatch<'a>> {
    let earlier = Uses::of(&meeting.earlier);
    let later = Uses::of(&meeting.later);
    let mut found = Vec::new();
    for (slot, manners) in &later.bindings {
        let others = || earlier.bindings.get(slot).into_iter().flat_map(BTreeMap::values);
        found.extend(manners.values().find_map(|&later| {
            let &other = others().find(|other| other.manner() != later.manner())?;
            Some(different_manners(other, later))
        }));
    }
    found.extend(crowded_sets(&earlier, &later));
    found.extend(crowded_sets(&later, &earlier));
    for &variant in meeting.earlier.iter().chain(&meeting.later) {
        let own = Uses::of(&[variant]);
        found.extend(crowded_sets(&own, &own));
    }
    found
}

impl<'a> Uses<'a> {
    fn of(variants: &[Variant<'a>]) -> Self {
        let mut uses = Self::default();
        for &variant in variants {
            for resource in variant.reflection().resources.iter().filter(|it| it.used) {
                let one = Use { variant, resource };
                // A split sampler would repeat the mismatch of its texture.
                if !resource.is_split_sampler {
                    let manners = uses.bindings.entry(resource.slot()).or_default();
                    manners.entry(one.manner()).or_insert(one);
                }
                if resource.count.is_some() {
                    uses.arrays.entry(resource.set).or_insert(one);
                } else if resource.kind == ResourceKind::UniformBuffer {
                    uses.uniform_blocks.entry(resource.set).or_insert(one);
                }
            }
        }
        uses
    }
}

impl<'a> Use<'a> {
    /// What each stage must have in common with the layout's entry. An entry that can be read and
    /// written also serves a `writeonly` declaration.
    fn manner(self) -> (bool, bool) {
        (self.resource.comparison, self.resource.writable)
    }

    fn site(self) -> Site<'a> {
        Site { variant: self.variant, origin: self.resource.origin }
    }
}

fn different_manners<'a>(earlier: Use<'a>, later: Use<'a>) -> Mismatch<'a> {
    let (what, help) = match earlier.resource.comparison != later.resource.comparison {
        true => ("for depth comparison", "give the two uses a binding each"),
        false => ("writable", "declare it `readonly` in both shaders, or in neither"),
    };
    let is_later = earlier.manner() < later.manner();
    let [with, without] = if is_later { [later, earlier] } else { [earlier, later] };
    let Resource { set, binding, .. } = later.resource;
    let message = format!(
        "set {set}, binding {binding} is {what} in the {} shader but not in the {} shader, and \
         wgpu has no layout for both",
        with.variant.shader.stage(),
        without.variant.shader.stage(),
    );
    let advice = Some(Advice::Help(help));
    Mismatch { advice, ..Mismatch::between(earlier.site(), later.site(), message) }
}

/// The sets in which `one` has an array and `other` a uniform block.
fn crowded_sets<'a>(one: &Uses<'a>, other: &Uses<'a>) -> Vec<Mismatch<'a>> {
    let crowded = |(set, array): (&u32, &Use<'a>)| {
        let block = other.uniform_blocks.get(set)?;
        Some(Mismatch {
            message: format!(
                "set {set} has the array `{}` and the block `{}`, which wgpu forbids in one set",
                array.resource.name,
                glsl::resource(block.resource),
            ),
            later: array.site(),
            earlier: block.site(),
            label: "the uniform block".to_owned(),
            advice: Some(Advice::Help("move one of the two to another `set`")),
        })
    };
    one.arrays.iter().filter_map(crowded).collect()
}
