//! The modules that mirror the folders, and the index by which the macro finds any module.
//!
//! Any folder can be included, so each has a file with all that lies below it. In there a program's
//! stages are aliases of the shaders' own modules, so that each shader is embedded once.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::folder_items::{self, Routed};
use super::names::{self, Case};
use super::summary::{Kind, Listing, Summary};
use super::text::{block, file_stem, put, quoted};
use super::{File, program, shared};
use crate::language::Stage;

pub(super) fn files(summaries: &[&Summary]) -> Vec<File> {
    let listings = || summaries.iter().flat_map(|summary| &summary.listings);
    let mut definitions = BTreeMap::new();
    let all = summaries.iter().flat_map(|summary| &summary.definitions);
    shared::merge(&mut definitions, all.map(|(&id, source)| (id, source)));
    let tree = Tree::new(listings());
    let mut files = Vec::new();
    let mut index = String::new();
    for Listing { name, kind, stem, .. } in listings() {
        add_to_index(&mut index, if *kind == Kind::Shader { 's' } else { 'p' }, name, stem);
    }
    for (&path, folder) in &tree.folders {
        let stem = file_stem('f', path);
        add_to_index(&mut index, 'f', path, &stem);
        let mut writer =
            FolderWriter { tree: &tree, top: path, source: String::new(), types: Vec::new() };
        writer.write_folder(folder, 0);
        let mut seen = FxHashSet::default();
        let used = writer.types.iter().filter(|&id| seen.insert(id));
        let types = shared::types_module(used.map(|id| definitions[id].as_str()));
        files.push(File::text(format!("{stem}.rs"), writer.source + &types));
    }
    files.push(File::text("index".to_owned(), index));
    files
}

/// The format is described where it is read, in shader-macros-proc.
fn add_to_index(index: &mut String, kind: char, name: &str, stem: &str) {
    let _ = write!(index, "{kind}{}\0{stem}\0", name.replace('\0', "\u{fffd}"));
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders by their paths. The root's is empty.
struct Tree<'a> {
    folders: BTreeMap<&'a str, Folder<'a>>,
}

/// What lies directly in one folder, each sorted by its path.
#[derive(Default)]
struct Folder<'a> {
    folders: Vec<Child<&'a str>>,
    shaders: Vec<Child<&'a Listing>>,
    programs: Vec<Child<&'a Listing>>,
    /// The name of the module `types`, which gives way to all of those.
    types: String,
}

struct Child<T> {
    item: T,
    /// The name of its module.
    module: String,
}

impl<T> Child<T> {
    fn unnamed(item: T) -> Self {
        Self { item, module: String::new() }
    }
}

impl<'a> Tree<'a> {
    fn new(listings: impl Iterator<Item = &'a Listing>) -> Self {
        let mut tree = Self { folders: BTreeMap::from([("", Folder::default())]) };
        for listing in listings {
            let Folder { shaders, programs, .. } = tree.folder(parent(&listing.name));
            let list = if listing.kind == Kind::Shader { shaders } else { programs };
            list.push(Child::unnamed(listing));
        }
        tree.folders.values_mut().for_each(Folder::sort_and_name);
        tree
    }

    /// Adds the folder and those above it, unless they are there.
    fn folder(&mut self, path: &'a str) -> &mut Folder<'a> {
        if !self.folders.contains_key(path) {
            self.folder(parent(path)).folders.push(Child::unnamed(path));
        }
        self.folders.entry(path).or_default()
    }

    /// The Rust path from the module of the folder `top` to a shader's, if that lies below it.
    fn route(&self, top: &str, shader: &str) -> Option<String> {
        let mut folder = parent(shader);
        let shaders = &self.folders[folder].shaders;
        let position = shaders.binary_search_by_key(&shader, |child| &child.item.name).ok()?;
        let mut route = shaders[position].module.clone();
        while folder != top {
            let module = &self.folders[parent(folder)].subfolder(folder)?.module;
            route = format!("{module}::{route}");
            folder = parent(folder);
        }
        Some(route)
    }
}

impl<'a> Folder<'a> {
    fn subfolder(&self, path: &str) -> Option<&Child<&'a str>> {
        let position = self.folders.binary_search_by_key(&path, |child| child.item).ok()?;
        Some(&self.folders[position])
    }

    fn sort_and_name(&mut self) {
        self.folders.sort_unstable_by_key(|child| child.item);
        self.shaders.sort_by_key(|child| &child.item.name);
        self.programs.sort_by_key(|child| &child.item.name);
        let mut wishes: Vec<String> = Vec::new();
        wishes.extend(self.folders.iter().map(|child| names::file_name(child.item).to_owned()));
        for Child { item, .. } in &self.shaders {
            let name = names::file_name(&item.name);
            let short =
                name.strip_suffix(".glsl").filter(|_| Stage::from_file_name(name).is_some());
            wishes.push(short.unwrap_or(name).to_owned());
        }
        for Child { item, .. } in &self.programs {
            let suffix = if self.subfolder(&item.name).is_some() { "_program" } else { "" };
            wishes.push([names::file_name(&item.name), suffix].concat());
        }
        let names = names::distinct(&wishes, Case::Snake, &[]);
        let taken = Vec::from_iter(names.iter().map(String::as_str));
        self.types = names::distinct(&["types"], Case::Snake, &taken).concat();
        let of_folders = self.folders.iter_mut().map(|child| &mut child.module);
        let listings = self.shaders.iter_mut().chain(&mut self.programs);
        let modules = of_folders.chain(listings.map(|child| &mut child.module));
        for (module, name) in modules.zip(names) {
            *module = name;
        }
    }
}

/// Writes the file for including one folder.
struct FolderWriter<'a> {
    tree: &'a Tree<'a>,
    /// The path of that folder.
    top: &'a str,
    source: String,
    /// The fingerprints of the types that its modules use.
    types: Vec<u64>,
}

impl<'a> FolderWriter<'a> {
    /// Writes the items of a folder that is `depth` below the top, and gives the shaders below it.
    fn write_folder(&mut self, folder: &Folder<'a>, depth: usize) -> Vec<Routed<'a>> {
        let indent = "    ".repeat(depth);
        let mut shaders =
            Vec::from_iter(folder.shaders.iter().map(|it| (it.module.clone(), it.item)));
        for Child { item: path, module } in &folder.folders {
            put!(self.source, "{indent}/// The folder {}.", quoted(path));
            put!(self.source, "{indent}pub mod {module} {{");
            let inner = self.write_folder(&self.tree.folders[path], depth + 1);
            shaders.extend(inner.into_iter().map(|(route, it)| (format!("{module}::{route}"), it)));
            put!(self.source, "{indent}}}");
        }
        for Child { item: listing, module } in folder.shaders.iter().chain(&folder.programs) {
            match &listing.kind {
                Kind::Shader => self.write_module("shader", listing, module, depth),
                Kind::Program => self.write_module("program", listing, module, depth),
                // Deprecated, so that rustc shows the reason beside any use of it.
                Kind::Unrelated(failure) => {
                    let head = format!(
                        "/// The stages of {} disagree.\n#[deprecated = {failure:?}]\n\
                         pub mod {module}",
                        quoted(&listing.name)
                    );
                    let body = shared::imports(depth + 1) + &program::stand_in(&listing.stages);
                    self.source += &block(&head, &body);
                }
            }
        }
        shaders.sort_by_key(|(_, listing)| &listing.name);
        let types = folder_items::types(&folder.types, &shaders, depth);
        for line in folder_items::shaders(&shaders, depth).lines().chain(types.lines()) {
            put!(self.source, "{indent}{line}");
        }
        shaders
    }

    /// Leaves out a listed program that has a file outside the top folder.
    fn write_module(&mut self, what: &str, listing: &Listing, module: &str, depth: usize) {
        let routes = listing.stages.iter().map(|stage| self.tree.route(self.top, &stage.path));
        let Some(routes) = routes.collect::<Option<Vec<_>>>() else { return };
        let indent = "    ".repeat(depth);
        put!(self.source, "{indent}/// The {what} {}.", quoted(&listing.name));
        put!(self.source, "{indent}pub mod {module} {{");
        let _ = write!(self.source, "{indent}    {}", shared::imports(depth + 1));
        for (route, stage) in routes.iter().zip(&listing.stages) {
            let top = "super::".repeat(depth + 1);
            put!(self.source, "{indent}    pub use {top}{route} as {};", stage.module);
        }
        put!(self.source, "{indent}    include!(\"{}.items.rs\");\n{indent}}}", listing.stem);
        self.types.extend_from_slice(&listing.types);
    }
}
