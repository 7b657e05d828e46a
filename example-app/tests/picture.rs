//! Runs the example as a user does. These tests live here because Cargo shows a binary only to its
//! own package.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

/// Runs the example in a folder, expects it to succeed and to print the reflection, and gives all
/// that it printed.
fn run(folder: &Path, environment: &[(&str, &Path)]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_example-app"));
    let output = command.current_dir(folder).envs(environment.iter().copied()).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    for line in [
        "set 1, binding 0  albedo_map: CombinedImageSampler",
        "in  location 2    uv: 2 x F32",
        "8 x 8 x 1",
    ] {
        assert!(printed.contains(line), "no {line:?} in:\n{printed}");
    }
    printed
}

fn pixels(path: &Path) -> Vec<u8> {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

/// That picture was drawn with glslc's modules, so it does not depend on our compiler.
#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn draws_the_picture_in_the_docs() {
    let folder = tempfile::tempdir().unwrap();
    let printed = run(folder.path(), &[]);
    assert!(printed.contains("Messages from the validation layer: 0\n"), "{printed}");

    let drawn = pixels(&folder.path().join("example.png"));
    let expected = pixels(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/example.png"));
    assert_eq!(drawn.len(), expected.len());
    // Drivers may differ a little everywhere, and more at a few edges.
    let different = drawn
        .iter()
        .zip(&expected)
        .filter(|(drawn, expected)| drawn.abs_diff(**expected) > 6)
        .count();
    assert!(different < drawn.len() / 500, "{different} of {} values differ", drawn.len());
}

#[test]
fn without_a_driver_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let none = folder.path().join("no-driver.json");
    let printed = run(folder.path(), &[("VK_DRIVER_FILES", &none), ("VK_ICD_FILENAMES", &none)]);
    assert!(
        printed.contains("No Vulkan driver") && printed.contains("mesa-vulkan-drivers"),
        "{printed}"
    );
    assert!(!folder.path().join("example.png").exists());
}
