//! Runs modules on a Vulkan driver, under the validation layer. Any message of the layer is a
//! failure.

use std::env;
use std::sync::Once;

use ash::{ext, khr, vk};
use offscreen::{Gpu, Scope};

use crate::by_hand::{ByHand, Descriptor, Resource};

/// The reason to give in `#[ignore]` is "needs a Vulkan driver and the validation layer".
pub struct Vulkan {
    gpu: Gpu,
}

/// A buffer in descriptor set 0.
#[derive(Clone, PartialEq, Debug)]
pub struct Buffer {
    pub binding: u32,
    pub is_uniform: bool,
    pub bytes: Vec<u8>,
}

impl Buffer {
    pub fn uniform(binding: u32, bytes: &[u8]) -> Self {
        Self { binding, is_uniform: true, bytes: bytes.to_vec() }
    }

    pub fn storage(binding: u32, bytes: &[u8]) -> Self {
        Self { binding, is_uniform: false, bytes: bytes.to_vec() }
    }

    /// The contents as an array of `T`.
    pub fn values<T: bytemuck::Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.bytes)
    }
}

/// One workgroup of a compute module.
#[derive(Clone, Copy, Default)]
pub struct Dispatch<'a> {
    pub words: &'a [u32],
    /// Pairs of a `constant_id` and the bytes of its value.
    pub spec_constants: &'a [(u32, &'a [u8])],
    /// The push-constant block from offset 0, or nothing.
    pub push_constants: &'a [u8],
}

impl<'a> Dispatch<'a> {
    pub fn of(words: &'a [u32]) -> Self {
        Self { words, ..Self::default() }
    }
}

impl Vulkan {
    /// Opens a device with every core feature. Panics if there is none, or no validation layer.
    pub fn open() -> Self {
        Self::checked(Gpu::open(&[], &mut []))
    }

    /// As [`Self::open`], tuned for thousands of modules that each run once. It sets variables of
    /// the environment, so a program or test binary that calls this opens no driver before it.
    pub fn open_for_many_modules() -> Self {
        static TUNED: Once = Once::new();
        let settings = [
            // Lavapipe's optimiser and disk cache would take most of the time.
            ("GALLIVM_PERF", "nopt"),
            ("MESA_SHADER_CACHE_DISABLE", "true"),
            ("LP_NATIVE_VECTOR_WIDTH", "128"),
            // The layer would fall silent after ten messages of a kind.
            ("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0"),
            // It validates each module a second time after spirv-opt has specialized it, and spirv-opt
            // can then put a constant vector before its components, in glslc's modules too.
            (
                "VK_LAYER_MESSAGE_ID_FILTER",
                "VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06849",
            ),
        ];
        TUNED.call_once(|| {
            for (name, value) in settings {
                // SAFETY: only a driver reads the environment without Rust's lock, and none is
                // open yet.
                unsafe { env::set_var(name, value) };
            }
        });
        Self::open()
    }

    /// As [`Self::open`], with mesh shaders and ray-tracing pipelines too.
    pub fn open_with_every_stage() -> Self {
        let extensions = [
            ext::mesh_shader::NAME,
            khr::acceleration_structure::NAME,
            khr::deferred_host_operations::NAME,
            khr::ray_tracing_pipeline::NAME,
        ];
        let mut mesh =
            vk::PhysicalDeviceMeshShaderFeaturesEXT::default().task_shader(true).mesh_shader(true);
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default()
            .acceleration_structure(true);
        let mut rays =
            vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default().ray_tracing_pipeline(true);
        Self::checked(Gpu::open(&extensions, &mut [&mut mesh, &mut structures, &mut rays]))
    }

    fn checked(gpu: offscreen::Result<Gpu>) -> Self {
        let gpu = gpu.unwrap_or_else(|error| {
            panic!("cannot open a Vulkan device ({error}); tests/run provides one")
        });
        assert!(
            gpu.take_messages().is_some(),
            "the validation layer is not installed; tests/run provides it"
        );
        Self { gpu }
    }

    /// Does any work in a scope of its own. The error is what the validation layer said, or else
    /// the work's own.
    pub fn scoped<T>(
        &self,
        work: impl FnOnce(&Scope<'_>) -> offscreen::Result<T>,
    ) -> Result<T, String> {
        let result = work(&Scope::new(&self.gpu));
        match self.gpu.take_messages() {
            Some(messages) if !messages.is_empty() => Err(messages.join("\n")),
            _ => result.map_err(|error| error.to_string()),
        }
    }

    /// Runs a compute module on these buffers, and gives them back as it left them.
    #[track_caller]
    pub fn compute(&self, dispatch: Dispatch<'_>, buffers: &[Buffer]) -> Vec<Buffer> {
        match self.compute_each(dispatch, &[buffers.to_vec()]) {
            Ok(mut results) => results.remove(0),
            Err(error) => panic!("{error}"),
        }
    }

    /// Runs one pipeline on several sets of buffers, which must have the same bindings.
    pub fn compute_each(
        &self,
        dispatch: Dispatch<'_>,
        inputs: &[Vec<Buffer>],
    ) -> Result<Vec<Vec<Buffer>>, String> {
        self.scoped(|scope| {
            let (entries, data) = pack(dispatch.spec_constants);
            let specialization =
                vk::SpecializationInfo::default().map_entries(&entries).data(&data);
            let compute = vk::ShaderStageFlags::COMPUTE;
            let stage = scope.stage(compute, dispatch.words)?.specialization_info(&specialization);
            let pushed = dispatch.push_constants;
            let range = vk::PushConstantRange {
                stage_flags: compute,
                offset: 0,
                size: pushed.len() as u32,
            };
            let range = (!pushed.is_empty()).then_some(range);
            let mut compiled = None;
            let mut results = Vec::new();
            for buffers in inputs {
                let (memory, descriptors): (Vec<_>, Vec<_>) = buffers
                    .iter()
                    .map(|buffer| upload(scope, buffer))
                    .collect::<offscreen::Result<_>>()?;
                let layout = scope.layout(&descriptors, range.as_slice())?;
                let pipeline =
                    compiled.map_or_else(|| scope.compute_pipeline(stage, &layout), Ok)?;
                compiled = Some(pipeline);
                scope.run(pipeline, &layout, |device, commands| unsafe {
                    if range.is_some() {
                        device.cmd_push_constants(commands, layout.handle, compute, 0, pushed);
                    }
                    device.cmd_dispatch(commands, 1, 1, 1);
                })?;
                results.push(
                    buffers
                        .iter()
                        .zip(memory)
                        .map(|(old, new)| Buffer { bytes: new.read(), ..*old })
                        .collect(),
                );
            }
            Ok(results)
        })
    }
}

/// Copies a buffer to the device.
pub fn upload<'a>(
    scope: &'a Scope<'_>,
    buffer: &Buffer,
) -> offscreen::Result<(offscreen::Buffer<'a>, Descriptor)> {
    let (usage, kind) = match buffer.is_uniform {
        true => (vk::BufferUsageFlags::UNIFORM_BUFFER, vk::DescriptorType::UNIFORM_BUFFER),
        false => (vk::BufferUsageFlags::STORAGE_BUFFER, vk::DescriptorType::STORAGE_BUFFER),
    };
    let memory = scope.buffer(usage, &buffer.bytes)?;
    let resource = Resource::Buffer(memory.handle);
    Ok((memory, Descriptor { set: 0, binding: buffer.binding, kind, resource }))
}

fn pack(spec_constants: &[(u32, &[u8])]) -> (Vec<vk::SpecializationMapEntry>, Vec<u8>) {
    let mut entries = Vec::new();
    let mut data = Vec::new();
    for &(constant_id, bytes) in spec_constants {
        entries.push(vk::SpecializationMapEntry {
            constant_id,
            offset: data.len() as u32,
            size: bytes.len(),
        });
        data.extend(bytes);
    }
    (entries, data)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/run` asks this test whether the machine's own driver will do.
    #[test]
    #[ignore = "needs a Vulkan driver and the validation layer"]
    fn the_driver_has_every_stage_and_the_layer_is_heard() {
        let refusal = Vulkan::open_with_every_stage()
            .scoped(|scope| scope.buffer(Default::default(), &[0]).map(drop));
        assert!(refusal.unwrap_err().contains("usage"));
    }
}
