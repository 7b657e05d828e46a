//! Types that several modules can have in common, with their constants and methods.
//!
//! Each is defined in a module of its own under `__types`, named by a fingerprint of what it is,
//! and re-exported where users see it. So within one `include_shader!`, two types of one name,
//! members and layout are the same type.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::text::fingerprint;
use super::{comments, version};

/// The modules that define types, by their fingerprints.
pub(super) type Definitions = BTreeMap<u64, String>;

/// A shared type under the name that one module gives it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Export {
    pub name: String,
    pub id: u64,
    /// The name in its definition.
    pub defined_as: String,
}

impl Export {
    pub fn reexport(&self) -> String {
        self.reexport_from("self::sm")
    }

    /// `types` is a path to `__types`.
    pub fn reexport_from(&self, types: &str) -> String {
        let Self { name, id, defined_as } = self;
        let rename = if name == defined_as { String::new() } else { format!(" as {name}") };
        format!("pub use {types}::{}::{defined_as}{rename};\n", module_name(*id))
    }
}

pub(super) fn module_name(id: u64) -> String {
    format!("t{id:016x}")
}

/// Adds a definition, unless it is there already. It is not indented, as if it were a file of its
/// own.
pub(super) fn define(definitions: &mut Definitions, id: u64, source: &dyn Fn() -> String) {
    let module = || format!("pub mod {} {{\nuse super::sm;\n\n{}}}\n", module_name(id), source());
    definitions.entry(id).or_insert_with(module);
}

/// Adds a definition whose text, apart from the comments, is all there is to fingerprint, and gives
/// that fingerprint.
pub(super) fn add(definitions: &mut Definitions, source: &str) -> u64 {
    let id = fingerprint(&comments::without(source));
    define(definitions, id, &|| source.to_owned());
    id
}

/// Two definitions of one type can differ in their comments. The one that says more is kept.
pub(super) fn merge<S: AsRef<str> + Default>(
    definitions: &mut BTreeMap<u64, S>,
    others: impl IntoIterator<Item = (u64, S)>,
) {
    for (id, other) in others {
        let known = definitions.entry(id).or_default();
        if known.as_ref().len() < other.as_ref().len() {
            *known = other;
        }
    }
}

/// The module `__types`, which stands at the top of what one `include_shader!` expands to. So it
/// also holds the version check. A field may have a private type of the user's.
pub(super) fn types_module<'a>(definitions: impl Iterator<Item = &'a str>) -> String {
    let mut out = format!(
        "#[allow(private_interfaces)]\nmod __types {{\npub use super::__macros::*;\nuse super::__macros as sm;\n{}",
        version::CHECK
    );
    for definition in definitions {
        out.push('\n');
        out.push_str(definition);
    }
    out + "}\n"
}

/// Gives a module that is `depth` below the top the one name that generated code uses.
pub(super) fn import(depth: usize) -> String {
    format!("use {}__types as sm;\n", top(depth))
}

/// The start of a path from a module that is `depth` below the top to the top.
pub(super) fn top(depth: usize) -> String {
    if depth == 0 { "self::".to_owned() } else { "super::".repeat(depth) }
}
