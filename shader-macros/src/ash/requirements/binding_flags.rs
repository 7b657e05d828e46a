//! The features that the binding flags of a layout need, by the rules of
//! `VkDescriptorSetLayoutBindingFlagsCreateInfo`.

use super::Feature;
use super::need::Need::{self, Extension};
use super::need::{features, field};
use crate::BindingKind;
use crate::adapters::Slot;
use alloc::vec::Vec;
use ash::ext;
use ash::vk::DescriptorBindingFlags as Flags;

macro_rules! indexing {
    ($name:ident) => {
const { &features!(PhysicalDeviceDescriptorIndexingFeatures: $name) }
    };
}

pub(super) fn needs_of(slot: &Slot) -> Vec<&'static Need> {
    let by_flag = [
        (Flags::PARTIALLY_BOUND, Some(indexing!(descriptor_binding_partially_bound))),
        (Flags::UPDATE_AFTER_BIND, update_after_bind(slot.binding.kind)),
        (
            Flags::UPDATE_UNUSED_WHILE_PENDING,
            Some(indexing!(descriptor_binding_update_unused_while_pending)),
        ),
        (
            Flags::VARIABLE_DESCRIPTOR_COUNT,
            Some(indexing!(descriptor_binding_variable_descriptor_count)),
        ),
    ];
    let mut needs = Vec::new();
    for (flag, feature) in by_flag {
        if slot.ash_flags.contains(flag) {
            needs.push(&Extension(ext::descriptor_indexing::NAME));
            needs.extend(feature);
        }
    }
    needs
}

/// The feature that lets this kind of descriptor be updated after it is bound, if it can be.
fn update_after_bind(kind: BindingKind) -> Option<&'static Need> {
    Some(match kind {
        BindingKind::Sampler | BindingKind::CombinedImageSampler | BindingKind::SampledImage => {
            indexing!(descriptor_binding_sampled_image_update_after_bind)
        }
        BindingKind::StorageImage => indexing!(descriptor_binding_storage_image_update_after_bind),
        BindingKind::UniformTexelBuffer => {
            indexing!(descriptor_binding_uniform_texel_buffer_update_after_bind)
        }
        BindingKind::StorageTexelBuffer => {
            indexing!(descriptor_binding_storage_texel_buffer_update_after_bind)
        }
        BindingKind::UniformBuffer => {
            indexing!(descriptor_binding_uniform_buffer_update_after_bind)
        }
        BindingKind::StorageBuffer => {
            indexing!(descriptor_binding_storage_buffer_update_after_bind)
        }
        BindingKind::AccelerationStructure => {
            const {
                &features!(PhysicalDeviceAccelerationStructureFeaturesKHR:
                    descriptor_binding_acceleration_structure_update_after_bind)
            }
        }
        // ash knows none of the features of tensors.
        BindingKind::InputAttachment | BindingKind::Tensor => return None,
    })
}
