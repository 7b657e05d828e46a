//! What a caller can choose about one compilation.

use serde::{Deserialize, Serialize};

use crate::language::{Stage, Version};
use crate::legalize::BindingClass;

/// The environment that the SPIR-V is written for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// The lowest SPIR-V version that each shader needs.
    #[default]
    Auto,
    /// Vulkan 1.0, SPIR-V 1.0.
    Vulkan1_0,
    /// Vulkan 1.1, SPIR-V 1.3.
    Vulkan1_1,
    /// Vulkan 1.2, SPIR-V 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, SPIR-V 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, SPIR-V 1.6.
    Vulkan1_4,
    /// What wgpu's safe path accepts.
    Wgpu,
}

impl Target {
    pub(crate) const NAMES: [(&str, Self); 7] = [
        ("auto", Self::Auto),
        ("vulkan1.0", Self::Vulkan1_0),
        ("vulkan1.1", Self::Vulkan1_1),
        ("vulkan1.2", Self::Vulkan1_2),
        ("vulkan1.3", Self::Vulkan1_3),
        ("vulkan1.4", Self::Vulkan1_4),
        ("wgpu", Self::Wgpu),
    ];

    /// The target that settings and flags spell `auto`, `vulkan1.0` to `vulkan1.4`, or `wgpu`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|row| row.0 == name).map(|row| row.1)
    }
}

/// How much a module tells a debugger about its source.
#[derive(
    Clone, Copy, PartialEq, Eq, Hash, Debug, Default, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Nothing but names: `debug = false`.
    #[default]
    None,
    /// The source text and line numbers: `debug = true`.
    Lines,
    /// Also columns, functions, scopes, types and variables, as `NonSemantic.Shader.DebugInfo.100`:
    /// `debug = "full"`. For [`Target::Wgpu`] it is the same as `Lines`.
    Full,
}

impl DebugInfo {
    pub(crate) fn lines_if(debug: bool) -> Self {
        if debug { Self::Lines } else { Self::None }
    }
}

/// Settings for [`compile`](crate::compile()). The defaults are those of a build script.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) target: Target,
    pub(crate) spirv_minor: Option<u8>,
    pub(crate) stage: Option<Stage>,
    pub(crate) version: Option<Version>,
    /// The version of a shader that has no `#version` line.
    pub(crate) default_version: Option<Version>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) disabled_extensions: Vec<String>,
    pub(crate) auto_bindings: bool,
    pub(crate) auto_locations: bool,
    pub(crate) binding_bases: [u32; 5],
    pub(crate) debug: DebugInfo,
    pub(crate) optimize: bool,
    pub(crate) strip: bool,
    pub(crate) keep_names: bool,
    pub(crate) extra_warnings: bool,
    /// Whether the reflection is to have its annotations.
    pub(crate) annotate: bool,
    /// A SPIR-V capability whose first use is an error, which tells where that is.
    pub(crate) refused_capability: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::Auto,
            spirv_minor: None,
            stage: None,
            version: None,
            default_version: None,
            defines: Vec::new(),
            disabled_extensions: Vec::new(),
            auto_bindings: true,
            auto_locations: true,
            binding_bases: [0; 5],
            debug: DebugInfo::None,
            optimize: false,
            strip: false,
            keep_names: false,
            extra_warnings: true,
            // So that every test and mutant goes through that step.
            annotate: cfg!(feature = "self-checks"),
            refused_capability: None,
        }
    }
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the environment to write SPIR-V for.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Writes SPIR-V 1.`minor` (at most 1.6) in place of the target's own version.
    pub fn spirv_minor_version(self, minor: u8) -> Self {
        Self { spirv_minor: Some(minor.min(6)), ..self }
    }

    /// Sets the stage, which otherwise comes from `#pragma shader_stage` or the file name.
    pub fn stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Overrides the shader's `#version` line.
    pub fn glsl_version(self, number: u16, es: bool) -> Self {
        Self { version: Some(Version { number, es }), ..self }
    }

    /// Defines a macro, as `#define name value` would. Of two with one name, the later counts.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Treats an extension, such as `GL_EXT_bfloat16`, as unknown: its macro is not defined, and
    /// `#extension` cannot turn it on.
    pub fn disable_extension(mut self, name: impl Into<String>) -> Self {
        self.disabled_extensions.push(name.into());
        self
    }

    /// Whether a resource without a `binding` gets a free one (the default) or is an error.
    pub fn auto_bindings(self, auto_bindings: bool) -> Self {
        Self { auto_bindings, ..self }
    }

    /// Whether an input or output without a `location` gets a free one (the default) or is an
    /// error.
    pub fn auto_locations(self, auto_locations: bool) -> Self {
        Self { auto_locations, ..self }
    }

    /// Adds `base` to the binding numbers of one class of resources.
    pub fn binding_base(mut self, class: BindingClass, base: u32) -> Self {
        self.binding_bases[class as usize] = base;
        self
    }

    /// Embeds the source text and line numbers.
    pub fn debug(self, debug: bool) -> Self {
        self.debug_info(DebugInfo::lines_if(debug))
    }

    /// Sets how much debug information to write, in place of [`debug`](Self::debug).
    pub fn debug_info(self, debug: DebugInfo) -> Self {
        Self { debug, ..self }
    }

    /// Makes the module smaller, without changing what it computes or its reflection.
    pub fn optimize(self, optimize: bool) -> Self {
        Self { optimize, ..self }
    }

    /// Leaves out names, and resources that the entry point does not use.
    pub fn strip(self, strip: bool) -> Self {
        Self { strip, ..self }
    }

    /// Keeps the names in spite of [`strip`](Self::strip).
    pub fn keep_names(self, keep_names: bool) -> Self {
        Self { keep_names, ..self }
    }

    /// Whether to give the warnings that glslc does not give (the default). [`Target::Wgpu`] gives
    /// them in any case.
    pub fn extra_warnings(self, extra_warnings: bool) -> Self {
        Self { extra_warnings, ..self }
    }
}
