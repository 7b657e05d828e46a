//! What a program embeds so that it can compile its shaders again as the build did.
//!
//! Every build writes these files, since a build script cannot see the features of shader-macros.
//! Only the version that wrote them reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::modules::Compiler;
use super::plan::{OUT_DIR, Plan, Source, Task};
use super::settings::ShaderSettings;
use super::{SourceFiles, paths};
use crate::generate::{self, File};
use crate::interface::link::{Linked, Unit};
use crate::interface::reflect::Reflection;
use crate::{Diagnostic, Error};

/// How one variant of one shader was built. The folders come from rustc's environment, so that the
/// generated files are the same wherever the package lies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// `CARGO_MANIFEST_DIR`
    pub folder: &'static str,
    /// `OUT_DIR`
    pub out_dir: Option<&'static str>,
    /// The file that the package's shaders share.
    pub package: &'static [u8],
    /// The variant's own file.
    pub variant: &'static [u8],
}

/// Where a package's files are looked for, and the settings that are the same for all shaders.
#[derive(Serialize, Deserialize)]
struct PackageRecipe {
    /// From the package's folder.
    base: String,
    root: String,
    include_dirs: Vec<String>,
    libraries: Vec<(String, String)>,
    downloads: Vec<(String, String)>,
    supplied: BTreeMap<String, String>,
    deny_warnings: bool,
}

/// It borrows when it is written, and owns when it is read.
#[derive(Serialize, Deserialize)]
struct VariantRecipe<'a, S, R> {
    path: &'a str,
    name: &'a str,
    variant: &'a str,
    /// In a SPIR-V file.
    entry_point: Option<&'a str>,
    settings: S,
    /// After linking.
    reflection: R,
}

pub(super) fn of_package(Compiler { plan, files, hints }: &Compiler<'_>) -> File {
    let downloads = files.aliases.iter().filter(|(alias, _)| alias != OUT_DIR);
    let recipe = PackageRecipe {
        base: paths::relative(hints.package, &files.base),
        root: hints.root.to_owned(),
        include_dirs: files.include_dirs.clone(),
        libraries: files.libraries.clone(),
        downloads: downloads.map(|it| (it.0.clone(), it.1.to_string_lossy().into())).collect(),
        supplied: files.supplied.clone(),
        deny_warnings: plan.deny_warnings,
    };
    encode(generate::PACKAGE_RECIPE.to_owned(), &recipe)
}

/// A file for each variant of each shader of a unit.
pub(super) fn of_shaders(plan: &Plan, unit: &Unit, linked: &Linked) -> Vec<File> {
    let mut files = Vec::new();
    for (&source, shader) in unit.shaders.iter().zip(&linked.shaders) {
        let Source { path, name, tasks, .. } = &plan.sources[source];
        if let Some(foreign) = &shader.foreign {
            let recipe = VariantRecipe {
                path,
                name,
                variant: "",
                entry_point: Some(&foreign.entry_point),
                settings: ShaderSettings::default(),
                reflection: &shader.variants[0].reflection,
            };
            files.push(encode(generate::recipe_file(path, 0), &recipe));
        }
        for (index, task) in plan.tasks[tasks.clone()].iter().enumerate() {
            let Task { variant, settings, .. } = task;
            let reflection = &shader.variants[index].reflection;
            let recipe =
                VariantRecipe { path, name, variant, entry_point: None, settings, reflection };
            files.push(encode(generate::recipe_file(path, index), &recipe));
        }
    }
    files
}

fn encode(name: String, recipe: &impl Serialize) -> File {
    let bytes = postcard::to_allocvec(recipe).expect("every sequence in a recipe knows its length");
    File { name, bytes }
}

/// A recipe that is ready to be followed.
pub(super) struct Unpacked {
    pub package: PathBuf,
    pub root: String,
    pub files: SourceFiles,
    /// With one source and one task.
    pub plan: Plan,
    /// The interface that the Rust was generated from.
    pub built: Reflection,
    /// Which one it is, if the source is a SPIR-V file.
    pub entry_point: Option<String>,
}

impl Recipe {
    pub(super) fn unpack(&self) -> Result<Unpacked, Error> {
        let foreign = |_| {
            Diagnostic::error("another version of shader-build compiled these shaders")
                .help("take shader-build and shader-macros from one release, and rebuild")
        };
        let shared: PackageRecipe = postcard::from_bytes(self.package).map_err(foreign)?;
        let own: VariantRecipe<'_, ShaderSettings, Reflection> =
            postcard::from_bytes(self.variant).map_err(foreign)?;

        let package = paths::plain(Path::new(self.folder));
        let mut files = SourceFiles::new();
        files.base = paths::normalize(&package.join(shared.base));
        files.include_dirs = shared.include_dirs;
        files.libraries = shared.libraries;
        files.aliases.extend(self.out_dir.map(|folder| (OUT_DIR.to_owned(), folder.into())));
        files.aliases.extend(shared.downloads.into_iter().map(|it| (it.0, it.1.into())));
        files.supplied = shared.supplied;
        files.supplied_folder = shared.root.clone();

        let VariantRecipe { path, name, variant, entry_point, settings, reflection } = own;
        let source = Source {
            path: path.into(),
            name: name.into(),
            axes: Vec::new(),
            tasks: 0..1,
            foreign: None,
        };
        let plan = Plan {
            rust: generate::Settings::default(),
            sources: vec![source],
            tasks: vec![Task { source: 0, variant: variant.into(), settings, key: 0 }],
            units: Vec::new(),
            deny_warnings: shared.deny_warnings,
        };
        let entry_point = entry_point.map(str::to_owned);
        Ok(Unpacked { package, root: shared.root, files, plan, built: reflection, entry_point })
    }
}
