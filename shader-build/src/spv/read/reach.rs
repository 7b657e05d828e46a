//! What each entry point reaches: Vulkan's "static use".

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::{ForeignModule, Instruction, operands, string};

/// What the functions of a module refer to.
pub(crate) struct Calls<'a> {
    module: &'a ForeignModule<'a>,
    functions: FxHashMap<u32, Function>,
    /// For each parameter, what any call passes for it.
    arguments: FxHashMap<u32, Vec<u32>>,
}

#[derive(Default)]
struct Function {
    parameters: Vec<u32>,
    /// Functions and global variables.
    references: FxHashSet<u32>,
    /// The sampled images of its depth comparisons.
    compared: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Reach {
    /// Functions and global variables.
    pub used: FxHashSet<u32>,
    /// The textures and samplers of depth comparisons, and all that was made of them on the way.
    pub compared: FxHashSet<u32>,
    /// How much work it was to find this.
    pub steps: usize,
}

impl<'a> Calls<'a> {
    pub fn new(module: &'a ForeignModule<'a>) -> Self {
        let mut calls =
            Self { module, functions: FxHashMap::default(), arguments: FxHashMap::default() };
        // Debug information mentions variables that the code does not use.
        let is_debug_set = |it: &&Instruction<'_>| {
            it.op == Some(Op::ExtInstImport)
                && string(it.operands).is_some_and(|name| name.contains("DebugInfo"))
        };
        let debug_sets = module.globals().iter().filter(is_debug_set).map(|it| it.result).collect();
        for body in module.code().split(|it| it.op == Some(Op::FunctionEnd)) {
            if let Some(start) = body.iter().position(|it| it.op == Some(Op::Function)) {
                let function = calls.function(&body[start..], &debug_sets);
                calls.functions.insert(body[start].result, function);
            }
        }
        for instruction in module.code() {
            if let (Some(Op::FunctionCall), [callee, arguments @ ..]) =
                (instruction.op, instruction.operands)
                && let Some(function) = calls.functions.get(callee)
            {
                for (&parameter, &argument) in function.parameters.iter().zip(arguments) {
                    calls.arguments.entry(parameter).or_default().push(argument);
                }
            }
        }
        calls
    }

    fn function(&self, body: &[Instruction<'_>], debug_sets: &FxHashSet<u32>) -> Function {
        let module = self.module;
        let mut function = Function::default();
        for instruction in body {
            match instruction.op {
                Some(Op::FunctionParameter) => function.parameters.push(instruction.result),
                Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
                    if debug_sets.contains(&instruction.operands[0]) =>
                {
                    continue;
                }
                Some(
                    Op::ImageSampleDrefImplicitLod
                    | Op::ImageSampleDrefExplicitLod
                    | Op::ImageSampleProjDrefImplicitLod
                    | Op::ImageSampleProjDrefExplicitLod
                    | Op::ImageDrefGather
                    | Op::ImageSparseSampleDrefImplicitLod
                    | Op::ImageSparseSampleDrefExplicitLod
                    | Op::ImageSparseDrefGather,
                ) => function.compared.push(instruction.operands[0]),
                _ => {}
            }
            operands::each_id(instruction, &mut |id, _| {
                let Some(index) = module.position(id) else { return };
                let counts = match module.instructions[index].op {
                    Some(Op::Variable | Op::UntypedVariableKHR) => index < module.global_count,
                    Some(Op::Function) => true,
                    _ => false,
                };
                if counts {
                    function.references.insert(id);
                }
            });
        }
        function
    }

    /// What the function and those that it calls refer to. `None` if the id is no function.
    pub fn reach(&self, entry: u32) -> Option<Reach> {
        self.functions.get(&entry)?;
        let mut reach = Reach::default();
        let mut pending = vec![entry];
        let mut compared: Vec<u32> = Vec::new();
        while let Some(id) = pending.pop() {
            reach.steps += 1;
            if !reach.used.insert(id) {
                continue;
            }
            if let Some(function) = self.functions.get(&id) {
                pending.extend(&function.references);
                compared.extend(&function.compared);
            } else if let (Op::Variable, &[_, initializer]) = self.module.declaration(id) {
                pending.push(initializer);
            }
        }
        while let Some(id) = compared.pop() {
            reach.steps += 1;
            if reach.compared.insert(id) {
                compared.extend(self.sources(id));
            }
        }
        Some(reach)
    }

    /// The values and pointers that a texture or sampler can have come from.
    fn sources(&self, id: u32) -> &[u32] {
        match self.module.declaration(id) {
            (Op::FunctionParameter, _) => self.arguments.get(&id).map_or(&[], Vec::as_slice),
            (Op::SampledImage | Op::Select | Op::Phi, operands) => operands,
            (
                Op::Load | Op::CopyObject | Op::Image | Op::AccessChain | Op::InBoundsAccessChain,
                operands,
            ) => &operands[..1],
            _ => &[],
        }
    }
}
