//! Execution modes, as layout qualifiers and pragmas declare them.

use spirv::ExecutionMode;

use super::outputs::OutputDefaults;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Qualifiers, Variable};
use crate::language::{Extension, ModeRow, Storage, Type, needs};
use crate::preprocess::Preprocessed;
use crate::source::diagnostic::{Report, Span};

pub(crate) fn apply_pragmas(cx: &mut Context, outputs: &mut OutputDefaults, source: &Preprocessed) {
    let has_wide_indices = source
        .extensions
        .iter()
        .any(|line| line.extension == Some(Extension::EXT_shader_64bit_indexing));
    for (at, pragma) in &source.pragmas {
        match pragma.as_str() {
            "use_vulkan_memory_model" => _ = cx.use_vulkan_memory_model(Span::token(*at)),
            "shader_64bit_indexing" if has_wide_indices => {
                let mode = ModeRow::new(ExecutionMode::Shader64BitIndexingEXT)
                    .needs(&[needs::WIDE_INDICES]);
                cx.module.modes.declare(mode, Span::token(*at));
            }
            "promote_uint32_indices" => cx.module.modes.promotes_indices = has_wide_indices,
            "use_storage_buffer" => cx.module.modes.storage_buffer_class = true,
            "STDGLinvariant(all)" => outputs.all_invariant = true,
            _ => {}
        }
    }
}

pub(super) fn set_mode(cx: &mut Context, row: ModeRow, span: Span) -> Checked {
    let is_rival =
        |other: &ModeRow| row.group.is_some() && other.group == row.group && other.mode != row.mode;
    if let Some(&(_, earlier)) = cx.module.modes.flags.iter().find(|entry| is_rival(&entry.0)) {
        let report = Report::error(span, "this layout contradicts an earlier one");
        return Err(cx.report(report.related(earlier, "set here")));
    }
    cx.module.modes.declare(row, span);
    Ok(())
}

pub(super) fn set_numbered_mode(
    cx: &mut Context,
    row: ModeRow,
    number: u32,
    span: Span,
) -> Checked {
    match cx.module.modes.number(row.mode) {
        Some(earlier) if earlier != number => {
            return cx.fail(span, format!("this was already set to {earlier}"));
        }
        Some(_) => {}
        None => cx.module.modes.numbers.push((row, number)),
    }
    Ok(())
}

pub(super) fn set_local_size(cx: &mut Context, axis: usize, size: u32, span: Span) -> Checked {
    if let Some(earlier) =
        cx.module.modes.local_size[axis].replace(size).filter(|&earlier| earlier != size)
    {
        return cx.fail(span, format!("this was already set to {earlier}"));
    }
    if let Some(constant) = cx.module.modes.local_size_constants[axis] {
        cx.module[constant].initializer = Some(cx.module.add_scalar(Type::UINT, size.into(), span));
    }
    Ok(())
}

pub(super) fn set_tile_rate(cx: &mut Context, axis: usize, rate: u32, span: Span) -> Checked {
    cx.refuse(axis < 2 && !rate.is_power_of_two(), span, "this rate must be a power of two")?;
    let earlier = &mut cx.module.modes.tile_rate.get_or_insert([1; 3])[axis];
    match std::mem::replace(earlier, rate) {
        earlier @ 2.. if earlier != rate => {
            cx.fail(span, format!("this was already set to {earlier}"))
        }
        _ => Ok(()),
    }
}

pub(super) fn set_local_size_id(cx: &mut Context, axis: usize, id: u32, span: Span) -> Checked {
    if let Some(earlier) = cx.module.modes.local_size_constants[axis] {
        let differs = cx.module[earlier].qualifiers.constant_id != Some(id);
        return cx.refuse(differs, span, "this was already set to another id");
    }
    let name = cx.module.names.intern(["local_size_x", "local_size_y", "local_size_z"][axis]);
    let qualifiers = Qualifiers { constant_id: Some(id), ..Qualifiers::default() };
    let default = cx.module.modes.local_size[axis].unwrap_or(1);
    let initializer = Some(cx.module.add_scalar(Type::UINT, default.into(), span));
    let variable = Variable {
        initializer,
        ..Variable::new(Some(name), span, Type::UINT, Storage::Constant, qualifiers)
    };
    cx.module.modes.local_size_constants[axis] = Some(cx.module.add_global(variable));
    Ok(())
}
