//! `BINDINGS`, `INPUTS` and `OUTPUTS`: a struct with a field for each declaration, and its one
//! value.

use rustc_hash::FxHashSet;

use super::names::{self, Case};
use super::shared::{self, Definitions};
use super::text::put;

/// One declaration.
#[derive(Clone)]
pub(super) struct Entry {
    pub field: String,
    /// The GLSL declaration with its numbers.
    pub doc: String,
    /// The attributes of the declaration's own comment.
    pub comment: String,
    /// The field's expression.
    pub value: String,
}

#[derive(Clone)]
pub(super) struct Catalog {
    type_name: &'static str,
    field_type: &'static str,
    pub entries: Vec<Entry>,
}

impl Catalog {
    /// The entries' fields are GLSL names, and become identifiers here.
    pub fn new(type_name: &'static str, field_type: &'static str, mut entries: Vec<Entry>) -> Self {
        let glsl_names: Vec<&str> = entries.iter().map(|entry| entry.field.as_str()).collect();
        let fields = names::distinct(&glsl_names, Case::Snake, &[]);
        for (entry, field) in entries.iter_mut().zip(fields) {
            entry.field = field;
        }
        Self { type_name, field_type, entries }
    }

    /// Keeps the entries that `other` has too, with the same field and declaration.
    pub fn intersect(&mut self, other: &Self) {
        let others: FxHashSet<_> = other.entries.iter().map(|it| (&it.field, &it.doc)).collect();
        self.entries.retain(|entry| others.contains(&(&entry.field, &entry.doc)));
    }

    /// Each field's value, on lines that are indented as the elements of a list in a `Shader`.
    pub fn values(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.value.replace('\n', "\n    ")).collect()
    }

    /// Each field as an expression: `INPUTS.uv`.
    pub fn paths(&self) -> Vec<String> {
        let constant = self.type_name.to_uppercase();
        self.entries.iter().map(|entry| format!("{constant}.{}", entry.field)).collect()
    }

    /// The `use` items for the struct and its value. Both are defined among the shared types: in a
    /// tree most shaders repeat another's, and rustc then compiles only one.
    pub fn source(&self, definitions: &mut Definitions) -> String {
        let Self { type_name, field_type, .. } = self;
        let mut fields = String::new();
        let mut values = String::new();
        let mut names = String::new();
        for Entry { field, doc, comment, value } in &self.entries {
            put!(fields, "{comment}    /// {doc}\n    pub {field}: sm::{field_type},");
            put!(values, "    {field}: {value},");
            names.extend([", ", field]);
        }
        let what = type_name.to_lowercase();
        let constant = type_name.to_uppercase();
        let source = format!(
            "/// The type of [`{constant}`].\n\
             pub struct {type_name} {{\n{fields}}}\n\
             sm::catalog_traits!({type_name}: {field_type}{names});\n\n\
             /// The {what}, by name.\n\
             pub const {constant}: {type_name} = {type_name} {{\n{values}}};\n"
        );
        let module = shared::module_name(shared::add(definitions, &source));
        format!(
            "pub use self::sm::{module}::{constant};\npub use self::sm::{module}::{type_name};\n"
        )
    }
}
