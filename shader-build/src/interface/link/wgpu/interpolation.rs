//! Vulkan interpolates as the fragment shader says, and wgpu wants the vertex shader to say the
//! same. So each output takes the qualifiers of the inputs that read it.
//!
//! A vertex shader has one module for all its programs. If its readers differ, an output keeps its
//! own qualifiers where any reader has those, and else takes the first reader's. Each other reader
//! is a mismatch. An input that nothing reads has no say, and leaves its entry point if it differs.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, Op};

use super::hand_overs;
use crate::interface::link::check::meetings;
use crate::interface::link::mismatch::{self, Advice, Mismatch, Site};
use crate::interface::link::programs::HandOver;
use crate::interface::link::shader::Variant;
use crate::interface::link::{Binary, LinkedProgram, Shader, Sources, patch};
use crate::interface::reflect::{Reflection, Varying};
use crate::language::Stage;

const QUALIFIERS: [(Decoration, &str); 4] = [
    (Decoration::Flat, "flat"),
    (Decoration::NoPerspective, "noperspective"),
    (Decoration::Centroid, "centroid"),
    (Decoration::Sample, "sample"),
];

/// Whether a variable has each of [`QUALIFIERS`].
type Qualifiers = [bool; 4];

/// The indices of a shader and of its variant.
type ModuleIndex = (usize, usize);

/// A variable of a module: a whole input or output, or one vector of it.
#[derive(Clone, Copy)]
struct Port<'a> {
    site: Site<'a>,
    varying: &'a Varying,
    id: u32,
    location: u32,
    qualifiers: Qualifiers,
}

/// By location, the first port with each set of qualifiers.
#[derive(Default)]
struct Distinct<'a>(BTreeMap<u32, Vec<Port<'a>>>);

impl<'a> Distinct<'a> {
    fn extend(&mut self, ports: impl Iterator<Item = Port<'a>>) {
        for port in ports {
            let known = self.0.entry(port.location).or_default();
            if known.iter().all(|other| other.qualifiers != port.qualifiers) {
                known.push(port);
            }
        }
    }

    fn at(&self, location: u32) -> &[Port<'a>] {
        self.0.get(&location).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn agree(shaders: &mut [Shader], programs: &mut [LinkedProgram], sources: Sources<'_>) {
    let pairs = Vec::from_iter(programs.iter().map(|linked| hand_overs(shaders, linked)));
    for ((shader, variant), changes) in changes_of_outputs(shaders, &pairs.concat()) {
        requalify(&mut shaders[shader].variants[variant], &changes);
    }
    let mut idle: FxHashMap<ModuleIndex, FxHashSet<u32>> = FxHashMap::default();
    for (linked, pairs) in programs.iter_mut().zip(pairs) {
        for HandOver { from, to } in pairs {
            let mut found = Vec::new();
            for meeting in meetings(&shaders[from], &shaders[to]) {
                let mut written = Distinct::default();
                written.extend(meeting.earlier.iter().flat_map(|&it| outputs(it)));
                for input in meeting.later.iter().flat_map(|&it| inputs(it)) {
                    let differs = |output: &&Port<'_>| output.qualifiers != input.qualifiers;
                    let Some(output) = written.at(input.location).iter().find(differs) else {
                        continue;
                    };
                    if input.is_needed() {
                        found.push(contested(output, &input));
                    } else {
                        idle.entry((to, input.site.variant.index)).or_default().insert(input.id);
                    }
                }
            }
            linked.mismatches.extend(mismatch::errors(found, sources));
        }
    }
    for ((shader, variant), ids) in idle {
        patch::unlist(&mut shaders[shader].variants[variant].words, &ids);
    }
}

/// Gives a reloaded shader's outputs the qualifiers of the `built` one's, and lists the inputs that
/// it reads with other qualifiers than that did.
pub(super) fn agree_as_built(built: &Shader, shader: &mut Shader) -> Vec<Varying> {
    let before = Variant { shader: built, index: 0 };
    let after = Variant { shader, index: 0 };
    let by_location = |ports: Vec<Port<'_>>| {
        FxHashMap::from_iter(ports.iter().map(|port| (port.location, port.qualifiers)))
    };
    let written = by_location(outputs(before));
    let change = |output: Port<'_>| {
        let wanted = *written.get(&output.location)?;
        (wanted != output.qualifiers).then_some((output.id, wanted))
    };
    let changes = BTreeMap::from_iter(outputs(after).into_iter().filter_map(change));

    let read = by_location(inputs(before));
    let mut differing = inputs(after);
    differing.retain(|input| {
        built.stage() == Stage::Fragment && read.get(&input.location) != Some(&input.qualifiers)
    });
    let (needed, idle): (Vec<_>, Vec<_>) = differing.into_iter().partition(Port::is_needed);
    let needed = needed.iter().map(|input| input.varying.clone()).collect();
    let idle = idle.iter().map(|input| input.id).collect();
    requalify(&mut shader.variants[0], &changes);
    patch::unlist(&mut shader.variants[0].words, &idle);
    needed
}

/// The new qualifiers of outputs, by their ids.
fn changes_of_outputs(
    shaders: &[Shader],
    pairs: &[HandOver],
) -> FxHashMap<ModuleIndex, BTreeMap<u32, Qualifiers>> {
    let mut readers: FxHashMap<ModuleIndex, Distinct<'_>> = FxHashMap::default();
    for &HandOver { from, to } in pairs {
        for meeting in meetings(&shaders[from], &shaders[to]) {
            let mut read = Distinct::default();
            read.extend(meeting.later.iter().flat_map(|&it| inputs(it)).filter(Port::is_needed));
            for variant in meeting.earlier {
                let known = readers.entry((from, variant.index)).or_default();
                known.extend(read.0.values().flatten().copied());
            }
        }
    }
    let changes = |((shader, index), read): (ModuleIndex, Distinct<'_>)| {
        let change = |output: Port<'_>| {
            let readers = read.at(output.location);
            let is_wanted = readers.iter().any(|input| input.qualifiers == output.qualifiers);
            readers.first().filter(|_| !is_wanted).map(|input| (output.id, input.qualifiers))
        };
        let outputs = outputs(Variant { shader: &shaders[shader], index });
        let changes = BTreeMap::from_iter(outputs.into_iter().filter_map(change));
        (!changes.is_empty()).then_some(((shader, index), changes))
    };
    readers.into_iter().filter_map(changes).collect()
}

fn inputs(variant: Variant<'_>) -> Vec<Port<'_>> {
    ports(variant, |reflection| &reflection.inputs)
}

fn outputs(variant: Variant<'_>) -> Vec<Port<'_>> {
    ports(variant, |reflection| &reflection.outputs)
}

fn ports(variant: Variant<'_>, side: fn(&Reflection) -> &[Varying]) -> Vec<Port<'_>> {
    let mut decorations = FxHashSet::default();
    let words = &variant.shader.variants[variant.index].words;
    for (opcode, operands) in patch::instructions(words) {
        if opcode == Op::Decorate as u32 {
            decorations.insert((operands[0], operands[1]));
        } else if opcode == Op::Function as u32 {
            break;
        }
    }
    let mut ports = Vec::new();
    for varying in side(variant.reflection()) {
        for &(id, distance) in &varying.ids {
            let has = |decoration| decorations.contains(&(id, decoration as u32));
            // wgpu does not check a per-vertex input, which is an array.
            if has(Decoration::PerVertexKHR) {
                continue;
            }
            // naga overlooks `centroid` and `sample` where neither of these stands beside them.
            let is_read = has(Decoration::Flat) || has(Decoration::NoPerspective);
            ports.push(Port {
                site: Site { variant, origin: varying.origin },
                varying,
                id,
                location: varying.location + distance,
                qualifiers: QUALIFIERS.map(|(decoration, _)| is_read && has(decoration)),
            });
        }
    }
    ports
}

impl Port<'_> {
    fn is_needed(&self) -> bool {
        self.varying.is_needed()
    }

    fn describe(&self) -> String {
        let words = QUALIFIERS.iter().zip(self.qualifiers).filter(|&(_, has)| has);
        let words = Vec::from_iter(words.map(|(&(_, word), _)| word));
        if words.is_empty() { "smooth".to_owned() } else { words.join(" ") }
    }
}

fn contested<'a>(output: &Port<'a>, input: &Port<'a>) -> Mismatch<'a> {
    Mismatch {
        message: format!(
            "`{}` at location {} is `{}` here, but another fragment shader or variant reads that \
             output as `{}`",
            input.varying.name,
            input.location,
            input.describe(),
            output.describe(),
        ),
        later: input.site,
        earlier: output.site,
        label: "written here".to_owned(),
        advice: Some(Advice::Help(
            "wgpu has one interpolation for each output: write the value to a second one",
        )),
    }
}

fn requalify(binary: &mut Binary, changes: &BTreeMap<u32, Qualifiers>) {
    let capabilities = &mut binary.reflection.capabilities;
    let name = format!("{:?}", Capability::SampleRateShading);
    let lacks_capability =
        changes.values().any(|&[.., sample]| sample) && !capabilities.contains(&name);
    capabilities.extend(lacks_capability.then_some(name));
    let is_qualifier = |number| QUALIFIERS.iter().any(|it| it.0 as u32 == number);
    patch::rewrite(&mut binary.words, |opcode, operands, out| {
        let change = operands.first().and_then(|id| changes.get(id));
        match (operands, change.filter(|_| opcode == Op::Decorate as u32)) {
            (&[_, decoration], Some(_)) if is_qualifier(decoration) => return,
            (&[id, decoration, _], Some(&new)) if decoration == Decoration::Location as u32 => {
                for (&(added, _), _) in QUALIFIERS.iter().zip(new).filter(|&(_, has)| has) {
                    patch::push(out, opcode, &[id, added as u32]);
                }
            }
            (&[first], None)
                if lacks_capability
                    && (opcode, first) == (Op::Capability as u32, Capability::Shader as u32) =>
            {
                patch::push(out, opcode, &[Capability::SampleRateShading as u32]);
            }
            _ => {}
        }
        patch::push(out, opcode, operands);
    });
}
