//! Each layer of shader-build imports only what docs/architecture.md allows it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The names in backquotes, without `/` or `.rs`.
fn names(cell: &str) -> Vec<String> {
    let quoted = cell.split('`').skip(1).step_by(2);
    quoted.map(|name| name.trim_end_matches('/').trim_end_matches(".rs").to_owned()).collect()
}

/// The table of layers, in its order: each with what it may import.
fn layers() -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Layer |")).skip(2);
    let rows = table.take_while(|line| line.starts_with('|')).map(|row| {
        let cells: Vec<&str> = row.split('|').collect();
        (names(cells[1]).remove(0), names(cells[3]))
    });
    rows.collect()
}

/// The first name of the path that `text` starts with, or of each path in its braces.
fn first_names(text: &str) -> Vec<&str> {
    fn word(text: &str) -> &str {
        text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
    }
    let mut found = vec![word(text)];
    let mut depth = 0;
    for (at, character) in text.char_indices().take_while(|_| text.starts_with('{')) {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (character, depth) {
            (_, 0) => break,
            ('{' | ',', 1) => found.push(word(&text[at + 1..])),
            _ => {}
        }
    }
    found.retain(|name| !name.is_empty());
    found
}

/// What a file `depth` modules below the crate's root names there, outside comments and unit tests.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut found = BTreeSet::new();
    for prefix in ["crate::".to_owned(), format!(" {}", "super::".repeat(depth))] {
        for (at, _) in code.match_indices(&prefix) {
            let is_in_a_string = code[..at].ends_with('"');
            let names = first_names(&code[at + prefix.len()..]);
            found.extend(names.into_iter().filter(|_| !is_in_a_string).map(str::to_owned));
        }
    }
    found
}

fn visit(path: &Path, depth: usize, found: &mut Vec<(PathBuf, String)>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let entry = entry.unwrap().path();
            visit(&entry, depth + usize::from(!entry.ends_with("mod.rs")), found);
        }
    } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
        let names = imports(&fs::read_to_string(path).unwrap(), depth);
        found.extend(names.into_iter().map(|name| (path.to_owned(), name)));
    }
}

#[test]
fn every_layer_keeps_to_its_imports() {
    let source = root().join("shader-build/src");
    let lib = fs::read_to_string(source.join("lib.rs")).unwrap();
    // What lib.rs exports belongs to the layer that it comes from.
    let mut homes = BTreeMap::new();
    for export in lib.split("pub use ").skip(1) {
        let path = export.split(';').next().unwrap();
        let exported = first_names(path.rsplit("::").next().unwrap());
        homes.extend(exported.into_iter().map(|name| (name, first_names(path)[0])));
    }
    let layers = layers();
    let modules = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let listed = layers.iter().map(|(name, _)| name.as_str());
    assert_eq!(BTreeSet::from_iter(modules), BTreeSet::from_iter(listed));

    let mut faults = Vec::new();
    for (index, (layer, allowed)) in layers.iter().enumerate() {
        let is_earlier = |name| layers[..index].iter().any(|(earlier, _)| earlier == name);
        assert!(allowed.iter().all(is_earlier), "{layer} may import only from rows above it");
        let folder = source.join(layer);
        let mut found = Vec::new();
        visit(&if folder.is_dir() { folder } else { folder.with_extension("rs") }, 1, &mut found);
        for (file, name) in found {
            let home = homes.get(name.as_str()).copied().unwrap_or(&name);
            if home != layer && !allowed.iter().any(|it| it == home) {
                faults.push(format!("{} imports {name} from {home}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_spelling_of_an_import_is_seen() {
    let source = "use crate::a::{b, c};\nuse crate::{\n    D,\n    e::{f, g},\n};\n\
                  // crate::h\nuse super::i;\nuse super::super::j;\nfn k() { crate::l::m() }";
    assert_eq!(Vec::from_iter(imports(source, 2)), ["D", "a", "e", "j", "l"]);
}
