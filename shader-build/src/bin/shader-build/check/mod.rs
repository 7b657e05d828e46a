//! `shader-build check`: picks packages and features as Cargo would, and reports on their shaders.

mod arguments;
mod records;

use std::collections::BTreeSet;

pub use arguments::Arguments;
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};
use shader_build::__private::check_package;

use crate::{print, say};

const BLIND_SPOT: &str = "`shader-build check` reads the settings in Cargo.toml, and cannot see \
                          what `Builder` sets in build.rs";

/// Returns whether there was no error.
pub fn run(arguments: &Arguments) -> Result<bool, String> {
    if arguments.help {
        return print(include_bytes!("help.txt")).map(|()| true);
    }
    let mut command = MetadataCommand::new();
    if let Some(path) = &arguments.manifest_path {
        command.manifest_path(path);
    }
    // Without dependencies, Cargo neither writes a lock file nor goes online.
    let metadata = command.no_deps().exec().map_err(|error| error.to_string())?;
    let packages = packages(&metadata, arguments)?;
    let mut shaders = 0;
    let mut errors = 0;
    for package in &packages {
        let folder = package.manifest_path.with_file_name("");
        let checked = check_package(folder.as_std_path(), features(package, arguments));
        shaders += checked.shaders;
        for diagnostic in &checked.diagnostics {
            errors += usize::from(diagnostic.is_error());
            if arguments.json {
                let root = metadata.workspace_root.as_std_path();
                let record =
                    records::Writer { package, root, checked: &checked }.record(diagnostic);
                print(format!("{record}\n").as_bytes())?;
            } else {
                say(&format!("{diagnostic}\n"));
            }
        }
    }
    if arguments.json {
        print(format!("{}\n", records::finished(errors == 0)).as_bytes())?;
    }
    say(&format!("Checked {}: {}", counted(shaders, "shader"), counted(errors, "error")));
    say(&format!("note: {BLIND_SPOT}"));
    Ok(errors == 0)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The selected packages that have shaders.
fn packages<'a>(metadata: &'a Metadata, arguments: &Arguments) -> Result<Vec<&'a Package>, String> {
    let members = metadata.workspace_packages();
    let named = |name: &String| {
        let found = members.iter().find(|package| package.name == name.as_str());
        found.copied().ok_or_else(|| format!("the workspace has no package `{name}`"))
    };
    let mut selected = match &arguments.packages[..] {
        _ if arguments.workspace => members.clone(),
        [] => metadata.workspace_default_packages(),
        names => names.iter().map(named).collect::<Result<_, _>>()?,
    };
    let is_known = |name: &&String| {
        selected.iter().any(|package| package.features.contains_key(own_feature(package, name)))
    };
    if let Some(unknown) = arguments.features.iter().find(|name| !is_known(name)) {
        return Err(format!("no selected package has the feature `{unknown}`"));
    }
    selected.retain(|package| has_shaders(package));
    if selected.is_empty() {
        let cause = "none has shader-build as a build-dependency, or a shader root";
        return Err(format!("no selected package has shaders: {cause}"));
    }
    Ok(selected)
}

fn has_shaders(package: &Package) -> bool {
    let mut dependencies = package.dependencies.iter();
    dependencies.any(|it| it.name == "shader-build" && it.kind == DependencyKind::Build)
        || package.metadata["shaders"].get("root").is_some()
        || package.manifest_path.with_file_name("shaders").is_dir()
}

/// A feature's name without `PACKAGE/` before it.
fn own_feature<'a>(package: &Package, name: &'a str) -> &'a str {
    name.split_once('/').filter(|it| package.name == it.0).map_or(name, |it| it.1)
}

/// The package's features that the flags switch on, and those that these imply.
fn features(package: &Package, arguments: &Arguments) -> Vec<String> {
    let mut pending = Vec::from_iter(arguments.features.iter().map(|it| own_feature(package, it)));
    pending.extend((!arguments.no_default_features).then_some("default"));
    pending.extend(package.features.keys().map(String::as_str).filter(|_| arguments.all_features));
    let mut enabled = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if let Some(implied) = package.features.get(name)
            && enabled.insert(name.to_owned())
        {
            // `dependency/feature` also switches on an optional dependency's own feature.
            pending.extend(implied.iter().map(|it| it.split_once('/').map_or(&**it, |it| it.0)));
        }
    }
    enabled.into_iter().collect()
}
