//! Type specifiers: names, structs and arrays.

use super::precision::precision_of;
use super::templates::length;
use crate::check::Checker;
use crate::check::expr::access::as_specialized;
use crate::check::log::Checked;
use crate::check::scope::{Meaning, check_name};
use crate::check::types::{array_of, set_members};
use crate::ir::{Length, Member, Qualifiers};
use crate::language::Extension::ARB_arrays_of_arrays;
use crate::language::layout_qualifiers::Site;
use crate::language::{Contents, Gate, ImageClass, Storage, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{BaseType, Dimension, Members, Name, TypeSpecifier};

/// The members between one pair of braces.
pub(crate) struct MemberList {
    pub members: Vec<Member>,
    /// The last `xfb_stride` that stands on one of them, which counts for the whole block.
    pub xfb_stride: Option<u32>,
}

impl Checker<'_> {
    pub fn specifier(&mut self, specifier: &TypeSpecifier) -> Checked<Type> {
        let base = match &specifier.base {
            BaseType::Named(name) => self.scopes.expect_type(self.cx, *name)?,
            BaseType::Struct { name, members } => {
                let ty = self.structure(*name, members, specifier.span);
                if let (Some(name), Err(_)) = (*name, ty) {
                    self.scopes.poison(&self.cx.module, name);
                }
                ty?
            }
            BaseType::Block(_) => {
                return self.cx.fail(specifier.span, "expected the type of the member");
            }
            BaseType::Intrinsic(id) => self.intrinsic_type(*id)?,
            BaseType::Template(template, arguments) => {
                self.template(*template, arguments, specifier.span)?
            }
        };
        self.arrayed(base, &specifier.dimensions)
    }

    pub fn arrayed(&mut self, mut ty: Type, mut dimensions: &[Dimension]) -> Checked<Type> {
        while let [outer @ .., dimension] = dimensions {
            self.cx.refuse(ty == Type::Void, dimension.span, "there are no arrays of `void`")?;
            if let Type::Array(_) = ty {
                let gate = Gate::since(430, 310).or(&[ARB_arrays_of_arrays]);
                self.cx.require(&gate, dimension.span, |_| "an array of arrays".into())?;
            }
            let length = match dimension.size {
                Some(size) => {
                    let size = self.value(size)?;
                    as_specialized(self.cx, size);
                    length(self.cx, size, 1, "an array's size")?
                }
                None => Length::Unsized,
            };
            ty = array_of(&mut self.cx.module, &mut self.cx.log, ty, length, dimension.span)?;
            dimensions = outer;
        }
        Ok(ty)
    }

    fn structure(&mut self, name: Option<Name>, lines: &[Members], span: Span) -> Checked<Type> {
        let span = name.map_or(span, |name| name.span);
        let members = self.members(lines, Site::StructMember, Storage::Local)?.members;
        if let Some(member) =
            members.iter().find(|member| self.cx.contents(member.ty).any(Contents::UNSIZED))
        {
            return self.cx.fail(member.span, "an array in a struct needs a size");
        }
        let id = self.cx.module.types.add_struct(name.map(|name| name.symbol), span, None);
        set_members(self.cx, id, members)?;
        if let Some(name) = name {
            self.scopes.declare(self.cx, name, Meaning::Type(Type::Struct(id)))?;
        }
        Ok(Type::Struct(id))
    }

    /// The members of a struct, or of a block in `storage`, each with its own qualifiers alone.
    pub fn members(
        &mut self,
        lines: &[Members],
        site: Site,
        storage: Storage,
    ) -> Checked<MemberList> {
        let mut list = MemberList { members: Vec::with_capacity(lines.len()), xfb_stride: None };
        let mut outcome = Ok(());
        for line in lines {
            outcome = self.member_line(line, site, storage, &mut list).and(outcome);
        }
        outcome.map(|()| list)
    }

    fn member_line(
        &mut self,
        line: &Members,
        site: Site,
        storage: Storage,
        list: &mut MemberList,
    ) -> Checked {
        let specifier = &line.ty.specifier;
        let is_definition = matches!(specifier.base, BaseType::Struct { .. });
        let message = "a struct cannot be defined inside a struct or block";
        self.cx.refuse(is_definition, specifier.span, message)?;
        let (declared, base) = match &specifier.base {
            BaseType::Block(lines) if storage.is_heap() => (
                self.qualifiers(&[], site, storage)?,
                self.inner_block(&line.ty.qualifiers, line.declarators[0].name, lines)?,
            ),
            _ => (self.qualifiers(&line.ty.qualifiers, site, storage)?, self.specifier(specifier)?),
        };
        self.cx.refuse(base == Type::Void, specifier.span, "a member cannot be `void`")?;
        let precision = precision_of(
            self.cx,
            &mut self.scopes,
            base,
            declared.qualifiers.precision,
            specifier.span,
        )?;
        for declarator in &line.declarators {
            let Name { symbol, span } = declarator.name;
            if site != Site::BuiltInMember {
                check_name(self.cx, declarator.name)?;
            }
            let ty = self.arrayed(base, &declarator.dimensions)?;
            if let Some(object) = self.cx.module.types.object(ty) {
                return self.cx.fail(span, format!("a member cannot be {}", object.row().noun));
            }
            let element = self.cx.module.types.innermost(ty);
            let is_tile = matches!(element, Type::Image(image) if image.class == ImageClass::Tile);
            self.cx.refuse(is_tile, span, "a member cannot be an attachment")?;
            let has_stray_format =
                declared.qualifiers.format.is_some() && !matches!(element, Type::Image(_));
            self.cx.refuse(has_stray_format, span, "only an image has a format")?;
            list.members.push(Member {
                name: symbol,
                span,
                ty,
                qualifiers: Qualifiers { precision, ..declared.qualifiers },
            });
        }
        list.xfb_stride = declared.xfb_stride.or(list.xfb_stride);
        Ok(())
    }
}
