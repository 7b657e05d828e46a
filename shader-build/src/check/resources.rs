//! What a variable that is bound to a descriptor may be.

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::EXT_shader_image_load_formatted;
use crate::language::Gate;
use crate::source::diagnostic::{Report, Span};

impl Checker<'_> {
    pub(super) fn require_binding(&mut self, variable: &Variable) -> Checked {
        if variable.qualifiers.binding.is_some() || self.settings.auto_bindings {
            return Ok(());
        }
        let report = Report::error(
            variable.span,
            format!("`{}` needs `layout(binding = N)`", self.module.public_name(variable)),
        );
        Err(self.report(report.help("or let the compiler choose, with -fauto-bind-uniforms")))
    }

    pub(super) fn check_opaque_uniform(&mut self, variable: &Variable) -> Checked {
        let Variable { span, ty, ref qualifiers, .. } = *variable;
        if self.contents(ty).any(Contents::SCALARS.or(Contents::REFERENCE)) {
            let report = Report::error(
                span,
                format!("Vulkan has no uniform {} outside a block", self.shown(ty)),
            );
            return Err(self.report(
                report.help("put it in `uniform Name { ... };`, or in a `push_constant` block"),
            ));
        }
        let element = self.module.types.innermost(ty);
        let image = if let Type::Image(image) = element { Some(image) } else { None };
        let is_subpass = image.is_some_and(|image| image.class == ImageClass::Subpass);
        match qualifiers.input_attachment_index {
            None => self.refuse(
                is_subpass,
                span,
                "a subpass input needs `layout(input_attachment_index = N)`",
            )?,
            Some(_) => self.refuse(
                !is_subpass,
                span,
                "only a subpass input has an `input_attachment_index`",
            )?,
        }
        match image {
            Some(image @ Image { class: ImageClass::Storage, .. }) => {
                self.check_format(image, qualifiers, span)?
            }
            _ => self.refuse(qualifiers.format.is_some(), span, "only an image has a format")?,
        }
        let is_flattened = self.module.types.depth(ty) > 1;
        let has_fixed_size = !self.contents(ty).any(Contents::SPECIALIZED);
        let is_uncountable = is_flattened && !has_fixed_size;
        self.refuse(
            is_uncountable,
            span,
            "nested opaque arrays cannot be sized by specialization constants",
        )?;
        /// Each opaque member becomes a variable, and SPIR-V has a limit on those.
        const MAX_LEAVES: u32 = 65_535;
        if self.module.types.opaque_leaves(ty) > MAX_LEAVES {
            return self.fail(
                span,
                format!("the struct has more opaque members than the limit of {MAX_LEAVES}"),
            );
        }
        match element {
            Type::Image(_) | Type::Sampler { .. } => self.require_binding(variable),
            _ => Ok(()),
        }
    }

    fn check_format(&mut self, image: Image, qualifiers: &Qualifiers, span: Span) -> Checked {
        let (is_read, is_written) =
            (!qualifiers.has(Keyword::WriteOnly), !qualifiers.has(Keyword::ReadOnly));
        match qualifiers.format {
            Some(format) if format.scalar != image.scalar => self.fail(
                span,
                format!(
                    "the format `{}` does not suit {}",
                    format.name,
                    self.shown(Type::Image(image))
                ),
            ),
            Some(format) => {
                let is_limited = self.dialect.version.es && !format.is_atomic();
                let is_both = is_limited && is_read && is_written;
                self.refuse(
                    is_both,
                    span,
                    "in GLSL ES an image of this format must be `readonly` or `writeonly`",
                )
            }
            None if is_read => {
                let what =
                    |_: &Self| "an image with no format qualifier that is not `writeonly`".into();
                self.require(&Gate::extension(&[EXT_shader_image_load_formatted]), span, what)
            }
            None => Ok(()),
        }
    }
}
