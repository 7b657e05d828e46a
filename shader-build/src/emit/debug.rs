//! Names, source text and line numbers.

use rspirv::dr::Operand;
use spirv::{Op, SourceLanguage, Word};

use super::Emitter;
use super::instructions::instruction;
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;

/// The bytes of text that fit one instruction, with room to spare for its other operands.
const MAX_TEXT: usize = 4 * 65_000;

#[derive(Default)]
pub(super) struct Lines {
    /// The `OpString` of each file's name.
    files: Vec<Word>,
    /// The file and line in force in the open block.
    current: Option<(usize, u32)>,
}

impl Lines {
    pub fn forget(&mut self) {
        self.current = None;
    }
}

impl Emitter<'_> {
    pub(super) fn name(&mut self, id: Word, member: Option<u32>, name: Option<Symbol>) {
        if let Some(name) = name {
            self.name_as(id, member, self.ir.names.text(name));
        }
    }

    pub(super) fn name_as(&mut self, id: Word, member: Option<u32>, text: &str) {
        if self.options.strip && !self.options.keep_names {
            return;
        }
        let id = Operand::IdRef(id);
        self.check_length(text.len() / 4 + 4);
        self.module.debug_names.push(match member {
            Some(member) => instruction(
                Op::MemberName,
                None,
                None,
                vec![id, Operand::LiteralBit32(member), text.into()],
            ),
            None => instruction(Op::Name, None, None, vec![id, text.into()]),
        });
    }

    pub(super) fn string(&mut self, text: &str) -> Word {
        self.check_length(text.len() / 4 + 3);
        let id = self.fresh_id();
        self.module.debug_string_source.push(instruction(
            Op::String,
            None,
            Some(id),
            vec![text.into()],
        ));
        id
    }

    fn source_instruction(&mut self, rest: Vec<Operand>) {
        let version = self.ir.version;
        let language = if version.es { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        let operands = [
            vec![Operand::SourceLanguage(language), Operand::LiteralBit32(version.number.into())],
            rest,
        ]
        .concat();
        self.module.debug_string_source.push(instruction(Op::Source, None, None, operands));
    }

    pub(super) fn describe_source(&mut self) {
        if !self.options.debug {
            if !self.options.strip {
                self.source_instruction(Vec::new());
            }
            return;
        }
        for (name, text) in self.source.files() {
            let file = self.string(name);
            self.lines.files.push(file);
            // A null character, which a comment may hold, would end the text.
            let text = text.replace('\0', " ");
            let (first, mut rest) = split(&text);
            self.source_instruction(vec![Operand::IdRef(file), first.into()]);
            // wgpu refuses `OpSourceContinued`, and ignores the text anyway.
            while !rest.is_empty() && !self.for_wgpu {
                let next;
                (next, rest) = split(rest);
                self.module.debug_string_source.push(instruction(
                    Op::SourceContinued,
                    None,
                    None,
                    vec![next.into()],
                ));
            }
        }
    }

    /// Ties the instructions that follow to a place in the source.
    pub(super) fn mark_line(&mut self, span: Span) {
        if !self.options.debug || self.frame.label.is_none() {
            return;
        }
        let position = self.source.position(span);
        if self.lines.current.replace((position.file, position.line))
            != Some((position.file, position.line))
        {
            let file = Operand::IdRef(self.lines.files[position.file]);
            self.effect(
                Op::Line,
                vec![
                    file,
                    Operand::LiteralBit32(position.line),
                    Operand::LiteralBit32(position.column),
                ],
            );
        }
    }
}

/// As much as one instruction holds, and the rest.
fn split(text: &str) -> (&str, &str) {
    (0..=MAX_TEXT.min(text.len()))
        .rev()
        .find_map(|at| text.split_at_checked(at))
        .unwrap_or((text, ""))
}
