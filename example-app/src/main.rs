//! Prints what reflection says about the shaders, then renders a picture with them:
//! `example-app [--watch] [FILE]`. With `--watch` it draws again whenever a shader is saved.

mod model;
mod reflection;
mod render;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use offscreen::{Gpu, Result};
use render::Passes;
use shader_macros::reload::{Change, Watcher};

shader_macros::include_shader!(mod shaders = ".");

const NO_DRIVER: &str = "\
For the picture, install your GPU's Vulkan driver, or a software one:
  Debian, Ubuntu   apt install libvulkan1 mesa-vulkan-drivers
  Fedora           dnf install vulkan-loader mesa-vulkan-drivers
  macOS            brew install vulkan-loader molten-vk
  in this checkout tests/run cargo run -p example-app";

fn main() -> Result<()> {
    let (flags, files): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|argument| argument == "--watch");
    let path = files.first().map_or("example.png".into(), PathBuf::from);
    shaders::scene::PROGRAM
        .shaders
        .iter()
        .chain([&shaders::finish_comp::SHADER])
        .for_each(reflection::print);

    let gpu = match Gpu::open(&[], &mut []) {
        Ok(gpu) => gpu,
        Err(error) => {
            println!("No Vulkan driver: {error}\n{NO_DRIVER}");
            return Ok(());
        }
    };
    draw(&gpu, Passes::BUILT, &path)?;
    if flags.is_empty() { Ok(()) } else { watch(&gpu, &path) }
}

/// Runs until it is interrupted. A shader with an error leaves the last good one in place.
fn watch(gpu: &Gpu, path: &Path) -> Result<()> {
    let mut passes = Passes::BUILT;
    let mut watcher = Watcher::new()?;
    watcher.add_program(passes.scene);
    watcher.add_shader(passes.finish);
    println!("Watching the shaders. Ctrl-C ends.");
    loop {
        let mut is_outdated = false;
        for change in watcher.poll() {
            match change {
                Change::Program { program, .. } => passes.scene = program,
                Change::Shader { shader, .. } => passes.finish = shader,
                Change::Failed { error, .. } => {
                    eprintln!("{error}\n");
                    continue;
                }
                _ => continue,
            }
            is_outdated = true;
        }
        if is_outdated {
            draw(gpu, passes, path)?;
        }
        // A program with a window would draw a frame here.
        std::thread::sleep(Duration::from_millis(16));
    }
}

fn draw(gpu: &Gpu, passes: Passes, path: &Path) -> Result<()> {
    let pixels = render::picture(gpu, passes);
    if let Some(messages) = gpu.take_messages() {
        println!("Messages from the validation layer: {}", messages.len());
        messages.iter().for_each(|message| eprintln!("{message}"));
    }
    write_png(path, &pixels?)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("Wrote {}, drawn by {}", path.display(), gpu.name());
    Ok(())
}

fn write_png(path: &Path, pixels: &[u8]) -> Result<()> {
    let mut encoder =
        png::Encoder::new(File::create(path)?, render::SIZE.width, render::SIZE.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
