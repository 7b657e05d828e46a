//! A list of qualifiers: which may stand together, and where.

use crate::check::Checker;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{ExprId, Qualifiers};
use crate::language::layout_qualifiers::{Field, Site};
use crate::language::{Direction, Keyword, KeywordKind, Keywords, Packing, Stage, Storage};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Qualifier;

/// What a list of qualifiers says.
#[derive(Clone, Copy)]
pub(crate) struct Declared {
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub packing: Option<Packing>,
    pub is_reference: bool,
    pub reference_align: Option<u32>,
    pub xfb_stride: Option<u32>,
    /// A layout qualifier that only this built-in may have, until its redeclaration takes it.
    pub built_in_layout: Option<(&'static str, Span)>,
    pub heap_offset: Option<ExprId>,
}

impl Declared {
    /// Where the value of a layout qualifier goes.
    pub fn field(&mut self, field: Field) -> &mut Option<u32> {
        match field {
            Field::Location => &mut self.qualifiers.location,
            Field::Component => &mut self.qualifiers.component,
            Field::Index => &mut self.qualifiers.index,
            Field::Set => &mut self.qualifiers.set,
            Field::Binding => &mut self.qualifiers.binding,
            Field::Offset => &mut self.qualifiers.offset,
            Field::Align => &mut self.qualifiers.align,
            Field::InputAttachmentIndex => &mut self.qualifiers.input_attachment_index,
            Field::ConstantId => &mut self.qualifiers.constant_id,
            Field::ReferenceAlign => &mut self.reference_align,
            Field::XfbBuffer => &mut self.qualifiers.xfb_buffer,
            Field::XfbOffset => &mut self.qualifiers.xfb_offset,
            Field::XfbStride => &mut self.xfb_stride,
            Field::DescriptorStride => &mut self.qualifiers.descriptor_stride,
            Field::Bank => &mut self.qualifiers.bank,
            Field::MemberOffset => &mut self.qualifiers.member_offset,
            Field::SecondaryViewOffset => &mut self.qualifiers.secondary_view_offset,
            Field::Stream => &mut self.qualifiers.stream,
        }
    }
}

const DIRECTIONS: Keywords = Keywords::of(&[Keyword::In, Keyword::Out, Keyword::InOut]);
const ANYWHERE: Keywords = Keywords::PRECISION.with(Keyword::Precise).with(Keyword::NonUniform);

/// At most one of each group may be written.
const EXCLUSIVE: [(Keywords, &str); 4] = [
    (Keywords::PRECISION, "precision"),
    (Keywords::INTERPOLATION, "interpolation"),
    (Keywords::AUXILIARY, "auxiliary storage"),
    (Keywords::COHERENCE, "coherence"),
];

fn admits(site: Site, keyword: Keyword) -> bool {
    let of_values = ANYWHERE.or(Keywords::MEMORY).with(Keyword::Const);
    match site {
        _ if matches!(keyword, Keyword::ByReference | Keyword::Literal) => site == Site::Parameter,
        Site::Global | Site::Block | Site::BlockMember | Site::BuiltInMember | Site::Defaults => {
            keyword != Keyword::InOut
        }
        Site::Local | Site::Result => of_values.has(keyword),
        Site::Parameter => of_values.or(DIRECTIONS).has(keyword),
        Site::StructMember => Keywords::PRECISION.with(Keyword::Precise).has(keyword),
    }
}

impl Checker<'_> {
    /// `storage` applies unless a storage qualifier is written. For a member, it is the block's.
    pub fn qualifiers(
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
            built_in_layout: None,
            heap_offset: None,
        };
        if list.is_empty() {
            return Ok(declared);
        }
        let mut written = Keywords::NONE;
        for qualifier in list {
            if let Qualifier::Keyword(keyword, span) = *qualifier {
                add_keyword(self.cx, keyword, span, written, site, &mut declared)?;
                written = written.with(keyword.meaning());
            }
        }
        if written.has(Keyword::Task) {
            declared.storage = task_storage(self.cx, list, site, declared.storage)?;
        }
        for qualifier in list {
            if let Qualifier::Intrinsic(id, _) = *qualifier {
                self.intrinsic_qualifier(id, site, &mut declared)?;
            }
        }
        declared.qualifiers.keywords =
            written.without(Keywords::STORAGE).without(Keywords::PRECISION);
        self.cx.module.modes.has_precise |= written.has(Keyword::Precise);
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
}

fn add_keyword(
    cx: &mut Context,
    keyword: Keyword,
    span: Span,
    before: Keywords,
    site: Site,
    declared: &mut Declared,
) -> Checked {
    if !admits(site, keyword) {
        return cx.fail(span, format!("this qualifier cannot be used on {}", site.describe()));
    }
    cx.refuse(before.has(keyword), span, "this qualifier is written twice")?;
    if !Keywords::STORAGE.has(keyword) {
        if let Some((_, kind)) =
            EXCLUSIVE.iter().find(|(group, _)| group.has(keyword) && group.any(before))
        {
            return cx.fail(span, format!("only one {kind} qualifier can be used"));
        }
        declared.qualifiers.precision = declared.qualifiers.precision.max(keyword.precision());
        return cx.require(&keyword.row().usage, span, |_| "this qualifier".into());
    }
    if site == Site::Parameter {
        return direction(cx, before.with(keyword).and(Keywords::STORAGE), span)
            .map(|to| declared.storage = Storage::Parameter(to));
    }
    cx.refuse(before.any(Keywords::STORAGE), span, "only one storage qualifier can be used")?;
    let storage = storage_named(cx, keyword, span)?;
    if !matches!(site, Site::BlockMember | Site::BuiltInMember) {
        declared.storage = storage;
        return Ok(());
    }
    let is_same = storage == declared.storage
        || matches!(
            (storage, declared.storage),
            (Storage::Uniform, Storage::PushConstant)
                | (Storage::Buffer, Storage::ShaderRecord)
                | (Storage::Uniform | Storage::Buffer, Storage::ResourceHeap)
        );
    cx.refuse(!is_same, span, "a member's storage qualifier must be that of its block")
}

/// The storage of a `taskNV` block, which has a layout and no locations.
fn task_storage(
    cx: &mut Context,
    list: &[Qualifier],
    site: Site,
    storage: Storage,
) -> Checked<Storage> {
    match (site, cx.dialect.stage, storage) {
        (Site::Block, Stage::Mesh, Storage::Input) | (Site::BlockMember, _, Storage::TaskInput) => {
            Ok(Storage::TaskInput)
        }
        (Site::Block, Stage::Task, Storage::Output)
        | (Site::BlockMember, _, Storage::TaskOutput) => Ok(Storage::TaskOutput),
        _ => {
            let span = list.iter().find_map(|it| {
                if let Qualifier::Keyword(Keyword::Task, span) = *it { Some(span) } else { None }
            });
            cx.fail(
                span.expect("it is written"),
                "`taskNV` is for a task shader's `out` block and a mesh shader's `in` block",
            )
        }
    }
}

fn direction(cx: &mut Context, written: Keywords, span: Span) -> Checked<Direction> {
    let reads = written.has(Keyword::In);
    let writes = written.has(Keyword::Out);
    let both = written.has(Keyword::InOut);
    cx.refuse(both && (reads || writes), span, "only one storage qualifier can be used")?;
    let message = "a `const` parameter cannot be `out`";
    cx.refuse(written.has(Keyword::Const) && (writes || both), span, message)?;
    Ok(match (reads, writes) {
        _ if both => Direction::InOut,
        (true, true) => Direction::InOut,
        (false, true) => Direction::Out,
        (_, false) => Direction::In,
    })
}

fn storage_named(cx: &mut Context, keyword: Keyword, span: Span) -> Checked<Storage> {
    let row = keyword.row();
    let KeywordKind::Storage(storage) = row.kind else { return legacy_storage(cx, keyword, span) };
    cx.require(&row.usage, span, |_| "this storage qualifier".into()).map(|()| storage)
}

fn legacy_storage(cx: &mut Context, keyword: Keyword, span: Span) -> Checked<Storage> {
    let name = keyword.spelling();
    let is_vertex = cx.dialect.stage == Stage::Vertex;
    let is_attribute = keyword == Keyword::Attribute;
    cx.refuse(is_attribute && !is_vertex, span, "`attribute` can be used only in vertex shaders")?;
    let storage = if is_vertex && !is_attribute { Storage::Output } else { Storage::Input };
    let report = match cx.dialect.since(420, 300) {
        true => Report::error(span, format!("`{name}` was removed from this version of GLSL")),
        false => Report::glslc_warning(span, format!("`{name}` is deprecated")),
    };
    cx.report(report.help(if storage == Storage::Input { "write `in`" } else { "write `out`" }));
    Ok(storage)
}
