//! Gives automatic bindings and locations their numbers by name, so that the stages of a program
//! and the variants of a shader agree.
//!
//! The compiler numbered each module on its own. This collects what every module declares as
//! [`claims`](super::claims), which chooses the numbers, and then writes those into the reflections
//! and into the finished modules.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Decoration;

use super::claims::{Claim, ClaimId, Claims, Rivals};
use super::pieces::{link_name, location_count, pieces};
use super::{Program, Shader, patch};
use crate::interface::reflect::{Reflection, Resource, ResourceKind, Varying};
use crate::source::Order;

pub(super) fn renumber(shaders: &mut [Shader], programs: &[Program]) {
    if matches!(shaders, [only] if only.variants.len() == 1) {
        return;
    }
    // Names of earlier stages get lower numbers.
    let mut order: Vec<usize> = (0..shaders.len()).collect();
    order.order_by_key(|&shader| shaders[shader].stage());
    renumber_bindings(shaders, programs, &order);
    renumber_locations(shaders, programs, &order);
}

/// The automatic claims of one variant, in the order of its declarations.
struct Pending<Owner> {
    owner: Owner,
    variant: usize,
    claims: Vec<ClaimId>,
}

fn renumber_bindings(shaders: &mut [Shader], programs: &[Program], order: &[usize]) {
    if !shaders.iter().flat_map(resources_of).any(|resource| resource.automatic) {
        return;
    }
    let teams: Vec<_> = programs.iter().map(|program| program.shaders.clone()).collect();
    let mut claims = Claims::new(shaders.len(), &teams, Rivals::OfTeams);
    let names = ResourceNames::new(shaders);
    let mut all_pending = Vec::new();
    for &owner in order {
        for variant in shaders[owner].each_variant() {
            let mut pending = Pending { owner, variant: variant.index, claims: Vec::new() };
            for resource in &variant.reflection().resources {
                let claim =
                    Claim { owner, space: resource.set, name: names.of(resource), length: 1 };
                if resource.automatic {
                    pending.claims.push(claims.add_automatic(claim));
                } else {
                    claims.add_explicit(claim, resource.binding);
                }
            }
            all_pending.push(pending);
        }
    }
    let starts = claims.assign();
    for pending in all_pending {
        let variant = &mut shaders[pending.owner].variants[pending.variant];
        let automatic = variant.reflection.resources.iter_mut().filter(|it| it.automatic);
        let mut numbers = FxHashMap::default();
        for (resource, claim) in automatic.zip(pending.claims) {
            resource.binding = starts[claim];
            numbers.extend(resource.id.map(|id| (id, resource.binding)));
        }
        patch::redecorate(&mut variant.words, Decoration::Binding, numbers);
    }
}

fn resources_of(shader: &Shader) -> impl Iterator<Item = &Resource> {
    shader.variants.iter().flat_map(|variant| &variant.reflection.resources)
}

/// The kinds of resource that one shader can declare under the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Namespace {
    Variable,
    UniformBlock,
    BufferBlock,
    /// The `tex_sampler` that is split from `tex` for wgpu.
    SplitSampler,
}

/// GLSL matches blocks by the block's name, and everything else by the variable's.
pub(super) fn declared_name(resource: &Resource) -> (&str, Namespace) {
    match resource.kind {
        ResourceKind::UniformBuffer => (&resource.type_name, Namespace::UniformBlock),
        ResourceKind::StorageBuffer => (&resource.type_name, Namespace::BufferBlock),
        _ if resource.is_split_sampler => (&resource.name, Namespace::SplitSampler),
        _ => (&resource.name, Namespace::Variable),
    }
}

/// Decides which resources of a unit are the same one.
#[derive(Default)]
struct ResourceNames<'a> {
    /// The names that one module has in two namespaces. Those must be two resources.
    doubled: FxHashSet<&'a str>,
    /// The names that a shader has in two namespaces, if only in different variants.
    changing: FxHashSet<&'a str>,
}

impl<'a> ResourceNames<'a> {
    fn new(shaders: &'a [Shader]) -> Self {
        let mut names = Self::default();
        for shader in shaders {
            let mut last_seen = FxHashMap::default();
            for variant in shader.each_variant() {
                for (name, namespace) in variant.reflection().resources.iter().map(declared_name) {
                    match last_seen.insert(name, (variant.index, namespace)) {
                        Some((index, _)) if index == variant.index => names.doubled.insert(name),
                        Some((_, other)) if other != namespace => names.changing.insert(name),
                        _ => continue,
                    };
                }
            }
        }
        names
    }

    /// Unless a module has both, a block that is `uniform` in one variant and `buffer` in the next
    /// is one resource, and so are a split sampler and another stage's sampler of that name.
    fn of(&self, resource: &'a Resource) -> (&'a str, Namespace) {
        let (name, namespace) = declared_name(resource);
        let may_be_one = namespace == Namespace::SplitSampler || self.changing.contains(name);
        if may_be_one && !self.doubled.contains(name) {
            (name, Namespace::Variable)
        } else {
            (name, namespace)
        }
    }
}

/// The inputs or the outputs of a shader, which have locations of their own.
#[derive(Clone, Copy)]
enum Side {
    Inputs(usize),
    Outputs(usize),
}

impl Side {
    /// A different number for each side of each shader, below twice the number of shaders.
    fn owner(self) -> usize {
        match self {
            Self::Inputs(shader) => 2 * shader,
            Self::Outputs(shader) => 2 * shader + 1,
        }
    }

    fn shader(self) -> usize {
        let (Self::Inputs(shader) | Self::Outputs(shader)) = self;
        shader
    }

    fn varyings(self, reflection: &Reflection) -> &[Varying] {
        match self {
            Self::Inputs(_) => &reflection.inputs,
            Self::Outputs(_) => &reflection.outputs,
        }
    }

    fn varyings_mut(self, reflection: &mut Reflection) -> &mut [Varying] {
        match self {
            Self::Inputs(_) => &mut reflection.inputs,
            Self::Outputs(_) => &mut reflection.outputs,
        }
    }
}

/// A side that faces no other stage, as a vertex shader's inputs do, keeps the compiler's numbers.
fn renumber_locations(shaders: &mut [Shader], programs: &[Program], order: &[usize]) {
    let hand_overs = programs.iter().flat_map(|program| program.hand_overs(shaders));
    let teams: Vec<_> = hand_overs
        .map(|it| vec![Side::Outputs(it.from).owner(), Side::Inputs(it.to).owner()])
        .collect();
    // Two names that meet at a location are an error in that program, so other programs need not
    // give way for them.
    let mut claims = Claims::new(2 * shaders.len(), &teams, Rivals::OfOwners);
    let mut all_pending = Vec::new();
    for side in order.iter().flat_map(|&shader| [Side::Inputs(shader), Side::Outputs(shader)]) {
        if claims.is_shared(side.owner()) {
            for variant in shaders[side.shader()].each_variant() {
                let claims = claim_locations(&mut claims, side, variant.reflection());
                all_pending.push(Pending { owner: side, variant: variant.index, claims });
            }
        }
    }
    let starts = claims.assign();
    for Pending { owner: side, variant, claims } in all_pending {
        let variant = &mut shaders[side.shader()].variants[variant];
        let automatic = side.varyings_mut(&mut variant.reflection).iter_mut();
        let mut numbers = FxHashMap::default();
        for (varying, claim) in automatic.filter(|it| it.automatic).zip(claims) {
            varying.location = starts[claim];
            numbers.extend(varying.ids.iter().map(|&(id, after)| (id, varying.location + after)));
        }
        patch::redecorate(&mut variant.words, Decoration::Location, numbers);
    }
}

/// Adds the claims of one side of one variant, and gives the automatic ones.
fn claim_locations<'a>(
    claims: &mut Claims<&'a str>,
    side: Side,
    reflection: &'a Reflection,
) -> Vec<ClaimId> {
    let mut automatic = Vec::new();
    for varying in side.varyings(reflection) {
        let name = link_name(reflection, varying);
        let claim = |length| Claim { owner: side.owner(), space: 0, name, length };
        if varying.automatic {
            automatic.push(claims.add_automatic(claim(varying.locations)));
        } else {
            for piece in pieces(reflection, varying) {
                let length = location_count(reflection, piece.ty);
                claims.add_explicit(claim(length), piece.start.location);
            }
        }
    }
    automatic
}
