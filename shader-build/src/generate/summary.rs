//! What the folders' modules need to know of a unit.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::shared::{Definitions, Export};
use super::text::fingerprint;

/// The driver keeps one for each unit, so that an edit generates only its own unit again.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(super) listings: Vec<Listing>,
    /// Every type that the listings use.
    pub(super) definitions: Definitions,
    /// See [`Self::note_wording`].
    wording: Vec<u64>,
}

impl Summary {
    /// Equal only for equal summaries. The listings have the definitions' fingerprints, which
    /// spares hashing their text.
    pub fn outline(&self) -> impl Hash {
        (&self.listings, &self.wording)
    }

    /// Makes the outline cover the definitions' text, where that has more than their fingerprints
    /// stand for.
    pub(super) fn note_wording(&mut self) {
        self.wording = self.definitions.values().map(|source| fingerprint(source)).collect();
    }
}

/// A shader or a program that a folder's module has.
#[derive(Hash, Serialize, Deserialize)]
pub(super) struct Listing {
    /// The shader's path, or the program's name.
    pub name: String,
    /// The start of its files' names.
    pub stem: String,
    /// The fingerprints of the types that its items use.
    pub types: Vec<u64>,
    pub kind: Kind,
    /// Empty for a shader.
    pub stages: Vec<ListedStage>,
    /// The modules of a shader's variants, if it has any.
    pub variants: Vec<String>,
    /// The blocks and structs of a shader, in any of its variants.
    pub exports: Vec<Export>,
}

#[derive(PartialEq, Hash, Serialize, Deserialize)]
pub(super) enum Kind {
    Shader,
    /// If the settings list it and its stages disagree, its items are an error.
    Program,
    /// Files that share a stem but do not fit together, with the error that says why.
    Unrelated(String),
}

#[derive(Hash, Serialize, Deserialize)]
pub(super) struct ListedStage {
    /// The name of its module in the program's.
    pub module: String,
    pub path: String,
}
