//! The modules that mirror the folders, and the index by which the macro finds any module.

use super::names::{self, Case};
use super::summary::{Kind, Listing};
use super::text::{block, file_stem, put, quoted};
use super::{File, program, shared};
use crate::Stage;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::fmt::Write;

/// What lies directly in one folder, each with the name of its module.
#[derive(Default)]
struct Folder<'a> {
    folders: Vec<(&'a str, String)>,
    /// Shaders before programs.
    listings: Vec<(&'a Listing<'a>, String)>,
}

/// The folders by their paths. The root's is empty.
struct Tree<'a>(BTreeMap<&'a str, Folder<'a>>);

/// The file for including one folder, while it is written.
struct Top<'a> {
    path: &'a str,
    source: String,
    /// The fingerprints of the types that its modules use.
    used: Vec<u64>,
}

pub(super) fn files(listings: &[Listing<'_>], types: &FxHashMap<u64, &str>) -> Vec<File> {
    let tree = Tree::new(listings);
    let (mut files, mut index) = (Vec::new(), String::new());
    for Listing { name, kind, stem, .. } in listings {
        let _ = write!(index, "{}{name}\0{stem}\0", if *kind == Kind::Shader { 's' } else { 'p' });
    }
    for (&path, folder) in &tree.0 {
        let (stem, mut top) =
            (file_stem('f', path), Top { path, source: String::new(), used: Vec::new() });
        let _ = write!(index, "f{path}\0{stem}\0");
        tree.write_items(&mut top, folder, 0);
        let mut seen = FxHashSet::default();
        let definitions = shared::types_module(
            top.used.iter().filter(|&&id| seen.insert(id)).map(|id| types[id]),
        );
        files.push(File::text(format!("{stem}.rs"), top.source + &definitions));
    }
    files.push(File::text("index".to_owned(), index));
    files
}

fn parent(path: &str) -> &str {
    &path[..(path.len() - names::file_name(path).len()).saturating_sub(1)]
}

impl Folder<'_> {
    fn name_modules(&mut self) {
        self.folders.sort_unstable();
        self.listings.sort_by_key(|(listing, _)| listing.order());
        let wish = |(listing, _): &(&Listing<'_>, String)| {
            let name = names::file_name(listing.name);
            match (listing.kind, name.strip_suffix(".glsl")) {
                (Kind::Shader, Some(short)) if Stage::from_file_name(name).is_some() => {
                    short.to_owned()
                }
                (Kind::Shader, _) => name.to_owned(),
                _ if self
                    .folders
                    .binary_search_by_key(&listing.name, |folder| folder.0)
                    .is_ok() =>
                {
                    format!("{name}_program")
                }
                _ => name.to_owned(),
            }
        };
        let folders = self.folders.iter().map(|folder| names::file_name(folder.0).to_owned());
        let wishes: Vec<String> = folders.chain(self.listings.iter().map(wish)).collect();
        let modules = self
            .folders
            .iter_mut()
            .map(|it| &mut it.1)
            .chain(self.listings.iter_mut().map(|it| &mut it.1));
        modules
            .zip(names::distinct(&wishes, Case::Snake, &[]))
            .for_each(|(module, name)| *module = name);
    }
}

impl<'a> Tree<'a> {
    fn new(listings: &'a [Listing<'a>]) -> Self {
        let mut tree = Self(BTreeMap::from([("", Folder::default())]));
        for listing in listings {
            tree.folder(parent(listing.name)).listings.push((listing, String::new()));
        }
        tree.0.values_mut().for_each(Folder::name_modules);
        tree
    }

    fn folder(&mut self, path: &'a str) -> &mut Folder<'a> {
        if !self.0.contains_key(path) {
            self.folder(parent(path)).folders.push((path, String::new()));
        }
        self.0.entry(path).or_default()
    }

    /// Writes the items of a folder that is `depth` below `top`.
    fn write_items(&self, top: &mut Top<'_>, folder: &Folder<'_>, depth: usize) {
        let (indent, imports) = ("    ".repeat(depth), shared::imports(depth + 1));
        for (path, module) in &folder.folders {
            put!(
                top.source,
                "{indent}/// The folder {}.\n{indent}pub mod {module} {{",
                quoted(path)
            );
            self.write_items(top, &self.0[path], depth + 1);
            put!(top.source, "{indent}}}");
        }
        for (listing, module) in &folder.listings {
            let name = quoted(listing.name);
            if listing.kind == Kind::Unrelated {
                let attributes = format!(
                    "/// The stages of {name} disagree.\n#[deprecated = {:?}]",
                    listing.failure
                );
                let body = imports.clone() + &program::stand_in(&listing.stages);
                top.source += &block(&format!("{attributes}\npub mod {module}"), &body);
            } else if let Some(routes) = self.routes(top.path, listing) {
                let what = if listing.kind == Kind::Shader { "shader" } else { "program" };
                let _ = write!(
                    top.source,
                    "{indent}/// The {what} {name}.\n{indent}pub mod {module} {{\n{indent}    {imports}"
                );
                for (route, (alias, _)) in routes.iter().zip(&listing.stages) {
                    put!(
                        top.source,
                        "{indent}    pub use {}{route} as {alias};",
                        "super::".repeat(depth + 1)
                    );
                }
                put!(
                    top.source,
                    "{indent}    include!(\"{}.items.rs\");\n{indent}}}",
                    listing.stem
                );
                top.used.extend_from_slice(&listing.types);
            }
        }
    }

    /// The path from `top` to the module of each stage. `None` for a listed program with a file outside `top`.
    fn routes(&self, top: &str, program: &Listing<'_>) -> Option<Vec<String>> {
        let route = |&(_, path): &(&str, &str)| {
            let mut folder = parent(path);
            let listings = &self.0[folder].listings;
            let position = listings.binary_search_by_key(&(false, path), |it| it.0.order()).ok()?;
            let mut route = listings[position].1.clone();
            while folder != top {
                let siblings = &self.0[parent(folder)].folders;
                let position = siblings.binary_search_by_key(&folder, |sibling| sibling.0).ok()?;
                (route, folder) = (format!("{}::{route}", siblings[position].1), parent(folder));
            }
            Some(route)
        };
        program.stages.iter().map(route).collect()
    }
}
