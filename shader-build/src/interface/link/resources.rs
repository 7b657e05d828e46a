//! Checks what two stages see of one descriptor, or of the push constants.

use super::check::Pair;
use super::glsl;
use crate::Diagnostic;
use crate::interface::reflect::{Length, Member, Reflection, Resource, Type};

pub(super) fn mismatches(pair: &Pair<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for later in &pair.later.resources {
        let twins = sharers(pair.earlier, later);
        // A shader that declares a binding twice views it in several ways on purpose.
        let is_aliased = twins.len() > 1 || sharers(pair.later, later).len() > 1;
        let is_accepted = is_aliased && twins.iter().any(|twin| twin.kind == later.kind);
        if let (Some(earlier), false) = (twins.first(), is_accepted) {
            found.extend(descriptor_mismatch(pair, earlier, later));
        }
    }
    if let (Some(earlier), Some(later)) = (&pair.earlier.push_constants, &pair.later.push_constants)
    {
        found.extend(block_mismatch(pair, earlier.block, later.block, "the push constants"));
    }
    found
}

fn sharers<'a>(reflection: &'a Reflection, of: &Resource) -> Vec<&'a Resource> {
    reflection
        .resources
        .iter()
        .filter(|other| other.set == of.set && other.binding == of.binding)
        .collect()
}

/// Whether one entry of a set's layout can serve both.
pub(crate) fn take_one_descriptor(a: &Resource, b: &Resource) -> bool {
    let count = |resource: &Resource| resource.count.unwrap_or(Length::Fixed(1));
    let fits_into = |open: &Resource, other: &Resource| match (open.count, other.count) {
        (
            Some(Length::Runtime),
            Some(Length::Fixed(room) | Length::Specialized { default: room, .. }),
        ) => open.implied_count.is_none_or(|needed| needed <= room),
        _ => false,
    };
    a.kind == b.kind && (count(a) == count(b) || fits_into(a, b) || fits_into(b, a))
}

fn descriptor_mismatch(
    pair: &Pair<'_>,
    earlier: &Resource,
    later: &Resource,
) -> Option<Diagnostic> {
    let slot = format!("set {}, binding {}", later.set, later.binding);
    let same_texels = match (&earlier.image, &later.image) {
        (Some(a), Some(b)) => {
            (a.dimension, a.arrayed, a.multisampled, a.scalar)
                == (b.dimension, b.arrayed, b.multisampled, b.scalar)
                && (a.format == b.format || a.format.is_none() || b.format.is_none())
        }
        _ => true,
    };
    if take_one_descriptor(earlier, later) && same_texels {
        return block_mismatch(pair, earlier.block?, later.block?, &slot);
    }
    let describe =
        |resource: &Resource| match resource.image.as_ref().and_then(|image| image.format.as_ref())
        {
            Some(format) => format!("`layout({format}) {}`", glsl::resource(resource)),
            None => format!("`{}`", glsl::resource(resource)),
        };
    let message = format!(
        "{slot} is {} in the {} shader, but {} in the {} shader",
        describe(later),
        pair.later.stage,
        describe(earlier),
        pair.earlier.stage
    );
    Some(pair.error(message, later.origin, earlier.origin, "the other declaration".to_owned()))
}

/// A stage may leave members out. Those that both declare must be in one place, and shared bytes must have one type.
fn block_mismatch(pair: &Pair<'_>, earlier: usize, later: usize, slot: &str) -> Option<Diagnostic> {
    let (earlier, later) =
        (&pair.earlier.structs[earlier].members, &pair.later.structs[later].members);
    let (a, b) = later.iter().find_map(|b| {
        let overlaps = |a: &&Member| a.offset < end(b) && b.offset < end(a);
        let overlapping = earlier.iter().find(overlaps)?;
        let namesake = earlier.iter().find(|a| a.name == b.name).unwrap_or(overlapping);
        (namesake.offset != b.offset || !pair.are_equivalent(&namesake.ty, &b.ty))
            .then_some((namesake, b))
    })?;
    let describe = |reflection: &Reflection, member: &Member| {
        let declaration = glsl::declaration(reflection, &member.ty, &member.name);
        format!("`{declaration}` at offset {}", member.offset)
    };
    let (first, second) = (describe(pair.earlier, a), describe(pair.later, b));
    let (first_stage, second_stage) = (pair.earlier.stage, pair.later.stage);
    let message = format!(
        "in {slot} the {second_stage} shader has {second}, but the {first_stage} shader has {first}"
    );
    let error = pair.error(message, b.origin, a.origin, "the other declaration".to_owned());
    Some(if first == second {
        error.note("the two differ in their strides or their structs' members")
    } else {
        error
    })
}

fn end(member: &Member) -> u32 {
    match member.ty {
        Type::Array { length: Length::Runtime, .. } => u32::MAX,
        _ => member.offset.saturating_add(member.size),
    }
}
