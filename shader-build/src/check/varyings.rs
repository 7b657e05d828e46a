//! What a shader's own inputs and outputs may be.

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Stage;
use crate::language::builtins::{WORKGROUP, arithmetic_gate};
use crate::source::diagnostic::{Report, Span};

/// Whether a fragment input would be interpolated although its type cannot be.
pub(super) fn lacks_flat(contents: Contents, keywords: Keywords) -> bool {
    contents.any(Contents::INTEGERS.or(Contents::BITS_64))
        && !keywords.has(Keyword::Flat)
        && !keywords.has(Keyword::PerVertex)
}

impl Checker<'_> {
    pub(super) fn check_invariant(&mut self, storage: Storage, span: Span) -> Checked {
        let is_old_input = storage == Storage::Input
            && self.dialect.stage != Stage::Vertex
            && !self.dialect.since(420, 300);
        self.refuse(
            storage != Storage::Output && !is_old_input,
            span,
            "only an output can be `invariant`",
        )
    }

    /// Whether a variable is an array with an element for each vertex or primitive.
    pub(super) fn is_per_vertex(&self, storage: Storage, keywords: Keywords) -> bool {
        match (self.dialect.stage, storage) {
            (Stage::Geometry, Storage::Input) | (Stage::Mesh, Storage::Output) => true,
            (Stage::TessellationControl, _) | (Stage::TessellationEvaluation, Storage::Input) => {
                !keywords.has(Keyword::Patch)
            }
            (Stage::Fragment, Storage::Input) => keywords.has(Keyword::PerVertex),
            _ => false,
        }
    }

    pub(super) fn check_varying(
        &mut self,
        variable: &mut Variable,
        xfb_stride: Option<u32>,
    ) -> Checked {
        let &mut Variable { span, mut ty, storage, .. } = variable;
        let stage = self.dialect.stage;
        if WORKGROUP.has(stage) && storage == Storage::Input {
            return self.fail(span, format!("a {stage} shader has no inputs of its own"));
        }
        let block = self.module.types.block(ty);
        let members = block.map_or(Vec::new(), |block| block.members.clone());
        let is_all_patch =
            block.is_some() && members.iter().all(|member| member.qualifiers.has(Keyword::Patch));
        variable.per_vertex =
            !is_all_patch && self.is_per_vertex(storage, variable.qualifiers.keywords);
        if variable.per_vertex {
            let Type::Array(id) = ty else {
                let name = self.module.public_name(variable);
                return self.fail(
                    span,
                    format!(
                        "`{name}` must be an array, with an element for each vertex or primitive"
                    ),
                );
            };
            ty = self.module.types[id].element;
        }
        if members.is_empty() {
            self.check_varying_type(ty, storage, &variable.qualifiers, span)?;
        }
        for member in &members {
            self.check_varying_type(member.ty, storage, &member.qualifiers, member.span)?;
        }
        let has_location = variable.qualifiers.location.is_some()
            || members.iter().any(|m| m.qualifiers.location.is_some());
        if !has_location && !self.settings.auto_locations {
            let report = Report::error(
                span,
                format!("`{}` needs `layout(location = N)`", self.module.public_name(variable)),
            );
            return Err(
                self.report(report.help("or let the compiler choose, with -fauto-map-locations"))
            );
        }
        let is_placed = variable.qualifiers.component.or(variable.qualifiers.index).is_some();
        self.refuse(is_placed && !has_location, span, "`component` and `index` need a `location`")?;
        if storage == Storage::Output {
            self.inherit_output_defaults(variable, xfb_stride)?;
        }
        Ok(())
    }

    fn check_varying_type(
        &mut self,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Checked {
        let (contents, keywords, is_es) =
            (self.contents(ty), qualifiers.keywords, self.dialect.version.es);
        self.refuse(contents.any(Contents::BOOL), span, "an input or output cannot hold a `bool`")?;
        if contents.any(Contents::BITS_8) {
            self.require(&arithmetic_gate(Scalar::I8), span, |_| {
                "an 8-bit input or output".into()
            })?;
        }
        self.refuse(
            contents.any(Contents::REFERENCE),
            span,
            "an input or output cannot hold a buffer reference",
        )?;
        let is_input = storage == Storage::Input;
        match self.dialect.stage {
            Stage::Vertex if is_input => {
                self.refuse(
                    contents.any(Contents::STRUCT),
                    span,
                    "a vertex input cannot be a struct",
                )?;
                let is_es_array = is_es && contents.any(Contents::ARRAY);
                self.refuse(is_es_array, span, "in GLSL ES a vertex input cannot be an array")?;
                self.refuse(
                    keywords.any(Keywords::VARYING),
                    span,
                    "a vertex input is not interpolated",
                )?;
            }
            Stage::Fragment if !is_input => {
                let is_wrong =
                    contents.any(Contents::STRUCT.or(Contents::MATRIX).or(Contents::BITS_64));
                self.refuse(
                    is_wrong,
                    span,
                    "a fragment output cannot be a struct, a matrix or of a 64-bit type",
                )?;
                self.refuse(
                    keywords.any(Keywords::VARYING),
                    span,
                    "a fragment output is not interpolated",
                )?;
            }
            Stage::Fragment if lacks_flat(contents, keywords) => {
                return self
                    .fail(span, "a fragment input that holds integers or doubles must be `flat`");
            }
            stage if keywords.has(Keyword::Patch) => {
                let is_right = is_input == (stage == Stage::TessellationEvaluation);
                self.refuse(
                    !is_right,
                    span,
                    "`patch` is for what the control shader passes to the evaluation shader",
                )?;
            }
            _ => {}
        }
        let is_plain = matches!(self.dialect.stage, Stage::Vertex | Stage::Fragment);
        let is_nested = is_es && is_plain && self.module.types.depth(ty) > 1;
        self.refuse(is_nested, span, "in GLSL ES an input or output cannot nest arrays and structs")
    }
}
