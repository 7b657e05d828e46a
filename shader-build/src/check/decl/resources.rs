//! What a variable that is bound to a descriptor may be.

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Module, Qualifiers, Variable};
use crate::language::Extension::{
    EXT_descriptor_heap, EXT_optional_input_attachment_index, EXT_shader_image_load_formatted,
};
use crate::language::{Contents, Dim, Gate, Image, ImageClass, Keyword, Type};
use crate::source::diagnostic::{Report, Span};

pub(super) fn require_binding(cx: &mut Context, variable: &mut Variable) -> Checked {
    if variable.qualifiers.binding.is_some()
        || variable.qualifiers.is_in_heap
        || cx.settings.auto_bindings
    {
        return Ok(());
    }
    let name = cx.module.public_name(variable);
    let is_tensor = matches!(cx.module.types.innermost(variable.ty), Type::StorageTensor(..));
    // glslc asks for no binding in these two cases, and leaves GLSL's default.
    if is_tensor || cx.dialect.has(EXT_descriptor_heap) {
        let report =
            Report::warning(variable.span, format!("`{name}` has no `binding`, and so takes 0"));
        cx.report(report.help("write `layout(binding = N)`"));
        variable.qualifiers.binding = Some(0);
        return Ok(());
    }
    let report = Report::error(variable.span, format!("`{name}` needs `layout(binding = N)`"));
    Err(cx.report(report.help("or let the compiler choose, with -fauto-bind-uniforms")))
}

pub(super) fn check_opaque_uniform(cx: &mut Context, variable: &mut Variable) -> Checked {
    let Variable { span, ty, ref qualifiers, .. } = *variable;
    if cx
        .contents(ty)
        .any(Contents::SCALARS.or(Contents::ENCODED).or(Contents::REFERENCE).or(Contents::BUFFER))
    {
        let report =
            Report::error(span, format!("Vulkan has no uniform {} outside a block", cx.shown(ty)));
        return Err(cx.report(
            report.help("put it in `uniform Name { ... };`, or in a `push_constant` block"),
        ));
    }
    let element = cx.module.types.innermost(ty);
    let image = if let Type::Image(image) = element { Some(image) } else { None };
    if qualifiers.has(Keyword::TileAttachment) {
        let is_flat =
            image.is_some_and(|image| image.dim == Dim::D2 && !image.class.is_attachment());
        cx.refuse(!is_flat, span, "a tile attachment must be a two-dimensional image or texture")?;
    }
    let is_subpass = image.is_some_and(|image| image.class == ImageClass::Subpass);
    match qualifiers.input_attachment_index {
        None => cx.refuse(
            is_subpass && (ty != element || !cx.dialect.has(EXT_optional_input_attachment_index)),
            span,
            "a subpass input needs `layout(input_attachment_index = N)`",
        )?,
        Some(_) => {
            cx.refuse(!is_subpass, span, "only a subpass input has an `input_attachment_index`")?
        }
    }
    match image {
        Some(image @ Image { class: ImageClass::Storage, .. }) => {
            check_format(cx, image, qualifiers, span)?
        }
        _ => cx.refuse(qualifiers.format.is_some(), span, "only an image has a format")?,
    }
    let is_flattened = cx.module.types.depth(ty) > 1;
    let has_fixed_size = !cx.contents(ty).any(Contents::SPECIALIZED);
    let is_uncountable = is_flattened && !has_fixed_size;
    let message = "nested opaque arrays cannot be sized by specialization constants";
    cx.refuse(is_uncountable, span, message)?;
    /// Each opaque member becomes a variable, and SPIR-V has a limit on those.
    const MAX_LEAVES: u32 = 65_535;
    if cx.module.types.opaque_leaves(ty) > MAX_LEAVES {
        let message = format!("the struct has more opaque members than the limit of {MAX_LEAVES}");
        return cx.fail(span, message);
    }
    match element {
        Type::Image(_) | Type::Sampler { .. } | Type::StorageTensor(..) => {
            require_binding(cx, variable)
        }
        _ => Ok(()),
    }
}

pub(super) fn check_format(
    cx: &mut Context,
    image: Image,
    qualifiers: &Qualifiers,
    span: Span,
) -> Checked {
    let is_read = !qualifiers.has(Keyword::WriteOnly);
    let is_written = !qualifiers.has(Keyword::ReadOnly);
    match qualifiers.format {
        Some(format) if format.scalar != image.scalar => cx.fail(
            span,
            format!("the format `{}` does not suit {}", format.name, cx.shown(Type::Image(image))),
        ),
        Some(format) => {
            let is_limited = cx.dialect.version.es && !format.is_atomic();
            let is_both = is_limited && is_read && is_written;
            let message = "in GLSL ES an image of this format must be `readonly` or `writeonly`";
            cx.refuse(is_both, span, message)
        }
        None if is_read => {
            let what =
                |_: &Module| "an image with no format qualifier that is not `writeonly`".into();
            cx.require(&Gate::extension(&[EXT_shader_image_load_formatted]), span, what)
        }
        None => Ok(()),
    }
}
