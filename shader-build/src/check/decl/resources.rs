//! What a variable that is bound to a descriptor may be.

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Module, Qualifiers, Variable};
use crate::language::Extension::{
    EXT_optional_input_attachment_index, EXT_shader_image_load_formatted,
};
use crate::language::{Contents, Dim, Gate, Image, ImageClass, Keyword, Keywords, Storage, Type};
use crate::source::diagnostic::{Report, Span};

pub(super) fn require_binding(cx: &mut Context, variable: &Variable) -> Checked {
    if variable.qualifiers.binding.is_some()
        || variable.qualifiers.is_in_heap
        || cx.settings.auto_bindings
    {
        return Ok(());
    }
    let report = Report::error(
        variable.span,
        format!("`{}` needs `layout(binding = N)`", cx.module.public_name(variable)),
    );
    Err(cx.report(report.help("or let the compiler choose, with -fauto-bind-uniforms")))
}

/// For a variable with `descriptor_heap` or `descriptor_stride`.
pub(super) fn check_heap(cx: &mut Context, variable: &Variable) -> Checked {
    let Variable { span, ty, storage, ref qualifiers, .. } = *variable;
    cx.refuse(!qualifiers.is_in_heap, span, "`descriptor_stride` needs `descriptor_heap`")?;
    let is_bound = qualifiers.set.or(qualifiers.binding).is_some();
    cx.refuse(is_bound, span, "what is in a descriptor heap has no `set` or `binding`")?;
    cx.refuse(
        !matches!(ty, Type::Array(_)),
        span,
        "a descriptor heap must be declared as an array",
    )?;
    let element = cx.module.types.part(ty, 0);
    let is_descriptor = match element {
        Type::Image(image) => image.class != ImageClass::Combined || image.dim == Dim::Buffer,
        Type::Struct(id) => cx.module.types[id].block.is_some() && storage.has_binding(),
        _ => matches!(element, Type::Sampler { .. } | Type::Opaque(_)),
    };
    if !is_descriptor {
        return cx.fail(span, format!("a descriptor heap cannot hold {}", cx.shown(element)));
    }
    if storage == Storage::Buffer {
        // Before that, a storage buffer has the storage class of a uniform one.
        cx.require(&Gate::ALWAYS.spirv(3), span, |_| {
            "a storage buffer in a descriptor heap".into()
        })?;
    }
    // An image has no variable of its own to decorate, so each access must say this.
    let is_coherent = qualifiers.keywords.any(Keywords::COHERENCE.with(Keyword::Volatile));
    if is_coherent && matches!(element, Type::Image(_)) {
        cx.use_vulkan_memory_model(span)
    } else {
        Ok(())
    }
}

pub(super) fn check_opaque_uniform(cx: &mut Context, variable: &Variable) -> Checked {
    let Variable { span, ty, ref qualifiers, .. } = *variable;
    if cx.contents(ty).any(Contents::SCALARS.or(Contents::ENCODED).or(Contents::REFERENCE)) {
        let report =
            Report::error(span, format!("Vulkan has no uniform {} outside a block", cx.shown(ty)));
        return Err(cx.report(
            report.help("put it in `uniform Name { ... };`, or in a `push_constant` block"),
        ));
    }
    let element = cx.module.types.innermost(ty);
    let image = if let Type::Image(image) = element { Some(image) } else { None };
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
        Type::Image(_) | Type::Sampler { .. } => require_binding(cx, variable),
        _ => Ok(()),
    }
}

fn check_format(cx: &mut Context, image: Image, qualifiers: &Qualifiers, span: Span) -> Checked {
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
