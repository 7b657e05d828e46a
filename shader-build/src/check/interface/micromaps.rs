//! The execution mode by which a shader lets its ray queries use opacity micromaps.

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Intrinsic, IntrinsicOperand, Variable};
use crate::language::needs::Newer;
use crate::language::{Extension, Gate, IntrinsicKind, Storage, Type};

pub(crate) const EXTENSION: Extension = Extension::EXT_opacity_micromap_ray_query_mode;
/// The built-in constant that a shader may declare again, with another value.
pub(crate) const SWITCH: &str = "gl_EnableOpacityMicromapEXT";
/// `OpacityMicromapIdKHR`, which is newer than the crate `spirv`.
const MODE: u32 = 6031;

pub(super) fn declare_mode(cx: &mut Context) -> Checked {
    let module = &mut cx.module;
    let span = module[module.entry].span;
    let value = match module.globals.iter().find(|&&id| module.public_name(&module[id]) == SWITCH) {
        None => module.add_scalar(Type::BOOL, 0, span),
        Some(&id) => {
            match module[id] {
                // The default is the compiler's own where the shader has only given the id.
                Variable {
                    storage: Storage::Constant,
                    ty: Type::BOOL,
                    initializer: Some(default),
                    qualifiers,
                    span,
                    ..
                } if module[default].is_constant()
                    && (qualifiers.constant_id.is_none()
                        || module[default].span.start == span.start) =>
                {
                    module.add_use(id, span)
                }
                Variable { span, .. } => {
                    let fixed = format!("const bool {SWITCH} = true;");
                    let specialized = format!("layout(constant_id = N) {SWITCH};");
                    return cx.fail(span, format!("write `{fixed}` or `{specialized}`"));
                }
            }
        }
    };
    module.intrinsics.add(Intrinsic {
        capabilities: vec![Newer::RayTracingOpacityMicromapExecutionModeKHR as u32],
        extensions: vec!["SPV_KHR_opacity_micromap".into()],
        number: MODE,
        operands: vec![IntrinsicOperand::Value(value)],
        ..Intrinsic::new(IntrinsicKind::ModeOfIds, span)
    });
    cx.require(&Gate::ALWAYS.spirv(4), span, |_| format!("`{}`", EXTENSION.name()))
}
