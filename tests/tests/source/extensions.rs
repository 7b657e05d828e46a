//! The extensions whose modules are too new for the driver, and some for the disassembler.

use std::fs;

use shader_build::reflect::{Scalar, Type};
use shader_build::{Compiled, DebugInfo, Error, Options, Target};
use shader_tests::{fixture, tools};

fn compile(name: &str, source: &str, options: &Options) -> Result<Compiled, Error> {
    shader_build::compile(name, source, options, |_| Err("no includes".into()))
}

const PROBE: &str = "#version 460
#ifdef GL_EXT_bfloat16
#extension GL_EXT_bfloat16 : require
#define WEIGHT bfloat16_t
#else
#define WEIGHT float
#endif
layout(binding = 0) buffer Weights { WEIGHT weight; };
void main() {}";

#[test]
fn a_disabled_extension_is_unknown() {
    let weight = |options| {
        compile("a.comp", PROBE, options).unwrap().reflection.structs[0].members[0].ty.clone()
    };
    let disabled = Options::new().disable_extension("GL_EXT_bfloat16");
    let plain = Options::new();
    assert_eq!(weight(&plain), Type::Scalar(Scalar::BF16));
    assert_eq!(weight(&disabled), Type::Scalar(Scalar::F32));
    let demand = "#version 460\n#extension GL_EXT_bfloat16 : require\nvoid main() {}";
    let error = compile("a.comp", demand, &disabled).unwrap_err().to_string();
    assert!(error.contains("extension not supported: GL_EXT_bfloat16"), "{error}");
}

#[test]
fn a_long_vector_is_reflected_as_an_array_at_its_own_alignment() {
    let source = "#version 460\n#extension GL_EXT_long_vector : require
        layout(binding = 0) uniform Block { float a; vector<float, 5> b; float c; };
        void main() {}";
    let reflection = compile("a.comp", source, &Options::new()).unwrap().reflection;
    let members = &reflection.structs[0].members;
    assert_eq!(Vec::from_iter(members.iter().map(|it| it.offset)), [0, 16, 36]);
    assert!(matches!(members[1].ty, Type::Array { stride: 4, .. }));
}

/// The name and the text of each shader that rspirv cannot read the module of. They end in `.txt`,
/// since other tests disassemble every shader among the fixtures.
fn newest_shaders() -> Vec<(String, String)> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap())
    };
    let shaders = Vec::from_iter(fs::read_dir(fixture("language/newest")).unwrap().map(read));
    assert!(!shaders.is_empty());
    shaders
}

#[test]
#[ignore = "needs spirv-val"]
fn the_newest_shaders_validate_with_the_capabilities_that_they_list() {
    for (name, source) in newest_shaders() {
        let options = Options::new().target(Target::Vulkan1_3);
        let compiled = compile(&name, &source, &options).unwrap_or_else(|error| panic!("{error}"));
        tools::validate(&compiled.words).unwrap_or_else(|fault| panic!("{name}: {fault}"));
        for other in [options.clone().optimize(true), options.clone().debug_info(DebugInfo::Full)] {
            let words = compile(&name, &source, &other).unwrap().words;
            tools::validate(&words).unwrap_or_else(|fault| panic!("{name}, {other:?}: {fault}"));
        }
        let listed = source.lines().filter_map(|line| line.strip_prefix("// capabilities: "));
        assert_eq!(compiled.reflection.capabilities.join(" "), Vec::from_iter(listed).join(" "));
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn a_target_that_is_too_low_is_raised_or_refused_at_a_line() {
    let mut refused = 0;
    for (name, source) in newest_shaders() {
        for target in [Target::Auto, Target::Vulkan1_0, Target::Vulkan1_1] {
            match compile(&name, &source, &Options::new().target(target)) {
                Ok(compiled) => tools::validate(&compiled.words)
                    .unwrap_or_else(|fault| panic!("{name}, {target:?}: {fault}")),
                Err(error) => {
                    assert_ne!(target, Target::Auto, "{error}");
                    assert!(error.diagnostics()[0].line().is_some(), "{error}");
                    assert!(error.to_string().contains("raise the target"), "{error}");
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn wgpu_refuses_the_newest_shaders_at_a_line() {
    for (name, source) in newest_shaders() {
        let error = compile(&name, &source, &Options::new().target(Target::Wgpu)).unwrap_err();
        assert!(error.diagnostics()[0].line().is_some(), "{error}");
        assert!(!error.to_string().contains("raise the target"), "{error}");
    }
}

#[test]
fn beside_a_heap_a_resource_without_a_binding_takes_zero() {
    let source = "#version 460
        #extension GL_EXT_descriptor_heap : require
        layout(binding = 0) buffer First { uint first; };
        buffer Second { uint second; };
        void main() { second = first; }";
    let compiled = compile("a.comp", source, &Options::new().auto_bindings(false)).unwrap();
    assert_eq!(compiled.reflection.resources[1].binding, 0);
    assert!(compiled.warnings[0].message().contains("has no `binding`"));
}
