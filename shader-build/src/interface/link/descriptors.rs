//! Checks that two stages want the same descriptor at each binding.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::blocks::Members;
use super::glsl;
use super::mismatch::{Advice, Mismatch, Site};
use super::shader::Variant;
use super::types::TypeTable;
use crate::interface::reflect::{Image, Length, Resource, ResourceKind};
use crate::source::Order;

/// The distinct declarations of a set of modules.
#[derive(Default)]
pub(super) struct Descriptors<'a> {
    /// By set and binding number.
    bindings: BTreeMap<(u32, u32), AtBinding<'a>>,
    push_constants: Members<'a>,
}

/// What a set of modules has at one binding.
#[derive(Default)]
struct AtBinding<'a> {
    seen: FxHashSet<Vec<Descriptor<'a>>>,
    distinct: Vec<Views<'a>>,
    /// Only of the modules that declare the binding once.
    members: Members<'a>,
}

/// What one module has at one binding. If that is several resources, the shader views the binding
/// in several ways on purpose, and only the descriptor type is checked.
struct Views<'a> {
    variant: Variant<'a>,
    resources: Vec<&'a Resource>,
}

/// What is compared of a resource, apart from its block.
#[derive(PartialEq, Eq, Hash)]
struct Descriptor<'a> {
    kind: ResourceKind,
    count: Option<Length>,
    implied_count: Option<u32>,
    image: Option<&'a Image>,
}

impl<'a> Descriptors<'a> {
    pub fn of(variants: &[Variant<'a>], types: &mut TypeTable<'a>) -> Self {
        let mut descriptors = Self::default();
        for &variant in variants {
            descriptors.add(variant, types);
        }
        descriptors
    }

    pub fn add(&mut self, variant: Variant<'a>, types: &mut TypeTable<'a>) {
        let reflection = variant.reflection();
        let mut resources: Vec<&Resource> = reflection.resources.iter().collect();
        resources.order_by_key(|resource| resource.slot());
        for views in resources.chunk_by(|one, other| one.slot() == other.slot()) {
            let binding = self.bindings.entry(views[0].slot()).or_default();
            let descriptor = |resource: &&'a Resource| Descriptor {
                kind: resource.kind,
                count: resource.count,
                implied_count: resource.implied_count,
                image: resource.image.as_ref(),
            };
            if binding.seen.insert(views.iter().map(descriptor).collect()) {
                binding.distinct.push(Views { variant, resources: views.to_vec() });
            }
            if let [Resource { block: Some(block), .. }] = views {
                binding.members.add(variant, *block, types);
            }
        }
        if let Some(push_constants) = &reflection.push_constants {
            self.push_constants.add(variant, push_constants.block, types);
        }
    }

    /// At most one mismatch with a later stage for each binding, and one for the push constants.
    pub fn mismatches(&self, later: &Self, types: &mut TypeTable<'a>) -> Vec<Mismatch<'a>> {
        let mut found = Vec::new();
        for (&(set, binding), later) in &later.bindings {
            let Some(earlier) = self.bindings.get(&(set, binding)) else { continue };
            let slot = || format!("set {set}, binding {binding}");
            let of_descriptors = earlier.distinct.iter().find_map(|earlier| {
                later.distinct.iter().find_map(|later| earlier.mismatch(later, &slot))
            });
            found.extend(
                of_descriptors.or_else(|| earlier.members.mismatch(&later.members, &slot, types)),
            );
        }
        let slot = || "the push constants".to_owned();
        found.extend(self.push_constants.mismatch(&later.push_constants, &slot, types));
        found
    }
}

impl<'a> Views<'a> {
    /// HLSL spells a combined sampler as a texture and a sampler at one binding, and DXC leaves out
    /// the half that a stage does not use.
    fn share_a_combined_sampler(&self, later: &Self) -> bool {
        use ResourceKind::{CombinedImageSampler, SampledImage, Sampler};
        let mut all = self.resources.iter().chain(&later.resources);
        let has_both_halves = |views: &Self| {
            let has = |kind| views.resources.iter().any(|resource| resource.kind == kind);
            views.variant.is_foreign() && has(SampledImage) && has(Sampler)
        };
        (has_both_halves(self) || has_both_halves(later))
            && all.all(|it| matches!(it.kind, CombinedImageSampler | SampledImage | Sampler))
    }

    fn mismatch(&self, later: &Self, slot: &dyn Fn() -> String) -> Option<Mismatch<'a>> {
        let first = self.resources[0];
        let is_aliased = self.resources.len() > 1 || later.resources.len() > 1;
        if is_aliased && self.share_a_combined_sampler(later) {
            return None;
        }
        let second = *later.resources.iter().find(|&&second| {
            if is_aliased {
                self.resources.iter().all(|view| view.kind != second.kind)
            } else {
                !take_one_descriptor(first, second) || !have_same_texels(first, second)
            }
        })?;
        let message = format!(
            "{} is {} in the {} shader, but {} in the {} shader",
            slot(),
            describe(second),
            later.variant.shader.stage(),
            describe(first),
            self.variant.shader.stage(),
        );
        let advice = (overruns(first, second) || overruns(second, first)).then_some(Advice::Note(
            "the array without a size has a constant index that lies past the end of the other",
        ));
        let earlier = Site { variant: self.variant, origin: first.origin };
        let later = Site { variant: later.variant, origin: second.origin };
        Some(Mismatch { advice, ..Mismatch::between(earlier, later, message) })
    }
}

/// Whether one entry of a set's layout can serve both.
pub(crate) fn take_one_descriptor(one: &Resource, other: &Resource) -> bool {
    let count = |resource: &Resource| resource.module_count().unwrap_or(Length::Fixed(1));
    let counts_agree = match (one.count, other.count) {
        (Some(Length::Runtime), Some(_)) | (Some(_), Some(Length::Runtime)) => {
            !overruns(one, other) && !overruns(other, one)
        }
        _ => count(one) == count(other),
    };
    one.kind == other.kind && counts_agree
}

/// Whether the constant indices of an array without a size reach past another's fixed size.
fn overruns(open: &Resource, sized: &Resource) -> bool {
    let Some(Length::Fixed(room)) = sized.count else { return false };
    open.implied_count.is_some_and(|needed| needed > room)
}

/// An image without a format fits any.
fn have_same_texels(one: &Resource, other: &Resource) -> bool {
    let (Some(one), Some(other)) = (&one.image, &other.image) else { return true };
    let shape = |it: &Image| (it.dimension, it.arrayed, it.multisampled, it.scalar);
    shape(one) == shape(other)
        && (one.format == other.format || one.format.is_none() || other.format.is_none())
}

fn describe(resource: &Resource) -> String {
    let declaration = glsl::resource(resource);
    match resource.image.as_ref().and_then(|image| image.format.as_ref()) {
        Some(format) => format!("`layout({format}) {declaration}`"),
        None => format!("`{declaration}`"),
    }
}
