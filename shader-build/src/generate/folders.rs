//! The modules that mirror the folders, and the index by which the macro finds any module.

use super::names::{self, Case};
use super::summary::{Kind, Listing};
use super::text::{block, file_stem, put, quoted};
use super::{File, program, shared};
use std::collections::BTreeMap;

/// What lies directly in one folder.
#[derive(Default)]
struct Folder<'a> {
    folders: Vec<&'a str>,
    /// Shaders before programs.
    listings: Vec<&'a Listing<'a>>,
}

struct Tree<'a> {
    folders: BTreeMap<&'a str, Folder<'a>>,
    /// The name of the module for each shader (`s`), program (`p`) and folder (`f`) but the root.
    modules: BTreeMap<(char, &'a str), String>,
}

/// `types` is sorted by fingerprint.
pub(super) fn files(listings: &[Listing<'_>], types: &[(u64, &str)]) -> Vec<File> {
    let tree = Tree::new(listings);
    let mut files = Vec::new();
    let mut index = String::new();
    let mut list = |kind: char, name: &str| index.push_str(&format!("{kind}{name}\0{}\0", file_stem(kind, name)));
    listings.iter().for_each(|listing| list(letter(listing), listing.name));
    for &top in tree.folders.keys() {
        list('f', top);
        let mut used = Vec::new();
        let modules = tree.module(top, top, 0, &mut used);
        used.sort_unstable();
        used.dedup();
        let sources = used.iter().filter_map(|id| Some(types[types.binary_search_by_key(id, |ty| ty.0).ok()?].1));
        files.push(File::text(format!("{}.rs", file_stem('f', top)), modules + &shared::types_module(sources)));
    }
    files.push(File::text("index".to_owned(), index));
    files
}

fn letter(listing: &Listing<'_>) -> char {
    if listing.kind == Kind::Shader { 's' } else { 'p' }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

impl<'a> Tree<'a> {
    fn new(listings: &'a [Listing<'a>]) -> Self {
        let mut tree = Self { folders: BTreeMap::from([("", Folder::default())]), modules: BTreeMap::new() };
        for listing in listings {
            tree.folder(parent(listing.name)).listings.push(listing);
        }
        for folder in tree.folders.values_mut() {
            folder.folders.sort_unstable();
            folder.listings.sort_by_key(|listing| (listing.kind != Kind::Shader, listing.name));
            let listed = folder.listings.iter().map(|listing| (letter(listing), listing.name));
            let keys: Vec<(char, &str)> = folder.folders.iter().map(|&path| ('f', path)).chain(listed).collect();
            let wish = |&(kind, path): &(char, &str)| {
                let suffix = if kind == 'p' && folder.folders.contains(&path) { "_program" } else { "" };
                let name = names::file_name(path);
                let has_stage = kind == 's' && crate::Stage::from_file_name(name).is_some();
                format!("{}{suffix}", name.strip_suffix(".glsl").filter(|_| has_stage).unwrap_or(name))
            };
            let wishes: Vec<String> = keys.iter().map(wish).collect();
            tree.modules.extend(keys.into_iter().zip(names::distinct(&wishes, Case::Snake, &[])));
        }
        tree
    }

    fn folder(&mut self, path: &'a str) -> &mut Folder<'a> {
        if !self.folders.contains_key(path) {
            self.folder(parent(path)).folders.push(path);
        }
        self.folders.entry(path).or_default()
    }

    /// The items of the folder `path`, which is `depth` below the included folder `top`. Adds their types to `used`.
    fn module(&self, top: &str, path: &'a str, depth: usize, used: &mut Vec<u64>) -> String {
        let folder = &self.folders[path];
        let mut out = String::new();
        let mut add = |kind, path, attributes: String, body: String| {
            put!(out, "{}", block(&format!("{attributes}\npub mod {}", self.modules[&(kind, path)]), &body));
        };
        for &inner in &folder.folders {
            add('f', inner, format!("/// The folder {}.", quoted(inner)), self.module(top, inner, depth + 1, used));
        }
        for listing in &folder.listings {
            let (kind, name) = (letter(listing), quoted(listing.name));
            let imports = shared::imports(depth + 1);
            if listing.kind == Kind::Unrelated {
                let attributes = format!("/// The stages of {name} disagree.\n#[deprecated = {:?}]", listing.failure);
                add(kind, listing.name, attributes, imports + &program::stand_in(&listing.stages));
            } else if let Some(stages) = self.stage_aliases(top, listing, depth + 1) {
                let what = if listing.kind == Kind::Shader { "shader" } else { "program" };
                let include = format!("include!(\"{}.items.rs\");", file_stem(kind, listing.name));
                add(kind, listing.name, format!("/// The {what} {name}."), imports + &stages + &include);
                used.extend(&listing.types);
            }
        }
        out
    }

    /// `None` for a listed program with a file outside `top`.
    fn stage_aliases(&self, top: &str, program: &Listing<'a>, depth: usize) -> Option<String> {
        let mut out = String::new();
        for &(alias, path) in &program.stages {
            let (mut route, mut folder) = (self.modules[&('s', path)].clone(), parent(path));
            while folder != top {
                route = format!("{}::{route}", self.modules.get(&('f', folder))?);
                folder = parent(folder);
            }
            put!(out, "pub use {}{route} as {alias};", "super::".repeat(depth));
        }
        Some(out)
    }
}
