//! What the tree-wide step knows of a unit, and its form as text: NUL-terminated fields.

use super::shared::Definitions;
use rustc_hash::FxHashMap;

/// A shader or a program that a folder's module has.
pub(super) struct Listing<'a> {
    /// The shader's path, or the program's name.
    pub name: &'a str,
    /// The start of its files' names.
    pub stem: &'a str,
    /// The fingerprints of the types that its items use.
    pub types: Vec<u64>,
    pub kind: Kind,
    /// For a program, each stage's module name and path.
    pub stages: Vec<(&'a str, &'a str)>,
    /// For [`Kind::Unrelated`], how the stages disagree.
    pub failure: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Shader,
    /// Its items may be an error.
    Program,
    /// Files that share a stem, but do not fit together.
    Unrelated,
}

const KINDS: [(Kind, &str); 3] =
    [(Kind::Shader, "shader"), (Kind::Program, "program"), (Kind::Unrelated, "unrelated")];

fn push(summary: &mut String, field: &str) {
    summary.push_str(&field.replace('\0', "\u{fffd}"));
    summary.push('\0');
}

impl<'a> Listing<'a> {
    /// Sorts shaders before programs, and each by name.
    pub fn order(&self) -> (bool, &'a str) {
        (self.kind != Kind::Shader, self.name)
    }

    pub fn write(&self, summary: &mut String) {
        let types: Vec<String> = self.types.iter().map(u64::to_string).collect();
        for field in
            [KINDS[self.kind as usize].1, self.name, &types.join(" "), self.stem, self.failure]
        {
            push(summary, field);
        }
        for (module, path) in &self.stages {
            ["stage", module, path].into_iter().for_each(|field| push(summary, field));
        }
    }
}

pub(super) fn write_types(definitions: &Definitions, summary: &mut String) {
    for (id, source) in definitions {
        ["type", &id.to_string(), source].into_iter().for_each(|field| push(summary, field));
    }
}

/// Appends what one unit wrote. `None` marks the end of its text.
pub(super) fn read<'a>(
    summary: &'a str,
    listings: &mut Vec<Listing<'a>>,
    types: &mut FxHashMap<u64, &'a str>,
) -> Option<()> {
    let mut fields = summary.split('\0');
    loop {
        let (tag, first, second) = (fields.next()?, fields.next()?, fields.next()?);
        match tag {
            "type" => _ = types.insert(first.parse().ok()?, second),
            "stage" => listings.last_mut()?.stages.push((first, second)),
            _ => listings.push(Listing {
                kind: KINDS.iter().find(|kind| kind.1 == tag)?.0,
                name: first,
                types: second.split(' ').filter_map(|id| id.parse().ok()).collect(),
                stages: Vec::new(),
                stem: fields.next()?,
                failure: fields.next()?,
            }),
        }
    }
}
