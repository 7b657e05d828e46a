//! The setting `derives`.

use shader_tests::scratch::{Scratch, assert_contains};

use crate::guest::host;

const SERDE: &str = "serde = { version = \"1\", features = [\"derive\"] }\n";

const SHADER: &str = "#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
layout(constant_id = 0) const float GAIN = 1.0;
layout(constant_id = 1) const bool FOG = true;
layout(buffer_reference) buffer Node { int value; };
struct Key { uint id; bool is_set; uvec3 cell; };
layout(binding = 0) uniform Whole { Key keys[2]; Node head; };
layout(binding = 1) buffer Real {
    float16_t small; vec3 eye; layout(row_major) mat2 turn; float dense[40]; vec3 strided[33];
};
void main() {}
";

const MAIN: &str = r##"
use std::collections::{BTreeSet, HashSet};
use serde_json::{from_str, from_value, json, to_string, to_value};
use shader_macros::bytemuck::{bytes_of, bytes_of_mut};

shader_macros::include_shader!(mod all = ".");
use all::a_comp::{Key, Real, SpecConstants, Variant, Whole};

fn main() {
    let gains = [0.0, -0.0, f32::NAN, f32::NAN, 1.0, 1.0];
    let cache = HashSet::from(gains.map(|gain| SpecConstants { gain, fog: true }));
    assert!(cache.len() == 4 && cache.contains(&SpecConstants::default()));

    let key = Key { id: 1, is_set: true.into(), cell: [2, 3, 4].into() };
    let whole = Whole { keys: [key, Key::default()], head: 0x1000.into() };
    let mut littered = whole;
    for padding in [8, 28, 79] {
        bytes_of_mut(&mut littered)[padding] = 0xff;
    }
    bytes_of_mut(&mut littered)[4] = 2;
    assert_eq!(HashSet::from([whole, littered, Whole::default()]).len(), 2);
    assert_eq!(BTreeSet::from([whole, littered, Whole::default()]).last(), Some(&whole));
    let text = concat!(
        r#"{"keys":[{"id":1,"is_set":true,"cell":[2,3,4]},"#,
        r#"{"id":0,"is_set":false,"cell":[0,0,0]}],"head":4096}"#,
    );
    assert_eq!(to_string(&littered).unwrap(), text);
    assert_eq!(bytes_of(&from_str::<Whole>(text).unwrap()), bytes_of(&whole));
    assert_eq!(u64::from(whole.head.get()), 0x1000);

    let mut real = Real { turn: [[1.0, 2.0], [3.0, 4.0]].into(), ..Real::default() };
    real.small.set(1.5.into());
    real.eye.set_at(1, 5.0);
    real.strided.set_at(32, [6.0; 3]);
    let mut value = to_value(real).unwrap();
    assert_eq!([&value["small"], &value["eye"]], [&json!(1.5), &json!([0.0, 5.0, 0.0])]);
    assert_eq!(value["turn"], json!([[1.0, 2.0], [3.0, 4.0]]));
    assert_eq!([&value["dense"][39], &value["strided"][32][2]], [0.0, 6.0]);
    assert_eq!(from_value::<Real>(value.clone()).unwrap(), real);
    value["dense"].as_array_mut().unwrap().pop();
    let error = from_value::<Real>(value).unwrap_err().to_string();
    assert_eq!(error, "invalid length 39, expected an array of length 40");

    assert_eq!(to_string(&Variant::DEFAULT).unwrap(), r#"{"quality":"Low"}"#);
    assert_eq!(to_string(&SpecConstants::DEFAULT).unwrap(), r#"{"gain":1.0,"fog":true}"#);
    assert_eq!([Key::NAME, Real::NAME, SpecConstants::NAME], ["Key", "Real", "SpecConstants"]);
    print!("ok");
}
"##;

/// A derive that gives a struct its own name as `NAME`.
const NAMED: &str = r#"
#[proc_macro_derive(Named)]
pub fn named(item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let name = item.into_iter().skip_while(|token| token.to_string() != "struct").nth(1).unwrap();
    format!("impl {name} {{ pub const NAME: &str = \"{name}\"; }}").parse().unwrap()
}
"#;

#[test]
fn each_trait_sees_values_and_never_padding() {
    let scratch = Scratch::new("derives");
    let settings = r#"serde_json = "1"
        named = { path = "named" }
        [package.metadata.shaders]
        derives = ["Clone", "std::hash::Hash", "Ord", "serde::Serialize", "serde::Deserialize"]
        variants."a.comp" = { QUALITY = ["LOW", "HIGH"] }
        "#;
    scratch.append("Cargo.toml", SERDE).append("Cargo.toml", settings);
    let manifest = "[package]\nname = \"named\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n";
    scratch.write("named/Cargo.toml", manifest).write("named/src/lib.rs", NAMED);
    let builder = r#"::Builder::new().derive("Default").derive("named::Named").build("#;
    scratch.replace("build.rs", "::build(", builder);
    assert_eq!(scratch.write("shaders/a.comp", SHADER).write("src/main.rs", MAIN).run(), "ok");

    // No shader changes, and the folder's file must follow all the same.
    scratch.replace("Cargo.toml", "\"Ord\"", "\"Eq\"");
    assert_contains(&scratch.failure(), &["Whole: Ord` is not satisfied"]);
}

#[test]
fn derives_and_own_types_pass_strict_lints() {
    let settings = r#"[package.metadata.shaders]
        derives = ["Default", "Ord", "Hash", "serde::Serialize", "serde::Deserialize"]
        types = { vec4 = "[f32; 4]", mat3 = "[[f32; 4]; 3]", int = "::core::num::Wrapping<i32>" }
        "#;
    for (folder, edition) in [("hostile", "2018"), ("source", "2024")] {
        let scratch = host(&format!("derives-{folder}"), folder, edition, "");
        let manifest = scratch.read("Cargo.toml");
        let package = manifest.split("[package.metadata").next().unwrap();
        scratch.write("Cargo.toml", [package, SERDE, settings].concat());
        scratch.write("shaders/a.comp", SHADER);
        scratch.cargo(&["clippy", "--lib"]).success();
        scratch.cargo(&["doc", "--lib", "--no-deps"]).success();
    }
}
