//! Generated code in crates with other editions, strict lints and no `std`, from names that are
//! hostile to Rust.

use shader_tests::scratch::Scratch;

use crate::{project, switch_ash_on};

const LINTS: &str = "//! A strict host.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations)]
#![deny(missing_copy_implementations, unreachable_pub, unused)]
#![deny(clippy::all, clippy::pedantic)]
";

/// These cannot be checked out on every system, so they are not fixture files.
const FILE_NAMES: [&str; 8] = [
    "2d blur.comp",
    "it's-a-dash.comp",
    "a_b.comp",
    "a-b.comp",
    "type/self.comp",
    "core/u32/sm.comp",
    "é `x`.comp",
    "std/mod.comp",
];

pub fn host(name: &str, folder: &str, edition: &str, items: &str) -> Scratch {
    let scratch = project(name, folder);
    scratch.replace("Cargo.toml", "edition = \"2024\"", &format!("edition = {edition:?}"));
    let tree = "shader_macros::include_shader!(pub mod public = \".\");\n\
        shader_macros::include_shader!(mod unused = \".\");\n";
    scratch.write("src/lib.rs", format!("{LINTS}{tree}{items}"));
    scratch
}

#[test]
pub fn hostile_names_build_in_every_edition() {
    for edition in ["2018", "2021", "2024"] {
        let scratch = host(&format!("guest-{edition}"), "hostile", edition, "");
        scratch.append("src/lib.rs", &scratch.read("src/uses.rs"));
        let quoted = cfg!(unix).then_some("say \"*/ hi\\\u{202e}.comp");
        for name in FILE_NAMES.into_iter().chain(quoted) {
            scratch.write(&format!("shaders/{name}"), "#version 450\nvoid main() {}\n");
        }
        scratch.cargo(&["clippy", "--lib"]).success();
        scratch.cargo(&["doc", "--lib", "--no-deps"]).success();
    }
}

const VALUE: &str = "/// A value.
pub const MESH: shader_macros::Shader = shader_macros::include_shader!(\"mesh.vert\");
";

#[test]
fn every_kind_of_item_passes_strict_lints() {
    let forms = [("data", "buffers.comp"), ("programs", "scene"), ("variants", "lit")];
    for ((folder, path), edition) in forms.into_iter().zip(["2018", "2021", "2018"]) {
        let value = if folder == "data" { VALUE } else { "" };
        let items = format!("shader_macros::include_shader!(pub mod one = {path:?});\n{value}");
        let scratch = host(&format!("guest-{folder}"), folder, edition, &items);
        scratch.cargo(&["clippy", "--lib"]).success();
        scratch.cargo(&["doc", "--lib", "--no-deps"]).success();
    }
}

#[test]
fn an_adapter_adds_items_that_pass_strict_lints() {
    let items = "/// A set.\npub type Bindless = public::bindless::AshSet0<'static>;\n";
    for (folder, items) in [("hostile", ""), ("programs", items), ("variants", "")] {
        let scratch = host(&format!("guest-ash-{folder}"), folder, "2018", items);
        switch_ash_on(&scratch);
        scratch.cargo(&["clippy", "--lib"]).success();
    }
}

#[test]
fn the_dependency_can_be_renamed() {
    let scratch = Scratch::new("guest-renamed");
    scratch.replace("Cargo.toml", "shader-macros = {", "gpu = { package = \"shader-macros\",");
    scratch.write(
        "shaders/a.comp",
        "#version 450\nlayout(binding = 3) buffer B { uint x; };\nvoid main() { x = 1; }\n",
    );
    let main = "fn main() {
        gpu::include_shader!(mod a = \"a.comp\");
        print!(\"{} {}\", a::BINDINGS.b.binding, gpu::include_shader!(\"a.comp\").bindings.len());
    }";
    assert_eq!(scratch.write("src/main.rs", main).run(), "3 1");
}
