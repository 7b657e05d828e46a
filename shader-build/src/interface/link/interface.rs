//! Checks one stage's outputs against the next stage's inputs.

use super::check::Pair;
use super::glsl;
use crate::Diagnostic;
use crate::interface::reflect::{Length, Origin, Reflection, Scalar, Type, Varying};

/// What is matched by location: a variable, or one member of a block.
pub(super) struct Piece<'a> {
    pub location: u32,
    component: u32,
    patch: bool,
    per_primitive: bool,
    pub ty: &'a Type,
    name: &'a str,
    origin: Origin,
    varying: &'a Varying,
}

impl Piece<'_> {
    fn starts_with(&self, other: &Piece<'_>) -> bool {
        self.location == other.location && self.component == other.component
    }

    fn rate(&self) -> &'static str {
        match self {
            Self { patch: true, .. } => "patch ",
            Self { per_primitive: true, .. } => "perprimitiveEXT ",
            _ => "",
        }
    }

    fn declaration(&self, reflection: &Reflection) -> String {
        format!("`{}{}`", self.rate(), glsl::declaration(reflection, self.ty, self.name))
    }

    fn slot(&self) -> String {
        match self.component {
            0 => format!("location {}", self.location),
            component => format!("location {}, component {component}", self.location),
        }
    }
}

pub(super) fn pieces<'a>(reflection: &'a Reflection, varying: &'a Varying) -> Vec<Piece<'a>> {
    let mut next = varying.location;
    match varying.ty {
        Type::Struct(index) if reflection.structs[index].is_block => {
            let mut pieces = Vec::new();
            for member in &reflection.structs[index].members {
                let location = member.location.filter(|_| !varying.automatic).unwrap_or(next);
                next = location.saturating_add(location_count(reflection, &member.ty));
                pieces.push(Piece {
                    location,
                    component: member.component,
                    patch: member.patch,
                    per_primitive: member.per_primitive,
                    ty: &member.ty,
                    name: &member.name,
                    origin: member.origin,
                    varying,
                });
            }
            pieces
        }
        _ => vec![Piece {
            location: next,
            component: varying.component,
            patch: varying.patch,
            per_primitive: varying.per_primitive,
            ty: &varying.ty,
            name: &varying.name,
            origin: varying.origin,
            varying,
        }],
    }
}

/// How many locations an input or output of this type takes.
pub(crate) fn location_count(reflection: &Reflection, ty: &Type) -> u32 {
    let of_vector = |scalar, count| {
        if matches!(scalar, Scalar::F64 | Scalar::I64 | Scalar::U64) && count > 2 { 2 } else { 1 }
    };
    match *ty {
        Type::Scalar(_) | Type::Reference(_) => 1,
        Type::Vector(scalar, count) => of_vector(scalar, count),
        Type::Matrix { scalar, columns, rows, .. } => u32::from(columns) * of_vector(scalar, rows),
        Type::Array { ref element, length, .. } => match length {
            Length::Fixed(length) | Length::Specialized { default: length, .. } => {
                location_count(reflection, element).saturating_mul(length)
            }
            Length::Runtime => location_count(reflection, element),
        },
        Type::Struct(index) => {
            let members = reflection.structs[index].members.iter();
            members
                .fold(0, |sum, member| sum.saturating_add(location_count(reflection, &member.ty)))
        }
    }
}

/// An output that nothing reads is fine, and so is an input that is only declared.
pub(super) fn mismatches(pair: &Pair<'_>) -> Vec<Diagnostic> {
    let outputs: Vec<_> =
        pair.earlier.outputs.iter().flat_map(|output| pieces(pair.earlier, output)).collect();
    let mut found = Vec::new();
    for input in pair.later.inputs.iter().flat_map(|input| pieces(pair.later, input)) {
        let fits = |output: &Piece<'_>| {
            output.rate() == input.rate() && pair.are_equivalent(output.ty, input.ty)
        };
        let mut candidates = outputs.iter().filter(|output| output.starts_with(&input)).peekable();
        match candidates.peek().copied() {
            Some(output) if !candidates.any(fits) => found.push(different(pair, output, &input)),
            None if input.varying.used => found.push(unwritten(pair, &outputs, &input)),
            _ => {}
        }
    }
    found
}

fn different(pair: &Pair<'_>, output: &Piece<'_>, input: &Piece<'_>) -> Diagnostic {
    let (written, read) = (output.declaration(pair.earlier), input.declaration(pair.later));
    let (earlier, later, slot) = (pair.earlier.stage, pair.later.stage, input.slot());
    let message = format!(
        "at {slot} the {later} shader reads {read}, but the {earlier} shader writes {written}"
    );
    let error = pair.error(message, input.origin, output.origin, "written here".to_owned());
    if written == read { error.note("the two structs have different members") } else { error }
}

fn unwritten(pair: &Pair<'_>, outputs: &[Piece<'_>], input: &Piece<'_>) -> Diagnostic {
    let (earlier, later, read) =
        (pair.earlier.stage, pair.later.stage, input.declaration(pair.later));
    let message = format!(
        "at {} the {later} shader reads {read}, but the {earlier} shader writes nothing",
        input.slot()
    );
    let namesake = outputs.iter().find(|output| output.name == input.name);
    let nearest = namesake
        .or_else(|| outputs.iter().min_by_key(|output| output.location.abs_diff(input.location)));
    let (origin, label) = match nearest {
        Some(output) => (output.origin, format!("`{}` is at {}", output.name, output.slot())),
        None => (Origin { file: 0, line: 1, column: 1 }, "this shader has no outputs".to_owned()),
    };
    let error = pair.error(message, input.origin, origin, label);
    if input.varying.automatic {
        error
            .help("an input without a `location` is matched by name: give it the name of an output")
    } else {
        error
    }
}
