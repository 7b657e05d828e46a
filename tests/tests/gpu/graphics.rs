//! The task, mesh, tessellation and geometry stages, judged by every pixel that they draw.

use ash::vk::{self, ShaderStageFlags as Stage};
use offscreen::{Graphics, Scope};
use shader_tests::by_hand::ByHand;
use shader_tests::compilers::Compiler;
use shader_tests::fixture;
use shader_tests::vulkan::{Buffer, Vulkan, upload};

const SIDE: u8 = 16;

/// Draws into an image of unsigned bytes, and gives its pixels and the buffer as the shaders left
/// it.
fn draw(
    compiler: Compiler,
    shaders: &[(Stage, &str)],
    buffer: Buffer,
    record: impl FnOnce(&Scope<'_>, vk::CommandBuffer),
) -> (Vec<[u8; 4]>, Vec<u8>) {
    let drawn = Vulkan::open_with_every_stage().scoped(|scope| {
        let stages = shaders
            .iter()
            .map(|(stage, name)| {
                scope.stage(*stage, &compiler.compile_file(&fixture("pipelines").join(name)))
            })
            .collect::<offscreen::Result<Vec<_>>>()?;
        let (memory, descriptor) = upload(scope, &buffer)?;
        let extent = vk::Extent2D { width: SIDE.into(), height: SIDE.into() };
        let pass = Graphics {
            stages: &stages,
            layout: &scope.layout(&[descriptor], &[])?,
            vertex_input: Default::default(),
            patch_size: shaders
                .iter()
                .any(|shader| shader.0 == Stage::TESSELLATION_CONTROL)
                .then_some(4),
            target: scope.image(
                vk::Format::R8G8B8A8_UINT,
                extent,
                vk::ImageUsageFlags::COLOR_ATTACHMENT,
            )?,
        };
        scope.draw(&pass, |_, commands| record(scope, commands))?;
        Ok((bytemuck::pod_collect_to_vec(&scope.read_image(&pass.target)?), memory.read()))
    });
    drawn.unwrap_or_else(|error| panic!("with {compiler:?}: {error}"))
}

fn picture(pixel: impl Fn(u8, u8) -> Option<[u8; 4]>) -> Vec<[u8; 4]> {
    (0..=u8::MAX).map(|index| pixel(index % SIDE, index / SIDE).unwrap_or_default()).collect()
}

#[test]
#[ignore = "needs glslc, spirv-val, a Vulkan driver and the validation layer"]
fn task_and_mesh_shaders_draw_the_cells_that_survive() {
    let shaders = [
        (Stage::TASK_EXT, "cells.task"),
        (Stage::MESH_EXT, "cells.mesh"),
        (Stage::FRAGMENT, "cells.frag"),
    ];
    let mask: u32 = 0b1011_0000_1110_0111;
    let expected = picture(|x, y| {
        let cell = y / 4 * 4 + x / 4;
        (mask >> cell & 1 == 1 && x / 4 != y / 4).then_some([x % 4, y % 4, cell, 1])
    });
    for compiler in Compiler::BOTH {
        let (pixels, _) = draw(
            compiler,
            &shaders,
            Buffer::uniform(0, &mask.to_ne_bytes()),
            |scope, commands| unsafe {
                let mesh =
                    ash::ext::mesh_shader::Device::new(&scope.gpu.instance, &scope.gpu.device);
                mesh.cmd_draw_mesh_tasks(commands, 4, 1, 1);
            },
        );
        assert_eq!(pixels, expected, "with {compiler:?}");
    }
}

#[test]
#[ignore = "needs glslc, spirv-val, a Vulkan driver and the validation layer"]
fn tessellation_and_geometry_shaders_draw_a_patch_twice() {
    let shaders = [
        (Stage::VERTEX, "patch.vert"),
        (Stage::TESSELLATION_CONTROL, "patch.tesc"),
        (Stage::TESSELLATION_EVALUATION, "patch.tese"),
        (Stage::GEOMETRY, "patch.geom"),
        (Stage::FRAGMENT, "patch.frag"),
    ];
    let expected =
        picture(|x, y| (x / 8 == y / 8).then_some([7 - x % 8, 7 - y % 8, 22, x / 8 + 1]));
    for compiler in Compiler::BOTH {
        let (pixels, triangles) =
            draw(compiler, &shaders, Buffer::storage(0, &[0; 4]), |scope, commands| unsafe {
                scope.gpu.device.cmd_draw(commands, 4, 1, 0, 0);
            });
        assert_eq!(pixels, expected, "with {compiler:?}");
        assert_eq!(triangles, (4 * 4 * 2 * 2u32).to_ne_bytes(), "with {compiler:?}");
    }
}
