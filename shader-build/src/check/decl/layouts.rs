//! Applies one layout qualifier, as its row says.

use super::heaps::heap_offset;
use super::qualifiers::Declared;
use super::stage_modes::{
    set_local_size, set_local_size_id, set_mode, set_numbered_mode, set_tile_rate,
};
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::interface::per_vertex::size_per_vertex_arrays;
use crate::check::log::Checked;
use crate::language::Extension::EXT_shader_image_int64;
use crate::language::layout_qualifiers::{
    ENHANCED, Effect, LAYOUT_QUALIFIERS, LayoutQualifier, Site,
};
use crate::language::{FORMATS, Format, FormatTier, Gate, STRUCTURED_HEAPS, Stage, Storage};
use crate::source::diagnostic::{Report, Span, nearest};
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub fn layout_qualifier(
        &mut self,
        name: Name,
        value: Option<ast::ExprId>,
        site: Site,
        declared: &mut Declared,
    ) -> Checked {
        let span = name.span;
        let Some(row) =
            find_row(self.cx.text(name.symbol), declared.storage, self.cx.dialect.stage)
        else {
            return format_qualifier(self.cx, name, value, site, declared);
        };
        let name = row.name;
        self.cx.require(&row.gate, span, |_| format!("`{name}`"))?;
        if !row.sites.contains(&site) {
            return self.cx.fail(span, format!("`{name}` cannot be used on {}", site.describe()));
        }
        let is_spelled = matches!(declared.storage, Storage::Spelled(_)) && name == "location";
        if !row.storages.contains(&declared.storage) && !is_spelled {
            return self
                .cx
                .fail(span, format!("`{name}` cannot be used with this storage qualifier"));
        }
        if let Effect::Refused(reason) = row.effect {
            return self.cx.fail(span, reason);
        }
        if let Some(built_in) = row.built_in {
            declared.built_in_layout = Some((built_in, span));
        }
        if let (Effect::HeapOffset, Some(value)) = (row.effect, value) {
            let offset = self.value(value)?;
            declared.heap_offset = Some(heap_offset(self.cx, offset)?);
            return Ok(());
        }
        let number = match (row.effect.range(self.cx.dialect.stage), value) {
            (Some((lowest, highest)), Some(value)) => {
                self.layout_value(value, name, lowest, highest)?
            }
            (None, None) => 0,
            (None, Some(_)) => return self.cx.fail(span, format!("`{name}` takes no value")),
            (Some(_), None) => {
                return self.cx.fail(span, format!("`{name}` needs a value, as in `{name} = 1`"));
            }
        };
        apply_layout(self.cx, row, number, declared, span)?;
        if let Effect::SetMode(_) | Effect::NumberedMode(..) = row.effect {
            size_per_vertex_arrays(&mut self.cx.module, &mut self.cx.log, &self.sizes, span)?;
        }
        Ok(())
    }

    fn layout_value(
        &mut self,
        value: ast::ExprId,
        name: &str,
        lowest: u32,
        highest: u32,
    ) -> Checked<u32> {
        let ast::Expr { ref kind, span } = self.ast.exprs[value.0 as usize];
        let number = match *kind {
            ast::ExprKind::Integer { value, .. } => value.into(),
            _ => {
                let number = self.integer_constant(value, &format!("the value of `{name}`"))?;
                self.cx.require(&ENHANCED, span, |_| "a layout value that is no literal".into())?;
                number
            }
        };
        if number < lowest.into() || number > highest.into() {
            let message = format!("`{name}` must be from {lowest} to {highest}, but is {number}");
            return self.cx.fail(span, message);
        }
        Ok(number as u32)
    }
}

/// The row of a name that fits the declaration, or else its first, whose limits the error names.
fn find_row(name: &str, storage: Storage, stage: Stage) -> Option<&'static LayoutQualifier> {
    let mut first = None;
    for row in LAYOUT_QUALIFIERS {
        if row.name.len() == name.len() && (row.name == name || row.name.eq_ignore_ascii_case(name))
        {
            if row.storages.contains(&storage) && row.gate.stages.has(stage) {
                return Some(row);
            }
            first = first.or(Some(row));
        }
    }
    first
}

/// `number` is the qualifier's value, if it takes one.
fn apply_layout(
    cx: &mut Context,
    row: &LayoutQualifier,
    number: u32,
    declared: &mut Declared,
    span: Span,
) -> Checked {
    match row.effect {
        Effect::PowerOfTwo(_) if !number.is_power_of_two() => {
            return cx.fail(span, format!("`{}` must be a power of two", row.name));
        }
        Effect::Number(field, _) | Effect::PowerOfTwo(field) => {
            *declared.field(field) = Some(number)
        }
        Effect::SetStorage(storage) => declared.storage = storage,
        Effect::SetPacking(packing) => declared.packing = Some(packing),
        Effect::RowMajor(is_row_major) => declared.qualifiers.row_major = Some(is_row_major),
        Effect::DescriptorHeap => declared.qualifiers.is_in_heap = true,
        Effect::BufferReference => declared.is_reference = true,
        Effect::SetMode(mode) => set_mode(cx, mode, span)?,
        Effect::NumberedMode(mode, ..) => set_numbered_mode(cx, mode, number, span)?,
        Effect::LocalSize(axis) => set_local_size(cx, axis, number, span)?,
        Effect::LocalSizeId(axis) => set_local_size_id(cx, axis, number, span)?,
        Effect::TileRate(axis) => set_tile_rate(cx, axis, number, span)?,
        Effect::Flag(flag) => {
            declared.qualifiers.keywords = declared.qualifiers.keywords.with(flag)
        }
        Effect::HeapOffset => return cx.fail(span, "`heap_offset` needs a value"),
        Effect::Nothing(_) => {}
        Effect::PrimitiveCulling => cx.module.modes.primitive_culling = true,
        Effect::Refused(_) => unreachable!("it is refused before its value is read"),
    }
    Ok(())
}

/// A name that has no row is an image format, or unknown.
fn format_qualifier(
    cx: &mut Context,
    name: Name,
    value: Option<ast::ExprId>,
    site: Site,
    declared: &mut Declared,
) -> Checked {
    let text = cx.text(name.symbol);
    let span = name.span;
    let Some(format) = FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(text)) else {
        let mut report = Report::error(span, format!("unknown layout qualifier `{text}`"));
        if let Some(near) = nearest(
            text,
            LAYOUT_QUALIFIERS
                .iter()
                .map(|row| row.name)
                .chain(FORMATS.iter().map(|format| format.name)),
        ) {
            report = report.help(format!("did you mean `{near}`?"));
        }
        return Err(cx.report(report));
    };
    cx.refuse(value.is_some(), span, "a format takes no value")?;
    let may_be_in_heap = declared.storage.is_heap()
        || site == Site::StructMember && STRUCTURED_HEAPS.is_provided(&cx.dialect);
    let is_misplaced = site != Site::Global && !may_be_in_heap;
    cx.refuse(is_misplaced, span, "a format can be used only on a uniform image")?;
    require_format(cx, format, span)?;
    declared.qualifiers.format = Some(format);
    Ok(())
}

fn require_format(cx: &mut Context, format: &Format, span: Span) -> Checked {
    let gate = match format.tier {
        FormatTier::Portable => Gate::ALWAYS,
        FormatTier::Extended => Gate::desktop(140),
        FormatTier::Wide => Gate::extension(&[EXT_shader_image_int64]),
    };
    cx.require(&gate, span, |_| format!("the format `{}`", format.name))
}
