//! Runs the checks on every pair of shaders that can meet in a program.

use super::{Program, Shader, Sources, interface, resources};
use crate::Diagnostic;
use crate::interface::reflect::{Length, Origin, Reflection, Type};
use crate::source::diagnostic::Place;

/// Two shaders of a program, the earlier stage first.
pub(super) struct Pair<'a> {
    pub earlier: &'a Reflection,
    pub later: &'a Reflection,
    sources: Sources<'a>,
}

/// Every way in which the program's stages disagree, each with a place in both files.
pub(crate) fn mismatches(
    shaders: &[Shader],
    program: &Program,
    sources: Sources<'_>,
) -> Vec<Diagnostic> {
    let (pipeline, hand_overs) = (program.pipeline(shaders), program.hand_overs(shaders));
    let mut found = Vec::new();
    for (position, &earlier) in pipeline.iter().enumerate() {
        for &later in &pipeline[position + 1..] {
            let hands_over = hand_overs.contains(&(earlier, later));
            found.extend(first_mismatches(&shaders[earlier], &shaders[later], hands_over, sources));
        }
    }
    found
}

/// The mismatches of the first two variants that have any. The others would mostly repeat them.
fn first_mismatches(
    earlier: &Shader,
    later: &Shader,
    hands_over: bool,
    sources: Sources<'_>,
) -> Vec<Diagnostic> {
    for (a, b) in
        (0..earlier.variants.len()).flat_map(|a| (0..later.variants.len()).map(move |b| (a, b)))
    {
        let can_meet = earlier.choices(a).all(|(axis, value)| {
            later.choices(b).all(|(other_axis, other_value)| {
                value == other_value || !axis.is_tied_to(other_axis)
            })
        });
        if !can_meet {
            continue;
        }
        let pair = Pair {
            earlier: &earlier.variants[a].reflection,
            later: &later.variants[b].reflection,
            sources,
        };
        let mut found = if hands_over { interface::mismatches(&pair) } else { Vec::new() };
        found.extend(resources::mismatches(&pair));
        if !found.is_empty() {
            return found
                .into_iter()
                .map(|error| note_variant(note_variant(error, earlier, a), later, b))
                .collect();
        }
    }
    Vec::new()
}

fn note_variant(error: Diagnostic, shader: &Shader, variant: usize) -> Diagnostic {
    if shader.axes.is_empty() {
        error
    } else {
        error.note(format!("{} has {}", shader.path, shader.describe(variant)))
    }
}

impl Pair<'_> {
    /// An error at a place in the later stage, which shows a place in the earlier one under `label`.
    pub fn error(
        &self,
        message: String,
        later: Origin,
        earlier: Origin,
        label: String,
    ) -> Diagnostic {
        Diagnostic::error(message)
            .at(self.place(self.later, later))
            .related(self.place(self.earlier, earlier), label)
    }

    pub fn place(&self, reflection: &Reflection, origin: Origin) -> Place {
        let file = &reflection.files[origin.file];
        Place::at_line(file, &(self.sources)(file).unwrap_or_default(), origin.line, origin.column)
    }

    /// Whether the same bytes or locations mean the same to both. Members may be renamed, but may not change places.
    pub fn are_equivalent(&self, earlier: &Type, later: &Type) -> bool {
        match (earlier, later) {
            (
                Type::Array { element, length, stride },
                Type::Array { element: later_element, length: later_length, stride: later_stride },
            ) => {
                let is_open = *length == Length::Runtime || *later_length == Length::Runtime;
                (is_open || length == later_length)
                    && stride == later_stride
                    && self.are_equivalent(element, later_element)
            }
            (&Type::Struct(earlier), &Type::Struct(later)) => {
                let (earlier, later) =
                    (&self.earlier.structs[earlier].members, &self.later.structs[later].members);
                earlier.len() == later.len()
                    && earlier.iter().zip(later).all(|(a, b)| {
                        let has_moved =
                            a.name != b.name && later.iter().any(|other| other.name == a.name);
                        a.offset == b.offset && !has_moved && self.are_equivalent(&a.ty, &b.ty)
                    })
            }
            (Type::Reference(_), Type::Reference(_)) => true,
            _ => earlier == later,
        }
    }
}
