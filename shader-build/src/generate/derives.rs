//! The setting `derives`: further traits for generated types.
//!
//! `#[derive]` alone would fail on long arrays, on floats or on `Padded`. So the traits of the
//! standard library and serde's are known by name, and any other path is passed on.

use super::fields::{Field, Representation};
use super::shared::{self, Definitions};
use super::text::{block, fingerprint, put};

/// What every generated struct derives.
const ALWAYS: &str = "Clone, Copy, PartialEq, Debug";

#[derive(Default)]
pub(super) struct Derives<'a> {
    default: bool,
    eq: bool,
    hash: bool,
    partial_ord: bool,
    ord: bool,
    /// `Serialize`, `Deserialize` or both.
    of_serde: Vec<&'a str>,
    /// The path of the crate serde, if there are any of those.
    serde: &'a str,
    others: Vec<&'a str>,
}

impl<'a> Derives<'a> {
    pub fn new(paths: &'a [String]) -> Self {
        let mut derives = Self::default();
        for path in paths {
            derives.add(path);
        }
        derives.eq |= derives.ord;
        derives.partial_ord |= derives.ord;
        derives
    }

    fn add(&mut self, path: &'a str) {
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        let first = module.trim_start_matches("::").split("::").next();
        let is_standard = matches!(first, Some("" | "core" | "std"));
        let last = module.rsplit("::").next();
        match (name, last) {
            ("Clone" | "Copy" | "PartialEq" | "Debug", _) if is_standard => {}
            ("Pod" | "Zeroable", Some("" | "bytemuck" | "bytemuck_derive")) => {}
            ("Default", _) if is_standard => self.default = true,
            ("Eq", _) if is_standard => self.eq = true,
            ("Hash", _) if is_standard => self.hash = true,
            ("PartialOrd", _) if is_standard => self.partial_ord = true,
            ("Ord", _) if is_standard => self.ord = true,
            ("Serialize" | "Deserialize", Some("" | "serde" | "serde_derive")) => {
                self.serde = if last == Some("serde") { module } else { "serde" };
                self.of_serde.retain(|known| !known.ends_with(name));
                self.of_serde.push(match path {
                    "Serialize" => "serde::Serialize",
                    "Deserialize" => "serde::Deserialize",
                    _ => path,
                });
            }
            _ if self.others.contains(&path) => {}
            _ => self.others.push(path),
        }
    }

    /// Adds the module that [`Self::field_attribute`] refers to.
    pub fn define_support(&self, definitions: &mut Definitions) {
        if let Some(source) = self.forms() {
            shared::add(definitions, &source);
        }
    }

    fn forms(&self) -> Option<String> {
        (!self.of_serde.is_empty()).then(|| format!("sm::serde_forms!({});\n", self.serde))
    }

    /// The `use` item that a definition needs for [`Self::field_attribute`].
    pub fn imports(&self) -> String {
        let module = self.forms().map(|source| shared::module_name(fingerprint(&source)));
        module.map(|module| format!("use super::{module} as forms;\n")).unwrap_or_default()
    }

    /// A line, or nothing if serde can take the field as it is.
    pub fn field_attribute(&self, stored: &Representation, may_be_padded: bool) -> String {
        if self.of_serde.is_empty() || stored.form.is_none() && !may_be_padded {
            return String::new();
        }
        format!("    #[serde(with = \"forms::Via::<{}>\")]\n", stored.serde_form())
    }

    /// For a block, a struct or `Vertex`. Floats have no `Eq`, `Ord` or `Hash`, so what holds one
    /// goes without.
    pub fn of_struct(&self, has_float: bool) -> String {
        self.attributes(ALWAYS, !has_float, !has_float, &self.others)
    }

    /// For `Variant` and its enums. An unknown derive may be one for structs alone.
    pub fn of_choice(&self) -> String {
        self.attributes("Clone, Copy, PartialEq, Eq, Hash, Debug", false, true, &[])
    }

    /// The attributes and the implementations for `SpecConstants`. As the key of a cache it
    /// compares floats by their bits: `-0.0` can give another pipeline than `0.0`, and NaN must
    /// equal itself.
    pub fn of_spec_constants(&self, has_float: bool) -> (String, &'static str) {
        if has_float && (self.eq || self.hash) {
            let attributes = self.attributes("Clone, Copy, Debug", false, false, &self.others);
            (attributes, "sm::compare_bytes!(SpecConstants);\n")
        } else {
            (self.of_struct(has_float), "")
        }
    }

    fn attributes(&self, always: &str, eq_and_hash: bool, ord: bool, others: &[&str]) -> String {
        let mut list = vec![always];
        list.extend((self.eq && eq_and_hash).then_some("Eq"));
        list.extend((self.hash && eq_and_hash).then_some("Hash"));
        list.extend(self.partial_ord.then_some("PartialOrd"));
        list.extend((self.ord && ord).then_some("Ord"));
        list.extend_from_slice(&self.of_serde);
        list.extend_from_slice(others);
        let mut out = format!("#[derive({})]\n", list.join(", "));
        if !matches!(self.serde, "" | "serde") {
            put!(out, "#[serde(crate = {:?})]", self.serde);
        }
        out
    }

    /// `Default` for a `Pod` struct: zeros, except where the user's own types have other defaults.
    pub fn default_impl(&self, name: &str, fields: &[Field]) -> String {
        if !self.default {
            return String::new();
        }
        let mut values = String::new();
        for Field { name, stored, .. } in fields {
            if let Some(default) = &stored.default {
                put!(values, "{name}: sm::From::from({default}),");
            }
        }
        let value = block("Self", &(values + "..sm::bytemuck::Zeroable::zeroed()"));
        block(&format!("impl sm::Default for {name}"), &block("fn default() -> Self", &value))
    }
}
