//! For wgpu 31, with shaders that were compiled with `target = "wgpu"`.

mod entries;
mod features;
pub(crate) mod generated;
mod vertex;

use crate::adapters::Slot;
use crate::{PipelineLayout, Shader};
use alloc::vec::Vec;

impl Shader {
    /// What `create_shader_module` takes. The label is the shader's path.
    pub fn wgpu_module(&self) -> wgpu::ShaderModuleDescriptor<'static> {
        wgpu::ShaderModuleDescriptor {
            label: Some(self.path),
            source: wgpu::ShaderSource::SpirV(self.words.into()),
        }
    }
}

/// A pipeline layout and its bind-group layouts, from [`PipelineLayout::wgpu_layouts`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layouts {
    /// The pipeline layout.
    pub pipeline: wgpu::PipelineLayout,
    /// A layout for each set from 0 to the highest, or `None` where no shader declares the set.
    pub groups: Vec<Option<wgpu::BindGroupLayout>>,
    /// The set and binding of each resource that is declared but has no entry.
    left_out: Vec<(u32, u32)>,
}

/// The field type for a resource that WebGPU does not have, such as a combined sampler. It has no
/// values.
///
/// If a compile error names it, set `target = "wgpu"` under `[package.metadata.shaders]`.
#[derive(Clone, Copy, Debug)]
pub enum NeedsTargetWgpu {}

impl PipelineLayout {
    /// The entries of one set's bind-group layout, ascending. wgpu forbids arrays and uniform blocks
    /// in one set, so the kind that no shader uses is left out of a set that has both.
    ///
    /// # Panics
    /// If a run-time array has no [`count`](Self::count), or WebGPU has no such resource:
    /// `target = "wgpu"` refuses those at build time.
    pub fn wgpu_entries(&self, set: u32) -> Vec<wgpu::BindGroupLayoutEntry> {
        entries::kept(self, set).map(|slot| entries::entry(self, slot)).collect()
    }

    /// The `immediate_size` that holds the push constants. It is a multiple of 16, since wgpu
    /// counts a block's tail padding.
    pub fn wgpu_immediate_size(&self) -> u32 {
        self.ranges
            .iter()
            .map(|range| range.offset + range.size)
            .max()
            .unwrap_or(0)
            .next_multiple_of(16)
    }

    /// Creates the pipeline layout and the bind-group layouts.
    ///
    /// # Panics
    /// As [`wgpu_entries`](Self::wgpu_entries) does.
    pub fn wgpu_layouts(&self, device: &wgpu::Device) -> Layouts {
        let group = |set: u32| {
            let entries = &self.wgpu_entries(set);
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries };
            (!entries.is_empty()).then(|| device.create_bind_group_layout(&descriptor))
        };
        let groups: Vec<_> = (0..self.set_count()).map(group).collect();
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: self.wgpu_immediate_size(),
        });
        let place = |slot: &Slot| (slot.binding.set, slot.binding.binding);
        let kept = (0..self.set_count()).flat_map(|set| entries::kept(self, set));
        let kept: Vec<_> = kept.map(place).collect();
        let left_out = self.slots.iter().map(place).filter(|it| !kept.contains(it)).collect();
        Layouts { pipeline, groups, left_out }
    }
}
