//! A compiled shader, and a program of several.

use crate::{Binding, SpecConstant, Stage, Stages, Varying};
use core::ffi::CStr;
use core::fmt;

/// A SPIR-V module and everything that it declares. Lists are in the order of declaration.
///
/// ```
/// fn describe(shader: &shader_macros::Shader) {
///     for binding in shader.bindings.iter().filter(|binding| binding.used) {
///         let shader_macros::Binding { name, set, binding, kind, .. } = binding;
///         println!("{name}: set {set}, binding {binding}, {kind:?}");
///     }
/// }
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Shader {
    /// The file's path, relative to the shader root.
    pub path: &'static str,
    /// The stage that it runs in.
    pub stage: Stage,
    /// The SPIR-V module.
    pub words: &'static [u32],
    /// The name of the entry point.
    pub entry_point: &'static CStr,
    /// Everything that is bound through a descriptor set.
    pub bindings: &'static [Binding],
    /// The stage's inputs, without built-in ones.
    pub inputs: &'static [Varying],
    /// The stage's outputs, without built-in ones.
    pub outputs: &'static [Varying],
    /// The bytes that the push-constant block covers.
    pub push_constants: Option<PushConstantRange>,
    /// The specialization constants.
    pub spec_constants: &'static [SpecConstant],
    /// The workgroup size of a compute, task or mesh shader, with the default specialization
    /// constants.
    pub workgroup_size: Option<[u32; 3]>,
    /// The SPIR-V version, as major and minor.
    pub spirv_version: (u8, u8),
    /// The SPIR-V capabilities that the module declares, by their names in the specification.
    pub capabilities: &'static [&'static str],
    /// The SPIR-V extensions that the module declares.
    pub extensions: &'static [&'static str],
    /// Whether it has a block with the `scalar` layout, for which Vulkan has a device feature but
    /// no capability.
    pub scalar_blocks: bool,
    /// Likewise, whether it has a uniform block with the `std430` layout.
    pub std430_uniforms: bool,
    #[cfg(feature = "reload")]
    pub(crate) provenance: crate::reload::Provenance,
}

impl Shader {
    /// The SPIR-V module as bytes.
    pub fn bytes(&self) -> &'static [u8] {
        bytemuck::cast_slice(self.words)
    }

    #[doc(hidden)]
    pub const fn new(
        path: &'static str,
        stage: Stage,
        words: &'static [u32],
        spirv_version: (u8, u8),
    ) -> Self {
        Self {
            path,
            stage,
            words,
            entry_point: c"main",
            bindings: &[],
            inputs: &[],
            outputs: &[],
            push_constants: None,
            spec_constants: &[],
            workgroup_size: None,
            spirv_version,
            capabilities: &["Shader"],
            extensions: &[],
            scalar_blocks: false,
            std430_uniforms: false,
            #[cfg(feature = "reload")]
            provenance: crate::reload::Provenance::UNKNOWN,
        }
    }

    #[cfg(not(feature = "reload"))]
    #[doc(hidden)]
    pub const fn with_recipe(self, (): ()) -> Self {
        self
    }
}

/// Generated code can have no literal for a `CStr`, since edition 2018 has none.
const fn until_nul(text: &str) -> &CStr {
    match CStr::from_bytes_until_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("the generator ends the text with a NUL"),
    }
}

setters!(Shader {
    with_entry_point(entry_point: &'static str) = until_nul(entry_point);
    with_bindings(bindings: &'static [Binding]) = bindings;
    with_inputs(inputs: &'static [Varying]) = inputs;
    with_outputs(outputs: &'static [Varying]) = outputs;
    with_push_constants(push_constants: PushConstantRange) = Some(push_constants);
    with_spec_constants(spec_constants: &'static [SpecConstant]) = spec_constants;
    with_workgroup_size(workgroup_size: [u32; 3]) = Some(workgroup_size);
    with_capabilities(capabilities: &'static [&'static str]) = capabilities;
    with_extensions(extensions: &'static [&'static str]) = extensions;
    with_scalar_blocks(scalar_blocks: bool) = scalar_blocks;
    with_std430_uniforms(std430_uniforms: bool) = std430_uniforms;
});

/// Counts the words instead of listing thousands of them.
impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader")
            .field("path", &self.path)
            .field("stage", &self.stage)
            .field("words", &format_args!("[{} words]", self.words.len()))
            .field("entry_point", &self.entry_point)
            .field("bindings", &self.bindings)
            .field("inputs", &self.inputs)
            .field("outputs", &self.outputs)
            .field("push_constants", &self.push_constants)
            .field("spec_constants", &self.spec_constants)
            .field("workgroup_size", &self.workgroup_size)
            .field("spirv_version", &self.spirv_version)
            .field("capabilities", &self.capabilities)
            .field("extensions", &self.extensions)
            .field("scalar_blocks", &self.scalar_blocks)
            .field("std430_uniforms", &self.std430_uniforms)
            .finish()
    }
}

/// The bytes of push-constant memory that some stages read: a `VkPushConstantRange`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct PushConstantRange {
    /// The stages that declare it.
    pub stages: Stages,
    /// The offset of the block's first member, where the block's Rust type starts too.
    pub offset: u32,
    /// The bytes from there to the end of the last member, rounded up to a multiple of 4: the size
    /// of the Rust type.
    pub size: u32,
}

#[doc(hidden)]
impl PushConstantRange {
    pub const fn new(stages: Stages, offset: u32, size: u32) -> Self {
        Self { stages, offset, size }
    }
}

/// Shaders that were checked against each other, and the pipeline layout that they need.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The name that `include_shader!` knows it by.
    pub name: &'static str,
    /// Its shaders, in pipeline order.
    pub shaders: &'static [Shader],
    /// A layout for each set from 0 to the highest, so that a set's number is its index.
    pub sets: &'static [SetLayout],
    /// The push-constant ranges. No stage is in two of them.
    pub push_constant_ranges: &'static [PushConstantRange],
}

#[doc(hidden)]
impl Program {
    pub const fn new(
        name: &'static str,
        shaders: &'static [Shader],
        sets: &'static [SetLayout],
        push_constant_ranges: &'static [PushConstantRange],
    ) -> Self {
        Self { name, shaders, sets, push_constant_ranges }
    }
}

/// One descriptor set of a [`Program`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct SetLayout {
    /// The set's number.
    pub set: u32,
    /// One entry for each binding number, ascending, with the stages of all the shaders that
    /// declare it.
    pub bindings: &'static [Binding],
}

#[doc(hidden)]
impl SetLayout {
    pub const fn new(set: u32, bindings: &'static [Binding]) -> Self {
        Self { set, bindings }
    }
}
