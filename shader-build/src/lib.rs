//! GLSL shaders for Rust programs, with nothing to install.

#![forbid(unsafe_code)]

mod compile;
mod diagnostic;
#[path = "emit/disassemble.rs"]
mod disassemble;
mod driver;
mod generate;
mod language;
mod limits;
mod link;
mod names;
mod options;
mod preprocess;
pub mod reflect;
mod syntax;

pub use compile::{Compiled, compile};
pub use diagnostic::{Diagnostic, Error};
pub use disassemble::disassemble;
pub use driver::{Builder, SourceFiles, build};
pub use language::Stage;
pub use options::{BindingClass, Options, Target};
pub use preprocess::{Expanded, Include, IncludeRequest, expand};
