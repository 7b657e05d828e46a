//! What is drawn. `Vertex`, `Frame` and `Light` are generated from the GLSL, with its padding.

use std::f32::consts::TAU;

use glam::camera::rh::{proj::vulkan::perspective, view::look_at_mat4};
use glam::{Vec3, vec3};
use shader_macros::MathType;

use crate::shaders::scene::vert::Vertex;
use crate::shaders::scene::{Frame, Light};

pub const TEXTURE_SIDE: u32 = 64;

pub fn frame(aspect: f32) -> Frame {
    let eye = vec3(0.0, -2.5, 12.5);
    let view_projection =
        perspective(0.55, aspect, 1.0, 50.0) * look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let light = |direction: [f32; 3], color: [f32; 3]| Light {
        direction: direction.into(),
        color: color.into(),
    };
    Frame {
        view_projection: view_projection.to_field(),
        eye: eye.into(),
        lights: [
            light([-0.6, 0.8, 0.7], [2.4, 2.2, 2.0]),
            light([1.0, 0.3, -0.5], [0.4, 1.6, 3.0]),
            light([-0.3, -1.0, -0.1], [1.2, 0.3, 0.6]),
        ],
    }
}

/// The triangles of a tube around a torus knot.
pub fn knot() -> Vec<Vertex> {
    let along = 400;
    let around = 40;
    let quads = (0..along).flat_map(|u| (0..around).map(move |v| (u, v)));
    let corners = quads.flat_map(|(u, v)| {
        [(u, v), (u + 1, v), (u, v + 1), (u, v + 1), (u + 1, v), (u + 1, v + 1)]
    });
    corners.map(|(u, v)| knot_vertex(u as f32 / along as f32, v as f32 / around as f32)).collect()
}

fn knot_vertex(u: f32, v: f32) -> Vertex {
    let curve = |u: f32| {
        let (sin, cos) = (2.0 * TAU * u).sin_cos();
        let (height, swing) = (5.0 * TAU * u).sin_cos();
        vec3(1.7 * cos, sin, 0.0) * (2.0 + 0.8 * swing) + Vec3::Z * height
    };
    let tangent = (curve(u + 0.001) - curve(u - 0.001)).normalize();
    let side = tangent.cross(Vec3::Z).normalize();
    let normal = side * (TAU * v).cos() + tangent.cross(side) * (TAU * v).sin();
    Vertex {
        position: (curve(u) + 0.42 * normal).into(),
        normal: normal.into(),
        uv: [30.0 * u, 2.0 * v],
    }
}

/// Diagonal bands of blue and ivory, with a glowing seam between them.
pub fn texture() -> Vec<u8> {
    let texel = |index: u32| match (index % TEXTURE_SIDE + index / TEXTURE_SIDE) % TEXTURE_SIDE {
        0..38 => [10, 70, 120, 0],
        38..44 => [255, 140, 40, 255],
        _ => [190, 185, 175, 0],
    };
    (0..TEXTURE_SIDE * TEXTURE_SIDE).flat_map(texel).collect()
}
