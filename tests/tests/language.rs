//! The language, shader by shader. Each file under `fixtures/language` says in comments what is
//! expected of it.
//!
//! - `// error: text` or `// warning: text` ends the line that gets such a message. No other
//!   message is allowed.
//! - `// spirv:`, `// capabilities:` and `// resources:` give that part of the reflection in full.
//! - `// has:` and `// lacks:` list pieces of the disassembly, with commas between.

use std::fs;

use shader_build::{Compiled, Diagnostic, Error, Options};
use shader_tests::{fixture, tools};

/// Runs `check` on every shader of a folder, and fails with all the faults that it returns.
fn each_shader(folder: &str, check: fn(&str, Result<Compiled, Error>) -> Vec<String>) {
    let mut count = 0;
    let mut faults = Vec::new();
    for entry in fs::read_dir(fixture("language").join(folder)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        let outcome =
            shader_build::compile(name, &source, &Options::new(), |_| Err("no includes".into()));
        faults.extend(check(&source, outcome).iter().map(|fault| format!("{name}: {fault}")));
        count += 1;
    }
    assert!(count > 0 && faults.is_empty(), "of {count} shaders:\n{}", faults.join("\n"));
}

fn message_faults(source: &str, diagnostics: &[Diagnostic]) -> Vec<String> {
    let mut left = diagnostics.iter().collect::<Vec<_>>();
    let mut faults = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        for (marker, is_error) in [("// error: ", true), ("// warning: ", false)] {
            let Some((_, text)) = line.split_once(marker) else { continue };
            let fits = |it: &&Diagnostic| {
                (it.line(), it.is_error()) == (Some(number), is_error)
                    && it.message().contains(text)
            };
            match left.iter().position(fits) {
                Some(index) => drop(left.remove(index)),
                None => faults.push(format!("line {number} lacks its message: {text}")),
            }
        }
    }
    faults.extend(left.iter().map(|it| {
        format!("line {} is not expected to get: {}", it.line().unwrap_or(0), it.message())
    }));
    faults
}

/// The rest of every line that starts with `// key: `.
fn expectations<'a>(source: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    source
        .lines()
        .filter_map(move |line| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(": "))
}

fn output_faults(source: &str, compiled: &Compiled) -> Vec<String> {
    let reflection = &compiled.reflection;
    let resources = reflection
        .resources
        .iter()
        .map(|it| format!("{}={:?}@{}.{}", it.name, it.kind, it.set, it.binding));
    let reflected = [
        ("spirv", format!("{}.{}", reflection.spirv_version.0, reflection.spirv_version.1)),
        ("capabilities", reflection.capabilities.join(" ")),
        ("resources", resources.collect::<Vec<_>>().join(" ")),
    ];
    let mut faults = message_faults(source, &compiled.warnings);
    for (key, found) in reflected {
        let expected = expectations(source, key).collect::<Vec<_>>().join(" ");
        if expected != found && (key != "resources" || !expected.is_empty()) {
            faults.push(format!("the reflection has {key}: {found}"));
        }
    }
    let text = shader_build::disassemble(&compiled.words).unwrap();
    for (key, is_wanted) in [("has", true), ("lacks", false)] {
        let wrong = expectations(source, key)
            .flat_map(|line| line.split(", "))
            .filter(|it| text.contains(it) != is_wanted);
        faults.extend(wrong.map(|piece| format!("it is not true that the module {key} `{piece}`")));
    }
    faults
}

#[test]
fn valid_shaders_compile_to_what_they_say() {
    each_shader("valid", |source, outcome| match outcome {
        Ok(compiled) => output_faults(source, &compiled),
        Err(error) => vec![error.to_string()],
    });
}

#[test]
#[ignore = "needs spirv-val"]
fn valid_shaders_give_valid_spirv() {
    each_shader("valid", |_, outcome| {
        Vec::from_iter(
            outcome
                .map_err(|error| error.to_string())
                .and_then(|it| tools::validate(&it.words))
                .err(),
        )
    });
}

#[test]
fn invalid_shaders_get_exactly_their_errors() {
    each_shader("invalid", |source, outcome| match outcome {
        Ok(_) => vec!["it compiles".into()],
        Err(error) => message_faults(source, error.diagnostics()),
    });
}
