//! Type specifiers: names, structs and arrays.

use rustc_hash::FxHashMap;

use super::qualifiers::Site;
use super::scope::Meaning;
use super::{Checked, Checker, Reported};
use crate::ir::*;
use crate::language::Gate;
use crate::language::builtins::{self, arithmetic_gate};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{self, BaseType, Dimension, Members, Name, TypeSpecifier};

/// SPIR-V's limits on one struct.
const MAX_MEMBERS: usize = 16_383;
const MAX_DEPTH: u32 = 250;
/// Keeps every size in bytes within 32 bits.
const MAX_COMPONENTS: u32 = 1 << 28;

impl Checker<'_> {
    /// The type that a name stands for, if it stands for one.
    pub(super) fn type_named(&mut self, name: Name) -> Checked<Option<Type>> {
        match self.scopes.get(name.symbol) {
            Some(Meaning::Type(ty)) => return Ok(Some(ty)),
            Some(Meaning::Poisoned) => return Err(Reported),
            Some(_) => return Ok(None),
            None => {}
        }
        let Some((ty, gate)) = builtins::type_named(self.text(name.symbol)) else {
            return Ok(None);
        };
        self.require(&gate, name.span, |checker| {
            format!("the type {}", checker.quoted(name.symbol))
        })?;
        Ok(Some(ty))
    }

    pub(super) fn expect_type(&mut self, name: Name) -> Checked<Type> {
        match self.type_named(name)? {
            Some(ty) => Ok(ty),
            None if self.scopes.get(name.symbol).is_some() => {
                self.fail(name.span, format!("{} is not a type", self.quoted(name.symbol)))
            }
            None => {
                Err(self.undeclared(name, "the type", &builtins::type_names().collect::<Vec<_>>()))
            }
        }
    }

    pub(super) fn specifier(&mut self, specifier: &TypeSpecifier) -> Checked<Type> {
        let base = match &specifier.base {
            BaseType::Named(name) => self.expect_type(*name)?,
            BaseType::Struct { name, members } => {
                let ty = self.structure(*name, members, specifier.span);
                name.iter().filter(|_| ty.is_err()).for_each(|&name| self.poison(name));
                ty?
            }
            BaseType::CooperativeMatrix { component, arguments } => {
                self.cooperative_matrix(*component, arguments)?
            }
        };
        self.arrayed(base, &specifier.dimensions)
    }

    pub(super) fn arrayed(&mut self, mut ty: Type, mut dimensions: &[Dimension]) -> Checked<Type> {
        while let [outer @ .., dimension] = dimensions {
            self.refuse(ty == Type::Void, dimension.span, "there are no arrays of `void`")?;
            if let Type::Array(_) = ty {
                let gate =
                    Gate::since(430, 310).or(&[crate::language::Extension::ARB_arrays_of_arrays]);
                self.require(&gate, dimension.span, |_| "an array of arrays".into())?;
            }
            let length = match dimension.size {
                Some(size) => self.length(size, 1, "an array's size")?,
                None => Length::Unsized,
            };
            ty = self.array_of(ty, length, dimension.span)?;
            dimensions = outer;
        }
        Ok(ty)
    }

    pub(super) fn array_of(&mut self, element: Type, length: Length, span: Span) -> Checked<Type> {
        let ty = self.module.types.array_of(element, length);
        self.check_type_limits(ty, span).map(|()| ty)
    }

    fn check_type_limits(&mut self, ty: Type, span: Span) -> Checked {
        if self.module.types.depth(ty) > MAX_DEPTH {
            return self.fail(
                span,
                format!("arrays and structs nest deeper than the limit of {MAX_DEPTH}"),
            );
        }
        if self.module.types.components(ty) > MAX_COMPONENTS {
            return self.fail(
                span,
                format!("the type has more than the limit of {MAX_COMPONENTS} scalars"),
            );
        }
        Ok(())
    }

    /// An integer constant or specialization constant that is part of a type.
    pub(super) fn length(&mut self, expr: ast::ExprId, lowest: u32, what: &str) -> Checked<Length> {
        let mut expr = self.value(expr)?;
        let Expr { ty, span, .. } = self.module[expr];
        let value = match (ty, self.module.value(expr)) {
            (Type::Vector(scalar, 1), Some(&[bits])) if scalar.is_integer() => {
                crate::ir::fold::integer(scalar, bits)
            }
            _ => return self.fail(span, format!("{what} must be a constant integer expression")),
        };
        let is_constant = self.module[expr].is_constant();
        if value > i32::MAX.into() || is_constant && value < lowest.into() {
            return self.fail(
                span,
                format!("{what} must be from {lowest} to {}, but is {value}", i32::MAX),
            );
        }
        if is_constant {
            return Ok(Length::Fixed(value as u32));
        }
        if value < lowest.into() {
            let message = format!(
                "{what} is {value} unless it is specialized, and must be at least {lowest}"
            );
            let help = "give the specialization constants other defaults, or always set them";
            self.report(Report::warning(span, message).help(help));
        }
        // Every mention of one named constant, or of another name for it, gives the same type.
        if let ExprKind::Variable(mut variable) = self.module[expr].kind {
            while let Some(ExprKind::Variable(same)) =
                self.module[variable].initializer.map(|it| self.module[it].kind)
            {
                variable = same;
            }
            expr = *self.interface.length_constants.entry(variable).or_insert(expr);
        }
        Ok(Length::Specialized { expr, default: value.max(lowest.into()) as u32 })
    }

    fn structure(&mut self, name: Option<Name>, lines: &[Members], span: Span) -> Checked<Type> {
        let span = name.map_or(span, |name| name.span);
        let members = self.members(lines, Site::StructMember, Storage::Local)?;
        if let Some(member) =
            members.iter().find(|member| self.contents(member.ty).any(Contents::UNSIZED))
        {
            return self.fail(member.span, "an array in a struct needs a size");
        }
        let id = self.module.types.add_struct(name.map(|name| name.symbol), span, None);
        self.set_members(id, members)?;
        if let Some(name) = name {
            self.declare(name, Meaning::Type(Type::Struct(id)))?;
        }
        Ok(Type::Struct(id))
    }

    pub(super) fn set_members(&mut self, id: StructId, members: Vec<Member>) -> Checked {
        let span = self.module.types[id].span;
        self.refuse(members.is_empty(), span, "a struct or block needs at least one member")?;
        if members.len() > MAX_MEMBERS {
            return self.fail(span, format!("more members than SPIR-V's limit of {MAX_MEMBERS}"));
        }
        /// Up to here, comparing every pair of names is quicker than hashing them.
        const FEW: usize = 16;
        let mut seen = FxHashMap::default();
        for (index, member) in members.iter().enumerate() {
            let earlier = match members.len() {
                ..=FEW => members[..index]
                    .iter()
                    .find(|other| other.name.0 == member.name.0)
                    .map(|other| other.span),
                _ => seen.insert(member.name.0, member.span),
            };
            if let Some(earlier) = earlier {
                return Err(
                    self.declared_twice(Name { symbol: member.name, span: member.span }, earlier)
                );
            }
        }
        self.module.types.set_members(id, members);
        self.check_type_limits(Type::Struct(id), span)
    }

    /// The members of a struct, or of a block in `storage`, each with its own qualifiers alone.
    pub(super) fn members(
        &mut self,
        lines: &[Members],
        site: Site,
        storage: Storage,
    ) -> Checked<Vec<Member>> {
        let (mut members, mut outcome) = (Vec::with_capacity(lines.len()), Ok(()));
        for line in lines {
            outcome = self.member_line(line, site, storage, &mut members).and(outcome);
        }
        outcome.map(|()| members)
    }

    fn member_line(
        &mut self,
        line: &Members,
        site: Site,
        storage: Storage,
        members: &mut Vec<Member>,
    ) -> Checked {
        let specifier = &line.ty.specifier;
        let is_definition = matches!(specifier.base, BaseType::Struct { .. });
        self.refuse(
            is_definition,
            specifier.span,
            "a struct cannot be defined inside a struct or block",
        )?;
        let declared = self.qualifiers(&line.ty.qualifiers, site, storage)?;
        let base = self.specifier(specifier)?;
        self.refuse(base == Type::Void, specifier.span, "a member cannot be `void`")?;
        let precision = self.precision_of(base, declared.qualifiers.precision, specifier.span)?;
        for declarator in &line.declarators {
            let Name { symbol, span } = declarator.name;
            if site != Site::BuiltInMember {
                self.check_name(declarator.name)?;
            }
            let ty = self.arrayed(base, &declarator.dimensions)?;
            self.refuse(
                self.contents(ty).any(Contents::RAY_QUERY),
                span,
                "a member cannot be a ray query",
            )?;
            members.push(Member {
                name: symbol,
                span,
                ty,
                qualifiers: Qualifiers { precision, ..declared.qualifiers },
            });
        }
        if let Some(stride) = declared.xfb_stride {
            self.interface.member_xfb_stride = Some(stride);
        }
        Ok(())
    }

    /// Refuses a type that holds 8- or 16-bit scalars which the shader may only load and store.
    pub(super) fn require_arithmetic(&mut self, ty: Type, span: Span) -> Checked {
        let contents = self.contents(ty);
        if !contents.any(Contents::NARROW) {
            return Ok(());
        }
        for scalar in
            Scalar::ALL.into_iter().filter(|&scalar| scalar.width() < 32 && contents.has(scalar))
        {
            self.require(&arithmetic_gate(scalar), span, |checker| {
                format!("this use of {}", checker.shown(ty))
            })?;
        }
        Ok(())
    }
}
