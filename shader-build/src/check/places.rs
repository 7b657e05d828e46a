//! What may be read and what may be written.

use spirv::BuiltIn;

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Stage;
use crate::source::diagnostic::Report;

impl Checker<'_> {
    pub(super) fn check_readable(&mut self, expr: ExprId) -> Checked {
        let Expr { span, is_place: true, .. } = self.module[expr] else { return Ok(()) };
        if self.is_write_only(expr) {
            return self.fail(span, "this is `writeonly` and cannot be read");
        }
        let is_mesh_output =
            self.dialect.stage == Stage::Mesh && self.storage_of(expr) == Some(Storage::Output);
        self.refuse(is_mesh_output, span, "a mesh shader cannot read its outputs")
    }

    /// For `op=` and arguments. glslc lets those read `writeonly` memory, so shaders do.
    pub(super) fn check_readable_leniently(&mut self, expr: ExprId) -> Checked {
        if !self.is_write_only(expr) {
            return self.check_readable(expr);
        }
        self.report(Report::warning(
            self.module[expr].span,
            "this is `writeonly`, but is read here",
        ));
        Ok(())
    }

    /// The qualifier of an image or a reference is about the memory behind it, and the handle can be read.
    fn is_write_only(&self, expr: ExprId) -> bool {
        let Expr { ty, keywords, is_place, .. } = self.module[expr];
        keywords.has(Keyword::WriteOnly)
            && is_place
            && !matches!(self.module.types.innermost(ty), Type::Image(_))
            && !self.is_own_reference(expr)
    }

    /// Whether it is a variable of a reference type, whose memory qualifiers are about what it points to.
    fn is_own_reference(&self, expr: ExprId) -> bool {
        matches!(
            self.module[expr],
            Expr { ty: Type::Reference(_), kind: ExprKind::Variable(_), .. }
        )
    }

    /// The storage of a place. What a reference points to is buffer memory.
    pub(super) fn storage_of(&self, expr: ExprId) -> Option<Storage> {
        self.module[expr].is_place.then(|| {
            self.module.root(expr).map_or(Storage::Buffer, |root| self.module[root].storage)
        })
    }

    pub(super) fn check_writable(&mut self, expr: ExprId) -> Checked {
        let Expr { ty, span, keywords, is_place, value, .. } = self.module[expr];
        self.refuse(value.is_some(), span, "a constant cannot be assigned to")?;
        self.refuse(!is_place, span, "this is a value, not a variable, and cannot be assigned to")?;
        self.check_first_class(ty, span, "assigned to")?;
        let is_read_only = keywords.has(Keyword::ReadOnly) && !self.is_own_reference(expr);
        if is_read_only {
            self.write_to_read_only(expr)?;
        }
        let (mut part, mut first_index) = (expr, None);
        let root = loop {
            match self.module[part].kind {
                ExprKind::Variable(root) => break root,
                ExprKind::Member(base, _) => (part, first_index) = (base, None),
                ExprKind::Index(base, index) => (part, first_index) = (base, Some(index)),
                ExprKind::Swizzle(base, swizzle) => {
                    let named = swizzle
                        .as_slice()
                        .iter()
                        .fold(0_u8, |named, component| named | 1 << component);
                    let repeats = named.count_ones() != swizzle.len as u32;
                    self.refuse(
                        repeats,
                        span,
                        "a swizzle that repeats a component cannot be assigned to",
                    )?;
                    part = base;
                }
                ExprKind::NonUniform(_) if part.0 == expr.0 => {
                    return self.fail(span, "the result of `nonuniformEXT` cannot be assigned to");
                }
                ExprKind::NonUniform(base) => part = base,
                _ => return Ok(()),
            }
        };
        self.module[root].needs_memory = true;
        let variable = &self.module[root];
        let what = match (variable.storage, self.dialect.stage) {
            _ if keywords.has(Keyword::Const) => "a constant",
            (Storage::Input, _) => "an input",
            (Storage::Uniform, _) => "a uniform",
            (Storage::PushConstant, _) => "a push constant",
            (Storage::ShaderRecord, _) => "a shader record",
            (Storage::TaskPayload, Stage::Mesh) => "the task payload",
            (Storage::HitAttribute, Stage::AnyHit | Stage::ClosestHit) => "a hit attribute",
            (Storage::Output, Stage::TessellationControl)
                if variable.per_vertex && !self.is_invocation_id(first_index) =>
            {
                return self.fail(
                    span,
                    "a control shader can write only the vertex `[gl_InvocationID]` of an output",
                );
            }
            _ => return Ok(()),
        };
        let report = Report::error(
            span,
            format!("`{}` is {what} and cannot be written", self.module.public_name(variable)),
        );
        let is_declared = variable.qualifiers.built_in.is_none();
        Err(self.report(if is_declared {
            report.related(variable.span, "declared here")
        } else {
            report
        }))
    }

    /// glslc lets a shader write through a `readonly` reference, so shaders do.
    fn write_to_read_only(&mut self, place: ExprId) -> Checked {
        let span = self.module[place].span;
        let Expr { kind: ExprKind::Dereference(_), ty: Type::Struct(block), .. } =
            self.module[self.module.place_start(place)]
        else {
            return self.fail(span, "this is `readonly` and cannot be written");
        };
        self.interface.written_references.push(block);
        self.report(Report::warning(span, "this is `readonly`, but is written here"));
        Ok(())
    }

    /// A driver may take `readonly` at its word, and read a stale value after the write.
    pub(super) fn drop_broken_read_only(&mut self) {
        for &block in &self.interface.written_references {
            for member in &mut self.module.types[block].members {
                let keywords = &mut member.qualifiers.keywords;
                *keywords = keywords.without(Keywords::NONE.with(Keyword::ReadOnly));
            }
        }
    }

    fn is_invocation_id(&self, index: Option<ExprId>) -> bool {
        let Some(ExprKind::Variable(variable)) = index.map(|index| self.module[index].kind) else {
            return false;
        };
        self.module[variable]
            .qualifiers
            .built_in
            .is_some_and(|row| row.built_in == Some(BuiltIn::InvocationId))
    }
}
