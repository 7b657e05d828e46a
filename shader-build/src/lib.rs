//! GLSL shaders for Rust programs, with nothing to install.

#![forbid(unsafe_code)]

mod builtins;
mod check;
mod compile;
mod diagnostic;
mod driver;
mod emit;
mod fold;
mod generate;
mod ir;
mod language;
mod layout;
mod legalize;
mod limits;
mod link;
mod names;
mod options;
mod preprocess;
pub mod reflect;
mod syntax;

pub use compile::{Compiled, compile};
pub use diagnostic::{Diagnostic, Error};
pub use driver::{Builder, SourceFiles, build};
pub use emit::disassemble;
pub use language::Stage;
pub use options::{BindingClass, Options, Target};
pub use preprocess::{Expanded, Include, IncludeRequest, expand};
