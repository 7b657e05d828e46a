//! The module `__types` of a folder: all that its Rust has of the shaders' types.
//!
//! It is a file of its own, so that an edit of a shader's types writes one file for each folder
//! above the shader, and no other folder's.

use std::collections::{BTreeMap, BTreeSet};

use super::shared::{self, Export};
use super::summary::{self, Types};
use super::text::{file_stem, fingerprint, put};
use super::{File, names};
use crate::source::Order;

/// The files of the folders that hold one of the `changed` units, and of the root. Both lists have
/// the types of a [`Summary`](super::Summary) for each unit.
pub(crate) fn folder_types(all: &[&[u8]], changed: &[&[u8]]) -> Vec<File> {
    let mut all: Vec<Types<'_>> = summary::decode(all);
    all.order_by_key(|types| types.folder);
    let mut tops = BTreeSet::from([""]);
    for Types { folder, .. } in summary::decode(changed) {
        tops.extend(folders_above(folder));
    }
    let file = |top: &str| {
        // `a-b` stands between `a` and `a/b`.
        let start = all.partition_point(|types| types.folder < top);
        let namesakes = all[start..].iter().take_while(|types| types.folder.starts_with(top));
        let is_below = |types: &&Types<'_>| folders_above(types.folder).any(|it| it == top);
        File::text(file_name(top), source(top, &Vec::from_iter(namesakes.filter(is_below))))
    };
    tops.into_iter().map(file).collect()
}

pub(super) fn file_name(folder: &str) -> String {
    file_stem('f', folder) + ".types.rs"
}

/// The module in `__types` that the folder's module has as `types`.
pub(super) fn module_name(folder: &str) -> String {
    format!("f{:016x}", fingerprint(folder))
}

/// The folder itself first, and the root last.
fn folders_above(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| names::parent(it)))
}

fn source(top: &str, below: &[&Types<'_>]) -> String {
    let mut definitions = BTreeMap::new();
    let mut folders: BTreeMap<&str, Vec<&Export>> = BTreeMap::from([(top, Vec::new())]);
    for types in below {
        shared::merge(&mut definitions, types.definitions());
        for folder in folders_above(types.folder).take_while(|it| it.len() >= top.len()) {
            folders.entry(folder).or_default().extend(&types.exports);
        }
    }
    let modules = Vec::from_iter(folders.iter().map(|(folder, exports)| module(folder, exports)));
    shared::types_module(definitions.into_values().chain(modules.iter().map(String::as_str)))
}

/// A name that stands for two types is left out, so that none is taken for the other's layout.
fn module(folder: &str, exports: &[&Export]) -> String {
    let mut names: BTreeMap<&str, Meaning<'_>> = BTreeMap::new();
    for &export in exports {
        let first = Meaning { id: export.id, is_ambiguous: false, export: None };
        let meaning = names.entry(&export.name).or_insert(first);
        meaning.is_ambiguous |= meaning.id != export.id;
        meaning.export = Some(export);
        // `LightStd140` is a `Light` too.
        if export.defined_as != export.name {
            let meaning = names.entry(&export.defined_as).or_insert(first);
            meaning.is_ambiguous |= meaning.id != export.id;
        }
    }
    let mut body = String::new();
    let mut ambiguous = Vec::new();
    for (name, Meaning { is_ambiguous, export, .. }) in names {
        match export {
            Some(_) if is_ambiguous => ambiguous.push(format!("`{name}`")),
            Some(export) => body += &export.reexport_from("super"),
            None => {}
        }
    }
    let mut out =
        "/// The blocks and structs of the shaders in this folder and below it.\n".to_owned();
    if !ambiguous.is_empty() {
        put!(out, "///\n/// These differ from shader to shader: {}.", ambiguous.join(", "));
    }
    put!(out, "pub mod {} {{\n{body}}}", module_name(folder));
    out
}

/// What a name stands for in the shaders below a folder.
#[derive(Clone, Copy)]
struct Meaning<'a> {
    /// The first type that has the name.
    id: u64,
    is_ambiguous: bool,
    /// `None` if the name is only that of a definition.
    export: Option<&'a Export>,
}
