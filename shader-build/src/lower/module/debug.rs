//! Names and source text.

use spirv::{Op, SourceLanguage};

use super::ModuleWriter;
use crate::source::names::Symbol;
use crate::spv::{Id, Operand, Section};

/// The bytes of text that fit one instruction, with room to spare for its other operands.
const MAX_TEXT: usize = 4 * 65_000;

impl ModuleWriter<'_> {
    /// Names an id, or one of its members.
    pub fn name(&mut self, id: Id, member: Option<u32>, name: Option<Symbol>) {
        let (Some(name), true) = (name, self.settings.names) else { return };
        let text = self.ir.names.text(name);
        self.check_length(text.len() / 4 + 4);
        let text = self.spv.text(text);
        match member {
            Some(member) => {
                self.state(Section::Names, Op::MemberName, &[id], &[Operand::Literal(member), text])
            }
            None => self.state(Section::Names, Op::Name, &[id], &[text]),
        }
    }

    pub fn string(&mut self, text: &str) -> Id {
        self.check_length(text.len() / 4 + 3);
        let id = self.new_id();
        let text = self.spv.text(text);
        self.spv.append(Section::Sources, Op::String, Id::NONE, id, &[], &[text]);
        id
    }

    /// The `OpString` that names one of the source's files.
    pub fn file_name(&self, file: usize) -> Id {
        self.file_names[file]
    }

    pub fn describe_source(&mut self) {
        let version = self.ir.version;
        let language = if version.es { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        let language = [language as u32, version.number.into()].map(Operand::Literal);
        let Some(source) = self.settings.debug_source else {
            if !self.settings.strip {
                self.state(Section::Sources, Op::Source, &[], &language);
            }
            return;
        };
        for (name, text) in source.names_and_texts() {
            let file = self.string(name);
            self.file_names.push(file);
            // A null character, which a comment may hold, would end the text.
            let text = text.replace('\0', " ");
            let (first, mut rest) = split(&text);
            let operands = [language[0], language[1], Operand::Id(file), self.spv.text(first)];
            self.state(Section::Sources, Op::Source, &[], &operands);
            while !rest.is_empty() && self.features.source_continued {
                let (next, later) = split(rest);
                let next = self.spv.text(next);
                self.state(Section::Sources, Op::SourceContinued, &[], &[next]);
                rest = later;
            }
        }
    }
}

/// As much as one instruction holds, and the rest.
fn split(text: &str) -> (&str, &str) {
    let mut at = MAX_TEXT.min(text.len());
    while !text.is_char_boundary(at) {
        at -= 1;
    }
    text.split_at(at)
}
