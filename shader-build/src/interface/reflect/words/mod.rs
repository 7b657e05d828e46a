//! Reads the reflection from the words of a module that another compiler wrote.
//!
//! Nothing in such a module is trusted. Linking and the generator take a reflection for true, so
//! whatever they rely on is checked here: that members do not overlap, that numbers are within the
//! limits of GLSL, and that names can stand in Rust's comments.

mod constants;
mod layout;
mod names;
mod resources;
mod structs;
mod types;
mod varyings;

use std::cell::Cell;

use rustc_hash::FxHashSet;
use spirv::{Capability, Decoration, ExecutionModel, Op, StorageClass};

use super::model::{Origin, Reflection};
use crate::language::builtins::WORKGROUP;
use crate::language::{Stage, needs};
use crate::source::limits;
use crate::spv::read::{self, Calls, EntryPoint, ForeignModule, Instruction, Reach};
use constants::Constants;
use names::Names;
use structs::Structs;

/// An error is a clause that says what is wrong with the module.
type Result<T> = std::result::Result<T, String>;

/// A module has no lines.
const NOWHERE: Origin = Origin { file: 0, line: 0, column: 0 };

/// One entry point of a module.
pub(crate) struct Entry {
    pub name: String,
    pub reflection: Reflection,
}

/// What is known of the module, whichever entry point is asked for.
struct Context<'a> {
    module: &'a ForeignModule<'a>,
    names: Names<'a>,
    constants: Constants<'a>,
    /// What is left of [`limits::SPIRV_INTERFACE_BYTES`].
    budget: Cell<usize>,
}

/// A global variable, as one entry point has it.
struct Variable {
    id: u32,
    /// The type that it holds.
    ty: u32,
    is_used: bool,
    is_compared: bool,
}

/// The words of the file named `file`, and its entry points.
pub(crate) fn reflect_file(file: &str, bytes: &[u8]) -> Result<(Vec<u32>, Vec<Entry>)> {
    let words = read::words_of(bytes)?;
    let entries = entries(file, &words)?;
    Ok((words, entries))
}

fn entries(file: &str, words: &[u32]) -> Result<Vec<Entry>> {
    let module = &ForeignModule::read(words)?;
    match module.entry_points.len() {
        0 => return Err("it has no entry point".to_owned()),
        1..=limits::ENTRY_POINTS => {}
        _ => return Err(format!("it has more than {} entry points", limits::ENTRY_POINTS)),
    }
    let context = Context {
        module,
        names: Names::new(module),
        constants: Constants::new(module),
        budget: Cell::new(limits::SPIRV_INTERFACE_BYTES),
    };
    let calls = Calls::new(module);
    let address_targets = types::address_targets(module);
    // Each entry point looks through these, and most of a module's globals are types and names.
    let declares = |it: &&Instruction<'_>| {
        use Op::{Capability, Extension, UntypedVariableKHR, Variable};
        matches!(it.op, Some(Capability | Extension | UntypedVariableKHR | Variable))
    };
    let declarations = Vec::from_iter(module.globals().iter().filter(declares));
    let mut entries = Vec::new();
    for entry in &module.entry_points {
        let name = entry.name.escape_debug();
        let reach = calls.reach(entry.function);
        let reach = reach.ok_or_else(|| format!("its entry point `{name}` is no function"))?;
        context.spend(reach.steps + declarations.len() + entry.interface.len())?;
        let mut structs = Structs::new(&context);
        let mut reflection = context.entry(entry, &reach, &declarations, &mut structs)?;
        for &pointer in &address_targets {
            structs.address_target(pointer)?;
        }
        reflection.structs = structs.finish()?;
        reflection.files.push(file.to_owned());
        entries.push(Entry { name: entry.name.clone(), reflection });
    }
    Ok(entries)
}

impl Context<'_> {
    /// Accounts for memory or work. Types and variables are described again for each entry point
    /// and layout, so a small file can ask for any amount of both.
    fn spend(&self, bytes: usize) -> Result<()> {
        let left = self.budget.get().checked_sub(bytes).ok_or_else(|| {
            let limit = limits::SPIRV_INTERFACE_BYTES >> 20;
            format!("its interface would take more than the limit of {limit} MiB to describe")
        })?;
        self.budget.set(left);
        Ok(())
    }

    fn entry(
        &self,
        entry: &EntryPoint<'_>,
        reach: &Reach,
        declarations: &[&Instruction<'_>],
        structs: &mut Structs<'_>,
    ) -> Result<Reflection> {
        let mut reflection = Reflection::empty(stage(entry)?, self.module.version);
        if WORKGROUP.has(reflection.stage) {
            reflection.workgroup_size = self.constants.workgroup(entry.function)?;
        }
        reflection.spec_constants =
            self.constants.specialization(self, reflection.workgroup_size)?;
        let listed: FxHashSet<u32> = entry.interface.iter().copied().collect();
        for instruction in declarations {
            let first = instruction.operands[0];
            match instruction.op {
                Some(Op::Capability) => {
                    self.spend(size_of::<String>())?;
                    let known = Capability::from_u32(first).map(|known| format!("{known:?}"));
                    reflection
                        .capabilities
                        .push(known.unwrap_or_else(|| needs::name_of_newer(first)));
                }
                Some(Op::Extension) => {
                    self.spend(size_of::<String>() + size_of_val(instruction.operands))?;
                    let name = read::string(instruction.operands);
                    reflection.extensions.push(name.ok_or("an extension's name is damaged")?);
                }
                _ => {
                    let is_listed = listed.contains(&instruction.result);
                    self.variable(instruction, is_listed, reach, structs, &mut reflection)
                        .map_err(|fault| match self.names.variable(instruction.result) {
                            Some(name) => format!("in the variable `{name}`, {fault}"),
                            None => format!("in the variable %{}, {fault}", instruction.result),
                        })?;
                }
            }
        }
        Ok(reflection)
    }

    /// Adds the variable to the reflection, if the entry point has it.
    fn variable(
        &self,
        instruction: &Instruction<'_>,
        is_listed: bool,
        reach: &Reach,
        structs: &mut Structs<'_>,
        reflection: &mut Reflection,
    ) -> Result<()> {
        let module = self.module;
        let id = instruction.result;
        let is_used = reach.used.contains(&id);
        // The resources of other entry points may have the same bindings as this one's.
        let is_own = is_used || is_listed || module.entry_points.len() == 1;
        if !is_own || module.has(id, Decoration::BuiltIn) {
            return Ok(());
        }
        let ty = match (module.declaration(instruction.ty), instruction.operands) {
            ((Op::TypePointer, &[_, ty]), _) | ((Op::TypeUntypedPointerKHR, _), &[_, ty, ..]) => ty,
            _ => return Err("the type is no pointer".to_owned()),
        };
        let variable = Variable { id, ty, is_used, is_compared: reach.compared.contains(&id) };
        match StorageClass::from_u32(instruction.operands[0]) {
            Some(class @ (StorageClass::Input | StorageClass::Output)) if is_listed || is_used => {
                varyings::add(self, &variable, class == StorageClass::Input, structs, reflection)?;
            }
            Some(
                class @ (StorageClass::UniformConstant
                | StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::TileAttachmentQCOM),
            ) => reflection.resources.push(resources::resource(self, &variable, class, structs)?),
            Some(StorageClass::PushConstant) if is_in_other_bank(module, id) => {}
            Some(class @ (StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR)) => {
                let slot = match class {
                    StorageClass::PushConstant => &mut reflection.push_constants,
                    _ => &mut reflection.shader_record,
                };
                // A module may declare several, of which an entry point uses at most one.
                if is_used || slot.is_none() {
                    *slot = resources::block(self, &variable, class, structs)?;
                }
            }
            _ if module.has(id, Decoration::Binding) => {
                return Err("the storage class has no kind of descriptor that is known here".into());
            }
            _ => {}
        }
        Ok(())
    }
}

fn stage(entry: &EntryPoint<'_>) -> Result<Stage> {
    Ok(match ExecutionModel::from_u32(entry.model) {
        Some(ExecutionModel::Vertex) => Stage::Vertex,
        Some(ExecutionModel::TessellationControl) => Stage::TessellationControl,
        Some(ExecutionModel::TessellationEvaluation) => Stage::TessellationEvaluation,
        Some(ExecutionModel::Geometry) => Stage::Geometry,
        Some(ExecutionModel::Fragment) => Stage::Fragment,
        Some(ExecutionModel::GLCompute) => Stage::Compute,
        Some(ExecutionModel::TaskEXT | ExecutionModel::TaskNV) => Stage::Task,
        Some(ExecutionModel::MeshEXT | ExecutionModel::MeshNV) => Stage::Mesh,
        Some(ExecutionModel::RayGenerationKHR) => Stage::RayGeneration,
        Some(ExecutionModel::IntersectionKHR) => Stage::Intersection,
        Some(ExecutionModel::AnyHitKHR) => Stage::AnyHit,
        Some(ExecutionModel::ClosestHitKHR) => Stage::ClosestHit,
        Some(ExecutionModel::MissKHR) => Stage::Miss,
        Some(ExecutionModel::CallableKHR) => Stage::Callable,
        Some(ExecutionModel::Kernel) | None => {
            return Err(format!(
                "its entry point `{}` has the execution model {}, which is no stage of Vulkan",
                entry.name.escape_debug(),
                entry.model
            ));
        }
    })
}

/// A number that must not be above `limit`.
fn at_most(what: &str, number: u32, limit: u32) -> Result<u32> {
    match number <= limit {
        true => Ok(number),
        false => Err(format!("the {what} is {number}, and the limit is {limit}")),
    }
}

/// Whether push constants lie anywhere but at the start of the first bank.
fn is_in_other_bank(module: &ForeignModule<'_>, variable: u32) -> bool {
    [Decoration::BankNV, Decoration::MemberOffsetNV]
        .iter()
        .any(|&it| module.literal(variable, it) > Some(0))
}
