//! The modules that mirror the folders, and the index by which the macro finds any module.
//!
//! Any folder can be included, so each has a file with all that lies below it. In there a program's
//! stages are aliases of the shaders' own modules, so that each shader is embedded once.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::names::{self, Case, parent};
use super::summary::{self, Kind, Listing};
use super::text::{block, file_stem, put, quoted};
use super::{File, folder_types, program, shared};
use crate::language::Stage;
use crate::source::Order;

/// The file of each folder, and the index. `units` has the listings of a
/// [`Summary`](super::Summary) for each unit.
pub(crate) fn folder_modules(units: &[&[u8]]) -> Vec<File> {
    let listings: Vec<Listing> = summary::decode(units);
    let tree = Tree::new(&listings);
    let mut files = Vec::new();
    let mut index = String::new();
    for Listing { name, kind, stem, .. } in &listings {
        add_to_index(&mut index, if *kind == Kind::Shader { 's' } else { 'p' }, name, stem);
    }
    for &path in tree.folders.keys() {
        let stem = file_stem('f', path);
        add_to_index(&mut index, 'f', path, &stem);
        let mut writer = FolderWriter { tree: &tree, top: path, source: String::new() };
        writer.write_folder(path, 0);
        put!(writer.source, "include!({:?});", folder_types::file_name(path));
        files.push(File::text(format!("{stem}.rs"), writer.source));
    }
    files.push(File::text("index".to_owned(), index));
    files
}

/// The format is described where it is read, in shader-macros-proc.
fn add_to_index(index: &mut String, kind: char, name: &str, stem: &str) {
    let _ = write!(index, "{kind}{}\0{stem}\0", name.replace('\0', "\u{fffd}"));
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
    fn new(listings: &'a [Listing]) -> Self {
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
        self.folders.order_by_key(|child| child.item);
        self.shaders.order_by_key(|child| &child.item.name);
        self.programs.order_by_key(|child| &child.item.name);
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

/// A shader below a folder, with the Rust path from there to its module.
type Routed<'a> = (String, &'a Listing);

/// Writes the file for including one folder.
struct FolderWriter<'a> {
    tree: &'a Tree<'a>,
    /// The path of that folder.
    top: &'a str,
    source: String,
}

impl<'a> FolderWriter<'a> {
    /// Writes the items of a folder that is `depth` below the top, and gives the shaders below it.
    fn write_folder(&mut self, path: &str, depth: usize) -> Vec<Routed<'a>> {
        let folder = &self.tree.folders[path];
        let indent = "    ".repeat(depth);
        let mut shaders =
            Vec::from_iter(folder.shaders.iter().map(|it| (it.module.clone(), it.item)));
        for Child { item: path, module } in &folder.folders {
            put!(self.source, "{indent}/// The folder {}.", quoted(path));
            put!(self.source, "{indent}pub mod {module} {{");
            let inner = self.write_folder(path, depth + 1);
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
                    let body = shared::import(depth + 1) + &program::stand_in(&listing.stages);
                    self.source += &block(&head, &body);
                }
            }
        }
        shaders.order_by_key(|(_, listing)| &listing.name);
        let top = shared::top(depth);
        self.write_list(&shaders, &top, &indent);
        let types = folder_types::module_name(path);
        put!(self.source, "{indent}pub use {top}__types::{types} as {};", folder.types);
        shaders
    }

    /// `top` leads to the top folder's module.
    fn write_list(&mut self, shaders: &[Routed<'_>], top: &str, indent: &str) {
        let doc = "Every shader in this folder and below it, in each of its variants.";
        put!(self.source, "{indent}/// {doc}");
        put!(
            self.source,
            "{indent}pub const SHADERS: &[{top}__macros::Shader] = {top}__macros::list!["
        );
        for (route, listing) in shaders {
            if listing.variants.is_empty() {
                put!(self.source, "{indent}    self::{route}::SHADER,");
            }
            for variant in &listing.variants {
                put!(self.source, "{indent}    self::{route}::{variant}::SHADER,");
            }
        }
        put!(self.source, "{indent}];");
    }

    /// Leaves out a listed program that has a file outside the top folder.
    fn write_module(&mut self, what: &str, listing: &Listing, module: &str, depth: usize) {
        let routes = listing.stages.iter().map(|stage| self.tree.route(self.top, &stage.path));
        let Some(routes) = routes.collect::<Option<Vec<_>>>() else { return };
        let indent = "    ".repeat(depth);
        put!(self.source, "{indent}/// The {what} {}.", quoted(&listing.name));
        put!(self.source, "{indent}pub mod {module} {{");
        let _ = write!(self.source, "{indent}    {}", shared::import(depth + 1));
        let top = shared::top(depth + 1);
        for (route, stage) in routes.iter().zip(&listing.stages) {
            put!(self.source, "{indent}    pub use {top}{route} as {};", stage.module);
        }
        put!(self.source, "{indent}    include!(\"{}.items.rs\");\n{indent}}}", listing.stem);
    }
}
