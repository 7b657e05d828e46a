//! The features that no capability names, each on a shader that needs it and on a near miss.

use ash::vk;
use shader_macros::Shader;
use shader_macros::ash::Requirements;

use super::device::{complaints, create_pipelines, lacking, offered};
use super::registry::{plain, unmet_dependencies};
use super::{VERSIONS, feature_names};
use crate::shaders::needs::{
    atomic_comp, corner_vert, dot_mesh, dots_geom, image_atomic_comp, index_comp, pixel_frag,
    record_rcall, work_comp,
};

/// The shaders must need exactly `features`, which have spaces between them.
///
/// With those, the layer must accept the pipeline under each version of Vulkan, if the driver has
/// them. Without any one of them, the layer must ask for it by name, driver or not. A `?` follows
/// each feature for which the layer does not check the specification's rule.
#[track_caller]
fn assert_needs(shaders: &[Shader], features: &str) {
    assert_needs_under(&VERSIONS, shaders, features);
}

#[track_caller]
fn assert_needs_under(versions: &[u32], shaders: &[Shader], features: &str) {
    let mut expected: Vec<_> = features.split_whitespace().map(|it| it.trim_matches('?')).collect();
    expected.sort_unstable();
    let verdict = |needs: &Requirements| complaints(needs, |it| create_pipelines(it, shaders));
    for &version in versions {
        let needs = Requirements::new(shaders, version);
        assert_eq!(feature_names(&needs), expected);
        assert_eq!(unmet_dependencies(&needs), [""; 0]);
        match lacking(&needs)[..] {
            [] => assert_eq!(verdict(&needs), "", "with {needs:?}"),
            ref names => println!("the driver lacks {names:?}"),
        }
    }
    let all = offered(&Requirements::new(shaders, *versions.last().unwrap()));
    for feature in features.split_whitespace().filter(|it| !it.ends_with('?')) {
        let mut fewer = all.clone();
        fewer.features.retain(|choice| choice[0].name != feature);
        let said = verdict(&fewer);
        assert!(
            plain(&said).contains(&plain(feature)),
            "without {feature}, the layer says: {said}"
        );
    }
}

fn work(case: work_comp::Case) -> Shader {
    work_comp::Variant { case }.shader()
}

#[test]
fn each_use_in_a_compute_shader() {
    use work_comp::Case;
    for variant in work_comp::Variant::all() {
        let features = match variant.case {
            Case::Nothing | Case::DeviceScope => "",
            Case::Zeroed => "shader_zero_initialize_workgroup_memory",
            Case::FetchOffset => "maintenance8 shader_image_gather_extended",
            Case::Rotate => "shader_subgroup_rotate",
            Case::ClusteredRotate => "shader_subgroup_rotate shader_subgroup_rotate_clustered",
            Case::SubgroupInt8 => "shader_int8 shader_subgroup_extended_types",
            Case::SubgroupEqualInt64 => "shader_int64 shader_subgroup_extended_types?",
            Case::SubgroupDouble => "shader_float64",
            Case::VariableBroadcast => "subgroup_broadcast_dynamic_id?",
            Case::SubgroupClock => "shader_subgroup_clock",
            Case::DeviceClock => "shader_device_clock",
            Case::MemoryModel => "vulkan_memory_model",
            Case::SharedBlock => "workgroup_memory_explicit_layout",
            Case::SharedScalarBlock => {
                "workgroup_memory_explicit_layout \
                 workgroup_memory_explicit_layout_scalar_block_layout"
            }
            Case::ScalarReference => "buffer_device_address scalar_block_layout",
            Case::ReferenceBytes => "buffer_device_address storage_buffer8_bit_access",
            Case::Std430Uniform => "uniform_buffer_standard_layout",
            Case::UnformattedImage => {
                let before_1_3 = &VERSIONS[..3];
                let feature = "shader_storage_image_write_without_format?";
                assert_needs_under(before_1_3, &[variant.shader()], feature);
                assert_needs_under(&[vk::API_VERSION_1_3], &[variant.shader()], "");
                continue;
            }
            Case::WorkgroupMatrix => {
                "cooperative_matrix cooperative_matrix_workgroup_scope vulkan_memory_model"
            }
        };
        println!("{variant:?}");
        assert_needs(&[variant.shader()], features);
    }
}

#[test]
fn the_memory_model_of_one_shader_binds_the_scopes_of_another() {
    let shaders = [work_comp::Case::DeviceScope, work_comp::Case::MemoryModel].map(work);
    assert_needs(&shaders, "vulkan_memory_model vulkan_memory_model_device_scope");
}

#[test]
fn atomics_need_the_feature_for_their_type_operation_and_memory() {
    use atomic_comp::{Memory, Operation, Type};
    for variant in atomic_comp::Variant::all() {
        let (number, arithmetic) = match variant.r#type {
            Type::Float16T => ("float16", "shader_float16?"),
            Type::Float => ("float32", ""),
            Type::Double => ("float64", "shader_float64?"),
            Type::Int64T => ("int64", "shader_int64?"),
        };
        let operation = match variant.operation {
            _ if variant.r#type == Type::Int64T => "atomics",
            Operation::Exchange | Operation::Store => "atomics",
            Operation::Add => "atomic_add",
            Operation::Min => "atomic_min_max",
        };
        let (memory, addresses) = match variant.memory {
            Memory::Buffer => ("buffer", ""),
            Memory::Shared => ("shared", ""),
            Memory::Reference => ("buffer", "buffer_device_address?"),
        };
        let storage = match (variant.r#type, variant.memory) {
            (Type::Float16T, Memory::Buffer) => {
                "storage_buffer16_bit_access? uniform_and_storage_buffer16_bit_access"
            }
            (Type::Float16T, Memory::Reference) => "storage_buffer16_bit_access?",
            _ => "",
        };
        let features =
            format!("shader_{memory}_{number}_{operation} {arithmetic} {addresses} {storage}");
        println!("{variant:?}");
        assert_needs_under(&[vk::API_VERSION_1_1], &[variant.shader()], &features);
    }
}

#[test]
fn atomics_on_images_need_nothing_for_buffers() {
    use image_atomic_comp::Operation;
    for variant in image_atomic_comp::Variant::all() {
        let features = match variant.operation {
            Operation::Exchange => "shader_image_float32_atomics",
            Operation::Add => "shader_image_float32_atomic_add",
            Operation::Max => "shader_image_float32_atomic_min_max",
            Operation::Int64 => "shader_image_int64_atomics shader_int64",
        };
        println!("{variant:?}");
        assert_needs(&[variant.shader()], features);
    }
}

#[test]
fn only_a_variable_index_into_an_array_of_resources_needs_a_feature() {
    use index_comp::{Array, Index};
    for variant in index_comp::Variant::all() {
        let features = match variant.array {
            _ if variant.index != Index::Variable => "",
            Array::Uniform => "shader_uniform_buffer_array_dynamic_indexing?",
            Array::Buffer => "shader_storage_buffer_array_dynamic_indexing?",
            Array::Texture | Array::Sampler => "shader_sampled_image_array_dynamic_indexing?",
            Array::Image => "shader_storage_image_array_dynamic_indexing?",
            Array::Member => "",
        };
        println!("{variant:?}");
        assert_needs_under(&[vk::API_VERSION_1_0], &[variant.shader()], features);
    }
}

#[test]
fn each_use_in_a_vertex_shader() {
    use corner_vert::Case;
    for variant in corner_vert::Variant::all() {
        let features = match variant.case {
            Case::Nothing => "",
            Case::Store => "vertex_pipeline_stores_and_atomics",
            Case::ReferenceStore => "buffer_device_address vertex_pipeline_stores_and_atomics?",
            Case::Rate => "primitive_fragment_shading_rate",
        };
        println!("{variant:?}");
        assert_needs(&[variant.shader(), pixel_frag::SHADER], features);
    }
}

#[test]
fn each_use_in_a_fragment_shader() {
    use pixel_frag::Case;
    for variant in pixel_frag::Variant::all() {
        let features = match variant.case {
            Case::Nothing | Case::UnusedStorage => "",
            Case::Store => "fragment_stores_and_atomics",
            Case::Offset | Case::ShadowOffset => "maintenance8 shader_image_gather_extended",
            Case::Gather => "shader_image_gather_extended",
        };
        println!("{variant:?}");
        assert_needs(&[corner_vert::SHADER, variant.shader()], features);
    }
}

#[test]
fn each_use_in_a_mesh_shader() {
    use dot_mesh::Case;
    for variant in dot_mesh::Variant::all() {
        let features = match variant.case {
            Case::Sized => "mesh_shader",
            Case::Unsized => "mesh_shader maintenance5?",
            Case::Rate => {
                "mesh_shader primitive_fragment_shading_rate \
                 primitive_fragment_shading_rate_mesh_shader"
            }
        };
        println!("{variant:?}");
        assert_needs(&[variant.shader(), pixel_frag::SHADER], features);
    }
}

#[test]
fn points_without_a_size_need_a_default_once_another_shader_sizes_its_own() {
    let [plain, sized] = [false, true].map(|sized| dots_geom::Variant { sized }.shader());
    let pipeline = |geometry| [corner_vert::SHADER, geometry, pixel_frag::SHADER];
    assert_needs(&pipeline(plain), "geometry_shader");
    assert_needs(&pipeline(sized), "geometry_shader shader_tessellation_and_geometry_point_size");

    let mut needs = Requirements::new(&[plain, sized], vk::API_VERSION_1_1);
    let verdict = |needs: &_| complaints(needs, |it| create_pipelines(it, &pipeline(plain)));
    assert_eq!(verdict(&needs), "");
    needs.features.retain(|choice| choice[0].name != "maintenance5");
    assert!(verdict(&needs).contains("maintenance5"));
}

#[test]
fn a_shader_record_counts_as_a_storage_buffer() {
    let features = "acceleration_structure? ray_tracing_pipeline shader_int16? \
                    storage_buffer16_bit_access";
    assert_needs(&[record_rcall::SHADER], features);
}
