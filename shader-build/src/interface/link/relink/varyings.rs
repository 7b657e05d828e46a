//! Numbers the inputs and outputs of reloaded shaders, and holds them against the built ones.
//!
//! What a shader faces is unknown unless that stage is reloaded with it. It may be the built stage,
//! another reloaded one, a vertex buffer or an attachment. So there a shader reads no more than it
//! was given, and writes no less than it did.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Decoration;

use super::{Layouts, Misfit, Where};
use crate::interface::link::pieces::{Piece, link_name, location_count, pieces};
use crate::interface::link::programs::HandOver;
use crate::interface::link::{Binary, Shader, patch};
use crate::interface::reflect::{Reflection, Varying};
use crate::language::Stage;
use crate::source::Order;

/// Which of a shader's neighbours are reloaded with it.
#[derive(Clone, Copy)]
pub(super) struct Faces {
    pub writer: bool,
    pub reader: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Inputs,
    Outputs,
}

impl Side {
    fn of(self, reflection: &Reflection) -> &[Varying] {
        if self == Self::Inputs { &reflection.inputs } else { &reflection.outputs }
    }

    fn noun(self) -> &'static str {
        if self == Self::Inputs { "input" } else { "output" }
    }

    /// The varying on this side of `reflection` that `varying` of `other` stands for.
    fn counterpart<'a>(
        self,
        reflection: &'a Reflection,
        other: &Reflection,
        varying: &Varying,
    ) -> Option<&'a Varying> {
        let name = link_name(other, varying);
        self.of(reflection).iter().find(|it| link_name(reflection, it) == name)
    }
}

fn reflection_of(shader: &Shader) -> &Reflection {
    &shader.variants[0].reflection
}

/// The locations that a varying takes.
fn extents(reflection: &Reflection, varying: &Varying) -> Vec<Range<u32>> {
    let extent = |piece: Piece<'_>| {
        let start = piece.start.location;
        start..start.saturating_add(location_count(reflection, piece.ty))
    };
    pieces(reflection, varying).into_iter().map(extent).collect()
}

/// Gives each automatic location the number that it had. A new one gets that of its namesake in the
/// stage that it faces, or else one after all others.
pub(super) fn number(built: &[Shader], shaders: &mut [Shader], hand_overs: &[HandOver]) {
    let mut order = Vec::from_iter(0..shaders.len());
    order.order_by_key(|&index| built[index].stage());
    let mut numbered = FxHashSet::default();
    for index in order {
        for side in [Side::Inputs, Side::Outputs] {
            let faced = hand_overs.iter().filter_map(|&HandOver { from, to }| match side {
                Side::Inputs => (to == index).then_some((from, Side::Outputs)),
                Side::Outputs => (from == index).then_some((to, Side::Inputs)),
            });
            // An earlier entry for a name counts before a later one.
            let mut known: FxHashMap<String, u32> = FxHashMap::default();
            let mut free = 0;
            for (shader, side) in [(index, side)].into_iter().chain(faced) {
                let is_final = numbered.contains(&shader);
                for (reflection, is_final) in [
                    (reflection_of(&built[shader]), true),
                    (reflection_of(&shaders[shader]), is_final),
                ] {
                    for varying in side.of(reflection).iter().filter(|it| is_final || !it.automatic)
                    {
                        let name = link_name(reflection, varying).to_owned();
                        known.entry(name).or_insert(varying.location);
                        free = extents(reflection, varying).iter().fold(free, |a, b| a.max(b.end));
                    }
                }
            }
            renumber(&mut shaders[index].variants[0], side, &known, free);
        }
        numbered.insert(index);
    }
}

fn renumber(binary: &mut Binary, side: Side, known: &FxHashMap<String, u32>, mut free: u32) {
    let reflection = &mut binary.reflection;
    let mut numbers = FxHashMap::default();
    for index in 0..side.of(reflection).len() {
        let varying = &side.of(reflection)[index];
        if !varying.automatic {
            continue;
        }
        let location = known.get(link_name(reflection, varying)).copied().unwrap_or_else(|| {
            let start = free;
            free = free.saturating_add(varying.locations);
            start
        });
        numbers.extend(varying.ids.iter().map(|&(id, after)| (id, location.saturating_add(after))));
        match side {
            Side::Inputs => reflection.inputs[index].location = location,
            Side::Outputs => reflection.outputs[index].location = location,
        }
    }
    patch::redecorate(&mut binary.words, Decoration::Location, numbers);
}

pub(super) fn compare(
    before: &Binary,
    layouts: &mut Layouts<'_>,
    faces: Faces,
    misfits: &mut Vec<Misfit>,
) {
    let Layouts { built, new, .. } = *layouts;
    for side in [Side::Inputs, Side::Outputs] {
        let noun = side.noun();
        let is_fixed = match side {
            Side::Inputs => !faces.writer,
            Side::Outputs => new.stage == Stage::Fragment,
        };
        for varying in side.of(new) {
            let name = &varying.name;
            let message = match side.counterpart(built, new, varying) {
                None if is_fixed => Some(format!("the {noun} `{name}` is new")),
                Some(old)
                    if side == Side::Inputs && is_fixed && lacks_data(before, old, varying) =>
                {
                    Some(format!("the input `{name}` was not used, and nothing may write it"))
                }
                Some(old) => change(layouts, old, varying),
                None => None,
            };
            let message = message.or_else(|| overlap(new, side, varying));
            misfits.extend(message.map(|message| Misfit::at(varying.origin, message)));
        }
    }
    for old in built.outputs.iter().filter(|_| !faces.reader) {
        if Side::Outputs.counterpart(new, built, old).is_none() {
            let message = format!("the output `{}` has gone, and may still be read", old.name);
            misfits.push(Misfit { message, place: Where::Nowhere });
        }
    }
    for (is_faced, old, block) in [
        (faces.writer, &built.built_in_inputs, &new.built_in_inputs),
        (faces.reader, &built.built_in_outputs, &new.built_in_outputs),
    ] {
        if let (false, Some(old), Some(block)) = (is_faced, old, block)
            && old.members != block.members
        {
            misfits.push(Misfit::at(block.origin, "`gl_PerVertex` has other members".to_owned()));
        }
    }
}

/// Whether `input` has come into use, though linking found that a program does not write it. An
/// input that `strip` removed may be one of those.
fn lacks_data(before: &Binary, old: &Varying, input: &Varying) -> bool {
    let listed = patch::listed(&before.words);
    let was_given = !old.ids.is_empty() && old.ids.iter().all(|(id, _)| listed.contains(id));
    input.is_needed() && !old.is_needed() && !was_given && before.reflection.stage != Stage::Vertex
}

fn change(layouts: &mut Layouts<'_>, old: &Varying, new: &Varying) -> Option<String> {
    let name = &new.name;
    if !layouts.are_same(&old.ty, &new.ty) {
        return Some(layouts.describe_change(name, &old.ty, &new.ty));
    }
    let mut pairs = pieces(layouts.built, old).into_iter().zip(pieces(layouts.new, new));
    if let Some((was, is)) = pairs.clone().find(|(was, is)| was.start != is.start) {
        return Some(format!("`{}` has moved from {} to {}", is.name, was.start, is.start));
    }
    let differs = old.index != new.index || pairs.any(|(was, is)| was.rate != is.rate);
    differs.then(|| format!("`{name}` has other qualifiers"))
}

/// The compiler kept the locations apart, but automatic ones have since gone back to their places.
fn overlap(reflection: &Reflection, side: Side, varying: &Varying) -> Option<String> {
    let own = extents(reflection, varying);
    let meets = |other: &&Varying| {
        let theirs = extents(reflection, other);
        own.iter().any(|a| theirs.iter().any(|b| a.start < b.end && b.start < a.end))
    };
    let mut automatic =
        side.of(reflection).iter().filter(|&it| it.automatic && !std::ptr::eq(it, varying));
    let other = automatic.find(meets)?;
    Some(format!("`{}` takes a location that the build gave to `{}`", varying.name, other.name))
}

/// Takes the unused inputs out of the entry point that linking took out of the built one.
pub(super) fn unlist_as_built(before: &Binary, after: &mut Binary) {
    let listed = patch::listed(&before.words);
    let mut ids = FxHashSet::default();
    for input in after.reflection.inputs.iter().filter(|input| !input.is_needed()) {
        let old = Side::Inputs.counterpart(&before.reflection, &after.reflection, input);
        let old_ids = old.map_or(&[][..], |old| &old.ids);
        let was_unlisted =
            |place| old_ids.iter().any(|it| it.1 == place && !listed.contains(&it.0));
        ids.extend(input.ids.iter().filter(|it| was_unlisted(it.1)).map(|it| it.0));
    }
    patch::unlist(&mut after.words, &ids);
}
