//! wgpu's inputs and outputs are scalars and vectors. Any other gets one real input or output for
//! each of its vectors, and the assignments that copy between them.

use crate::ir::{
    Expr, ExprId, ExprKind, Module, Qualifiers, SplitVariable, Statement, Storage, Type, Variable,
};
use crate::legalize::builder::Builder;

pub(super) fn split(module: &mut Module) {
    for index in 0..module.globals.len() {
        let id = module.globals[index];
        let variable = &module[id];
        let Variable { ty, span, storage, qualifiers, .. } = *variable;
        if matches!(ty, Type::Vector(..))
            || variable.per_vertex
            || !module.is_user_varying(variable)
        {
            continue;
        }
        let name = module.public_name(variable).to_owned();
        let whole = module.add_expr(Expr::place(ExprKind::Variable(id), ty, span));
        // A block without a location has one on each member.
        let location = qualifiers.location.unwrap_or(0);
        let mut splitter = Splitter { module, storage, location, split: SplitVariable::default() };
        splitter.add_parts(whole, &name, &qualifiers);
        let split = splitter.split;
        module.splits.insert(id, split);
    }
}

/// Takes one input or output apart.
struct Splitter<'a> {
    module: &'a mut Module,
    storage: Storage,
    /// The location of the next part.
    location: u32,
    split: SplitVariable,
}

impl Splitter<'_> {
    /// `place` is a part of the whole variable, and `name` the path to it.
    fn add_parts(&mut self, place: ExprId, name: &str, qualifiers: &Qualifiers) {
        let Expr { ty, span, .. } = self.module[place];
        if let Type::Vector(..) = ty {
            return self.add_vector(place, name, qualifiers);
        }
        for index in 0..self.module.types.part_count(ty) {
            let mut own = *qualifiers;
            let mut label = index.to_string();
            if let Type::Struct(id) = ty {
                let member = &self.module.types[id].members[index as usize];
                let keywords = member.qualifiers.keywords.or(qualifiers.keywords);
                own = Qualifiers { keywords, ..member.qualifiers };
                self.location = own.location.unwrap_or(self.location);
                label = self.module.names.text(member.name).to_owned();
            }
            let part = Builder::new(self.module, span).part(place, index);
            self.add_parts(part, &format!("{name}_{label}"), &own);
        }
    }

    fn add_vector(&mut self, place: ExprId, name: &str, qualifiers: &Qualifiers) {
        let module = &mut *self.module;
        let Expr { ty, span, .. } = module[place];
        let storage = self.storage;
        let name = Some(module.names.intern(name));
        let qualifiers = Qualifiers { location: Some(self.location), ..*qualifiers };
        let part = module.add_variable(Variable::new(name, span, ty, storage, qualifiers));
        self.split.parts.push(part);
        self.location += module.types.locations(ty);
        let part = module.add_expr(Expr::place(ExprKind::Variable(part), ty, span));
        let copy = match storage {
            Storage::Input => ExprKind::Assign(place, part),
            _ => ExprKind::Assign(part, place),
        };
        self.split.copies.push(Statement::Expr(module.add_expr(Expr::new(copy, ty, span))));
    }
}
