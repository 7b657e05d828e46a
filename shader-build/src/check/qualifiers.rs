//! A list of qualifiers: which may stand together, and where.

use super::{Checked, Checker};
use crate::ir::{Direction, Keyword, Keywords, Packing, Precision, Qualifiers, Storage};
use crate::language::Extension::*;
use crate::language::Stage::*;
use crate::language::builtins::WORKGROUP;
use crate::language::{Gate, Stages};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Qualifier;

/// What a list of qualifiers stands before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    Global,
    Block,
    BlockMember,
    /// A member of a redeclared built-in block.
    BuiltInMember,
    /// Nothing, as in `layout(std430) buffer;`.
    Defaults,
    Local,
    Parameter,
    Result,
    StructMember,
}

/// What a list of qualifiers says.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub packing: Option<Packing>,
    pub is_reference: bool,
    pub reference_align: Option<u32>,
    pub xfb_stride: Option<u32>,
}

const PRECISION: Keywords = Keywords::of(&[Keyword::LowP, Keyword::MediumP, Keyword::HighP]);
const DIRECTIONS: Keywords = Keywords::of(&[Keyword::In, Keyword::Out, Keyword::InOut]);
const ANYWHERE: Keywords = PRECISION.with(Keyword::Precise).with(Keyword::NonUniform);
const STORAGE: Keywords = DIRECTIONS.or(Keywords::of(&[
    Keyword::Const,
    Keyword::Attribute,
    Keyword::Varying,
    Keyword::Uniform,
    Keyword::Buffer,
    Keyword::Shared,
    Keyword::RayPayload,
    Keyword::RayPayloadIn,
    Keyword::HitAttribute,
    Keyword::CallableData,
    Keyword::CallableDataIn,
    Keyword::TaskPayloadShared,
]));

/// At most one of each group may be written.
const EXCLUSIVE: [(Keywords, &str); 4] = [
    (PRECISION, "precision"),
    (Keywords::of(&[Keyword::Smooth, Keyword::Flat, Keyword::NoPerspective]), "interpolation"),
    (Keywords::AUXILIARY, "auxiliary storage"),
    (Keywords::COHERENCE, "coherence"),
];

pub(super) fn precision_named(keyword: Keyword) -> Precision {
    match keyword {
        Keyword::LowP => Precision::Low,
        Keyword::MediumP => Precision::Medium,
        Keyword::HighP => Precision::High,
        _ => Precision::None,
    }
}

impl Site {
    fn admits(self, keyword: Keyword) -> bool {
        match self {
            Self::Global
            | Self::Block
            | Self::BlockMember
            | Self::BuiltInMember
            | Self::Defaults => keyword != Keyword::InOut,
            Self::Local => ANYWHERE.or(Keywords::MEMORY).with(Keyword::Const).has(keyword),
            Self::Parameter => {
                ANYWHERE.or(Keywords::MEMORY).or(DIRECTIONS).with(Keyword::Const).has(keyword)
            }
            Self::Result => ANYWHERE.or(Keywords::MEMORY).with(Keyword::Const).has(keyword),
            Self::StructMember => PRECISION.with(Keyword::Precise).has(keyword),
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Global => "a variable",
            Self::Block => "a block",
            Self::BlockMember | Self::BuiltInMember => "a block member",
            Self::Defaults => "a declaration of defaults",
            Self::Local => "a local variable",
            Self::Parameter => "a parameter",
            Self::Result => "a function's result",
            Self::StructMember => "a struct member",
        }
    }
}

impl Checker<'_> {
    /// `storage` is what applies unless a storage qualifier is written; for a block member, the block's.
    pub(super) fn qualifiers(
        &mut self,
        list: &[Qualifier],
        site: Site,
        storage: Storage,
    ) -> Checked<Declared> {
        let mut declared = Declared {
            storage,
            qualifiers: Qualifiers::default(),
            packing: None,
            is_reference: false,
            reference_align: None,
            xfb_stride: None,
        };
        if list.is_empty() {
            return Ok(declared);
        }
        let mut written = Keywords::NONE;
        for qualifier in list {
            if let Qualifier::Keyword(keyword, span) = *qualifier {
                self.keyword(keyword, span, written, site, &mut declared)?;
                written = written.with(keyword);
            }
        }
        declared.qualifiers.keywords = written.without(STORAGE).without(PRECISION);
        self.module.modes.has_precise |= written.has(Keyword::Precise);
        if site == Site::Parameter && written.has(Keyword::Const) {
            declared.qualifiers.keywords = declared.qualifiers.keywords.with(Keyword::Const);
        }
        for qualifier in list {
            if let Qualifier::Layout(name, value) = *qualifier {
                self.layout_qualifier(name, value, site, &mut declared)?;
            }
        }
        Ok(declared)
    }

    fn keyword(
        &mut self,
        keyword: Keyword,
        span: Span,
        before: Keywords,
        site: Site,
        declared: &mut Declared,
    ) -> Checked {
        if !site.admits(keyword) {
            return self
                .fail(span, format!("this qualifier cannot be used on {}", site.describe()));
        }
        self.refuse(before.has(keyword), span, "this qualifier is written twice")?;
        if !STORAGE.has(keyword) {
            if let Some((_, kind)) =
                EXCLUSIVE.iter().find(|(group, _)| group.has(keyword) && group.any(before))
            {
                return self.fail(span, format!("only one {kind} qualifier can be used"));
            }
            declared.qualifiers.precision =
                declared.qualifiers.precision.max(precision_named(keyword));
            return self.keyword_stage(keyword, span);
        }
        if site == Site::Parameter {
            return self
                .direction(before.with(keyword).and(STORAGE), span)
                .map(|to| declared.storage = Storage::Parameter(to));
        }
        self.refuse(before.any(STORAGE), span, "only one storage qualifier can be used")?;
        let storage = self.storage(keyword, span)?;
        if !matches!(site, Site::BlockMember | Site::BuiltInMember) {
            declared.storage = storage;
            return Ok(());
        }
        let is_same = storage == declared.storage
            || matches!(
                (storage, declared.storage),
                (Storage::Uniform, Storage::PushConstant)
                    | (Storage::Buffer, Storage::ShaderRecord)
            );
        self.refuse(!is_same, span, "a member's storage qualifier must be that of its block")
    }

    fn direction(&mut self, written: Keywords, span: Span) -> Checked<Direction> {
        let (reads, writes, both) =
            (written.has(Keyword::In), written.has(Keyword::Out), written.has(Keyword::InOut));
        self.refuse(both && (reads || writes), span, "only one storage qualifier can be used")?;
        self.refuse(
            written.has(Keyword::Const) && (writes || both),
            span,
            "a `const` parameter cannot be `out`",
        )?;
        Ok(match (reads, writes) {
            _ if both => Direction::InOut,
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        })
    }

    fn keyword_stage(&mut self, keyword: Keyword, span: Span) -> Checked {
        let gate = match keyword {
            Keyword::Patch => {
                Gate::ALWAYS.only(Stages::of(&[TessellationControl, TessellationEvaluation]))
            }
            Keyword::PerPrimitive => {
                Gate::extension(&[EXT_mesh_shader]).only(Stages::of(&[Mesh, Fragment])).spirv(4)
            }
            Keyword::PerVertex => Gate::ALWAYS.only(Stages::of(&[Fragment])),
            _ => return Ok(()),
        };
        self.require(&gate, span, |_| "this qualifier".into())
    }

    fn storage(&mut self, keyword: Keyword, span: Span) -> Checked<Storage> {
        const PIPELINE: Stages =
            Stages::of(&[Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment]);
        let (storage, stages) = match keyword {
            Keyword::In => (Storage::Input, PIPELINE.or(WORKGROUP)),
            Keyword::Out => (Storage::Output, PIPELINE.or(Stages::of(&[Mesh]))),
            Keyword::Uniform => return Ok(Storage::Uniform),
            Keyword::Buffer => return Ok(Storage::Buffer),
            Keyword::Attribute | Keyword::Varying => return self.legacy_storage(keyword, span),
            Keyword::Shared => (Storage::Shared, WORKGROUP),
            Keyword::TaskPayloadShared => (Storage::TaskPayload, Stages::of(&[Task, Mesh])),
            Keyword::RayPayload => {
                (Storage::RayPayload, Stages::of(&[RayGeneration, AnyHit, ClosestHit, Miss]))
            }
            Keyword::RayPayloadIn => {
                (Storage::RayPayloadIn, Stages::of(&[AnyHit, ClosestHit, Miss]))
            }
            Keyword::HitAttribute => {
                (Storage::HitAttribute, Stages::of(&[Intersection, AnyHit, ClosestHit]))
            }
            Keyword::CallableData => {
                (Storage::CallableData, Stages::of(&[RayGeneration, ClosestHit, Miss, Callable]))
            }
            Keyword::CallableDataIn => (Storage::CallableDataIn, Stages::of(&[Callable])),
            _ => return Ok(Storage::Constant),
        };
        self.require(&Gate::ALWAYS.only(stages), span, |_| "this storage qualifier".into())
            .map(|()| storage)
    }

    fn legacy_storage(&mut self, keyword: Keyword, span: Span) -> Checked<Storage> {
        let (name, storage) = match (keyword, self.dialect.stage) {
            (Keyword::Attribute, Vertex) => ("attribute", Storage::Input),
            (Keyword::Attribute, _) => {
                return self.fail(span, "`attribute` can be used only in vertex shaders");
            }
            (_, Vertex) => ("varying", Storage::Output),
            _ => ("varying", Storage::Input),
        };
        let report = match self.dialect.since(420, 300) {
            true => Report::error(span, format!("`{name}` was removed from this version of GLSL")),
            false => Report::glslc_warning(span, format!("`{name}` is deprecated")),
        };
        self.report(report.help(if storage == Storage::Input {
            "write `in`"
        } else {
            "write `out`"
        }));
        Ok(storage)
    }
}
