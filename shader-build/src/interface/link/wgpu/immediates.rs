//! Takes the padding off the front of a push-constant block where nothing would set it.
//!
//! A block that starts after byte 0 is compiled with padding members before it, because wgpu's GL
//! back end and WGSL ignore offsets. But wgpu does not draw until every member is set, and an
//! application sets only each stage's range. So the padding stays only where the other stage's
//! range covers it, in every program of the shader. Vulkan, Metal and D3D12 need no padding.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use crate::interface::link::check::meetings;
use crate::interface::link::programs::HandOver;
use crate::interface::link::shader::Variant;
use crate::interface::link::{Binary, Shader, patch};

pub(super) fn unpad(shaders: &mut [Shader], pairs: &[HandOver]) {
    // By the indices of a shader and its variant, how many bytes from 0 each of its partners sets.
    let mut covered: FxHashMap<(usize, usize), u32> = FxHashMap::default();
    for &HandOver { from, to } in pairs {
        for meeting in meetings(&shaders[from], &shaders[to]) {
            let sides =
                [(from, &meeting.earlier, &meeting.later), (to, &meeting.later, &meeting.earlier)];
            for (shader, own, partners) in sides {
                let least = partners.iter().map(bytes_from_zero).fold(u32::MAX, u32::min);
                for variant in own {
                    let known = covered.entry((shader, variant.index)).or_insert(least);
                    *known = least.min(*known);
                }
            }
        }
    }
    for (shader, Shader { variants, .. }) in shaders.iter_mut().enumerate() {
        for (index, binary) in variants.iter_mut().enumerate() {
            if let Some(block) = &binary.reflection.push_constants
                && binary.reflection.is_for_wgpu
                && block.used
                && block.offset > covered.get(&(shader, index)).copied().unwrap_or(0)
            {
                remove_members_before(&mut binary.words, block.offset);
            }
        }
    }
}

/// Leaves a reloaded shader its padding only if the `built` one kept it.
pub(super) fn unpad_as_built(built: &Binary, binary: &mut Binary) {
    let start = |binary: &Binary| {
        binary.reflection.push_constants.as_ref().filter(|it| it.used).map(|it| it.offset)
    };
    let was_padded = start(built).is_some_and(|start| Padding::of(&built.words, start).count > 0);
    if let Some(start) = start(binary).filter(|_| !was_padded) {
        remove_members_before(&mut binary.words, start);
    }
}

fn bytes_from_zero(variant: &Variant<'_>) -> u32 {
    let block = variant.reflection().push_constants.as_ref();
    block.filter(|block| block.used && block.offset == 0).map_or(0, |block| block.size)
}

/// The operands of each instruction with this opcode.
fn all(words: &[u32], op: Op) -> impl Iterator<Item = &[u32]> {
    patch::instructions(words).filter(move |it| it.0 == op as u32).map(|it| it.1)
}

/// The members that a module's push-constant block has before its own.
struct Padding {
    variable: u32,
    block: u32,
    count: usize,
}

impl Padding {
    fn of(words: &[u32], start: u32) -> Self {
        let class = StorageClass::PushConstant as u32;
        let variable = all(words, Op::Variable).find(|it| it[2] == class).expect("it is used");
        let pointer = all(words, Op::TypePointer).find(|it| it[0] == variable[0]);
        let block = pointer.expect("a variable has a type")[2];
        let is_padding =
            |it: &&[u32]| it[0] == block && it[2] == Decoration::Offset as u32 && it[3] < start;
        let count = all(words, Op::MemberDecorate).filter(is_padding).count();
        Self { variable: variable[1], block, count }
    }
}

/// The members are in the order of their offsets, and each access picks one by a constant.
fn remove_members_before(words: &mut Vec<u32>, start: u32) {
    let Padding { variable, block, count } = Padding::of(words, start);
    if count == 0 {
        return;
    }

    // Each constant that picks a member gets a smaller twin, right after it.
    let mut twins = FxHashMap::default();
    let mut bound = words[patch::BOUND];
    for chain in all(words, Op::AccessChain).filter(|it| it[2] == variable) {
        twins.entry(chain[3]).or_insert_with(|| {
            bound += 1;
            bound - 1
        });
    }
    words[patch::BOUND] = bound;
    patch::rewrite(words, |opcode, operands, out| {
        let mut operands = operands.to_vec();
        match Op::from_u32(opcode) {
            Some(Op::MemberName | Op::MemberDecorate) if operands[0] == block => {
                let Some(member) = operands[1].checked_sub(count as u32) else { return };
                operands[1] = member;
            }
            Some(Op::TypeStruct) if operands[0] == block => drop(operands.drain(1..=count)),
            Some(Op::Constant) if twins.contains_key(&operands[1]) => {
                let twin = [operands[0], twins[&operands[1]], operands[2] - count as u32];
                patch::push(out, opcode, &twin);
            }
            Some(Op::AccessChain) if operands[2] == variable => operands[3] = twins[&operands[3]],
            _ => {}
        }
        patch::push(out, opcode, &operands);
    });
}
