//! Locations of inputs, outputs and ray payloads: overlaps, and the choice of missing ones.
//!
//! The variables that have a location are placed first, component by component. Each of the others
//! then takes the first run of wholly free locations that holds it, in the order of declaration.

use crate::check::log::{Checked, Log};
use crate::ir::{Member, Module, Qualifiers, Types, Variable, VariableId};
use crate::language::layout_qualifiers::MAX_LOCATION;
use crate::language::{Keyword, Keywords, Scalar, Storage, Type};
use crate::source::diagnostic::{Report, Span};

/// For each location, what occupies each of its four components.
#[derive(Default)]
struct Slots(Vec<[Option<(Occupant, Scalar)>; 4]>);

#[derive(Clone, Copy)]
struct Occupant {
    span: Span,
    interpolation: Keywords,
}

impl Occupant {
    fn new(span: Span, qualifiers: &Qualifiers) -> Self {
        let interpolation = qualifiers
            .keywords
            .and(Keywords::VARYING)
            .without(Keywords::NONE.with(Keyword::Smooth));
        Self { span, interpolation }
    }
}

impl Slots {
    fn first_free(&self, count: u32) -> u32 {
        let mut start = 0;
        for (location, slot) in self.0.iter().enumerate() {
            if location as u32 >= start + count {
                break;
            }
            if slot.iter().any(Option::is_some) {
                start = location as u32 + 1;
            }
        }
        start
    }

    /// Occupies what a value takes from `location` on, and moves that past it.
    fn occupy(
        &mut self,
        types: &Types,
        ty: Type,
        location: &mut u32,
        component: u32,
        own: Occupant,
    ) -> Result<(), Report> {
        let Type::Vector(scalar, size) = ty else {
            return (0..types.part_count(ty)).try_for_each(|index| {
                let mut part = types.part(ty, index);
                if let Type::Struct(id) = ty {
                    part = types.of_one_view(part, &types[id].members[index as usize].qualifiers);
                }
                self.occupy(types, part, location, component, own)
            });
        };
        let end = component + size as u32 * if scalar.width() == 64 { 2 } else { 1 };
        for lane in component..end {
            let at = (*location + lane / 4) as usize;
            if self.0.len() <= at {
                self.0.resize(at + 1, [None; 4]);
            }
            let slot = &mut self.0[at];
            if let Some((earlier, _)) = slot[lane as usize % 4] {
                return Err(Report::error(own.span, format!("location {at} is already in use"))
                    .related(earlier.span, "used here"));
            }
            // Any occupant will do, since those of one location agree with each other.
            if let [Some((other, kind)), ..]
            | [_, Some((other, kind)), ..]
            | [.., Some((other, kind)), _]
            | [.., Some((other, kind))] = *slot
                && (kind.is_float(), kind.width(), other.interpolation)
                    != (scalar.is_float(), scalar.width(), own.interpolation)
            {
                let message = format!(
                    "variables that share location {at} must agree in component type and \
                     interpolation"
                );
                return Err(
                    Report::error(own.span, message).related(other.span, "shared with this")
                );
            }
            slot[lane as usize % 4] = Some((own, scalar));
        }
        *location += end.div_ceil(4);
        Ok(())
    }
}

pub(super) fn assign_locations(module: &mut Module, log: &mut Log) -> Checked {
    // Inputs, outputs, and second-source outputs.
    let mut spaces: [Slots; 3] = Default::default();
    let mut open = Vec::new();
    let mut payloads = Vec::new();
    let mut outcome = Ok(());
    for index in 0..module.globals.len() {
        let id = module.globals[index];
        let variable = &module[id];
        if let Some(space) = variable.storage.row().payload_space {
            outcome = check_payload_location(log, variable, space, &mut payloads).and(outcome);
        } else if !module.is_user_varying(variable) {
            continue;
        } else if variable.qualifiers.location.is_some() || has_member_locations(module, variable) {
            outcome = place_variable(module, log, id, &mut spaces).and(outcome);
        } else {
            open.push(id);
        }
    }
    outcome?;
    for id in open {
        let count = module.types.locations(module.per_vertex_type(&module[id]));
        let location = spaces[space(&module[id])].first_free(count.min(MAX_LOCATION + 1));
        module[id].qualifiers.location = Some(location);
        module[id].automatic = true;
        place_variable(module, log, id, &mut spaces)?;
    }
    Ok(())
}

fn has_member_locations(module: &Module, variable: &Variable) -> bool {
    let is_placed =
        |member: &Member| member.qualifiers.location.or(member.qualifiers.component).is_some();
    module.types.block(variable.ty).is_some_and(|block| block.members.iter().any(is_placed))
}

fn place_variable(
    module: &mut Module,
    log: &mut Log,
    id: VariableId,
    spaces: &mut [Slots; 3],
) -> Checked {
    let variable = &module[id];
    let slots = &mut spaces[space(variable)];
    let ty = module.per_vertex_type(variable);
    let span = variable.span;
    let qualifiers = variable.qualifiers;
    let mut next = qualifiers.location;
    if !has_member_locations(module, variable) {
        return place_value(
            module,
            log,
            slots,
            ty,
            next.expect("it has a location, or has been given one"),
            &qualifiers,
            span,
        )
        .map(drop);
    }
    let Type::Struct(block) = ty else {
        return log.fail(span, "the members of an array of blocks cannot have locations");
    };
    let has_own = module[id].qualifiers.location.take().is_some();
    for index in 0..module.types[block].members.len() {
        let Member { ty, span, qualifiers, .. } = module.types[block].members[index];
        let Some(location) = qualifiers.location.or(next.filter(|_| has_own)) else {
            let message =
                "in a block without a `location`, either every member has one or none has";
            return log.fail(span, message);
        };
        module.types[block].members[index].qualifiers.location = Some(location);
        let ty = module.types.of_one_view(ty, &qualifiers);
        next = Some(place_value(module, log, slots, ty, location, &qualifiers, span)?);
    }
    Ok(())
}

/// Returns the location after the value.
fn place_value(
    module: &Module,
    log: &mut Log,
    slots: &mut Slots,
    ty: Type,
    mut location: u32,
    qualifiers: &Qualifiers,
    span: Span,
) -> Checked<u32> {
    if location.saturating_add(module.types.locations(ty)) > MAX_LOCATION + 1 {
        return log.fail(span, format!("this reaches past the limit of location {MAX_LOCATION}"));
    }
    if let Some(component) = qualifiers.component {
        let Type::Vector(scalar, size) = module.types.innermost(ty) else {
            return log
                .fail(span, "only scalars, vectors and arrays of them can have a `component`");
        };
        let lanes = if scalar.width() == 64 { 2 } else { 1 };
        let fits = component % lanes == 0 && component + size as u32 * lanes <= 4;
        log.refuse(!fits, span, "the type does not fit its location from this `component` on")?;
    }
    match slots.occupy(
        &module.types,
        ty,
        &mut location,
        qualifiers.component.unwrap_or(0),
        Occupant::new(span, qualifiers),
    ) {
        Ok(()) => Ok(location),
        Err(report) => Err(log.report(report)),
    }
}

/// `taken` holds the payloads so far, by their space and location.
fn check_payload_location(
    log: &mut Log,
    variable: &Variable,
    space: Storage,
    taken: &mut Vec<((Storage, u32), Span)>,
) -> Checked {
    let Some(location) = variable.qualifiers.location else { return Ok(()) };
    if let Some(&(_, earlier)) = taken.iter().find(|other| other.0 == (space, location)) {
        let report = Report::error(variable.span, format!("location {location} is already in use"));
        return Err(log.report(report.related(earlier, "used here")));
    }
    taken.push(((space, location), variable.span));
    Ok(())
}

/// Which of the inputs, the outputs and the second-source outputs a variable is numbered among.
fn space(variable: &Variable) -> usize {
    if variable.storage == Storage::Input {
        0
    } else {
        1 + variable.qualifiers.index.unwrap_or(0) as usize
    }
}
