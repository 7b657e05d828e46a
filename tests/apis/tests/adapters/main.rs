//! The overrides and the rarer kinds of resource, through each library on a driver.

mod bindless;
mod corpus;
mod naga;
mod reloading;
mod requirements;
mod wgpu_features;
mod wgpu_linking;
mod with_ash;
mod with_vulkano;
mod with_wgpu;

use std::mem::offset_of;

use shader_macros::{VertexBuffer, VertexFormat};

shader_macros::include_shader!(mod shaders = ".");

/// What bands.glsl reads for each instance.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Band {
    paint: [u8; 4],
    turn: [[f32; 2]; 2],
}

/// A triangle over the half of clip space where y is positive.
const CORNERS: [[f32; 2]; 3] = [[-4.0, 0.0], [4.0, 0.0], [0.0, 4.0]];
const BANDS: [Band; 2] = [
    Band { paint: [10, 20, 30, 40], turn: [[1.0, 0.0], [0.0, 1.0]] },
    Band { paint: [50, 60, 70, 80], turn: [[1.0, 0.0], [0.0, -1.0]] },
];
const TINTED: [[u8; 4]; 2] = [[20, 20, 30, 20], [100, 60, 70, 40]];
const TINT_OFFSET: u32 = 256;

/// Zeros, and then the tint.
fn tints() -> [[f32; 4]; 17] {
    std::array::from_fn(|index| {
        if 16 * index == TINT_OFFSET as usize { [2.0, 1.0, 1.0, 0.5] } else { [0.0; 4] }
    })
}

fn band_buffers<F: VertexFormat>(normalised: F) -> [VertexBuffer<F>; 2] {
    let inputs = shaders::ash::bands::vert::INPUTS;
    let bands = VertexBuffer::of::<Band>()
        .per_instance()
        .input(inputs.turn, offset_of!(Band, turn))
        .input_as(inputs.paint, offset_of!(Band, paint), normalised);
    [VertexBuffer::of::<[f32; 2]>().input(inputs.corner, 0), bands]
}
