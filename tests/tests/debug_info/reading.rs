//! Reads `NonSemantic.Shader.DebugInfo.100` from words, with the specification's numbers and none
//! of the compiler's.

use std::collections::HashMap;

pub mod op {
    pub const STRING: u32 = 7;
    pub const IMPORT: u32 = 11;
    pub const EXTENDED: u32 = 12;
    pub const CONSTANT: u32 = 43;
    pub const FUNCTION: u32 = 54;
    pub const LABEL: u32 = 248;
    pub const FORWARD_EXTENDED: u32 = 4433;
}

pub mod info {
    pub const NONE: u32 = 0;
    pub const BASIC: u32 = 2;
    pub const POINTER: u32 = 3;
    pub const ARRAY: u32 = 5;
    pub const VECTOR: u32 = 6;
    pub const COMPOSITE: u32 = 10;
    pub const GLOBAL: u32 = 18;
    pub const FUNCTION: u32 = 20;
    pub const BLOCK: u32 = 21;
    pub const SCOPE: u32 = 23;
    pub const LOCAL: u32 = 26;
    pub const DECLARE: u32 = 28;
    pub const VALUE: u32 = 29;
    pub const SOURCE: u32 = 35;
    pub const CONTINUED: u32 = 102;
    pub const LINE: u32 = 103;
    pub const MATRIX: u32 = 108;
}

/// An opcode and the words after it.
pub type Instruction<'a> = (u32, &'a [u32]);

/// An instruction of the set.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub id: u32,
    pub kind: u32,
    pub operands: &'a [u32],
}

#[derive(Default)]
pub struct Module<'a> {
    pub instructions: Vec<Instruction<'a>>,
    set: u32,
    strings: HashMap<u32, String>,
    numbers: HashMap<u32, u32>,
    entries: HashMap<u32, Entry<'a>>,
}

fn text(words: &[u32]) -> String {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap()).into_owned()
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Self {
        let mut module = Self::default();
        let mut rest = &words[5..];
        while let [first, ..] = rest {
            let (own, later) = rest.split_at((first >> 16) as usize);
            let instruction = (first & 0xffff, &own[1..]);
            match instruction {
                (op::STRING, [id, words @ ..]) => _ = module.strings.insert(*id, text(words)),
                (op::CONSTANT, &[_, id, value]) => _ = module.numbers.insert(id, value),
                (op::IMPORT, [id, name @ ..]) if text(name).contains("DebugInfo") => {
                    module.set = *id
                }
                _ => module.entries.extend(module.entry(instruction).map(|it| (it.id, it))),
            }
            module.instructions.push(instruction);
            rest = later;
        }
        module
    }

    pub fn entry(&self, instruction: Instruction<'a>) -> Option<Entry<'a>> {
        match instruction {
            (op::EXTENDED | op::FORWARD_EXTENDED, &[_, id, set, kind, ref operands @ ..]) => {
                (set == self.set).then_some(Entry { id, kind, operands })
            }
            _ => None,
        }
    }

    pub fn all(&self, kind: u32) -> impl Iterator<Item = Entry<'a>> {
        self.instructions.iter().filter_map(|&it| self.entry(it)).filter(move |it| it.kind == kind)
    }

    pub fn get(&self, id: u32) -> Option<Entry<'a>> {
        self.entries.get(&id).copied()
    }

    pub fn string(&self, id: u32) -> &str {
        &self.strings[&id]
    }

    /// `None` for anything but a plain constant of one word.
    pub fn number(&self, id: u32) -> Option<u32> {
        self.numbers.get(&id).copied()
    }

    pub fn file_name(&self, source: u32) -> &str {
        self.string(self.entries[&source].operands[0])
    }

    /// The name and the whole text of each file.
    pub fn files(&self) -> Vec<(&str, String)> {
        let mut files = Vec::<(_, String)>::new();
        for entry in self.instructions.iter().filter_map(|&it| self.entry(it)) {
            match (entry.kind, entry.operands) {
                (info::SOURCE, &[name, text]) => {
                    files.push((self.string(name), self.string(text).into()))
                }
                (info::CONTINUED, &[text]) => files.last_mut().unwrap().1 += self.string(text),
                _ => {}
            }
        }
        files
    }

    /// The function of a scope, and the line and column of each block within it.
    pub fn scope(&self, id: u32) -> String {
        match self.entries[&id] {
            Entry { kind: info::FUNCTION, operands, .. } => self.string(operands[0]).into(),
            Entry { kind: info::BLOCK, operands: &[_, line, column, parent], .. } => {
                format!("{}/{}:{}", self.scope(parent), self.numbers[&line], self.numbers[&column])
            }
            _ => String::new(),
        }
    }

    /// Behind a pointer, a struct shows only how many members it has.
    pub fn type_name(&self, id: u32) -> String {
        let Entry { kind, operands, .. } = self.entries[&id];
        let part = || self.type_name(operands[0]);
        let count = || self.number(operands[1]).map_or("?".into(), |count| count.to_string());
        match kind {
            info::BASIC => self.string(operands[0]).into(),
            info::VECTOR | info::MATRIX => format!("{}*{}", part(), count()),
            info::ARRAY => format!("{}[{}]", part(), count()),
            info::POINTER => {
                let block = self.entries[&operands[0]].operands;
                format!("&{}({})", self.string(block[0]), block.len() - 9)
            }
            info::COMPOSITE => {
                let members = operands[9..].iter().map(|member| self.entries[member].operands);
                let members =
                    members.map(|it| format!("{}: {}", self.string(it[0]), self.type_name(it[1])));
                format!("{}{{{}}}", self.string(operands[0]), Vec::from_iter(members).join(", "))
            }
            _ => panic!("the instruction {kind} is no type"),
        }
    }
}
