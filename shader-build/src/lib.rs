//! GLSL shaders for Rust programs, with nothing to install.
//!
//! As a build-dependency, this crate compiles every shader under `shaders/` to SPIR-V, and
//! generates the Rust that `include_shader!` of the shader-macros crate embeds. [`Builder`] and
//! `[package.metadata.shaders]` take settings.
//!
//! ```no_run
//! // In the `main` of build.rs:
//! shader_build::build();
//! ```
//!
//! As an ordinary dependency, it compiles files with [`SourceFiles`], and text with [`compile()`]:
//!
//! ```
//! use shader_build::{Include, Options, compile};
//!
//! let source = "#version 450
//!     #include <tint.glsl>
//!     layout(location = 0) out vec4 color;
//!     void main() { color = tint; }";
//! let tint = Include::new("tint.glsl", "layout(binding = 3) uniform Tint { vec4 tint; };");
//! let shader = compile("flat.frag", source, &Options::new(), |_request| Ok(tint.clone()))?;
//! assert_eq!(shader.reflection.resources[0].binding, 3);
//! # Ok::<(), shader_build::Error>(())
//! ```

#![deny(unsafe_code)]

mod check;
mod compile;
mod driver;
mod generate;
mod interface;
mod ir;
mod language;
mod legalize;
mod lower;
mod optimize;
mod options;
mod preprocess;
mod source;
mod spv;
mod syntax;

pub use compile::{Compiled, Expanded, Include, IncludeRequest, compile, expand};
#[doc(hidden)]
pub use driver::private as __private;
#[cfg(feature = "self-checks")]
#[doc(hidden)]
pub use driver::try_spirv;
pub use driver::{Builder, Overrides, SourceFiles, build};
pub use interface::reflect;
pub use language::Stage;
pub use legalize::BindingClass;
pub use options::{DebugInfo, Options, Target};
pub use source::diagnostic::{Diagnostic, Error};
pub use spv::disassemble;
