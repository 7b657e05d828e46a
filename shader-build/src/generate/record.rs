//! `BINDINGS`, `INPUTS` and `OUTPUTS`: a struct with a field for each declaration, and its one value.

use super::names::{self, Case};
use super::shared::{self, Definitions, Export};
use super::text::{block, fingerprint, put};

#[derive(Clone)]
pub(super) struct Entry {
    pub field: String,
    /// The GLSL declaration with its numbers.
    pub doc: String,
    pub value: String,
}

#[derive(Clone)]
pub(super) struct Record {
    pub type_name: &'static str,
    field_type: &'static str,
    pub entries: Vec<Entry>,
}

impl Record {
    /// The entries' fields are GLSL names, and become identifiers here.
    pub fn new(type_name: &'static str, field_type: &'static str, mut entries: Vec<Entry>) -> Self {
        let glsl_names: Vec<&str> = entries.iter().map(|entry| entry.field.as_str()).collect();
        for (field, entry) in names::distinct(&glsl_names, Case::Snake, &[]).into_iter().zip(&mut entries) {
            entry.field = field;
        }
        Self { type_name, field_type, entries }
    }

    pub fn declares(&self, wanted: &Entry) -> bool {
        self.entries.iter().any(|entry| entry.field == wanted.field && entry.doc == wanted.doc)
    }

    /// The struct is a shared type: in a tree most shaders repeat another's, and rustc's work is mostly per type.
    pub fn source(&self, definitions: &mut Definitions) -> String {
        let Self { type_name, field_type, .. } = self;
        let (mut fields, mut values) = (String::new(), String::new());
        for Entry { field, doc, value } in &self.entries {
            put!(fields, "/// {doc}\npub {field}: sm::{field_type},");
            put!(values, "    {field}: {value},");
        }
        let (what, constant) = (type_name.to_lowercase(), type_name.to_uppercase());
        let id = fingerprint(&(what.clone() + &fields));
        let head = || {
            format!("/// The type of `{constant}`.\n#[derive(Clone, Copy, PartialEq, Debug)]\npub struct {type_name}")
        };
        shared::define(definitions, id, &mut || block(&head(), &fields));
        let export = Export { name: (*type_name).to_owned(), id, defined_as: (*type_name).to_owned() }.reexport();
        format!("{export}/// The {what}, by name.\npub const {constant}: {type_name} = {type_name} {{\n{values}}};\n")
    }
}
