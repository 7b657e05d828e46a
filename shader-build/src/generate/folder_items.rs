//! What a folder's module has besides the modules in it: `SHADERS` and `types`.

use std::collections::{BTreeMap, BTreeSet};

use super::shared::{self, Export};
use super::summary::Listing;
use super::text::{block, put};

/// A shader below the folder, with the Rust path from there to its module.
pub(super) type Routed<'a> = (String, &'a Listing);

/// `depth` is how far the folder lies below the top of the `include_shader!`.
pub(super) fn shaders(shaders: &[Routed<'_>], depth: usize) -> String {
    let mut list = String::new();
    for (route, listing) in shaders {
        if listing.variants.is_empty() {
            put!(list, "    self::{route}::SHADER,");
        }
        for variant in &listing.variants {
            put!(list, "    self::{route}::{variant}::SHADER,");
        }
    }
    format!(
        "/// Every shader in this folder and below it, in each of its variants.\n\
         pub const SHADERS: &[{}__macros::Shader] = &[\n{list}];\n",
        "super::".repeat(depth)
    )
}

/// A name that stands for two types is left out, so that none is taken for the other's layout.
pub(super) fn types(module: &str, shaders: &[Routed<'_>], depth: usize) -> String {
    let mut exports: BTreeMap<&str, &Export> = BTreeMap::new();
    let mut meanings: BTreeMap<&str, BTreeSet<u64>> = BTreeMap::new();
    for export in shaders.iter().flat_map(|(_, listing)| &listing.exports) {
        exports.insert(&export.name, export);
        // `LightStd140` is a `Light` too.
        for name in [&export.name, &export.defined_as] {
            meanings.entry(name).or_default().insert(export.id);
        }
    }
    let top = "super::".repeat(depth + 1);
    let mut head =
        "/// The blocks and structs of the shaders in this folder and below it.\n".to_owned();
    let mut body = String::new();
    let mut ambiguous = Vec::new();
    for (name, export) in exports {
        if meanings[name].len() > 1 {
            ambiguous.push(format!("`{name}`"));
        } else {
            let path = format!("{top}__types::{}", shared::module_name(export.id));
            body += &export.reexport_from(&path);
        }
    }
    if !ambiguous.is_empty() {
        put!(head, "///\n/// These differ from shader to shader: {}.", ambiguous.join(", "));
    }
    block(&format!("{head}pub mod {module}"), &body)
}
