//! Reflection to Rust source, with no I/O.
//!
//! The driver splits the shaders with `link::units`, links and calls [`unit`] for each unit in which something changed, and then
//! calls [`tree`] with the summaries of all units. Calls of `unit` are independent, so they can run in parallel. The
//! same input gives the same bytes.
//!
//! `include_shader!` includes `STEM.value.rs` for a value and `STEM.rs` for a module, and finds `STEM` in `index`.
//! The items of a shader or program are in `STEM.items.rs`, which every module that has them includes. They use two
//! names that the includer provides: `sm` for shader-macros, and `types` for the [`shared`] types.

mod buffers;
mod constants;
mod descriptors;
mod fields;
mod fingerprints;
mod folders;
mod module;
mod names;
mod pipeline;
mod program;
mod record;
mod sets;
mod shared;
mod summary;
mod text;
mod value;
mod variants;
mod vertex;

use crate::interface::link::{Linked, LinkedProgram, Shader};
use module::Module;
use shared::Definitions;
use summary::{Kind, Listing};
use text::{block, file_stem, quoted};

/// The folder under OUT_DIR that holds every generated file, and where `include_shader!` looks.
pub(crate) const FOLDER: &str = "shaders";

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
        let (out, mut at) = (&mut bytes[..], 0);
        while at < out.len() {
            [out[at], out[at + 1], out[at + 2], out[at + 3]] = words[at / 4].to_le_bytes();
            at += 4;
        }
        Self { name, bytes }
    }
}

/// What [`unit`] makes.
pub(crate) struct Generated {
    pub files: Vec<File>,
    /// All that [`tree`] needs of the unit, for the driver to keep as it is.
    pub summary: String,
}

/// Generates the files of one unit. Stages that disagree become a `compile_error!` in their
/// program's file.
pub(crate) fn unit(Linked { shaders, programs }: &Linked) -> Generated {
    let mut out = Generated { files: Vec::new(), summary: String::new() };
    let modules: Vec<Module> = shaders.iter().map(|shader| out.add_shader(shader)).collect();
    let mut definitions = Definitions::new();
    for program in programs {
        definitions.extend(out.add_program(program, shaders, &modules));
    }
    modules.into_iter().for_each(|module| definitions.extend(module.definitions));
    summary::write_types(&definitions, &mut out.summary);
    out
}

/// Generates the folders' modules and the macro's index from the summaries of all units, in the order of the units.
pub(crate) fn tree(summaries: &[&str]) -> Vec<File> {
    let (mut listings, mut types) = Default::default();
    for summary in summaries {
        summary::read(summary, &mut listings, &mut types);
    }
    folders::files(&listings, &types)
}

impl Generated {
    fn add_shader(&mut self, shader: &Shader) -> Module {
        let module = module::generate(shader, &mut self.files);
        let (name, types) = (shader.path.as_str(), module.definitions.keys().copied().collect());
        let stem = &file_stem('s', name);
        self.add_top(stem, "", &module.definitions);
        Listing { name, stem, types, kind: Kind::Shader, stages: Vec::new(), failure: "" }
            .write(&mut self.summary);
        module
    }

    /// Returns the types that the program and its stages use.
    fn add_program(
        &mut self,
        LinkedProgram { program, mismatches }: &LinkedProgram,
        shaders: &[Shader],
        modules: &[Module],
    ) -> Definitions {
        let (name, stem) = (program.name.as_str(), file_stem('p', &program.name));
        let named = program::stages(program, shaders);
        let stages: Vec<_> = named
            .iter()
            .map(|(index, name)| (&shaders[*index], name.as_str(), &modules[*index]))
            .collect();
        let mut definitions: Definitions =
            stages.iter().flat_map(|stage| stage.2.definitions.clone()).collect();
        let mut items = program::items(name, &stages, &mut definitions);
        let failure = if mismatches.is_empty() {
            String::new()
        } else {
            program::failure(program, mismatches)
        };
        if !failure.is_empty() {
            // From a file, because rustc would print a literal a second time, as the place of the error.
            items += &format!("\ncompile_error!(include_str!(\"{stem}.txt\"));\n");
            self.files.push(File::text(format!("{stem}.txt"), failure.clone()));
        }
        self.files.push(File::text(format!("{stem}.items.rs"), items));
        let stage_modules: String =
            stages.iter().map(|(shader, name, _)| stage_module(shader, name)).collect();
        self.add_top(&stem, &stage_modules, &definitions);
        let kind =
            if failure.is_empty() || program.listed { Kind::Program } else { Kind::Unrelated };
        let stages = stages.iter().map(|(shader, name, _)| (*name, shader.path.as_str())).collect();
        let types = definitions.keys().copied().collect();
        Listing { name, stem: &stem, types, kind, stages, failure: &failure }
            .write(&mut self.summary);
        definitions
    }

    /// The file for including a shader or a program on its own.
    fn add_top(&mut self, stem: &str, modules: &str, definitions: &Definitions) {
        let types = shared::types_module(definitions.values().map(String::as_str));
        let source =
            format!("{}include!(\"{stem}.items.rs\");\n\n{modules}{types}", shared::imports(0));
        self.files.push(File::text(format!("{stem}.rs"), source));
    }
}

fn stage_module(shader: &Shader, name: &str) -> String {
    let body =
        format!("{}include!(\"{}.items.rs\");", shared::imports(1), file_stem('s', &shader.path));
    block(&format!("/// The shader {}.\npub mod {name}", quoted(&shader.path)), &body) + "\n"
}
