//! Prints what reflection says about the shaders, then renders a picture with them:
//! `example-app [FILE]`.

mod model;
mod reflection;
mod render;

use std::fs::File;
use std::path::{Path, PathBuf};

use offscreen::{Gpu, Result};

shader_macros::include_shader!(mod shaders = ".");

const NO_DRIVER: &str = "\
For the picture, install your GPU's Vulkan driver, or a software one:
  Debian, Ubuntu   apt install libvulkan1 mesa-vulkan-drivers
  Fedora           dnf install vulkan-loader mesa-vulkan-drivers
  macOS            brew install vulkan-loader molten-vk
  in this checkout tests/run cargo run -p example-app";

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).map_or("example.png".into(), PathBuf::from);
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
    let pixels = render::picture(&gpu);
    if let Some(messages) = gpu.take_messages() {
        println!("Messages from the validation layer: {}", messages.len());
        messages.iter().for_each(|message| eprintln!("{message}"));
    }
    write_png(&path, &pixels?)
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
