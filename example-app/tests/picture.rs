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

/// Each card must show the texture that was written to its slot of the heap, where the compute
/// shader put it, inside the border that was pushed.
#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn draws_each_card_from_its_slot_of_the_heap() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_bindless"));
    let output = command.current_dir(&folder).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    assert!(printed.contains("Messages from the validation layer: 0\n"), "{printed}");

    let drawn = pixels(&folder.path().join("bindless.png"));
    assert_eq!(drawn.len(), 4 * 640 * 320);
    for card in 0..32 {
        let [column, row] = [card % 8, card / 8];
        let (sin, cos) = f32::sin_cos(0.11 * column as f32 + 0.26 * row as f32);
        let face = [30 + 32 * column, 40 + 60 * row, 150, 255];
        // Pixels from the centre, along the card's own diagonal, whose end is at 39.6.
        for (distance, expected) in
            [(0.0, face), (13.0, [255; 4]), (25.0, face), (36.2, [26, 26, 51, 255])]
        {
            let along = distance / f32::sqrt(2.0);
            let x = 80.0 * f32::from(column) + 40.0 + along * (cos - sin);
            let y = 80.0 * f32::from(row) + 40.0 + along * (sin + cos);
            let pixel = &drawn[4 * (640 * y as usize + x as usize)..][..4];
            let is_close = pixel.iter().zip(expected).all(|(a, b): (_, u8)| a.abs_diff(b) <= 1);
            assert!(is_close, "card {card} has {pixel:?} at {distance}, not {expected:?}");
        }
    }
    assert_eq!(drawn[..4], [0; 4]);
}
