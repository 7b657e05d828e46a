//! Runs a compute shader for the Vulkan target on the driver, and for the wgpu target through wgpu.

use shader_apis::wgpu_plumbing::{Gpu, adapter};
use shader_apis::wgsl_of;
use shader_build::Target;
use shader_tests::compilers::compile;
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};
use wgpu::{BufferBindingType, BufferUsages, Features};

/// How a module reaches wgpu.
#[derive(Clone, Copy, Debug)]
pub enum Route {
    SpirV,
    /// As the text that a browser would get, which has lost every offset and stride.
    Wgsl,
}

pub const ROUTES: [Route; 2] = [Route::SpirV, Route::Wgsl];

/// The buffers that each run leaves.
pub type Runs = Vec<Vec<Buffer>>;

pub enum Fault {
    /// The wgpu target refuses the shader, with this message.
    Refused(String),
    Failed(String),
}

pub struct Rig {
    vulkan: Vulkan,
    pub gpu: Gpu,
}

impl Rig {
    pub fn open() -> Self {
        let vulkan = Vulkan::open_for_many_modules();
        // The validation layer would only check naga's SPIR-V, at twice the cost.
        let adapter = adapter(wgpu::InstanceFlags::empty());
        let features = adapter.features() - Features::all_experimental_mask();
        Self { vulkan, gpu: Gpu::on(&adapter, features) }
    }

    pub fn module(&self, words: &[u32], route: Route) -> Result<wgpu::ShaderModule, String> {
        let source = self.gpu.checked(|| match route {
            Route::SpirV => Ok(wgpu::ShaderSource::SpirV(words.into())),
            Route::Wgsl => wgsl_of(words).map(|text| wgpu::ShaderSource::Wgsl(text.into())),
        })??;
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
        let mut module = None;
        let verdict =
            self.gpu.checked(|| module = Some(self.gpu.device.create_shader_module(descriptor)));
        let module = module.ok_or("wgpu panicked")?;
        let messages = pollster::block_on(module.get_compilation_info()).messages;
        let causes: String = messages.into_iter().map(|it| it.message).collect();
        verdict.map(|()| module).map_err(|error| error + &causes)
    }

    /// Runs `source` in place of the words of `dispatch`. `compare` gets the results of the Vulkan
    /// target, and then those of a route.
    pub fn compare(
        &self,
        source: &str,
        dispatch: Dispatch<'_>,
        inputs: &[Vec<Buffer>],
        compare: impl Fn(&Runs, &Runs) -> Result<(), String>,
    ) -> Result<(), Fault> {
        let words = &compile("a.comp", source, Target::Wgpu).map_err(Fault::Refused)?;
        let expected = compile("a.comp", source, Target::Auto)
            .and_then(|words| {
                self.vulkan.compute_each(Dispatch { words: &words, ..dispatch }, inputs)
            })
            .map_err(|message| Fault::Failed(format!("for Vulkan: {message}")))?;
        for route in ROUTES {
            self.compute(route, Dispatch { words, ..dispatch }, inputs)
                .and_then(|found| compare(&expected, &found))
                .map_err(|message| Fault::Failed(format!("as {route:?}: {message}")))?;
        }
        Ok(())
    }

    /// Each specialization constant must be an `int` or a `bool`.
    fn compute(
        &self,
        route: Route,
        dispatch: Dispatch<'_>,
        inputs: &[Vec<Buffer>],
    ) -> Result<Runs, String> {
        let module = &self.module(dispatch.words, route)?;
        let names = Vec::from_iter(dispatch.spec_constants.iter().map(|(id, _)| id.to_string()));
        let value = |bytes: &[u8]| f64::from(bytemuck::pod_read_unaligned::<i32>(bytes));
        let values = dispatch.spec_constants.iter().map(|(_, bytes)| value(bytes));
        let constants = &Vec::from_iter(names.iter().map(String::as_str).zip(values));
        let device = &self.gpu.device;
        let pipeline = self.gpu.checked(|| {
            let entries = &Vec::from_iter(inputs[0].iter().map(entry));
            let group = wgpu::BindGroupLayoutDescriptor { label: None, entries };
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&device.create_bind_group_layout(&group))],
                immediate_size: dispatch.push_constants.len().next_multiple_of(16) as u32,
            });
            let compilation_options =
                wgpu::PipelineCompilationOptions { constants, ..Default::default() };
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module,
                entry_point: None,
                compilation_options,
                cache: None,
            })
        })?;
        let run = |buffers: &Vec<Buffer>| self.run(&pipeline, dispatch.push_constants, buffers);
        self.gpu.checked(|| inputs.iter().map(run).collect())
    }

    fn run(
        &self,
        pipeline: &wgpu::ComputePipeline,
        pushed: &[u8],
        buffers: &[Buffer],
    ) -> Vec<Buffer> {
        let Gpu { device, queue } = &self.gpu;
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        let memory = Vec::from_iter(buffers.iter().map(|it| self.gpu.buffer(usage, &it.bytes)));
        let entries = buffers.iter().zip(&memory).map(|(buffer, memory)| wgpu::BindGroupEntry {
            binding: buffer.binding,
            resource: memory.as_entire_binding(),
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let mut commands = device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        if !pushed.is_empty() {
            pass.set_immediates(0, pushed);
        }
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        queue.submit([commands.finish()]);
        let read = |(old, new): (&Buffer, _)| Buffer { bytes: self.gpu.read(new), ..*old };
        buffers.iter().zip(&memory).map(read).collect()
    }
}

fn entry(buffer: &Buffer) -> wgpu::BindGroupLayoutEntry {
    let ty = match buffer.is_uniform {
        true => BufferBindingType::Uniform,
        false => BufferBindingType::Storage { read_only: false },
    };
    wgpu::BindGroupLayoutEntry {
        binding: buffer.binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    }
}

pub fn same_bytes(expected: &Runs, found: &Runs) -> Result<(), String> {
    for (expected, found) in expected.iter().flatten().zip(found.iter().flatten()) {
        let pairs = expected.values::<u32>().into_iter().zip(found.values::<u32>());
        if let Some((word, (wanted, got))) = pairs.enumerate().find(|(_, pair)| pair.0 != pair.1) {
            let place = format!("offset {} of binding {}", 4 * word, found.binding);
            return Err(format!("{place} is {got:#x}, not {wanted:#x}"));
        }
    }
    Ok(())
}

/// Counts verdicts, and prints each failure as it comes.
#[derive(Default, Debug)]
pub struct Tally {
    pub same: usize,
    pub refused: usize,
    pub failed: usize,
}

impl Tally {
    /// A refusal is a failure unless it has one of `reasons` in its first line.
    pub fn add(&mut self, name: &str, verdict: Result<(), Fault>, reasons: &[&str]) {
        let is_known = |message: &str| {
            let first = message.lines().next().unwrap_or_default();
            reasons.iter().any(|reason| first.contains(reason))
        };
        match verdict {
            Ok(()) => self.same += 1,
            Err(Fault::Refused(message)) if is_known(&message) => self.refused += 1,
            Err(Fault::Refused(message) | Fault::Failed(message)) => {
                self.failed += 1;
                println!("{name}: FAILED {message}");
            }
        }
    }

    #[track_caller]
    pub fn assert_at_least(&self, same: usize) {
        println!("{self:?}");
        assert!(self.failed == 0 && self.same >= same, "{self:?}");
    }
}
