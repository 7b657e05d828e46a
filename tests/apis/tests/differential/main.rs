//! One shader, compiled for Vulkan and for wgpu, must leave the same bytes and draw the same pixels.

mod blocks;
mod folding;
mod programs;
mod reduced;
mod routes;
mod shared_work;
mod texture_calls;
mod textures;
