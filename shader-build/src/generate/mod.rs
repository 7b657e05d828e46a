//! Reflection to Rust source, with no I/O.
//!
//! The driver calls [`unit`] for each linked unit in which something changed, and then
//! [`folder_modules`] and [`folder_types()`] with the summaries of all units. Calls of `unit` are
//! independent, so they can run in parallel. The same input gives the same bytes.
//!
//! | File | Holds |
//! |---|---|
//! | `index` | The `STEM` of each shader, program and folder, which `include_shader!` looks up |
//! | `STEM.value.rs` | A shader as one expression |
//! | `STEM.rs` | The top of a module: its items, and the [`shared`] types that they use |
//! | `STEM.items.rs` | The items of a shader or program, for every module that has them |
//! | `STEM.types.rs` | The shared types of a folder, which its top includes |
//! | `STEM.N.spv` | The SPIR-V of a shader's variant `N` |
//! | `STEM.N.recipe`, `package.recipe` | What reloading needs. The driver writes them |
//!
//! Items use one name that their includer provides: `sm`, for the module with the shared types and
//! all that shader-macros has for generated code.

mod buffers;
mod catalog;
mod comments;
mod constants;
mod derives;
mod descriptors;
mod facts;
mod fields;
mod fingerprints;
mod folder_types;
mod folders;
mod mirror;
mod names;
mod own_types;
mod pipeline;
mod program;
mod sets;
mod settings;
mod shader;
mod shared;
mod summary;
mod text;
mod value;
mod values;
mod variants;
mod version;
mod vertex;

pub(crate) use folder_types::folder_types;
pub(crate) use folders::folder_modules;
pub(crate) use settings::Settings;
pub(crate) use summary::Summary;

use crate::interface::link::Linked;
use derives::Derives;
use own_types::OwnTypes;
use shared::Definitions;

/// The folder under OUT_DIR that holds every generated file, and where `include_shader!` looks.
pub(crate) const FOLDER: &str = "shaders";

/// The file with what reloading needs to know of the whole package.
pub(crate) const PACKAGE_RECIPE: &str = "package.recipe";

/// The file with what reloading needs to know of one variant of the shader at `path`.
pub(crate) fn recipe_file(path: &str, variant: usize) -> String {
    format!("{}.{variant}.recipe", text::file_stem('s', path))
}

/// The file that is the body of a shader's or a program's module.
pub(crate) fn module_file(name: &str, is_program: bool) -> String {
    format!("{}.rs", text::file_stem(if is_program { 'p' } else { 's' }, name))
}

/// A file to write into [`FOLDER`]. No two calls for one tree give the same name.
pub(crate) struct File {
    /// ASCII letters, digits, `_`, `-` and `.`; there are no subfolders.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    fn text(name: String, text: String) -> Self {
        Self { name, bytes: text.into_bytes() }
    }

    fn spirv(name: String, words: &[u32]) -> Self {
        // Unoptimised, this loop is several times as fast as `flat_map` over `to_le_bytes`.
        let mut bytes = vec![0; 4 * words.len()];
        let out = &mut bytes[..];
        let mut at = 0;
        while at < out.len() {
            [out[at], out[at + 1], out[at + 2], out[at + 3]] = words[at / 4].to_le_bytes();
            at += 4;
        }
        Self { name, bytes }
    }

    /// The file for including a shader or a program on its own. `modules` are a program's stages.
    fn top(stem: &str, modules: &str, definitions: &Definitions) -> Self {
        let imports = shared::import(0);
        let types = shared::types_module(definitions.values().map(String::as_str));
        let source = format!("{imports}include!(\"{stem}.items.rs\");\n\n{modules}{types}");
        Self::text(format!("{stem}.rs"), source)
    }
}

/// The [`Settings`], as the generator asks them.
struct Style<'a> {
    own_types: OwnTypes<'a>,
    derives: Derives<'a>,
}

/// What [`unit`] makes.
#[derive(Default)]
pub(crate) struct Generated {
    pub files: Vec<File>,
    pub summary: Summary,
}

/// Generates the files of one unit. Stages that disagree become a `compile_error!` in their
/// program's file.
pub(crate) fn unit(Linked { shaders, programs }: &Linked, settings: &Settings) -> Generated {
    let style =
        Style { own_types: OwnTypes(&settings.types), derives: Derives::new(&settings.derives) };
    let mut out = Generated::default();
    let types: Vec<_> =
        shaders.iter().map(|shader| shader::generate(shader, &style, &mut out)).collect();
    for program in programs {
        program::generate(program, shaders, &types, &style, &mut out);
    }
    out
}
