//! [`include_shader!`], and the types that describe what it embeds.
//!
//! The shaders themselves are compiled by the `shader-build` crate, from build.rs:
//!
//! ```text
//! fn main() { shader_build::build(); }
//! ```
//!
//! This crate needs neither `std` nor an allocator. Its features `glam` and `mint` let those
//! crates' vectors and matrices go in and out of buffers, through [`MathType`].
//!
//! The features `ash`, `vulkano` and `wgpu` turn shaders into what those libraries take: modules,
//! layouts, vertex input and a typed struct for each descriptor set. They add `PipelineLayout`,
//! `VertexBuffer`, and methods whose names start with the library's. They need an allocator.
//!
//! The features mean ash 0.38, vulkano 0.35, wgpu 31 and glam 0.34 for good. A later major version
//! of one of those will get a feature of its own.
//!
//! The feature `inline` makes [`inline_shader!`] work. The feature `reload` adds the module of that
//! name, which needs `std`.

#![no_std]

/// Gives a `#[non_exhaustive]` struct the `const` setters by which generated code fills it.
macro_rules! setters {
    ($owner:ty { $($setter:ident($field:ident: $ty:ty) = $value:expr;)* }) => {
        #[doc(hidden)]
        impl $owner {
            $(pub const fn $setter(mut self, $field: $ty) -> Self {
                self.$field = $value;
                self
            })*
        }
    };
}

/// Declares an enum that shader-build has too, with the list by which a test compares the two.
macro_rules! mirrored {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($(#[$doc:meta])* $variant:ident $(= $value:literal)?,)* }
    ) => {
        $(#[$attribute])*
        pub enum $name { $($(#[$doc])* $variant $(= $value)?,)* }

        #[doc(hidden)]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

#[cfg(any(feature = "ash", feature = "vulkano", feature = "wgpu"))]
extern crate alloc;
#[cfg(feature = "reload")]
extern crate std;

#[cfg(any(feature = "ash", feature = "vulkano", feature = "wgpu"))]
mod adapters;
#[cfg(feature = "ash")]
pub mod ash;
mod binding;
mod buffer;
#[cfg(feature = "reload")]
pub mod reload;
mod shader;
mod specialization;
mod stage;
mod varying;
#[cfg(feature = "vulkano")]
mod vulkano;
#[cfg(feature = "wgpu")]
pub mod wgpu;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(any(feature = "ash", feature = "vulkano", feature = "wgpu"))]
pub use adapters::{PipelineLayout, VertexBuffer, VertexFormat};
pub use binding::{Access, Binding, BindingKind, Dimension, Image, Sizing};
pub use buffer::{DeviceAddress, F16, Field, MathType, Padded, PaddedMut, RuntimeArray, layout};
/// Turns generated types into bytes and back: `bytemuck::bytes_of(&camera)`.
pub use bytemuck;
pub use shader::{Program, PushConstantRange, SetLayout, Shader};
pub use specialization::{SpecConstant, SpecEntry};
pub use stage::{Stage, Stages};
pub use varying::{Format, Scalar, Varying, VertexAttribute};

/// Embeds a shader that build.rs compiled. The path is relative to the shader root, `shaders/` by
/// default.
///
/// ```text
/// const BLUR: Shader = include_shader!("post/blur.comp"); // a `Shader` value
/// include_shader!(pub mod lit = "lit.frag");              // one shader, as a module
/// include_shader!(pub mod scene = "scene");               // a program: scene.vert and scene.frag
/// include_shader!(pub mod shaders = ".");                 // a folder: shaders::post::blur_comp
/// ```
///
/// A shader's module has:
///
/// | Item | What it is |
/// |---|---|
/// | `WORDS`, `SHADER` | The SPIR-V, and the [`Shader`] |
/// | `BINDINGS` | A [`Binding`] for each resource: `lit::BINDINGS.albedo_map.set` |
/// | `INPUTS`, `OUTPUTS` | A [`Varying`] for each input and output: `lit::INPUTS.uv.location` |
/// | a type for each block and struct | [`bytemuck::Pod`], in the GPU's layout; see [`Padded`] |
/// | a constant for each global `const` and numeric macro | `lit::MAX_LIGHTS` |
/// | `PUSH_CONSTANT_RANGE`, `WORKGROUP_SIZE` | Constants, where the shader has them |
/// | `SpecConstants`, `Vertex`, `Variant` | Types, where the shader has them |
///
/// A program's module has a module for each stage, their types, one merged `BINDINGS`, and
/// `PROGRAM` (a [`Program`]) with its parts `SETS` and `PUSH_CONSTANT_RANGES`. Including a program
/// whose stages disagree is an error.
#[macro_export]
macro_rules! include_shader {
    ($path:literal $(,)?) => {{
        use $crate::__private as sm;
        const SHADER: sm::Shader = sm::include_generated!(value $path);
        SHADER
    }};
    ($(#[$attribute:meta])* $visibility:vis mod $name:ident = $path:literal $(;)?) => {
        $(#[$attribute])*
        #[allow(dead_code, unused_imports, unreachable_pub)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        $visibility mod $name {
            #![doc = "Generated from GLSL by shader-build."]
            use $crate::__private as __macros;
            $crate::__private::include_generated! { module $path }
        }
    };
}

/// Compiles GLSL that stands in a Rust file, with the feature `inline`. It needs no build.rs.
///
/// ```text
/// inline_shader!(pub mod fs { frag: r"#version 450 ..." });      // a shader's module
/// inline_shader!(mod pair { vert: r"...", frag: r"..." });       // a program's
/// ```
///
/// The module has the items that [`include_shader!`] gives. The settings in Cargo.toml apply, and
/// `#include` looks beside the Rust file, in the include folders and in the shader root.
#[macro_export]
macro_rules! inline_shader {
    (
        $(#[$attribute:meta])*
        $visibility:vis mod $name:ident { $($stage:ident: $source:literal),+ $(,)? } $(;)?
    ) => {
        $(#[$attribute])*
        #[allow(dead_code, unused_imports, unreachable_pub, unexpected_cfgs)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        $visibility mod $name {
            #![doc = "Generated from GLSL by shader-build."]
            use $crate::__private as __macros;
            $crate::__private::inline_module! { $name $($stage $source)+ }
        }
    };
}
