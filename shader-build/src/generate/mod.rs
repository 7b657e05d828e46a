//! Reflection to Rust source, with no I/O.
//!
//! The driver splits the shaders with [`link::units`](crate::link::units), calls [`unit`] for each unit in which
//! something changed, and then calls [`tree`] with the summaries of all units. Calls of `unit` are independent, so they
//! can run in parallel. The same input gives the same bytes.

use crate::link::{Program, Shader, Sources};

/// The folder under OUT_DIR that holds every generated file, and where `include_shader!` looks.
pub(crate) const FOLDER: &str = "shaders";

/// A file to write into [`FOLDER`]. No two calls for one tree give the same name.
pub(crate) struct File {
    /// ASCII letters, digits, `_`, `-` and `.`; there are no subfolders.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// What [`unit`] makes.
pub(crate) struct Generated {
    pub files: Vec<File>,
    /// All that [`tree`] needs of the unit, for the driver to keep as it is.
    pub summary: String,
}

/// Links one unit and generates its files. `shaders` are those of [`Unit::shaders`](crate::link::Unit), in that order
/// and as the compiler returned them.
///
/// This cannot fail: stages that disagree become a `compile_error!` in their program's file. `sources` is asked only
/// for the lines that such an error shows.
pub(crate) fn unit(shaders: Vec<Shader>, programs: &[Program], sources: Sources<'_>) -> Generated {
    let _ = (shaders, programs, sources);
    Generated { files: Vec::new(), summary: String::new() }
}

/// Generates the folders' modules and the macro's index from the summaries of all units, in the order of the units.
pub(crate) fn tree(summaries: &[&str]) -> Vec<File> {
    let _ = summaries;
    Vec::new()
}
