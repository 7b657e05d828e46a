//! The settings `types` and `derives`. Their text becomes part of generated code, so only what is
//! spelled as a type or a path gets in here.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::own_types::Numeric;
use crate::language::{Type, builtins};
use crate::source::diagnostic::Diagnostic;

const PRIMITIVES: [&str; 12] =
    ["f32", "f64", "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];

/// What users can choose about the generated Rust.
#[derive(Clone, Debug, Default, Hash, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// Rust types, by the name of a struct or by [`Numeric::name`].
    pub(super) types: BTreeMap<String, String>,
    pub(super) derives: Vec<String>,
}

impl Settings {
    pub fn overlay(&mut self, upper: Self) {
        self.types.extend(upper.types);
        self.derives.extend(upper.derives);
    }

    pub fn map_type(&mut self, glsl: &str, rust: &str) -> Result<(), Diagnostic> {
        let name = match builtins::type_named(glsl).map(|(ty, _)| ty) {
            Some(Type::Vector(scalar, rows)) => Numeric { scalar, columns: 1, rows }.name(),
            Some(Type::Matrix(scalar, columns, rows)) => Numeric { scalar, columns, rows }.name(),
            None if is_identifier(glsl) => glsl.to_owned(),
            _ => {
                let message = format!("`types` cannot map `{}`", glsl.escape_debug());
                let help = "name a scalar, vector or matrix type, a struct or a block";
                return Err(Diagnostic::error(message).help(help));
            }
        };
        let rust = rust.trim();
        if !is_type(rust) {
            let message = format!("`{}` is not a Rust type", rust.escape_debug());
            return Err(Diagnostic::error(message).help("write a path, such as `glam::Mat4`"));
        }
        if is_identifier(rust) && !PRIMITIVES.contains(&rust) || is_relative(rust) {
            return Err(not_in_scope(rust));
        }
        self.types.insert(name, rust.to_owned());
        Ok(())
    }

    pub fn derive(&mut self, path: &str) -> Result<(), Diagnostic> {
        let path = path.trim();
        if !path.strip_prefix("::").unwrap_or(path).split("::").all(is_identifier) {
            let message = format!("`{}` is not the path of a derive macro", path.escape_debug());
            let help = "write one path in each string, such as `Default` or `serde::Serialize`";
            return Err(Diagnostic::error(message).help(help));
        }
        if is_relative(path) {
            return Err(not_in_scope(path));
        }
        self.derives.push(path.to_owned());
        Ok(())
    }
}

fn not_in_scope(path: &str) -> Diagnostic {
    Diagnostic::error(format!("generated code cannot find `{path}`"))
        .help("start the path with `crate::`, or with the name of a dependency")
}

fn is_relative(path: &str) -> bool {
    path.starts_with("self::") || path.starts_with("super::")
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Paths, generic arguments and arrays. rustc judges the rest, but the text can end neither the
/// field that it stands in nor a string.
fn is_type(text: &str) -> bool {
    let mut closers = Vec::new();
    let fits = |character: char| match character {
        '<' | '[' => {
            closers.push(if character == '<' { '>' } else { ']' });
            true
        }
        '>' | ']' => closers.pop() == Some(character),
        ',' | ';' | ' ' => !closers.is_empty(),
        _ => character.is_alphanumeric() || matches!(character, '_' | ':'),
    };
    text.chars().all(fits) && closers.is_empty() && !text.is_empty()
}
