//! Locations of inputs, outputs and ray payloads: overlaps, and the choice of missing ones.

use super::layout_qualifiers::MAX_LOCATION;
use super::{Checked, Checker};
use crate::ir::*;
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
                self.occupy(types, types.part(ty, index), location, component, own)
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
            if let [Some((other, kind)), ..]
            | [_, Some((other, kind)), ..]
            | [.., Some((other, kind)), _]
            | [.., Some((other, kind))] = *slot
                && (kind.is_float(), kind.width(), other.interpolation)
                    != (scalar.is_float(), scalar.width(), own.interpolation)
            {
                let message = format!(
                    "variables that share location {at} must agree in component type and interpolation"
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

impl Checker<'_> {
    pub(super) fn assign_locations(&mut self) -> Checked {
        // Inputs, outputs, and second-source outputs.
        let mut spaces: [Slots; 3] = Default::default();
        let (mut open, mut payloads, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        for index in 0..self.module.globals.len() {
            let id = self.module.globals[index];
            let variable = &self.module[id];
            if variable.storage.is_payload() {
                outcome = self.check_payload_location(id, &mut payloads).and(outcome);
            } else if !self.module.is_user_varying(variable) {
                continue;
            } else if variable.qualifiers.location.is_some() || self.has_member_locations(variable)
            {
                outcome = self.place(id, &mut spaces).and(outcome);
            } else {
                open.push(id);
            }
        }
        outcome?;
        for id in open {
            let count = self.module.types.locations(self.module.per_vertex_type(&self.module[id]));
            let location = spaces[space(&self.module[id])].first_free(count.min(MAX_LOCATION + 1));
            (self.module[id].qualifiers.location, self.module[id].automatic) =
                (Some(location), true);
            self.place(id, &mut spaces)?;
        }
        Ok(())
    }

    fn has_member_locations(&self, variable: &Variable) -> bool {
        let is_placed =
            |member: &Member| member.qualifiers.location.or(member.qualifiers.component).is_some();
        self.module
            .types
            .block(variable.ty)
            .is_some_and(|block| block.members.iter().any(is_placed))
    }

    fn place(&mut self, id: VariableId, spaces: &mut [Slots; 3]) -> Checked {
        let variable = &self.module[id];
        let (slots, ty, span) =
            (&mut spaces[space(variable)], self.module.per_vertex_type(variable), variable.span);
        let (qualifiers, mut next) = (variable.qualifiers, variable.qualifiers.location);
        if !self.has_member_locations(variable) {
            return self.place_value(slots, ty, next.unwrap_or(0), &qualifiers, span).map(drop);
        }
        let Type::Struct(block) = ty else {
            return self.fail(span, "the members of an array of blocks cannot have locations");
        };
        let has_own = self.module[id].qualifiers.location.take().is_some();
        for index in 0..self.module.types[block].members.len() {
            let Member { ty, span, qualifiers, .. } = self.module.types[block].members[index];
            let Some(location) = qualifiers.location.or(next.filter(|_| has_own)) else {
                return self.fail(
                    span,
                    "in a block without a `location`, either every member has one or none has",
                );
            };
            self.module.types[block].members[index].qualifiers.location = Some(location);
            next = Some(self.place_value(slots, ty, location, &qualifiers, span)?);
        }
        Ok(())
    }

    /// Returns the location after the value.
    fn place_value(
        &mut self,
        slots: &mut Slots,
        ty: Type,
        mut location: u32,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Checked<u32> {
        if location.saturating_add(self.module.types.locations(ty)) > MAX_LOCATION + 1 {
            return self
                .fail(span, format!("this reaches past the limit of location {MAX_LOCATION}"));
        }
        if let Some(component) = qualifiers.component {
            let Type::Vector(scalar, size) = self.module.types.innermost(ty) else {
                return self
                    .fail(span, "only scalars, vectors and arrays of them can have a `component`");
            };
            let lanes = if scalar.width() == 64 { 2 } else { 1 };
            let fits = component % lanes == 0 && component + size as u32 * lanes <= 4;
            self.refuse(
                !fits,
                span,
                "the type does not fit its location from this `component` on",
            )?;
        }
        match slots.occupy(
            &self.module.types,
            ty,
            &mut location,
            qualifiers.component.unwrap_or(0),
            Occupant::new(span, qualifiers),
        ) {
            Ok(()) => Ok(location),
            Err(report) => Err(self.report(report)),
        }
    }

    fn check_payload_location(
        &mut self,
        id: VariableId,
        taken: &mut Vec<(bool, u32, Span)>,
    ) -> Checked {
        let Variable { storage, span, qualifiers, .. } = self.module[id];
        let Some(location) = qualifiers.location else { return Ok(()) };
        let is_ray = matches!(storage, Storage::RayPayload | Storage::RayPayloadIn);
        if let Some(&(_, _, earlier)) =
            taken.iter().find(|other| (other.0, other.1) == (is_ray, location))
        {
            let report = Report::error(span, format!("location {location} is already in use"))
                .related(earlier, "used here");
            return Err(self.report(report));
        }
        taken.push((is_ray, location, span));
        Ok(())
    }
}

fn space(variable: &Variable) -> usize {
    if variable.storage == Storage::Input {
        0
    } else {
        1 + variable.qualifiers.index.unwrap_or(0) as usize
    }
}
