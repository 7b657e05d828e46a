//! The optional features of wgpu that shaders need.
//!
//! wgpu turns a device's features into capabilities of naga's validator, and what that demands
//! depends on its own analysis: an index is non-uniform wherever naga cannot prove otherwise. So
//! the module is read with wgpu's own naga, and validated without each capability in turn. The
//! layout's needs follow from its entries.

use super::entries;
use crate::{PipelineLayout, Program, Scalar, Shader, Sizing, Stage};
use wgpu::naga::front::spv;
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::{BindingType, Features, ShaderStages, StorageTextureAccess, TextureFormatFeatureFlags};

/// What a module may lack, and the features that give it. Where either of two would do, the one
/// that asks more of a device comes first, and so is dropped first. Any other capability comes with
/// the adapter, or is beyond the target.
#[rustfmt::skip]
const OPTIONAL: &[(Capabilities, Features)] = &[
    (Capabilities::IMMEDIATES, Features::IMMEDIATES),
    (Capabilities::FLOAT64, Features::SHADER_F64),
    (Capabilities::SHADER_FLOAT16, Features::SHADER_F16),
    (Capabilities::SHADER_INT16, Features::SHADER_I16),
    (Capabilities::SHADER_INT64, Features::SHADER_INT64),
    (Capabilities::SHADER_INT64_ATOMIC_ALL_OPS, Features::SHADER_INT64_ATOMIC_ALL_OPS),
    (Capabilities::SHADER_INT64_ATOMIC_MIN_MAX, Features::SHADER_INT64_ATOMIC_MIN_MAX),
    (Capabilities::SHADER_FLOAT32_ATOMIC, Features::SHADER_FLOAT32_ATOMIC),
    (Capabilities::TEXTURE_ATOMIC, Features::TEXTURE_ATOMIC),
    (Capabilities::TEXTURE_INT64_ATOMIC, Features::TEXTURE_INT64_ATOMIC),
    (Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS, Features::TEXTURE_FORMAT_16BIT_NORM),
    (Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY, Features::TEXTURE_BINDING_ARRAY),
    (Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING,
        Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING),
    (Capabilities::STORAGE_TEXTURE_BINDING_ARRAY, IMAGE_ARRAYS),
    (Capabilities::STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING,
        Features::STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING),
    (Capabilities::BUFFER_BINDING_ARRAY, Features::BUFFER_BINDING_ARRAY),
    (Capabilities::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING,
        Features::UNIFORM_BUFFER_BINDING_ARRAYS),
    (Capabilities::STORAGE_BUFFER_BINDING_ARRAY, STORAGE_BUFFER_ARRAYS),
    (Capabilities::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING,
        Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING),
    (Capabilities::MEMORY_DECORATION_COHERENT, Features::MEMORY_DECORATION_COHERENT),
    (Capabilities::MEMORY_DECORATION_VOLATILE, Features::MEMORY_DECORATION_VOLATILE),
    (Capabilities::SUBGROUP, Features::SUBGROUP),
    (Capabilities::SUBGROUP_VERTEX_STAGE, Features::SUBGROUP_VERTEX),
    (Capabilities::SUBGROUP_BARRIER, Features::SUBGROUP_BARRIER),
    (Capabilities::CLIP_DISTANCES, Features::CLIP_DISTANCES),
    (Capabilities::DRAW_INDEX, Features::SHADER_DRAW_INDEX),
    (Capabilities::MULTIVIEW, Features::MULTIVIEW),
    (Capabilities::PRIMITIVE_INDEX, Features::PRIMITIVE_INDEX),
    (Capabilities::SHADER_BARYCENTRICS, Features::SHADER_BARYCENTRICS),
    (Capabilities::PER_VERTEX, Features::SHADER_PER_VERTEX),
    (Capabilities::EARLY_DEPTH_TEST, Features::SHADER_EARLY_DEPTH_TEST),
    (Capabilities::DUAL_SOURCE_BLENDING, Features::DUAL_SOURCE_BLENDING),
    (Capabilities::DEBUG_PRINTF, Features::DEBUG_PRINTF),
];

const IMAGE_ARRAYS: Features =
    Features::TEXTURE_BINDING_ARRAY.union(Features::STORAGE_RESOURCE_BINDING_ARRAY);
const STORAGE_BUFFER_ARRAYS: Features =
    Features::BUFFER_BINDING_ARRAY.union(Features::STORAGE_RESOURCE_BINDING_ARRAY);

impl Shader {
    /// The `required_features` of a device that takes this module, and the layout that
    /// [`wgpu_layouts`](PipelineLayout::wgpu_layouts) makes of it.
    ///
    /// It reads the module with naga, as `create_shader_module` does, so keep the result.
    ///
    /// # Panics
    /// If no feature makes wgpu take the shader: `target = "wgpu"` refuses such a shader at build
    /// time.
    pub fn wgpu_features(&self) -> Features {
        of_module(self) | self.layout().wgpu_features()
    }
}

impl Program {
    /// As [`Shader::wgpu_features`], for its [`shaders`](Self::shaders) and its layout.
    ///
    /// # Panics
    /// As that does.
    pub fn wgpu_features(&self) -> Features {
        self.shaders.iter().map(of_module).fold(self.layout().wgpu_features(), Features::union)
    }
}

impl PipelineLayout {
    /// The features that [`wgpu_layouts`](Self::wgpu_layouts) needs. The modules may need more.
    ///
    /// # Panics
    /// If WebGPU has no such resource.
    pub fn wgpu_features(&self) -> Features {
        let mut features = Features::empty();
        features.set(Features::IMMEDIATES, !self.ranges.is_empty());
        for slot in (0..self.set_count()).flat_map(|set| entries::kept(self, set)) {
            let ty = entries::binding_type(self, slot);
            if slot.binding.sizing != Sizing::Single {
                features |= of_array(ty);
            }
            if entries::is_writable(slot)
                && entries::visibility(slot).contains(ShaderStages::VERTEX)
            {
                features |= Features::VERTEX_WRITABLE_STORAGE;
            }
            if let BindingType::StorageTexture { access, format, .. } = ty {
                features |= of_storage_texture(access, format);
            }
        }
        features
    }
}

fn of_module(shader: &Shader) -> Features {
    let refuse = |error: &dyn core::fmt::Display| -> ! {
        panic!("wgpu does not take {} ({error}): compile it with `target = \"wgpu\"`", shader.path)
    };
    let options = spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let reader = spv::Frontend::new(shader.words.iter().copied(), &options);
    let module = reader.parse().unwrap_or_else(|error| refuse(&error));
    let is_valid =
        |allowed| Validator::new(ValidationFlags::all(), allowed).validate(&module).is_ok();

    let mut features = Features::empty();
    let has_doubles = |format: crate::Format| format.scalar == Scalar::F64;
    if shader.stage == Stage::Vertex
        && shader.inputs.iter().filter_map(|input| input.format).any(has_doubles)
    {
        features |= Features::VERTEX_ATTRIBUTE_64BIT;
    }
    let mut allowed = Capabilities::all();
    // Most modules need nothing, and so are validated once.
    if is_valid(OPTIONAL.iter().fold(allowed, |rest, &(capability, _)| rest - capability)) {
        return features;
    }
    if let Err(error) = Validator::new(ValidationFlags::all(), allowed).validate(&module) {
        refuse(&error);
    }
    for &(capability, needed) in OPTIONAL {
        if is_valid(allowed - capability) {
            allowed -= capability;
        } else {
            features |= needed;
        }
    }
    features
}

fn of_array(element: BindingType) -> Features {
    match element {
        BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, .. } => {
            Features::BUFFER_BINDING_ARRAY
        }
        BindingType::Buffer { .. } => STORAGE_BUFFER_ARRAYS,
        BindingType::StorageTexture { .. } => IMAGE_ARRAYS,
        _ => Features::TEXTURE_BINDING_ARRAY,
    }
}

/// An access that WebGPU does not promise for the format is left to the adapter.
fn of_storage_texture(access: StorageTextureAccess, format: wgpu::TextureFormat) -> Features {
    let wanted = match access {
        StorageTextureAccess::ReadOnly => TextureFormatFeatureFlags::STORAGE_READ_ONLY,
        StorageTextureAccess::WriteOnly => TextureFormatFeatureFlags::STORAGE_WRITE_ONLY,
        StorageTextureAccess::ReadWrite => TextureFormatFeatureFlags::STORAGE_READ_WRITE,
        StorageTextureAccess::Atomic => TextureFormatFeatureFlags::STORAGE_ATOMIC,
    };
    let mut features = format.required_features();
    let is_promised = format.guaranteed_format_features(features).flags.contains(wanted);
    features.set(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES, !is_promised);
    features
}
