//! All six ray-tracing stages in one pipeline.

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk::{self, BufferUsageFlags as Usage, ShaderStageFlags as Stage};
use offscreen::{Layout, Pipeline, Result, Scope};
use shader_tests::by_hand::{ByHand, Descriptor, Resource};
use shader_tests::compilers::Compiler;
use shader_tests::fixture;
use shader_tests::vulkan::{Buffer, Vulkan, upload};

#[test]
#[ignore = "needs glslc, spirv-val, a Vulkan driver and the validation layer"]
fn rays_hit_pass_through_intersect_and_miss() {
    // A hit gives its distance, the sum of the instance's number, its x and the callable shader's
    // tag, and two attributes. The last ray gives what the miss shader wrote.
    let expected: [[f32; 4]; 4] = [
        [2.0, 210.0, 0.25, 0.5],
        [5.0, 231.0, 0.25, 0.5],
        [3.75, 242.0, -0.5, -0.25],
        [-1.0, 100.0, 3.25, 4.0],
    ];
    let vulkan = Vulkan::open_with_every_stage();
    for compiler in Compiler::BOTH {
        let hits = vulkan
            .scoped(|scope| trace(scope, compiler))
            .unwrap_or_else(|error| panic!("{compiler:?}: {error}"));
        let close = hits
            .iter()
            .zip(expected.as_flattened())
            .all(|(hit, expected)| (hit - expected).abs() < 1e-4);
        assert!(close, "with {compiler:?}: {hits:?}");
    }
}

fn trace(scope: &Scope<'_>, compiler: Compiler) -> Result<Vec<f32>> {
    let functions = ray_tracing_pipeline::Device::new(&scope.gpu.instance, &scope.gpu.device);
    let (hits, results) = upload(scope, &Buffer::storage(0, &[0; 64]))?;
    let kind = vk::DescriptorType::ACCELERATION_STRUCTURE_KHR;
    let scene = Descriptor {
        set: 0,
        binding: 1,
        kind,
        resource: Resource::AccelerationStructure(scene(scope)?),
    };
    let layout = scope.layout(&[results, scene], &[])?;
    let pipeline = pipeline(scope, &functions, compiler, &layout)?;
    let (table, stride) = binding_table(scope, &functions, pipeline)?;
    let records = |first: u64, count: u64| vk::StridedDeviceAddressRegionKHR {
        device_address: table + first * stride,
        stride,
        size: count * stride,
    };
    scope.run(pipeline, &layout, |_, commands| unsafe {
        functions.cmd_trace_rays(
            commands,
            &records(0, 1),
            &records(1, 1),
            &records(3, 2),
            &records(2, 1),
            4,
            1,
            1,
        );
    })?;
    Ok(bytemuck::pod_collect_to_vec(&hits.read()))
}

/// Its groups are generation, miss, callable, the hit group of triangles and that of boxes.
fn pipeline(
    scope: &Scope<'_>,
    functions: &ray_tracing_pipeline::Device,
    compiler: Compiler,
    layout: &Layout,
) -> Result<Pipeline> {
    use vk::RayTracingShaderGroupTypeKHR as Group;
    let stage = |stage, ending| {
        scope
            .stage(stage, &compiler.compile_file(&fixture("pipelines/rays").with_extension(ending)))
    };
    let stages = [
        stage(Stage::RAYGEN_KHR, "rgen")?,
        stage(Stage::MISS_KHR, "rmiss")?,
        stage(Stage::CALLABLE_KHR, "rcall")?,
        stage(Stage::CLOSEST_HIT_KHR, "rchit")?,
        stage(Stage::ANY_HIT_KHR, "rahit")?,
        stage(Stage::INTERSECTION_KHR, "rint")?,
    ];
    let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
        .general_shader(vk::SHADER_UNUSED_KHR)
        .closest_hit_shader(vk::SHADER_UNUSED_KHR)
        .any_hit_shader(vk::SHADER_UNUSED_KHR)
        .intersection_shader(vk::SHADER_UNUSED_KHR);
    let groups = [
        empty.general_shader(0),
        empty.general_shader(1),
        empty.general_shader(2),
        empty.ty(Group::TRIANGLES_HIT_GROUP).closest_hit_shader(3).any_hit_shader(4),
        empty.ty(Group::PROCEDURAL_HIT_GROUP).closest_hit_shader(3).intersection_shader(5),
    ];
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(&stages)
        .groups(&groups)
        .layout(layout.handle);
    let info = [info.max_pipeline_ray_recursion_depth(1)];
    let created = unsafe {
        functions.create_ray_tracing_pipelines(Default::default(), Default::default(), &info, None)
    };
    scope.own_pipeline(vk::PipelineBindPoint::RAY_TRACING_KHR, created)
}

/// The address and stride of one record for each group. A record's data is 100 times its group's
/// index.
fn binding_table(
    scope: &Scope<'_>,
    functions: &ray_tracing_pipeline::Device,
    pipeline: Pipeline,
) -> Result<(u64, u64)> {
    // Vulkan fixes the size of a handle, and allows no alignment above this stride.
    const HANDLE: usize = 32;
    const STRIDE: usize = 64;
    let handles = unsafe {
        functions.get_ray_tracing_shader_group_handles(pipeline.handle, 0, 5, 5 * HANDLE)?
    };
    let mut table = Vec::new();
    for (group, handle) in handles.chunks(HANDLE).enumerate() {
        table.extend(handle);
        table.extend((100.0 * group as f32).to_ne_bytes());
        table.resize((group + 1) * STRIDE, 0);
    }
    Ok((address(scope, Usage::SHADER_BINDING_TABLE_KHR, &table)?, STRIDE as u64))
}

fn address(scope: &Scope<'_>, usage: Usage, bytes: &[u8]) -> Result<u64> {
    let buffer = scope.buffer(usage | Usage::SHADER_DEVICE_ADDRESS, bytes)?.handle;
    Ok(unsafe {
        scope
            .gpu
            .device
            .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer))
    })
}

fn input(scope: &Scope<'_>, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    let device_address =
        address(scope, Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR, bytes)?;
    Ok(vk::DeviceOrHostAddressConstKHR { device_address })
}

/// A triangle for ray 0, one to ignore in front of another for ray 1, a box for ray 2, and nothing
/// for ray 3.
fn scene(scope: &Scope<'_>) -> Result<vk::AccelerationStructureKHR> {
    use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32_SFLOAT)
        .vertex_data(input(scope, bytemuck::cast_slice(&[0f32, 0.0, 1.0, 0.0, 0.0, 1.0]))?)
        .vertex_stride(8)
        .max_vertex(2)
        .index_type(vk::IndexType::NONE_KHR);
    let corners = input(scope, bytemuck::cast_slice(&[0f32, 0.0, 0.0, 1.0, 1.0, 1.0]))?;
    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(corners).stride(24);
    let shapes = [
        build(scope, Kind::TRIANGLES, Data { triangles }, 1)?.1,
        build(scope, Kind::AABBS, Data { aabbs }, 1)?.1,
    ];

    // Each is a `VkAccelerationStructureInstanceKHR`: a transform, a number with a full mask, the
    // hit group, and the address of the shape.
    let mut placed: Vec<u8> = Vec::new();
    for (shape, number, x, z) in
        [(0, 10u32, 0f32, 2f32), (0, 20, 1.0, 1.0), (0, 30, 1.0, 5.0), (1, 40, 2.0, 3.0)]
    {
        placed.extend(bytemuck::cast_slice(&[
            1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, z,
        ]));
        placed.extend(bytemuck::cast_slice(&[number | 0xff << 24, shape]));
        placed.extend(shapes[shape as usize].to_ne_bytes());
    }
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(input(scope, &placed)?);
    Ok(build(scope, Kind::INSTANCES, Data { instances }, 4)?.0)
}

/// An acceleration structure of one geometry, and its address.
fn build(
    scope: &Scope<'_>,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR<'_>,
    count: u32,
) -> Result<(vk::AccelerationStructureKHR, u64)> {
    use vk::AccelerationStructureTypeKHR as Level;
    let functions = acceleration_structure::Device::new(&scope.gpu.instance, &scope.gpu.device);
    let level =
        if kind == vk::GeometryTypeKHR::INSTANCES { Level::TOP_LEVEL } else { Level::BOTTOM_LEVEL };
    let geometry =
        [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
    let info =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometry);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
    unsafe {
        functions.get_acceleration_structure_build_sizes(on_device, &info, &[count], &mut sizes)
    };

    let size = sizes.acceleration_structure_size;
    let usage = Usage::ACCELERATION_STRUCTURE_STORAGE_KHR | Usage::SHADER_DEVICE_ADDRESS;
    let storage = scope.buffer(usage, &vec![0; size as usize])?.handle;
    let create =
        vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(storage).size(size);
    let structure = unsafe { functions.create_acceleration_structure(&create, None)? };
    let device_address =
        address(scope, Usage::STORAGE_BUFFER, &vec![0; sizes.build_scratch_size as usize])?;
    let info = info
        .dst_acceleration_structure(structure)
        .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
    let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
    scope.submit(|_, commands| unsafe {
        functions.cmd_build_acceleration_structures(commands, &[info], &[&[range]])
    })?;

    let info =
        vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
    let address = unsafe { functions.get_acceleration_structure_device_address(&info) };
    scope.defer(move || unsafe { functions.destroy_acceleration_structure(structure, None) });
    Ok((structure, address))
}
