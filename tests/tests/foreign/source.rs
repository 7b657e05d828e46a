//! What is read from words is what the source gives, except for what words cannot say.
//!
//! `SHADERS=FOLDER` takes the place of the fixtures, and `--nocapture` counts the exceptions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use shader_build::reflect::Reflection;
use shader_build::{Compiled, SourceFiles};
use shader_tests::random_blocks::{Case, SCALARS, Storage};
use shader_tests::{fixture, tools};

use crate::facts::{self, Facts};
use crate::{read, shaders_in};

const TARGET: &str = "--target-env=vulkan1.2";

/// Why words may give another value than the source for this fact, if they may.
fn excuse(key: &str, source: &Facts, words: &Facts) -> Option<&'static str> {
    let (subject, property) = key.split_once(": ")?;
    let of = |facts: &Facts, key: &str| facts.get(key).cloned().unwrap_or_default();
    let [expected, found] = [source, words].map(|facts| of(facts, key));
    let is_left_out = |(key, used): (&String, &String)| {
        let holds = |owner| subject.starts_with(owner) || subject.starts_with("target ");
        key.strip_suffix(": used").is_some_and(holds) && used == "false" && !words.contains_key(key)
    };
    // The rules are those of the block, which may be further out than this struct.
    let has_other_rules = source.iter().any(|(key, packing)| {
        key.strip_suffix(" struct: packing").is_some_and(|owner| subject.starts_with(owner))
            && *packing != of(words, key)
    });
    let is_padding = match property {
        "size" => subject.ends_with(" struct") || !source.contains_key(&format!("{subject}: type")),
        _ => matches!(property, "packing" | "align"),
    };
    let is_array = of(source, &format!("{subject}: type")).ends_with(" apart");
    let is_idle_shadow_sampler = of(source, &format!("{subject}: type_name"))
        == "\"samplerShadow\""
        && of(source, &format!("{subject}: used")) == "false";
    Some(match property {
        _ if found.is_empty() && source.iter().any(is_left_out) => "an unused declaration is gone",
        "type" if expected.replace("Bool", "U32") == found => "a `bool` is a `uint`",
        "count" if expected.strip_prefix("implied ") == Some(&found) => "`[]` has its implied size",
        "type_name" if expected.replace("Rect", "") == found => "a rectangle texture is 2D",
        "comparison" | "type_name" if is_idle_shadow_sampler => "nothing compares with a sampler",
        _ if has_other_rules && (is_padding || property == "size" && is_array) => {
            "the offsets fit other rules too"
        }
        _ => return None,
    })
}

/// Takes a name, the reflection from the source, and the words.
fn compare<'a>(shaders: impl IntoIterator<Item = (String, &'a Reflection, &'a [u32])>) {
    let mut count = 0;
    let mut faults = Vec::new();
    let mut excused: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (name, reflection, words) in shaders {
        count += 1;
        let source = facts::of(reflection);
        let Ok(entries) = read(words).map_err(|error| faults.push(format!("{name}: {error}")))
        else {
            continue;
        };
        let words = facts::of(&entries[0]);
        for key in BTreeSet::from_iter(source.keys().chain(words.keys())) {
            let [expected, found] = [source.get(key), words.get(key)];
            if expected != found {
                match excuse(key, &source, &words) {
                    Some(reason) => drop(excused.entry(reason).or_default().insert(name.clone())),
                    None => faults.push(format!("{name}: {key} is {found:?}, not {expected:?}")),
                }
            }
        }
    }
    println!("{count} shaders");
    excused.iter().for_each(|(reason, names)| println!("in {}, {reason}", names.len()));
    assert!(count > 50 && faults.is_empty(), "of {count} shaders:\n{}", faults.join("\n"));
}

fn folder() -> PathBuf {
    env::var_os("SHADERS").map_or(fixture(""), PathBuf::from)
}

#[test]
fn our_words_give_the_interface_of_the_source() {
    let mut shaders = shaders_in(&folder());
    // Of a type that the source gives by its numbers, only the words tell what it is.
    shaders.retain(|(path, _)| !SourceFiles::read(path).unwrap().contains("spirv_type"));
    for (path, Compiled { words, reflection, .. }) in &shaders {
        let needs =
            |it: &Reflection| (it.spirv_version, it.capabilities.clone(), it.extensions.clone());
        if let Ok(entries) = read(words) {
            assert_eq!(needs(&entries[0]), needs(reflection), "{}", path.display());
        }
    }
    compare(
        shaders.iter().map(|(path, it)| (path.display().to_string(), &it.reflection, &*it.words)),
    );
}

#[test]
fn random_blocks_keep_their_offsets_and_strides() {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut shaders = Vec::new();
    for packing in ["std140", "std430", "scalar"] {
        for storage in [Storage::Buffer, Storage::Uniform, Storage::PushConstant].repeat(10) {
            let source = Case::random(&mut rng, &SCALARS, storage, packing).source;
            let options = shader_build::Options::new();
            let compiled = shader_build::compile("a.comp", &source, &options, |_| unreachable!());
            shaders.push((source, compiled.unwrap()));
        }
    }
    compare(shaders.iter().map(|(source, it)| (source.clone(), &it.reflection, &*it.words)));
}

#[test]
#[ignore = "needs glslc"]
fn glslcs_words_give_the_interface_of_the_source() {
    let mut shaders = shaders_in(&folder());
    // glslc does not number as we do, and gives a struct of samplers no binding at all.
    shaders.retain(|(_, it)| it.reflection.resources.iter().all(|it| !it.automatic));
    shaders.retain(|(path, _)| path.extension().is_some_and(|ending| ending != "txt"));
    let mut modules = Vec::new();
    for neighbours in shaders.chunk_by(|one, next| one.0.parent() == next.0.parent()) {
        let out = tempfile::tempdir().unwrap();
        let mut glslc = Command::new("glslc");
        glslc.current_dir(&out).args([TARGET, "-c"]);
        // It goes on after a shader that it refuses, as some fixtures are meant to be.
        glslc.args(neighbours.iter().map(|(path, _)| path)).output().expect("glslc runs");
        for (path, compiled) in neighbours {
            let file = Path::new(path.file_name().unwrap()).display();
            let words = match fs::read(out.path().join(format!("{file}.spv"))) {
                Ok(bytes) => Ok(tools::words_of(&bytes)),
                // For the newer stages it drops the ending, so files of one stem collide.
                Err(_) => tools::glslc_file(path, &[TARGET]),
            };
            modules.extend(words.map(|words| (path, &compiled.reflection, words)));
        }
    }
    compare(modules.iter().map(|(path, it, words)| (path.display().to_string(), *it, &**words)));
}
