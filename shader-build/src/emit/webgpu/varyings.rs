//! wgpu's inputs and outputs are scalars and vectors. Any other lives in a private variable, which a new entry point
//! copies from or to one variable for each of its vectors.

use spirv::{Decoration, Op, StorageClass, Word};

use crate::emit::Emitter;
use crate::emit::places::Place;
use crate::ir::*;

/// One vector of an input or output.
pub(in crate::emit) struct Part {
    pub whole: VariableId,
    pub id: Word,
    pub location: u32,
    path: Vec<u32>,
    place: Place,
}

impl Emitter<'_> {
    pub(in crate::emit) fn is_split_varying(&self, variable: &Variable) -> bool {
        self.for_wgpu
            && !matches!(variable.ty, Type::Vector(..))
            && !variable.per_vertex
            && self.ir.is_user_varying(variable)
    }

    pub(in crate::emit) fn declare_parts(&mut self, whole: VariableId) {
        let variable = &self.ir[whole];
        let (mut location, name) =
            (variable.qualifiers.location.unwrap_or(0), self.ir.public_name(variable));
        self.declare_part(whole, variable.ty, &variable.qualifiers, (name, &[]), &mut location);
    }

    fn declare_part(
        &mut self,
        whole: VariableId,
        ty: Type,
        qualifiers: &Qualifiers,
        (name, path): (&str, &[u32]),
        location: &mut u32,
    ) {
        let (ir, is_input) = (self.ir, self.ir[whole].storage == Storage::Input);
        if let Type::Vector(..) = ty {
            let (class, pointee) = (
                if is_input { StorageClass::Input } else { StorageClass::Output },
                self.type_id(ty),
            );
            let id = self.global_variable(class, pointee, None);
            self.name_as(id, None, name);
            let is_flat = self.is_implicitly_flat(&ir[whole], ty);
            let keywords =
                if is_flat { qualifiers.keywords.with(Keyword::Flat) } else { qualifiers.keywords };
            self.decorate_qualifiers(
                id,
                None,
                ty,
                &Qualifiers { location: None, keywords, ..*qualifiers },
            );
            self.decorate(id, Decoration::Location, Some(*location));

            self.parts.push(Part {
                whole,
                id,
                location: *location,
                path: path.to_vec(),
                place: Place::new(id, class, ty),
            });
            *location += ir.types.locations(ty);
            return;
        }
        for index in 0..ir.types.part_count(ty) {
            let (mut own, mut label) = (*qualifiers, index.to_string());
            if let Type::Struct(id) = ty {
                let member = &ir.types[id].members[index as usize];
                own = Qualifiers {
                    keywords: member.qualifiers.keywords.or(own.keywords),
                    ..member.qualifiers
                };
                (*location, label) =
                    (own.location.unwrap_or(*location), ir.names.text(member.name).to_owned());
            }
            self.declare_part(
                whole,
                ir.types.part(ty, index),
                &own,
                (&format!("{name}_{label}"), &[path, &[index]].concat()),
                location,
            );
        }
    }

    /// The entry point: `main` itself, or a function around it that does the copying.
    pub(in crate::emit) fn wrap_entry_point(&mut self, main: Word) -> Word {
        if self.parts.is_empty() {
            return main;
        }
        let (entry, first, mut parts) =
            (self.fresh_id(), self.fresh_id(), std::mem::take(&mut self.parts));
        self.begin_block(first);
        for part in &mut parts {
            // An unused input is not loaded, so that linking can take it out of the interface.
            if part.place.class != StorageClass::Input || !self.emission(part.whole).is_used {
                continue;
            }
            let (value, mut private) = (self.load(&mut part.place), self.private_place(part));
            self.store(&mut private, value);
        }
        self.op(Op::FunctionCall, Type::Void, &[main]);
        for part in parts.iter_mut().filter(|part| part.place.class == StorageClass::Output) {
            let mut private = self.private_place(part);
            let value = self.load(&mut private);
            self.store(&mut part.place, value);
        }
        self.parts = parts;
        self.terminate(Op::Return, Vec::new());
        self.finish_function(&self.ir[self.ir.entry], entry, Vec::new());
        entry
    }

    fn private_place(&mut self, part: &Part) -> Place {
        let mut place =
            Place::new(self.emission(part.whole).id, StorageClass::Private, self.ir[part.whole].ty);
        part.path.iter().for_each(|&index| self.step(&mut place, index));
        place
    }
}
