//! Where the switch of a feature lies in Vulkan's structs.
//!
//! Every struct of features is a type, a link and a row of `VkBool32`s, so a type and an index name
//! any feature, also one that is newer than ash.

use ash::vk::{self, StructureType};
use ash::{Instance, ext, khr};
use core::ffi::{CStr, c_void};
use core::mem::offset_of;
use core::ptr;

/// Room for any struct of features.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Switches {
    structure_type: StructureType,
    next: *mut c_void,
    pub fields: [vk::Bool32; 64],
}

impl Switches {
    pub const fn off(structure_type: StructureType) -> Self {
        Self { structure_type, next: ptr::null_mut(), fields: [vk::FALSE; 64] }
    }
}

/// One field of one struct.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub structure_type: StructureType,
    /// Counted from the first `VkBool32`.
    pub index: usize,
}

/// The place of a field of one of ash's structs.
macro_rules! place {
    ($structure:ident: $($field:ident).+) => {
        $crate::ash::requirements::place::Place::at_offset(
            <ash::vk::$structure as ash::vk::TaggedStructure>::STRUCTURE_TYPE,
            core::mem::offset_of!(ash::vk::$structure, $($field).+),
        )
    };
}

pub(super) use place;

/// The struct that holds the features of Vulkan 1.0.
pub(super) const BASIC: StructureType = StructureType::PHYSICAL_DEVICE_FEATURES_2;
/// This is newer than ash 0.38.
const VULKAN_1_4: StructureType = StructureType::from_raw(55);

impl Place {
    pub const fn at_offset(structure_type: StructureType, offset: usize) -> Self {
        let index = (offset - offset_of!(Switches, fields)) / size_of::<vk::Bool32>();
        Self { structure_type, index }
    }

    /// # Safety
    /// `device` belongs to `instance`, which is for Vulkan 1.1 or later unless the feature is one
    /// of Vulkan 1.0.
    pub unsafe fn is_offered(self, instance: &Instance, device: vk::PhysicalDevice) -> bool {
        let mut answer = Switches::off(self.structure_type);
        // SAFETY: the caller vouches for the handles, and `answer` has room for either write.
        unsafe {
            if self.structure_type == BASIC {
                let basic = answer.fields.as_mut_ptr().cast::<vk::PhysicalDeviceFeatures>();
                basic.write(instance.get_physical_device_features(device));
            } else {
                let p_next = (&raw mut answer).cast();
                let mut chain = vk::PhysicalDeviceFeatures2 { p_next, ..Default::default() };
                instance.get_physical_device_features2(device, &mut chain);
            }
        }
        answer.fields[self.index] != vk::FALSE
    }
}

/// A struct whose fields the struct of a Vulkan version repeats, in a row and in the same order.
/// Vulkan refuses a chain that has both.
pub(super) struct Absorbed {
    pub structure_type: StructureType,
    pub count: usize,
    /// Where the version's struct has the first of them.
    pub first: Place,
}

macro_rules! absorbed {
    ($structure:ident: $first:ident..=$last:ident => $version:ident) => {
        Absorbed::new(place!($structure: $last), place!($version: $first))
    };
    ($structure:ident: $only:ident => $version:ident) => {
        absorbed!($structure: $only..=$only => $version)
    };
    ($structure:ident: $last:ident => Vulkan14[$index:literal]) => {
        Absorbed::new(
            place!($structure: $last),
            Place { structure_type: VULKAN_1_4, index: $index },
        )
    };
}

impl Absorbed {
    const fn new(last: Place, first: Place) -> Self {
        Self { structure_type: last.structure_type, count: last.index + 1, first }
    }
}

/// All the structs of Vulkan 1.2, since some features exist only in that version's struct, which
/// then takes in the application's. Of the other versions, those that a shader can need.
#[rustfmt::skip]
pub(super) static ABSORBED: &[Absorbed] = &[
    absorbed!(PhysicalDevice16BitStorageFeatures:
        storage_buffer16_bit_access..=storage_input_output16 => PhysicalDeviceVulkan11Features),
    absorbed!(PhysicalDeviceMultiviewFeatures:
        multiview..=multiview_tessellation_shader => PhysicalDeviceVulkan11Features),
    absorbed!(PhysicalDeviceVariablePointersFeatures:
        variable_pointers_storage_buffer..=variable_pointers => PhysicalDeviceVulkan11Features),
    absorbed!(PhysicalDeviceSamplerYcbcrConversionFeatures:
        sampler_ycbcr_conversion => PhysicalDeviceVulkan11Features),
    absorbed!(PhysicalDeviceShaderDrawParametersFeatures:
        shader_draw_parameters => PhysicalDeviceVulkan11Features),

    absorbed!(PhysicalDevice8BitStorageFeatures:
        storage_buffer8_bit_access..=storage_push_constant8 => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceShaderAtomicInt64Features:
        shader_buffer_int64_atomics..=shader_shared_int64_atomics
        => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceShaderFloat16Int8Features:
        shader_float16..=shader_int8 => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceDescriptorIndexingFeatures:
        shader_input_attachment_array_dynamic_indexing..=runtime_descriptor_array
        => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceScalarBlockLayoutFeatures:
        scalar_block_layout => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceImagelessFramebufferFeatures:
        imageless_framebuffer => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceUniformBufferStandardLayoutFeatures:
        uniform_buffer_standard_layout => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceShaderSubgroupExtendedTypesFeatures:
        shader_subgroup_extended_types => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceSeparateDepthStencilLayoutsFeatures:
        separate_depth_stencil_layouts => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceHostQueryResetFeatures:
        host_query_reset => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceTimelineSemaphoreFeatures:
        timeline_semaphore => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceBufferDeviceAddressFeatures:
        buffer_device_address..=buffer_device_address_multi_device
        => PhysicalDeviceVulkan12Features),
    absorbed!(PhysicalDeviceVulkanMemoryModelFeatures:
        vulkan_memory_model..=vulkan_memory_model_availability_visibility_chains
        => PhysicalDeviceVulkan12Features),

    absorbed!(PhysicalDeviceShaderDemoteToHelperInvocationFeatures:
        shader_demote_to_helper_invocation => PhysicalDeviceVulkan13Features),
    absorbed!(PhysicalDeviceShaderTerminateInvocationFeatures:
        shader_terminate_invocation => PhysicalDeviceVulkan13Features),
    absorbed!(PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures:
        shader_zero_initialize_workgroup_memory => PhysicalDeviceVulkan13Features),
    absorbed!(PhysicalDeviceShaderIntegerDotProductFeatures:
        shader_integer_dot_product => PhysicalDeviceVulkan13Features),
    absorbed!(PhysicalDeviceMaintenance4Features: maintenance4 => PhysicalDeviceVulkan13Features),

    absorbed!(PhysicalDeviceShaderSubgroupRotateFeaturesKHR:
        shader_subgroup_rotate_clustered => Vulkan14[1]),
    absorbed!(PhysicalDeviceShaderFloatControls2FeaturesKHR: shader_float_controls2 => Vulkan14[3]),
    absorbed!(PhysicalDeviceShaderExpectAssumeFeaturesKHR: shader_expect_assume => Vulkan14[4]),
    absorbed!(PhysicalDeviceMaintenance5FeaturesKHR: maintenance5 => Vulkan14[15]),
];

/// Extensions that became features. Where a chain has the struct of that version, Vulkan wants the
/// feature beside the extension.
#[rustfmt::skip]
pub(super) static BECAME_FEATURES: &[(&CStr, Place)] = &[
    (khr::shader_draw_parameters::NAME,
        place!(PhysicalDeviceVulkan11Features: shader_draw_parameters)),
    (khr::draw_indirect_count::NAME, place!(PhysicalDeviceVulkan12Features: draw_indirect_count)),
    (khr::sampler_mirror_clamp_to_edge::NAME,
        place!(PhysicalDeviceVulkan12Features: sampler_mirror_clamp_to_edge)),
    (ext::descriptor_indexing::NAME, place!(PhysicalDeviceVulkan12Features: descriptor_indexing)),
    (ext::sampler_filter_minmax::NAME,
        place!(PhysicalDeviceVulkan12Features: sampler_filter_minmax)),
    (ext::shader_viewport_index_layer::NAME,
        place!(PhysicalDeviceVulkan12Features: shader_output_viewport_index)),
    (ext::shader_viewport_index_layer::NAME,
        place!(PhysicalDeviceVulkan12Features: shader_output_layer)),
];
