//! The names that the shader's author wrote, without what a compiler added to them.

use spirv::{Op, SourceLanguage};

use crate::spv::read::{ForeignModule, Subject};

/// The numbers of two tools in the registry of SPIR-V. They outlast the removal of `OpSource`.
const DXC: u32 = 14;
const SLANG: u32 = 40;
/// Slang declares a struct once for each layout, under these endings.
const SLANG_LAYOUTS: [&str; 6] = ["_std140", "_std430", "_natural", "_scalar", "_default", "_c"];

/// The languages whose compilers have habits that matter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Hlsl,
    Slang,
    Other,
}

pub(super) struct Names<'a> {
    module: &'a ForeignModule<'a>,
    pub language: Language,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a ForeignModule<'a>) -> Self {
        let source = module.globals().iter().find(|it| it.op == Some(Op::Source));
        let source = source.and_then(|it| SourceLanguage::from_u32(it.operands[0]));
        let language = match (module.generator, source) {
            (SLANG, _) | (_, Some(SourceLanguage::Slang)) => Language::Slang,
            (DXC, _) | (_, Some(SourceLanguage::HLSL)) => Language::Hlsl,
            _ => Language::Other,
        };
        Self { module, language }
    }

    /// Of a member or a constant.
    pub fn plain(&self, subject: impl Into<Subject>) -> Option<String> {
        tidy(&self.module.name(subject)?)
    }

    pub fn variable(&self, id: u32) -> Option<String> {
        let name = self.module.name(id)?;
        match name.strip_prefix("counter.var.") {
            Some(buffer) => tidy(&format!("{buffer}_counter")),
            None => tidy(&name),
        }
    }

    /// HLSL and Slang pass inputs and outputs in structs. DXC names each after its semantic, as in
    /// `in.var.NORMAL0`, and Slang by the path from its parameter, as in `input.normal`.
    pub fn varying(&self, id: u32) -> Option<String> {
        let name = self.module.name(id)?;
        let semantic = name.strip_prefix("in.var.").or(name.strip_prefix("out.var."));
        match (semantic, name.split_once('.')) {
            _ if self.language == Language::Other => tidy(&name),
            (Some(own), _) | (None, Some((_, own))) => tidy(own),
            (None, None) if name.contains("entryPoint") => Some("output".to_owned()),
            (None, None) => tidy(&name),
        }
    }

    /// Leaves out modules, namespaces and generic arguments, and DXC's `type.ConstantBuffer.`.
    pub fn structure(&self, id: u32) -> Option<String> {
        let name = self.module.name(id)?;
        let mut name = name.split('<').next()?.rsplit(['.', ':']).next()?;
        if self.language == Language::Slang {
            name = SLANG_LAYOUTS.iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
        }
        tidy(name)
    }

    /// Whether it is the block of a `StructuredBuffer<T>` or its like, whose name says nothing of
    /// the shader.
    pub fn is_structured_buffer(&self, id: u32) -> bool {
        self.language != Language::Other
            && self.module.name(id).is_some_and(|name| {
                name.contains("StructuredBuffer") || name.contains("ByteAddressBuffer")
            })
    }

    /// Whether it is a struct that Slang puts around a matrix or an array to give that a layout.
    pub fn is_slang_wrapper(&self, id: u32, start: &str) -> bool {
        self.language == Language::Slang
            && self.module.name(id).is_some_and(|name| name.starts_with(start))
    }

    /// Whether it is a block that the author wrote no type for: a `cbuffer`, the parameters of an
    /// entry point in Slang, or the nameless one in which rust-gpu and naga put each buffer.
    pub fn is_implied_block(&self, id: u32) -> bool {
        let Some(name) = self.module.name(id) else { return true };
        match self.language {
            Language::Hlsl => name.strip_prefix("type.").is_some_and(|rest| !rest.contains('.')),
            Language::Slang => name.starts_with("EntryPointParams"),
            Language::Other => false,
        }
    }
}

/// The generator copies names into comments, as it can those of GLSL.
fn tidy(name: &str) -> Option<String> {
    let tidy = name.replace(|c: char| !c.is_alphanumeric() && c != '_' && c != '.', "_");
    (!tidy.is_empty()).then_some(tidy)
}
