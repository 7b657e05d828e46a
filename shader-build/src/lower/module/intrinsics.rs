//! The modes, decorations and types that a shader spells by their numbers.

use spirv::{Capability, Op};

use super::ModuleWriter;
use crate::ir::{Expr, ExprKind, Intrinsic, IntrinsicOperand};
use crate::language::{IntrinsicId, IntrinsicKind};
use crate::spv::{self, Id, Operand, Requirement, Section};

impl ModuleWriter<'_> {
    /// Declares what the shader says that the newest instruction needs.
    pub fn need_for(&mut self, intrinsic: &Intrinsic) {
        let since = self.spv.next_handle();
        for &number in &intrinsic.capabilities {
            let known = Capability::from_u32(number).map(Requirement::Capability);
            self.spv.require(since, known.unwrap_or(Requirement::Numbered(number)));
        }
        for name in &intrinsic.extensions {
            self.spv.require_named(since, name);
        }
    }

    /// The operands that start an instruction which stands as [`spv::BY_NUMBER`].
    pub fn opcode_of(&mut self, intrinsic: &Intrinsic) -> Vec<Operand> {
        let number = Operand::Literal(intrinsic.number);
        match intrinsic.set.as_str() {
            "" => vec![number],
            set => {
                vec![Operand::Literal(Op::ExtInst as u32), Operand::Id(self.import(set)), number]
            }
        }
    }

    fn operands_of(&mut self, intrinsic: &Intrinsic, operands: &mut Vec<Operand>) {
        for operand in &intrinsic.operands {
            operands.push(match *operand {
                IntrinsicOperand::Word(word) => Operand::Literal(word),
                IntrinsicOperand::Text(ref text) => self.spv.text(text),
                IntrinsicOperand::Type(ty) => Operand::Id(self.type_id(ty)),
                IntrinsicOperand::Value(value) => Operand::Id(match self.ir[value] {
                    Expr { kind: ExprKind::Variable(id), value: None, .. } => {
                        match self.variable_ids[id.0 as usize] {
                            Id::NONE => self.global_variable(id),
                            known => known,
                        }
                    }
                    _ => self.constant_value(value),
                }),
            });
        }
    }

    pub(super) fn declare_intrinsic_type(&mut self, id: IntrinsicId) -> Id {
        let intrinsic = self.ir.intrinsics.get(id);
        let mut operands = self.opcode_of(intrinsic);
        self.operands_of(intrinsic, &mut operands);
        let ty =
            if intrinsic.set.is_empty() { Id::NONE } else { self.type_id(crate::ir::Type::Void) };
        let id = self.global(spv::BY_NUMBER, ty, &[], &operands);
        self.need_for(intrinsic);
        id
    }

    /// Applies the qualifiers of one declaration, of which `last` is the last.
    pub fn decorate_as_spelled(&mut self, id: Id, member: Option<u32>, last: Option<IntrinsicId>) {
        let Some(_) = last else { return };
        for intrinsic in self.ir.intrinsics.chain(last) {
            let op = match (intrinsic.kind, member) {
                (IntrinsicKind::Decoration, None) => Some(Op::Decorate),
                (IntrinsicKind::Decoration, Some(_)) => Some(Op::MemberDecorate),
                (IntrinsicKind::DecorationOfText, None) => Some(Op::DecorateString),
                (IntrinsicKind::DecorationOfText, Some(_)) => Some(Op::MemberDecorateString),
                (IntrinsicKind::DecorationOfIds, _) => Some(Op::DecorateId),
                _ => None,
            };
            if let Some(op) = op {
                let mut operands = Vec::from_iter(
                    member.into_iter().chain([intrinsic.number]).map(Operand::Literal),
                );
                self.operands_of(intrinsic, &mut operands);
                self.state(Section::Annotations, op, &[id], &operands);
            }
            self.need_for(intrinsic);
        }
    }

    pub(super) fn declare_intrinsic_modes(&mut self, entry: Id) {
        for intrinsic in &self.ir.intrinsics.all {
            let op = match intrinsic.kind {
                IntrinsicKind::Mode => Op::ExecutionMode,
                IntrinsicKind::ModeOfIds => Op::ExecutionModeId,
                _ => continue,
            };
            let mut operands = vec![Operand::Literal(intrinsic.number)];
            self.operands_of(intrinsic, &mut operands);
            self.state(Section::ExecutionModes, op, &[entry], &operands);
            self.need_for(intrinsic);
        }
    }
}
