//! Looks a path up in the index that the build script leaves in OUT_DIR.
//!
//! The index is a run of NUL-terminated fields, two to an entry: a name, and the stem of its files.
//! The name starts with a letter for its kind: `s` for a shader, `p` for a program, `f` for a
//! folder, with `f` alone for the root.

use std::path::Path;

/// The same as in shader-build's generator.
pub(crate) const FOLDER: &str = "shaders";

const NO_BUILD_SCRIPT: &str = "this crate's shaders have not been compiled: \
    add `shader-build` under [build-dependencies] in Cargo.toml, \
    and a build.rs with `fn main() { shader_build::build(); }`";

const NO_INDEX: &str =
    "this crate's shaders have not been compiled: call `shader_build::build();` in build.rs";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Value,
    Module,
}

/// A file to include, an error, or an error and the file that was probably meant.
pub(crate) struct Lookup {
    pub file: Option<String>,
    pub error: Option<String>,
}

impl Lookup {
    pub fn failed(message: String) -> Self {
        Self { file: None, error: Some(message) }
    }
}

struct Entry<'a> {
    kind: &'a str,
    name: &'a str,
    stem: &'a str,
}

impl Entry<'_> {
    fn file(&self, form: Form) -> String {
        format!("{}{}.rs", self.stem, if form == Form::Value { ".value" } else { "" })
    }

    fn serves(&self, form: Form) -> bool {
        form == Form::Module || self.kind == "s"
    }
}

pub(crate) fn find(path: &str, form: Form) -> Lookup {
    let Some(out_dir) = std::env::var_os("OUT_DIR") else {
        return Lookup::failed(NO_BUILD_SCRIPT.to_owned());
    };
    match std::fs::read_to_string(Path::new(&out_dir).join(FOLDER).join("index")) {
        Ok(index) => find_in(&index, path, form),
        Err(_) => Lookup::failed(NO_INDEX.to_owned()),
    }
}

fn find_in(index: &str, path: &str, form: Form) -> Lookup {
    let entries = entries(index);
    let parts: Vec<&str> =
        path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let name = parts.join("/");
    // Folders come last in the index, so a program hides a folder of its name unless the path ends
    // in a slash.
    let exact = entries
        .iter()
        .find(|entry| entry.name == name && (entry.kind == "f" || !path.ends_with('/')));
    match exact {
        Some(entry) if entry.serves(form) => Lookup { file: Some(entry.file(form)), error: None },
        Some(entry) => Lookup::failed(format!(
            "{path:?} is a {}, not one shader: write `include_shader!(mod name = {path:?});`",
            if entry.kind == "p" { "program" } else { "folder" }
        )),
        None => not_found(&entries, path, &name, form),
    }
}

fn entries(index: &str) -> Vec<Entry<'_>> {
    let mut fields = index.split('\0');
    let entry = || {
        let (kind, name) = fields.next()?.split_at_checked(1)?;
        Some(Entry { kind, name, stem: fields.next()? })
    };
    std::iter::from_fn(entry).collect()
}

fn not_found(entries: &[Entry<'_>], path: &str, name: &str, form: Form) -> Lookup {
    let candidates = entries.iter().filter(|entry| entry.serves(form) && !entry.name.is_empty());
    let nearest = candidates.min_by_key(|entry| remoteness(name, entry.name));
    let what = if form == Form::Value { "shader" } else { "shader, program or folder" };
    let hint = nearest.map_or(", which has no shaders".to_owned(), |entry| {
        format!("; did you mean {:?}?", entry.name)
    });
    Lookup {
        file: nearest.map(|entry| entry.file(form)),
        error: Some(format!("no {what} {path:?} under the shader root{hint}")),
    }
}

/// A name that lacks only its folder or ending, or has a folder too many, is nearer than any
/// misspelling.
fn remoteness(wanted: &str, name: &str) -> (bool, usize) {
    let wanted = wanted.to_lowercase();
    let name = name.to_lowercase();
    let partial = wanted == name
        || name.ends_with(&format!("/{wanted}"))
        || wanted.ends_with(&format!("/{name}"))
        || name.starts_with(&format!("{wanted}."));
    (!partial, edits(wanted.as_bytes(), name.as_bytes()))
}

/// The Levenshtein distance.
fn edits(from: &[u8], to: &[u8]) -> usize {
    let mut costs: Vec<usize> = (0..=to.len()).collect();
    for (done, old) in from.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut costs[0], done + 1);
        for (at, new) in to.iter().enumerate() {
            let cost = (diagonal + usize::from(old != new)).min(costs[at].min(costs[at + 1]) + 1);
            diagonal = std::mem::replace(&mut costs[at + 1], cost);
        }
    }
    costs[to.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    const INDEX: &str = "slit.frag\0a\0spost/blur.comp\0b\0ppost\0c\0f\0d\0fpost\0e\0";

    #[test]
    fn finds_each_kind_of_name() {
        let file = |path, form| find_in(INDEX, path, form).file.unwrap();
        assert_eq!(file("./post\\blur.comp", Form::Value), "b.value.rs");
        assert_eq!(
            ["lit.frag", "post", ".", "post/"].map(|path| file(path, Form::Module)),
            ["a.rs", "c.rs", "d.rs", "e.rs"]
        );
    }

    #[test]
    fn suggests_the_nearest_name() {
        let error = |path| find_in(INDEX, path, Form::Value).error.unwrap();
        for path in ["blur.comp", "post/blru.comp", "shaders/post/blur.comp", "post/blur"] {
            assert!(error(path).ends_with("did you mean \"post/blur.comp\"?"), "{}", error(path));
        }
        assert!(error("post").contains("is a program"));
    }
}
