//! Reads a module that another compiler wrote, far enough to ask what each id is.
//!
//! rspirv's grammar says what the operands of each instruction are, and its decoder reads strings.
//! Its parser will not do: that stops at the first opcode or enumerant that is newer than itself,
//! and panics on some damaged files. Here an unknown instruction is passed over, and an enumerant
//! stays a number until someone asks for it.
//!
//! This is no validator. It finds what damage usually leaves, and ensures what its users rely on:
//! an instruction has its required operands, and no type holds itself or nests too deeply.

mod operands;
mod reach;

use rspirv::binary::Decoder;
use rustc_hash::FxHashMap;
use spirv::{Decoration, Op};

use crate::source::limits;
pub(crate) use reach::{Calls, Reach};

const HEADER_WORDS: usize = 5;
/// SPIR-V's own limit on ids.
const HIGHEST_BOUND: u32 = 4_194_303;

#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    /// `None` if it is newer than rspirv. All its words are then `operands`.
    pub op: Option<Op>,
    /// 0 if it has none, as is `result`.
    pub ty: u32,
    pub result: u32,
    pub operands: &'a [u32],
}

pub(crate) struct EntryPoint<'a> {
    /// The number of its execution model.
    pub model: u32,
    pub function: u32,
    pub name: String,
    pub interface: &'a [u32],
}

/// An id, or one member of a struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    pub id: u32,
    pub member: Option<u32>,
}

impl From<u32> for Subject {
    fn from(id: u32) -> Self {
        Self { id, member: None }
    }
}

impl Subject {
    pub fn member(id: u32, index: usize) -> Self {
        Self { id, member: Some(index as u32) }
    }
}

pub(crate) struct ForeignModule<'a> {
    pub version: (u8, u8),
    /// The number under which the tool that wrote it is registered.
    pub generator: u32,
    pub entry_points: Vec<EntryPoint<'a>>,
    instructions: Vec<Instruction<'a>>,
    /// How many instructions stand before the functions.
    global_count: usize,
    /// For each id, one more than the index of its instruction, or 0.
    definitions: Vec<u32>,
    names: FxHashMap<Subject, &'a [u32]>,
    /// The first literal of each decoration, or 0.
    decorations: FxHashMap<(Subject, u32), u32>,
}

/// The words of a file in either byte order. An error, like every one here, is a clause about "it".
pub(crate) fn words_of(bytes: &[u8]) -> Result<Vec<u32>, String> {
    if bytes.len() > limits::SPIRV_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", limits::SPIRV_BYTES >> 20));
    }
    let first = bytes.first_chunk().map(|&word| u32::from_ne_bytes(word));
    let is_swapped = first == Some(spirv::MAGIC_NUMBER.swap_bytes());
    if !is_swapped && first != Some(spirv::MAGIC_NUMBER) {
        return Err("it does not start with SPIR-V's magic number".to_owned());
    }
    if !bytes.len().is_multiple_of(4) {
        return Err(format!("its {} bytes are not a whole number of words", bytes.len()));
    }
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
    if is_swapped {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    Ok(words)
}

/// How many words the string at the start of `words` takes, with its terminator.
fn string_length(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}

/// The string at the start of `words`, unless it has no end or is not UTF-8.
pub(crate) fn string(words: &[u32]) -> Option<String> {
    let words = &words[..string_length(words)?];
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    Decoder::new(&bytes).string().ok()
}

impl<'a> ForeignModule<'a> {
    pub fn read(words: &'a [u32]) -> Result<Self, String> {
        let &[_, version, generator, bound, _, ..] = words else {
            return Err("it ends within its header".to_owned());
        };
        let [0, 1, minor, 0] = version.to_be_bytes() else {
            return Err(format!("its header has the unknown version {version:#010x}"));
        };
        if bound > HIGHEST_BOUND {
            return Err(format!("its header has {bound} ids, and SPIR-V allows {HIGHEST_BOUND}"));
        }
        let mut module = Self {
            version: (1, minor),
            generator: generator >> 16,
            entry_points: Vec::new(),
            instructions: Vec::new(),
            global_count: 0,
            definitions: vec![0; bound as usize],
            names: FxHashMap::default(),
            decorations: FxHashMap::default(),
        };
        let mut at = HEADER_WORDS;
        while at < words.len() {
            let length = (words[at] >> 16) as usize;
            let added = match words.get(at + 1..at + length) {
                Some(rest) => {
                    operands::split(words[at] & 0xffff, rest).and_then(|it| module.add(it))
                }
                None if length == 0 => Err("has a length of 0".to_owned()),
                None => Err("reaches past the end of the file".to_owned()),
            };
            added.map_err(|fault| format!("the instruction at byte {} {fault}", 4 * at))?;
            at += length;
        }
        let first_function = module.instructions.iter().position(|it| it.op == Some(Op::Function));
        module.global_count = first_function.unwrap_or(module.instructions.len());
        module.check_ids()?;
        module.check_nesting()?;
        Ok(module)
    }

    fn add(&mut self, instruction: Instruction<'a>) -> Result<(), String> {
        self.instructions.push(instruction);
        let id = instruction.result;
        if id != 0 {
            match self.definitions.get_mut(id as usize) {
                Some(definition @ 0) => *definition = self.instructions.len() as u32,
                Some(_) => return Err(format!("defines %{id} a second time")),
                None => return Err(format!("defines %{id}, which is beyond the header's bound")),
            }
        }
        let first = |literals: &[u32]| literals.first().copied().unwrap_or(0);
        match (instruction.op, instruction.operands) {
            (Some(Op::Name), &[id, ref name @ ..]) => drop(self.names.insert(id.into(), name)),
            (Some(Op::MemberName), &[id, member, ref name @ ..]) => {
                self.names.insert(Subject { id, member: Some(member) }, name);
            }
            (Some(Op::Decorate), &[id, decoration, ref literals @ ..]) => {
                self.decorations.insert((id.into(), decoration), first(literals));
            }
            (Some(Op::MemberDecorate), &[id, member, decoration, ref literals @ ..]) => {
                let subject = Subject { id, member: Some(member) };
                self.decorations.insert((subject, decoration), first(literals));
            }
            (Some(Op::DecorationGroup), _) => {
                return Err(
                    "is a decoration group, which SPIR-V has deprecated: remove those with \
                            `spirv-opt --flatten-decorations`"
                        .to_owned(),
                );
            }
            (Some(Op::EntryPoint), &[model, function, ref rest @ ..]) => {
                let name = string(rest).ok_or("names an entry point, but not in UTF-8")?;
                if name.len() > limits::WORD_BYTES {
                    return Err(format!("has a name of more than {} bytes", limits::WORD_BYTES));
                }
                let interface = &rest[name.len() / 4 + 1..];
                self.entry_points.push(EntryPoint { model, function, name, interface });
            }
            _ => {}
        }
        Ok(())
    }

    /// A file that was cut between two instructions lacks what the rest refers to, or the end of a
    /// function.
    fn check_ids(&self) -> Result<(), String> {
        let mut is_in_function = false;
        for instruction in &self.instructions {
            if let Some(op @ (Op::Function | Op::FunctionEnd)) = instruction.op {
                if is_in_function == (op == Op::Function) {
                    return Err("the starts and ends of its functions do not pair up".to_owned());
                }
                is_in_function = !is_in_function;
            }
        }
        if is_in_function {
            return Err("it ends within a function".to_owned());
        }
        // An unknown instruction may define any id.
        if self.instructions.iter().any(|instruction| instruction.op.is_none()) {
            return Ok(());
        }
        let mut missing = None;
        for instruction in &self.instructions {
            operands::each_id(instruction, &mut |id, is_certain| {
                if is_certain && self.position(id).is_none() {
                    missing.get_or_insert(id);
                }
            });
        }
        missing.map_or(Ok(()), |id| Err(format!("it uses %{id}, which nothing in it defines")))
    }

    /// A type comes after its parts. Only a pointer may be declared ahead.
    fn check_nesting(&self) -> Result<(), String> {
        let mut depths = vec![0; self.instructions.len()];
        for (index, instruction) in self.instructions.iter().enumerate() {
            let parts = match instruction.op {
                Some(Op::TypeStruct) => instruction.operands,
                Some(
                    Op::TypeVector
                    | Op::TypeMatrix
                    | Op::TypeArray
                    | Op::TypeRuntimeArray
                    | Op::TypeSampledImage,
                ) => &instruction.operands[..1],
                _ => continue,
            };
            let id = instruction.result;
            for part in parts.iter().filter_map(|&part| self.position(part)) {
                let op = self.instructions[part].op;
                if part >= index && !matches!(op, Some(Op::TypePointer | Op::TypeUntypedPointerKHR))
                {
                    return Err(format!("its type %{id} comes before one of its parts"));
                }
                depths[index] = depths[index].max(depths[part] + 1);
            }
            if depths[index] > limits::SPIRV_NESTING {
                let limit = limits::SPIRV_NESTING;
                return Err(format!("its type %{id} nests beyond the limit of {limit} levels"));
            }
        }
        Ok(())
    }

    fn position(&self, id: u32) -> Option<usize> {
        (*self.definitions.get(id as usize)? as usize).checked_sub(1)
    }

    /// The instructions before the functions.
    pub fn globals(&self) -> &[Instruction<'a>] {
        &self.instructions[..self.global_count]
    }

    /// The instructions of the functions.
    pub fn code(&self) -> &[Instruction<'a>] {
        &self.instructions[self.global_count..]
    }

    pub fn definition(&self, id: u32) -> Option<&Instruction<'a>> {
        self.position(id).map(|index| &self.instructions[index])
    }

    /// The opcode and operands that define an id. For one that is unknown, those of an `OpNop`.
    pub fn declaration(&self, id: u32) -> (Op, &'a [u32]) {
        let known = self.definition(id).and_then(|it| Some((it.op?, it.operands)));
        known.unwrap_or((Op::Nop, &[]))
    }

    /// A name that is empty, too long or not UTF-8 is none.
    pub fn name(&self, subject: impl Into<Subject>) -> Option<String> {
        let words = self.names.get(&subject.into())?;
        string(&words[..words.len().min(limits::WORD_BYTES / 4 + 1)]).filter(|it| !it.is_empty())
    }

    /// The first literal of a decoration, if the subject has that decoration.
    pub fn literal(&self, subject: impl Into<Subject>, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(subject.into(), decoration as u32)).copied()
    }

    pub fn has(&self, subject: impl Into<Subject>, decoration: Decoration) -> bool {
        self.literal(subject, decoration).is_some()
    }
}
