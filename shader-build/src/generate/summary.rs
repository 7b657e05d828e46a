//! What the folders' files need to know of a unit.
//!
//! The driver keeps this for each unit, so that an edit generates only its own unit again. It has
//! two parts, each encoded by itself: most edits leave the listings as they are, and then none is
//! decoded.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names;
use super::shared::{self, Definitions, Export};

#[derive(Default)]
pub(crate) struct Summary {
    listings: Vec<Listing>,
    /// By the path of the folder that the listings are in.
    types: BTreeMap<String, (Definitions, Vec<Export>)>,
}

impl Summary {
    /// `definitions` are those that the listing's items use, and `exports` go into the module
    /// `types` of each folder above it.
    pub(super) fn add(&mut self, listing: Listing, definitions: Definitions, exports: Vec<Export>) {
        let known = self.types.entry(names::parent(&listing.name).to_owned()).or_default();
        shared::merge(&mut known.0, definitions);
        known.1.extend(exports);
        self.listings.push(listing);
    }

    /// What [`super::folder_modules`] takes.
    pub fn listings(&self) -> Vec<u8> {
        encode(&self.listings)
    }

    /// What [`super::folder_types`] takes. It decodes to a list of [`Types`].
    pub fn types(&self) -> Vec<u8> {
        let mut list = Vec::new();
        for (folder, (definitions, exports)) in &self.types {
            let ids = Vec::from_iter(definitions.keys().map(|id| id.to_le_bytes()));
            list.push((folder, ids.concat(), Vec::from_iter(definitions.values()), exports));
        }
        encode(&list)
    }
}

fn encode(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(part).expect("every sequence in a summary knows its length")
}

/// Joins the lists in one part of several summaries.
pub(super) fn decode<'a, T: Deserialize<'a>>(parts: &[&'a [u8]]) -> Vec<T> {
    let mut all = Vec::new();
    for part in parts {
        all.append(&mut postcard::from_bytes(part).expect("`Summary` encoded it"));
    }
    all
}

/// The types of a unit's shaders and programs that lie directly in one folder.
#[derive(Deserialize)]
pub(super) struct Types<'a> {
    pub folder: &'a str,
    /// The fingerprints of `sources`. Unoptimised, numbers take long to decode one by one.
    ids: &'a [u8],
    sources: Vec<&'a str>,
    pub exports: Vec<Export>,
}

impl<'a> Types<'a> {
    pub fn definitions(&self) -> impl Iterator<Item = (u64, &'a str)> {
        let ids = self.ids.as_chunks().0.iter().map(|&id| u64::from_le_bytes(id));
        ids.zip(self.sources.iter().copied())
    }
}

/// A shader or a program that a folder's module has.
#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    /// The shader's path, or the program's name.
    pub name: String,
    /// The start of its files' names.
    pub stem: String,
    pub kind: Kind,
    /// Empty for a shader.
    pub stages: Vec<ListedStage>,
    /// The modules of a shader's variants, if it has any.
    pub variants: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Shader,
    /// If the settings list it and its stages disagree, its items are an error.
    Program,
    /// Files that share a stem but do not fit together, with the error that says why.
    Unrelated(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct ListedStage {
    /// The name of its module in the program's.
    pub module: String,
    pub path: String,
}
