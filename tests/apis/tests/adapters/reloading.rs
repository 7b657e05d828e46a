//! Reloading, where it depends on wgpu or gains from many shaders. The rest is tested in the main workspace.

use std::fs;

use crate::shaders::SHADERS;
use crate::shaders::wgpu::reloaded_comp::SHADER;

#[test]
fn every_unchanged_variant_comes_back_as_it_was_built() {
    assert!(SHADERS.len() > 100);
    for shader in SHADERS.iter().filter(|shader| shader.path != SHADER.path) {
        assert_eq!(shader.reload().unwrap(), *shader);
    }
}

#[test]
fn an_edit_that_needs_a_further_feature_of_wgpu_is_refused() {
    let reload_with = |number: &str| {
        let text = format!("#define NUMBER {number}");
        fs::write(concat!(env!("OUT_DIR"), "/edited.glsl"), text).unwrap();
        SHADER.reload()
    };
    let [double, int, float] = ["double", "int", "float"].map(reload_with);
    let error = double.unwrap_err().to_string();
    assert!(error.contains("`SHADER_F64`") && error.contains("reloaded.comp:7:"), "{error}");
    assert_ne!(int.unwrap().words, SHADER.words);
    assert_eq!(float.unwrap(), SHADER);
}
