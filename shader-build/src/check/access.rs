//! Members, swizzles, indices and `.length()`.

use super::{Checked, Checker};
use crate::ir::fold;
use crate::ir::*;
use crate::language::Extension::ARB_shading_language_420pack;
use crate::language::builtins::BLOCKS;
use crate::language::builtins::texture::DYNAMIC_GATHER;
use crate::language::{Gate, Stage};
use crate::source::diagnostic::{Report, Span, nearest};
use crate::syntax::ast::{self, Name};

const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];
const PACK_420: Gate = Gate::desktop(420).or(&[ARB_shading_language_420pack]);

impl Checker<'_> {
    pub(super) fn field(&mut self, base: ExprId, name: Name, span: Span) -> Checked<ExprId> {
        match self.module[base].ty {
            Type::Vector(_, size) => self.named_swizzle(base, size, name, span),
            Type::Struct(id) => self.member(base, id, name, span),
            Type::Reference(id) => {
                let block = self.node(
                    ExprKind::Dereference(base),
                    Type::Struct(id),
                    self.module[base].span,
                );
                if let ExprKind::Variable(_) = self.module[base].kind {
                    self.module[block].keywords =
                        self.module[base].keywords.and(Keywords::MEMORY.with(Keyword::NonUniform));
                }
                self.member(block, id, name, span)
            }
            ty => self.fail(
                name.span,
                format!("{} has no member {}", self.shown(ty), self.quoted(name.symbol)),
            ),
        }
    }

    fn member(&mut self, base: ExprId, id: StructId, name: Name, span: Span) -> Checked<ExprId> {
        let members = self.module.types[id].members.as_slice();
        let mut index = 0;
        while index < members.len() {
            if members[index].name.0 == name.symbol.0 {
                return Ok(self.node(
                    ExprKind::Member(base, index as u32),
                    members[index].ty,
                    span,
                ));
            }
            index += 1;
        }
        let text = self.text(name.symbol);
        let mut report = Report::error(
            name.span,
            format!("{} has no member `{text}`", self.shown(Type::Struct(id))),
        );
        let mut built_ins = BLOCKS
            .iter()
            .flat_map(|block| block.members)
            .filter(|row| row.gate.stages.has(self.dialect.stage));
        if let Some(row) =
            built_ins.find(|row| row.name == text && !row.gate.is_open(&self.dialect))
        {
            report = report.help(format!("`{text}` {}", row.gate.obstacle(&self.dialect)));
        } else if let Some(near) =
            nearest(text, members.iter().map(|member| self.text(member.name)))
        {
            report = report.help(format!("did you mean `{near}`?"));
        }
        Err(self.report(report))
    }

    fn named_swizzle(&mut self, base: ExprId, size: u8, name: Name, span: Span) -> Checked<ExprId> {
        let letters = self.text(name.symbol).as_bytes();
        let (mut components, mut sets, mut highest, mut count) = ([0; 4], 0_u8, 0, 0);
        while count < letters.len() && count < 4 {
            let (set, component) = match letters[count] {
                letter @ b'x'..=b'z' => (0, letter - b'x'),
                b'w' => (0, 3),
                b'r' => (1, 0),
                b'g' => (1, 1),
                b'b' => (1, 2),
                b'a' => (1, 3),
                letter @ b's'..=b't' => (2, letter - b's'),
                letter @ b'p'..=b'q' => (2, letter - b'p' + 2),
                _ => break,
            };
            (components[count], sets, highest) =
                (component, sets | 1 << set, if component > highest { component } else { highest });
            count += 1;
        }
        if count < letters.len() || !sets.is_power_of_two() || highest >= size {
            let ty = self.shown(self.module[base].ty);
            let report = Report::error(
                name.span,
                format!("{ty} has no swizzle {}", self.quoted(name.symbol)),
            );
            let [a, b, c] = COMPONENT_NAMES.map(|names| &names[..size as usize]);
            let help = match count == letters.len() && highest < size {
                true => format!(
                    "did you mean `{}`?",
                    components[..count]
                        .iter()
                        .map(|&at| &a[at as usize..][..1])
                        .collect::<String>()
                ),
                false => {
                    format!("a swizzle is one to four letters from one of `{a}`, `{b}` and `{c}`")
                }
            };
            return Err(self.report(report.help(help)));
        }
        if size == 1 {
            self.require(&PACK_420, span, |_| "a swizzle of a scalar".into())?;
        }
        if count > 1 {
            self.require_arithmetic(self.module[base].ty, span)?;
        }
        Ok(self.swizzle(base, &components[..count], span))
    }

    pub(super) fn swizzle(&mut self, mut base: ExprId, picked: &[u8], span: Span) -> ExprId {
        let Expr { ty: Type::Vector(scalar, size), kind, value, .. } = self.module[base] else {
            return base;
        };
        let mut swizzle = Swizzle { components: [0; 4], len: picked.len() as u8 };
        let ty = Type::Vector(scalar, swizzle.len);
        swizzle.components[..picked.len()].copy_from_slice(picked);
        if let (ExprKind::Swizzle(inner, first), None) = (kind, value) {
            swizzle.components = swizzle.components.map(|at| first.components[at as usize]);
            base = inner;
        } else if size == 1 {
            let list = self.module.add_list(&[base]);
            return if swizzle.len == 1 {
                base
            } else {
                self.node(ExprKind::Construct(list), ty, span)
            };
        }
        self.node(ExprKind::Swizzle(base, swizzle), ty, span)
    }

    pub(super) fn index(
        &mut self,
        base: ast::ExprId,
        index: ast::ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (base, index) = (self.expr(base), self.value(index));
        let (base, mut index) = (base?, index?);
        let (ty, at) = (self.module[base].ty, self.module[index].span);
        let scalar = match self.module[index].ty {
            Type::Vector(scalar, 1) if scalar.is_integer() => scalar,
            other => {
                return self
                    .fail(at, format!("an index must be an integer, not {}", self.shown(other)));
            }
        };
        let length = match ty {
            Type::Reference(_) => return self.binary(BinaryOp::Add, base, index, span),
            Type::Vector(_, size @ 2..) | Type::Matrix(_, size, _) => Length::Fixed(size as u32),
            Type::Array(id) => self.module.types[id].length,
            Type::Cooperative(..) => Length::Fixed(i32::MAX as u32),
            _ => return self.fail(span, format!("{} cannot be indexed", self.shown(ty))),
        };
        self.refuse(scalar.width() > 32, at, "an index cannot be a 64-bit integer")?;
        if scalar.width() < 32 {
            index = self.converted(index, Type::Vector(Scalar::integer(32, scalar.is_signed()), 1));
        }
        let constant = self.module.literal(index).map(|bits| fold::integer(scalar, bits));
        match (constant, length) {
            (Some(at @ ..0), _) | (Some(at @ 0x7fff_ffff..), _) => {
                return self.fail(span, format!("the index {at} is out of range"));
            }
            (Some(at), Length::Fixed(size)) if at >= size.into() => {
                return self
                    .fail(span, format!("the index {at} is out of range for {}", self.shown(ty)));
            }
            (Some(at), Length::Specialized { expr, default })
                if at >= default.into() && self.is_named_constant(expr) =>
            {
                return self.fail(
                    span,
                    format!(
                        "the index {at} is out of range for the array's default size, {default}"
                    ),
                );
            }
            (_, Length::Unsized) => self.index_unsized(base, constant.map(|at| at as u32), span)?,
            _ => {}
        }
        match (constant, ty) {
            (Some(at), Type::Vector(..)) => return Ok(self.swizzle(base, &[at as u8], span)),
            (None, _) => self.check_variable_index(base, span)?,
            _ => {}
        }
        Ok(self.index_node(base, index, span))
    }

    fn is_named_constant(&self, expr: ExprId) -> bool {
        matches!(self.module[expr].kind, ExprKind::Variable(id) if self.module[id].qualifiers.constant_id.is_some())
    }

    fn index_node(&mut self, mut base: ExprId, mut index: ExprId, span: Span) -> ExprId {
        if let Expr { kind: ExprKind::Swizzle(vector, swizzle), is_place: true, .. } =
            self.module[base]
        {
            let picked: Vec<Bits> = swizzle.as_slice().iter().map(|&at| at.into()).collect();
            let table = self.constant(Type::Vector(Scalar::U32, swizzle.len), &picked, span);
            (base, index) = (vector, self.node(ExprKind::Index(table, index), Type::UINT, span));
        }
        let ty = self.module.types.part(self.module[base].ty, 0);
        self.node(ExprKind::Index(base, index), ty, span)
    }

    fn check_variable_index(&mut self, base: ExprId, span: Span) -> Checked {
        let Some(root) = self.module.root(base) else { return Ok(()) };
        self.module[root].needs_memory = true;
        let Variable { storage, ty, .. } = self.module[root];
        if !matches!(self.module[base].kind, ExprKind::Variable(_)) || !matches!(ty, Type::Array(_))
        {
            return Ok(());
        }
        let gate = match storage {
            Storage::Uniform | Storage::Buffer
                if self.dialect.version.es || self.module.types.is_opaque(ty) =>
            {
                DYNAMIC_GATHER
            }
            Storage::Output
                if self.dialect.stage == Stage::Fragment
                    && self.module[root].qualifiers.built_in.is_none() =>
            {
                Gate::desktop(140)
            }
            _ => return Ok(()),
        };
        self.require(&gate, span, |_| "indexing this array by anything but a constant".into())
    }

    pub(super) fn method(
        &mut self,
        base: ast::ExprId,
        name: Name,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let base = self.expr(base)?;
        self.refuse(
            self.text(name.symbol) != "length",
            name.span,
            "the only method is `length()`",
        )?;
        self.refuse(!arguments.is_empty(), span, "`length()` takes no arguments")?;
        let ty = self.module[base].ty;
        let length = match ty {
            Type::Vector(_, size @ 2..) | Type::Matrix(_, size, _) => {
                self.require(&Gate::since(420, 310).or(PACK_420.extensions), span, |_| {
                    "`length()` of a vector or matrix".into()
                })?;
                Length::Fixed(size as u32)
            }
            Type::Array(id) => self.module.types[id].length,
            Type::Cooperative(..) => return Ok(self.node(ExprKind::Length(base), Type::INT, span)),
            _ => return self.fail(span, format!("{} has no `length()`", self.shown(ty))),
        };
        match length {
            Length::Fixed(length) => Ok(self.scalar_constant(Type::INT, length.into(), span)),
            Length::Specialized { expr, .. } => Ok(self.converted(expr, Type::INT)),
            Length::Unsized => {
                let is_run_time =
                    self.owner(base).is_some_and(|owner| self.is_run_time_member(owner));
                self.refuse(!is_run_time, span, "the array has no size yet")?;
                let is_behind_reference = self.module.root(base).is_none();
                self.refuse(
                    is_behind_reference,
                    span,
                    "an array behind a buffer reference has no known length",
                )?;
                Ok(self.node(ExprKind::Length(base), Type::INT, span))
            }
        }
    }
}
