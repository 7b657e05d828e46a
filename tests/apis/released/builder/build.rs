#![allow(warnings, clippy::all)]

use shader_build::{Builder, Error, Target};
use std::path::PathBuf;

fn main() -> Result<(), Error> {
    let _: fn(Builder) = Builder::build;
    let _ = format!("{:?}", Builder::default().clone());
    Builder::new()
        .root("gpu")
        .exclude("broken.*")
        .include_dir(PathBuf::from("extra"))
        .library("released-library")
        .target(Target::Vulkan1_2)
        .define("NUMBER", 8)
        .define("ON", true)
        .define("OFF", false)
        .program("pair", vec!["first.vert", "second.frag"])
        .variants("second.frag", "FAST", [false, true].iter())
        .variants("second.frag", "TAPS", vec![String::from("2"), String::from("4")])
        .debug(true)
        .strip(false)
        .deny_warnings(true)
        .try_build()
}
