//! Assigns automatic bindings and locations by name, so that the stages of a program and the variants of a shader agree.
//!
//! A file gets one number for a name, whichever programs it is in.

use super::interface::pieces;
use super::patch::redecorate;
use super::{Program, Shader};
use crate::interface::reflect::{Reflection, Resource, Type, Varying};
use spirv::Decoration;

/// A run of numbers that a name takes, or needs.
#[derive(PartialEq)]
struct Claim {
    /// A shader for bindings, and one side of a shader for locations.
    owner: usize,
    /// The descriptor set; 0 for locations.
    space: u32,
    /// GLSL matches blocks by the block's name, and everything else by the variable's.
    name: String,
    /// `None` until an automatic number is assigned.
    start: Option<u32>,
    length: u32,
}

impl Claim {
    fn is_for(&self, space: u32, name: &str) -> bool {
        self.space == space && self.name == name
    }
}

/// The claims of one kind, and the pairs of owners that must agree.
struct Claims {
    explicit: Vec<Claim>,
    automatic: Vec<Claim>,
    ties: Vec<(usize, usize)>,
}

pub(crate) fn renumber(shaders: &mut [Shader], programs: &[Program]) {
    if shaders.len() > 1 || shaders.iter().any(|shader| shader.variants.len() > 1) {
        let mut order: Vec<usize> = (0..shaders.len()).collect();
        order.sort_by_key(|&shader| shaders[shader].stage());
        renumber_bindings(shaders, programs, &order);
        renumber_locations(shaders, programs, &order);
    }
}

fn renumber_bindings(shaders: &mut [Shader], programs: &[Program], order: &[usize]) {
    let pairs = |all: &[usize]| {
        all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b))).collect::<Vec<_>>()
    };
    let mut claims =
        Claims::new(programs.iter().flat_map(|program| pairs(&program.shaders)).collect());
    for &owner in order {
        for resource in
            shaders[owner].variants.iter().flat_map(|variant| &variant.reflection.resources)
        {
            let start = (!resource.automatic).then_some(resource.binding);
            claims.add(Claim {
                owner,
                space: resource.set,
                name: resource_name(resource).to_owned(),
                start,
                length: 1,
            });
        }
    }
    claims.assign();
    for (owner, shader) in shaders.iter_mut().enumerate() {
        for variant in &mut shader.variants {
            for resource in
                variant.reflection.resources.iter_mut().filter(|resource| resource.automatic)
            {
                resource.binding = claims.number(owner, resource.set, resource_name(resource));
                if let Some(id) = resource.id {
                    redecorate(&mut variant.words, id, Decoration::Binding, resource.binding);
                }
            }
        }
    }
}

/// Vertex inputs and fragment outputs face the application, and keep the order of their declarations.
fn renumber_locations(shaders: &mut [Shader], programs: &[Program], order: &[usize]) {
    let hand_overs = programs.iter().flat_map(|program| program.hand_overs(shaders));
    let mut claims = Claims::new(hand_overs.map(|(from, to)| (2 * from + 1, 2 * to)).collect());
    let mut owners: Vec<usize> =
        order.iter().flat_map(|shader| [2 * shader, 2 * shader + 1]).collect();
    owners.retain(|&owner| claims.ties.iter().any(|&(a, b)| a == owner || b == owner));
    for &owner in &owners {
        for reflection in shaders[owner / 2].variants.iter().map(|variant| &variant.reflection) {
            for varying in if owner % 2 == 0 { &reflection.inputs } else { &reflection.outputs } {
                claim_locations(&mut claims, owner, reflection, varying);
            }
        }
    }
    claims.assign();
    for owner in owners {
        for variant in &mut shaders[owner / 2].variants {
            let Reflection { inputs, outputs, structs, .. } = &mut variant.reflection;
            for varying in if owner % 2 == 0 { inputs } else { outputs }
                .iter_mut()
                .filter(|varying| varying.automatic)
            {
                varying.location = claims.number(owner, 0, varying_name(structs, varying));
                for &(id, distance) in &varying.ids {
                    redecorate(
                        &mut variant.words,
                        id,
                        Decoration::Location,
                        varying.location + distance,
                    );
                }
            }
        }
    }
}

fn claim_locations(claims: &mut Claims, owner: usize, reflection: &Reflection, varying: &Varying) {
    let name = varying_name(&reflection.structs, varying);
    let mut claim =
        |start, length| claims.add(Claim { owner, space: 0, name: name.to_owned(), start, length });
    if varying.automatic {
        claim(None, varying.locations);
    } else {
        for piece in pieces(reflection, varying) {
            claim(Some(piece.location), super::location_count(reflection, piece.ty));
        }
    }
}

fn resource_name(resource: &Resource) -> &str {
    if resource.block.is_some() { &resource.type_name } else { &resource.name }
}

fn varying_name<'a>(
    structs: &'a [crate::interface::reflect::Struct],
    varying: &'a Varying,
) -> &'a str {
    let mut ty = &varying.ty;
    while let Type::Array { element, .. } = ty {
        ty = element;
    }
    match *ty {
        Type::Struct(index) if structs[index].is_block => &structs[index].name,
        _ => &varying.name,
    }
}

impl Claims {
    fn new(ties: Vec<(usize, usize)>) -> Self {
        Self { explicit: Vec::new(), automatic: Vec::new(), ties }
    }

    fn add(&mut self, claim: Claim) {
        let list = if claim.start.is_some() { &mut self.explicit } else { &mut self.automatic };
        if !list.contains(&claim) {
            list.push(claim);
        }
    }

    fn number(&self, owner: usize, space: u32, name: &str) -> u32 {
        let claim =
            self.automatic.iter().find(|claim| claim.owner == owner && claim.is_for(space, name));
        claim.and_then(|claim| claim.start).expect("every automatic claim is assigned")
    }

    fn assign(&mut self) {
        // Names that can follow an explicit number go first, before a free choice takes it from them.
        for choose in [Self::explicit_number, Self::free_number] {
            for first in 0..self.automatic.len() {
                if self.automatic[first].start.is_none() {
                    let group = self.group(first);
                    let start = choose(self, &group);
                    group.into_iter().for_each(|claim| self.automatic[claim].start = start);
                }
            }
        }
    }

    fn agree(&self, a: usize, b: usize) -> bool {
        a == b || self.ties.contains(&(a, b)) || self.ties.contains(&(b, a))
    }

    /// The automatic claims that need the same number as `first`, through any chain of ties.
    fn group(&self, first: usize) -> Vec<usize> {
        let mut group = vec![first];
        let mut done = 0;
        while let Some(member) = group.get(done).map(|&member| &self.automatic[member]) {
            for (index, claim) in self.automatic.iter().enumerate() {
                if claim.is_for(member.space, &member.name)
                    && self.agree(claim.owner, member.owner)
                    && !group.contains(&index)
                {
                    group.push(index);
                }
            }
            done += 1;
        }
        group
    }

    /// The end of a run that keeps the group from starting at `start`, among the owners that `sees` admits.
    fn obstacle(
        &self,
        group: &[usize],
        start: u32,
        sees: &dyn Fn(&Claim, &Claim) -> bool,
    ) -> Option<u32> {
        self.explicit.iter().chain(&self.automatic).find_map(|other| {
            let (other_start, other_end) =
                (other.start?, other.start?.saturating_add(other.length));
            let blocks = |member: &Claim| {
                other.space == member.space
                    && start < other_end
                    && other_start < start.saturating_add(member.length)
                    && sees(member, other)
            };
            group.iter().any(|&member| blocks(&self.automatic[member])).then_some(other_end)
        })
    }

    /// The number that a tied shader gives the name, unless a shader of the group has another use for it.
    fn explicit_number(&self, group: &[usize]) -> Option<u32> {
        let is_twin = |claim: &&Claim| {
            let mut members = group.iter().map(|&member| &self.automatic[member]);
            members.any(|member| {
                claim.is_for(member.space, &member.name) && self.agree(claim.owner, member.owner)
            })
        };
        let is_rival = |member: &Claim, other: &Claim| {
            member.owner == other.owner && member.name != other.name
        };
        let start = self.explicit.iter().find(is_twin)?.start?;
        self.obstacle(group, start, &is_rival).is_none().then_some(start)
    }

    fn free_number(&self, group: &[usize]) -> Option<u32> {
        let mut start = 0;
        while let Some(end) =
            self.obstacle(group, start, &|member, other| self.agree(member.owner, other.owner))
        {
            start = end;
        }
        Some(start)
    }
}
