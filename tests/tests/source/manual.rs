//! The manual's list of extensions is the compiler's own.

use std::fs;

use extensions::Extension;

/// The compiler's table, which is not part of its public interface.
#[allow(dead_code)]
#[path = "../../../shader-build/src/language/extensions.rs"]
mod extensions;

/// What the table asks of a `#version` line.
struct Version {
    es: bool,
}

fn profiles(extension: Extension) -> &'static str {
    match [false, true].map(|es| extension.exists_in(Version { es })) {
        [true, true] => "both",
        [true, false] => "desktop",
        [false, _] => "ES",
    }
}

#[test]
fn the_manual_lists_every_extension_under_its_profile() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/language.md");
    let manual = fs::read_to_string(path).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("Extensions")).unwrap();
    let mut listed = Vec::new();
    for line in section.lines() {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        if let ["", _area, profiles, names, ""] = cells[..] {
            let names = names.split('`').skip(1).step_by(2);
            listed.extend(names.map(|name| format!("GL_{name} {profiles}")));
        }
    }
    listed.sort();
    let known = Extension::all().map(|it| format!("{} {}", it.name(), profiles(it)));
    assert_eq!(listed, known.collect::<Vec<_>>());
}
