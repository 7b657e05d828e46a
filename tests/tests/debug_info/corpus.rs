//! What holds for any shader. The shaders are the fixtures, or those under the folder `SHADERS`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use shader_build::{Compiled, Error, Options, SourceFiles, Stage, Target};
use shader_tests::fixture;
use shader_tests::tools::{assert_valid, glslang_file};

use crate::full;
use crate::reading::{Module, info, op};

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    entries.flat_map(|entry| files_under(entry.unwrap().path())).collect()
}

/// Each shader that compiles without debug information, with the result.
fn shaders(folders: &[&str], target: Target) -> Vec<(PathBuf, Compiled)> {
    let folders = match env::var_os("SHADERS") {
        Some(folder) => vec![folder.into()],
        None => folders.iter().map(|folder| fixture(folder)).collect(),
    };
    let plain = |path: PathBuf| {
        let plain = compile(&path, &Options::new().target(target))?.ok()?;
        Some((path, plain))
    };
    folders.into_iter().flat_map(files_under).filter_map(plain).collect()
}

/// `None` for a file that is no shader. Those that rspirv cannot read back have `.txt` added.
fn compile(path: &Path, options: &Options) -> Option<Result<Compiled, Error>> {
    let name = path.to_str()?.trim_end_matches(".txt");
    Stage::from_name(name.rsplit('.').next()?)?;
    let files = SourceFiles::new();
    let source = SourceFiles::read(path).ok()?;
    Some(shader_build::compile(name, &source, options, |request| files.include(request)))
}

fn described(path: &Path, target: Target) -> Compiled {
    compile(path, &full().target(target)).unwrap().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
#[ignore = "needs spirv-val"]
fn every_module_is_valid_and_has_the_code_that_it_has_without() {
    let shaders = shaders(&[""], Target::Auto);
    assert!(shaders.len() >= 80, "only {} shaders compile", shaders.len());
    for (path, plain) in shaders {
        let name = path.to_str().unwrap();
        let mut ours = described(&path, Target::Auto);
        assert_valid(name, &ours.words);

        let [with, without] = [&ours.words, &plain.words].map(|words| Module::read(words));
        let mut rest = with.instructions.iter().filter(|&&it| with.entry(it).is_none());
        for instruction in &without.instructions {
            assert!(rest.any(|it| it == instruction), "{name} has lost {instruction:?}");
        }
        let [code_with, code_without] = [with, without].map(|module| {
            let code = module.instructions.iter().skip_while(|it| it.0 != op::FUNCTION);
            code.filter(|&&it| module.entry(it).is_none()).count()
        });
        assert_eq!(code_with, code_without, "{name} has more code");

        // Only the extension may be new, and only where SPIR-V has not absorbed it.
        let is_absorbed = plain.reflection.spirv_version >= (1, 6);
        let extensions = &mut ours.reflection.extensions;
        assert_eq!(extensions.iter().any(|it| it == NON_SEMANTIC), !is_absorbed, "{name}");
        extensions.retain(|it| it != NON_SEMANTIC || plain.reflection.extensions.contains(it));
        assert_eq!(format!("{:?}", ours.reflection), format!("{:?}", plain.reflection));
    }
}

const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";

/// The functions, variables and lines of a module, in words that two compilers can agree on.
fn facts(words: &[u32], is_ours: bool) -> BTreeSet<String> {
    let module = Module::read(words);
    let place = |file, line| {
        let name = Path::new(module.file_name(file)).file_name().unwrap();
        format!("{}:{line}", name.display())
    };
    let number = |id| module.number(id).unwrap();
    let mut facts = BTreeSet::new();
    for entry in module.all(info::FUNCTION) {
        facts.insert(format!("function {}", module.string(entry.operands[0])));
    }
    for entry in module.all(info::GLOBAL) {
        // These are one built-in, which we name as the shader does.
        let name = module.string(entry.operands[0]).replace("gl_RayTmaxEXT", "gl_HitTEXT");
        facts.insert(format!("global {name}"));
        // A constant initialiser is code for glslang, and part of the variable for us.
        if is_ours {
            facts.insert(format!("line {}", place(entry.operands[2], number(entry.operands[3]))));
        }
    }
    for entry in module.all(info::LOCAL) {
        let scope = module.scope(entry.operands[5]);
        let function = scope.split('/').next().unwrap();
        let argument = entry.operands.get(7).map(|&id| number(id));
        facts.insert(format!("{} of {function}, {argument:?}", module.string(entry.operands[0])));
    }
    for entry in module.all(info::LINE) {
        let &[file, first, last, ..] = entry.operands else { panic!() };
        facts.extend((number(first)..=number(last)).map(|it| format!("line {}", place(file, it))));
    }
    facts
}

#[test]
#[ignore = "needs glslang"]
fn the_functions_variables_and_lines_of_glslang_are_all_in_ours() {
    const INCLUDES: &str = "-P#extension GL_GOOGLE_include_directive : enable";
    const FLAGS: [&str; 5] = ["-V", "-gVS", "--target-env", "vulkan1.3", INCLUDES];
    let mut lacking = Vec::new();
    let mut counts = [0; 2];
    for (path, _) in shaders(&["traps", "pipelines"], Target::Vulkan1_3) {
        let Ok(theirs) = glslang_file(&path, &FLAGS) else {
            println!("glslang refuses {}", path.display());
            continue;
        };
        let mut theirs = facts(&theirs, false);
        // glslang follows `#line`, which leads a debugger away from the embedded text.
        if fs::read_to_string(&path).unwrap().contains("#line") {
            theirs.retain(|fact| !fact.starts_with("line "));
        }
        let ours = facts(&described(&path, Target::Vulkan1_3).words, true);
        lacking.extend(theirs.difference(&ours).map(|it| format!("{}: {it}", path.display())));
        counts = [counts[0] + 1, counts[1] + theirs.len()];
    }
    println!("{} shaders, {} facts", counts[0], counts[1]);
    assert!(lacking.is_empty(), "{}", lacking.join("\n"));
    assert!(counts[0] >= 30, "glslang takes only {} shaders", counts[0]);
}
