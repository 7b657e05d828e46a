//! The rows of the statements that are one keyword, such as `break` and `discard`.

use spirv::Op;

use super::Extension::*;
use super::builtins::FRAGMENT;
use super::needs::{self, Need, extension};
use super::words::words;
use super::{Gate, Stage, Stages};

pub(crate) struct JumpRow {
    pub kind: JumpKind,
    /// Where the word is a keyword. Elsewhere it is an ordinary name.
    pub gate: Gate,
    pub stages: Stages,
    pub needs: &'static [Need],
}

#[derive(Clone, Copy)]
pub(crate) enum JumpKind {
    Break,
    Continue,
    /// An instruction that ends its block.
    Terminator(Op),
    /// An instruction after which the invocation goes on.
    Effect(Op),
}

const ANY_HIT: Stages = Stages::of(&[Stage::AnyHit]);
const RAYS: Gate = Gate::extension(&[EXT_ray_tracing]);
const TERMINATION: Need = extension("SPV_KHR_terminate_invocation").core_in(6);

const fn jump(kind: JumpKind, stages: Stages) -> JumpRow {
    JumpRow { kind, gate: Gate::ALWAYS, stages, needs: &[] }
}

const fn terminator(op: Op, stages: Stages) -> JumpRow {
    jump(JumpKind::Terminator(op), stages)
}

impl JumpRow {
    const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }
}

words! {
    enum Jump: JumpRow {
        Break b"break" => jump(JumpKind::Break, Stages::ALL),
        Continue b"continue" => jump(JumpKind::Continue, Stages::ALL),
        Discard b"discard" => terminator(Op::Kill, FRAGMENT),
        Demote b"demote" => jump(JumpKind::Effect(Op::DemoteToHelperInvocation), FRAGMENT)
            .when(Gate::extension(&[EXT_demote_to_helper_invocation])).needs(&[needs::DEMOTION]),
        TerminateInvocation b"terminateInvocation" => terminator(Op::TerminateInvocation, FRAGMENT)
            .when(Gate::extension(&[EXT_terminate_invocation])).needs(&[TERMINATION]),
        IgnoreIntersection b"ignoreIntersectionEXT" =>
            terminator(Op::IgnoreIntersectionKHR, ANY_HIT).when(RAYS),
        TerminateRay b"terminateRayEXT" => terminator(Op::TerminateRayKHR, ANY_HIT).when(RAYS),
    }
}
