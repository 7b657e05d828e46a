//! The invariants that `check` establishes, every pass keeps and lowering relies on.

use super::{
    BinaryOp, Direction, Expr, ExprId, ExprKind, Function, Jump, Module, Statement, Storage, Type,
    UnaryOp, Variable, VariableId,
};

type Verdict = Result<(), String>;

fn ensure(holds: bool, invariant: &str) -> Verdict {
    if holds { Ok(()) } else { Err(invariant.to_owned()) }
}

impl Module {
    /// Says which invariant is broken, if any is.
    pub fn validate(&self) -> Verdict {
        ensure(self[self.entry].body.is_some(), "the entry point has a body")?;
        // A pass's temporary has no name, and no declaration.
        let is_global = |it: &Variable| match it.storage {
            Storage::Local => it.name.is_none(),
            storage => !matches!(storage, Storage::Parameter(_)),
        };
        let mut validator = Validator {
            module: self,
            is_visible: self.variables.iter().map(is_global).collect(),
            in_scope: Vec::new(),
            result: Type::Void,
            can_break: false,
            can_continue: false,
        };
        validator.scope(&self.initializers)?;
        self.splits.values().try_for_each(|split| validator.scope(&split.copies))?;
        for function in &self.functions {
            let name = self.names.text(function.name);
            validator.function(function).map_err(|fault| format!("{fault}, in {name}"))?;
        }
        for variable in &self.variables {
            let Some(value) = variable.initializer else { continue };
            let is_constant =
                self[value].value.is_some() || matches!(self[value].kind, ExprKind::Zero);
            ensure(self[value].ty == variable.ty, "an initialiser has its variable's type")?;
            ensure(
                is_constant || variable.storage == Storage::Constant,
                "a variable in memory has a constant initialiser",
            )?;
        }
        Ok(())
    }
}

struct Validator<'a> {
    module: &'a Module,
    is_visible: Vec<bool>,
    /// The local variables that are visible, the innermost last.
    in_scope: Vec<VariableId>,
    result: Type,
    can_break: bool,
    can_continue: bool,
}

impl Validator<'_> {
    fn function(&mut self, function: &Function) -> Verdict {
        let Some(body) = &function.body else { return Ok(()) };
        self.result = function.result;
        self.scoped(|validator| {
            function.parameters.iter().for_each(|&parameter| validator.declare(parameter));
            validator.scope(body)
        })
    }

    fn declare(&mut self, variable: VariableId) {
        if !std::mem::replace(&mut self.is_visible[variable.0 as usize], true) {
            self.in_scope.push(variable);
        }
    }

    /// What `check` declares, and what it allows of `break` and `continue`, ends with it.
    fn scoped(&mut self, check: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let Self { can_break, can_continue, .. } = *self;
        let outer = self.in_scope.len();
        check(self)?;
        for variable in self.in_scope.drain(outer..) {
            self.is_visible[variable.0 as usize] = false;
        }
        self.can_break = can_break;
        self.can_continue = can_continue;
        Ok(())
    }

    fn scope(&mut self, statements: &[Statement]) -> Verdict {
        self.scoped(|validator| statements.iter().try_for_each(|it| validator.statement(it)))
    }

    fn statement(&mut self, statement: &Statement) -> Verdict {
        match statement {
            Statement::Declare(variable) => {
                self.declare(*variable);
                Ok(())
            }
            Statement::Scope(body, _) => self.scope(body),
            Statement::Expr(expr) => self.expr(*expr).map(drop),
            Statement::If { arms, otherwise, .. } => {
                for (condition, body) in arms {
                    self.condition(*condition)?;
                    self.scope(body)?;
                }
                self.scope(otherwise)
            }
            Statement::Switch { selector, cases, .. } => self.scoped(|validator| {
                let selector = validator.expr(*selector)?;
                let is_integer = matches!(selector, Type::Vector(it, 1) if it.is_integer());
                ensure(is_integer, "a selector is an integer")?;
                validator.can_break = true;
                cases.iter().flat_map(|case| &case.body).try_for_each(|it| validator.statement(it))
            }),
            Statement::Loop(it) => self.scoped(|validator| {
                it.condition.map(|condition| validator.condition(condition)).transpose()?;
                it.step.map(|step| validator.expr(step)).transpose()?;
                validator.can_break = true;
                validator.can_continue = true;
                validator.scope(&it.body)
            }),
            Statement::Return(value, _) => {
                let ty = value.map_or(Ok(Type::Void), |value| self.expr(value))?;
                ensure(ty == self.result, "`return` has the function's type")
            }
            Statement::Jump(Jump::Break, _) => ensure(self.can_break, "`break` has a target"),
            Statement::Jump(Jump::Continue, _) => {
                ensure(self.can_continue, "`continue` has a loop")
            }
            Statement::Jump(..) => Ok(()),
        }
    }

    fn condition(&self, id: ExprId) -> Verdict {
        ensure(self.expr(id)? == Type::BOOL, "a condition is a bool")
    }

    /// Validates an expression with all its operands, and gives its type.
    fn expr(&self, top: ExprId) -> Result<Type, String> {
        let module = self.module;
        let mut pending = vec![top];
        let mut visits = 0;
        while let Some(id) = pending.pop() {
            // Passes use a few small expressions several times over.
            visits += 1;
            ensure(visits <= 64 * module.exprs.len(), "no expression contains itself")?;
            self.node(id).map_err(|fault| format!("{fault}: {}", module.print_expr(id)))?;
            // A specialized length is shared by every `length()` of its array, in any scope.
            if module[id].value.is_none() {
                module.for_each_operand(module[id].kind, |operand| pending.push(operand));
            }
        }
        Ok(module[top].ty)
    }

    fn node(&self, id: ExprId) -> Verdict {
        let module = self.module;
        let types = &module.types;
        let Expr { kind, ty, value, is_place, .. } = module[id];
        let of = |operand: ExprId| module[operand].ty;
        let is_target = |target: ExprId| module[target].is_place;
        match kind {
            ExprKind::Constant => ensure(value.is_some(), "a constant has a value"),
            ExprKind::Zero | ExprKind::Length(_) | ExprKind::BuiltIn(..) => Ok(()),
            ExprKind::Function(_) => ensure(ty == Type::Function, "a function has its own type"),
            ExprKind::String(_) => ensure(ty == Type::String, "a string has its own type"),
            ExprKind::Variable(variable) => {
                ensure(self.is_visible[variable.0 as usize], "a variable is in scope")?;
                // An array's size may be learnt later, and a combined sampler may be split.
                let is_loose = matches!(ty, Type::Array(_)) || types.is_opaque(ty);
                ensure(is_loose || ty == module[variable].ty, "a variable has its declared type")
            }
            ExprKind::Dereference(address) => ensure(
                is_place
                    && matches!((of(address), ty), (Type::Reference(a), Type::Struct(b)) if a == b),
                "a dereference is a place of the reference's block",
            ),
            ExprKind::Member(base, index) => {
                let is_member =
                    matches!(of(base), Type::Struct(_)) && index < types.part_count(of(base));
                ensure(is_member, "a member is one of a struct")?;
                let is_loose = matches!(ty, Type::Array(_));
                ensure(is_loose || ty == types.part(of(base), index), "a member has its type")
            }
            ExprKind::Index(base, index) => {
                let is_wide = matches!(of(base), Type::Array(_))
                    && of(index).scalar().is_some_and(|it| it.width() == 64);
                ensure(
                    is_wide || matches!(of(index), Type::INT | Type::UINT),
                    "an index has 32 bits",
                )?;
                ensure(ty == types.part(of(base), 0), "an element has its type")
            }
            ExprKind::Swizzle(base, swizzle) => {
                let Type::Vector(scalar, size @ 2..) = of(base) else {
                    return Err("a swizzle is of a vector".into());
                };
                ensure(swizzle.as_slice().iter().all(|&at| at < size), "a swizzle is in range")?;
                ensure(ty == Type::Vector(scalar, swizzle.len), "a swizzle has its type")
            }
            ExprKind::Unary(op, operand) => {
                let is_plain = matches!(op, UnaryOp::Negate | UnaryOp::Not | UnaryOp::Complement);
                ensure(is_plain && ty == of(operand), "`-`, `!` and `~` keep the type")
            }
            ExprKind::Binary(op, left, right) => operands_agree(op, of(left), of(right)),
            ExprKind::Convert(operand) => {
                ensure(ty != of(operand), "a conversion changes the type")
            }
            ExprKind::Construct(list) => {
                let fits = |(&part, index): (&ExprId, u32)| match ty.is_aggregate() {
                    true => of(part) == types.part(ty, index),
                    false => of(part).scalar() == ty.scalar(),
                };
                ensure(
                    module.list(list).iter().zip(0..).all(fits),
                    "a constructor converts nothing",
                )
            }
            ExprKind::Combine(texture, sampler) => ensure(
                matches!((of(texture), of(sampler)), (Type::Image(_), Type::Sampler { .. })),
                "a texture is combined with a sampler",
            ),
            ExprKind::Conditional(condition, yes, no) => ensure(
                of(condition) == Type::BOOL && of(yes) == ty && of(no) == ty,
                "`?:` has a bool and two arms of its type",
            ),
            ExprKind::Assign(target, value) => {
                ensure(is_target(target) && of(target) == of(value), "`=` stores to its own type")
            }
            ExprKind::Modify { op, target, operand, .. } => {
                ensure(is_target(target) && of(target) == ty, "`op=` has its target's type")?;
                operands_agree(op, ty, of(operand))
            }
            ExprKind::Sequence(list) => ensure(
                ty == Type::Void || module.list(list).last().is_some_and(|&last| of(last) == ty),
                "a sequence has the type of its last",
            ),
            ExprKind::Call(function, list) => {
                let Function { result, ref parameters, .. } = module[function];
                let fits = |(&argument, &parameter): (&ExprId, &VariableId)| {
                    let Variable { ty, storage, .. } = module[parameter];
                    let is_same = of(argument) == ty || types.is_opaque(ty);
                    match storage {
                        Storage::Parameter(Direction::In) => is_same,
                        Storage::Parameter(Direction::InOut) => is_same && is_target(argument),
                        Storage::Parameter(Direction::Out) => is_target(argument),
                        _ => false,
                    }
                };
                let arguments = module.list(list);
                ensure(
                    ty == result && arguments.len() == parameters.len(),
                    "a call fits its function",
                )?;
                ensure(arguments.iter().zip(parameters).all(fits), "arguments fit their parameters")
            }
            ExprKind::NonUniform(operand) => {
                ensure(ty == of(operand), "`nonuniformEXT` keeps the type")
            }
        }
    }
}

fn operands_agree(op: BinaryOp, left: Type, right: Type) -> Verdict {
    let agree = match (op, left) {
        (BinaryOp::Equal | BinaryOp::NotEqual, _) => left == right,
        (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _) => true,
        (_, Type::Reference(_)) => right == Type::UINT64,
        _ => left.scalar() == right.scalar(),
    };
    ensure(agree, "the operands of an operator have one scalar type")
}
