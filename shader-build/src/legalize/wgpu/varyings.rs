//! wgpu's inputs and outputs are scalars and vectors. Any other becomes a private variable, and
//! gets one real input or output for each of its vectors. A new entry point copies the inputs in,
//! calls `main`, and copies the outputs out.

use crate::ir::{
    Expr, ExprId, ExprKind, Function, FunctionId, Module, Qualifiers, SplitVarying, Statement,
    Storage, Type, Variable, VariableId,
};

pub(super) fn split(module: &mut Module) {
    let mut copies_in = Vec::new();
    let mut copies_out = Vec::new();
    for index in 0..module.globals.len() {
        let private = module.globals[index];
        let declared = &module[private];
        if matches!(declared.ty, Type::Vector(..))
            || declared.per_vertex
            || !module.is_user_varying(declared)
        {
            continue;
        }
        // The code goes on naming the same variable. Its twin describes it to reflection.
        let declared = declared.clone();
        module[private].storage = Storage::Private;
        let name = module.public_name(&declared).to_owned();
        let whole =
            module.add_expr(Expr::place(ExprKind::Variable(private), declared.ty, declared.span));
        let mut splitter = Splitter {
            module,
            declared: &declared,
            copies: if declared.storage == Storage::Input {
                &mut copies_in
            } else {
                &mut copies_out
            },
            // A block without a location has one on each member.
            location: declared.qualifiers.location.unwrap_or(0),
            parts: Vec::new(),
        };
        splitter.add_parts(whole, &name, &declared.qualifiers);
        let split = SplitVarying { private, parts: splitter.parts };
        let twin = module.add_variable(declared);
        module.globals[index] = twin;
        module.split_varyings.insert(twin, split);
    }
    if !module.split_varyings.is_empty() {
        wrap_entry_point(module, copies_in, copies_out);
    }
}

/// Takes one input or output apart.
struct Splitter<'a> {
    module: &'a mut Module,
    declared: &'a Variable,
    copies: &'a mut Vec<Statement>,
    /// The location of the next part.
    location: u32,
    parts: Vec<VariableId>,
}

impl Splitter<'_> {
    /// `place` is a part of the private variable, and `name` the path to it.
    fn add_parts(&mut self, place: ExprId, name: &str, qualifiers: &Qualifiers) {
        let Expr { ty, span, .. } = self.module[place];
        if let Type::Vector(..) = ty {
            return self.add_vector(place, name, qualifiers);
        }
        for index in 0..self.module.types.part_count(ty) {
            let module = &mut *self.module;
            let mut own = *qualifiers;
            let (kind, label) = if let Type::Struct(id) = ty {
                let member = &module.types[id].members[index as usize];
                let keywords = member.qualifiers.keywords.or(qualifiers.keywords);
                own = Qualifiers { keywords, ..member.qualifiers };
                self.location = own.location.unwrap_or(self.location);
                (ExprKind::Member(place, index), module.names.text(member.name).to_owned())
            } else {
                let number = module.add_scalar(Type::INT, index.into(), span);
                (ExprKind::Index(place, number), index.to_string())
            };
            let part = module.add_expr(Expr::place(kind, module.types.part(ty, index), span));
            self.add_parts(part, &format!("{name}_{label}"), &own);
        }
    }

    fn add_vector(&mut self, private: ExprId, name: &str, qualifiers: &Qualifiers) {
        let module = &mut *self.module;
        let Expr { ty, span, .. } = module[private];
        let storage = self.declared.storage;
        let name = Some(module.names.intern(name));
        let qualifiers = Qualifiers { location: Some(self.location), ..*qualifiers };
        let part = module.add_variable(Variable::new(name, span, ty, storage, qualifiers));
        self.parts.push(part);
        self.location += module.types.locations(ty);
        let part = module.add_expr(Expr::place(ExprKind::Variable(part), ty, span));
        let copy = match storage {
            Storage::Input => ExprKind::Assign(private, part),
            _ => ExprKind::Assign(part, private),
        };
        self.copies.push(Statement::Expr(module.add_expr(Expr::new(copy, ty, span))));
    }
}

fn wrap_entry_point(module: &mut Module, copies_in: Vec<Statement>, copies_out: Vec<Statement>) {
    let main = module.entry;
    let Function { name, span, .. } = module[main];
    let call = ExprKind::Call(main, module.add_list(&[]));
    let mut body = copies_in;
    body.push(Statement::Expr(module.add_expr(Expr::new(call, Type::Void, span))));
    body.extend(copies_out);
    module.entry = FunctionId(module.functions.len() as u32);
    module.functions.push(Function::procedure(name, span, Vec::new(), body));
}
