//! Names and source text.

use spirv::{Op, SourceLanguage};

use super::ModuleWriter;
use crate::language::Version;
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
        let language = [source_language(version) as u32, version.number.into()];
        let language = language.map(Operand::Literal);
        let Some(source) = self.settings.debug_source.filter(|_| !self.settings.full_debug) else {
            if !self.settings.strip {
                self.state(Section::Sources, Op::Source, &[], &language);
            }
            return;
        };
        for (name, text) in source.names_and_texts() {
            let file = self.string(name);
            self.file_names.push(file);
            let pieces = text_pieces(text);
            let operands = [language[0], language[1], Operand::Id(file), self.spv.text(&pieces[0])];
            self.state(Section::Sources, Op::Source, &[], &operands);
            if self.features.source_continued {
                for piece in &pieces[1..] {
                    let piece = self.spv.text(piece);
                    self.state(Section::Sources, Op::SourceContinued, &[], &[piece]);
                }
            }
        }
    }
}

pub(in crate::lower) fn source_language(version: Version) -> SourceLanguage {
    if version.es { SourceLanguage::ESSL } else { SourceLanguage::GLSL }
}

/// A file's text in one or more pieces, each of which fits an instruction.
pub(in crate::lower) fn text_pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while pieces.is_empty() || !text.is_empty() {
        let mut at = MAX_TEXT.min(text.len());
        while !text.is_char_boundary(at) {
            at -= 1;
        }
        // A null character, which a comment may hold, would end the text.
        pieces.push(text[..at].replace('\0', " "));
        text = &text[at..];
    }
    pieces
}
