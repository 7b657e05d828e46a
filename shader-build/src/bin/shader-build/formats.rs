//! The forms in which results are written.

use serde_json::Value;
use shader_build::reflect::Reflection;

/// How `-mfmt` writes a module's words.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Bytes,
    Numbers,
    Initializer,
}

impl Format {
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "bin" => Some(Self::Bytes),
            "num" => Some(Self::Numbers),
            "c" => Some(Self::Initializer),
            _ => None,
        }
    }

    pub fn apply(self, words: &[u32]) -> Vec<u8> {
        let (open, close) = match self {
            Self::Bytes => return words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Self::Numbers => ("", ""),
            Self::Initializer => ("{", "}"),
        };
        let line = |words: &[u32]| {
            words.iter().map(|word| format!("{word:#010x}")).collect::<Vec<_>>().join(",")
        };
        format!("{open}{}{close}\n", words.chunks(4).map(line).collect::<Vec<_>>().join(",\n"))
            .into()
    }
}

/// A rule that make and ninja read. `target` is written as it is.
pub fn rule(target: &str, files: &[String]) -> String {
    let files: String = files.iter().map(|file| format!(" {}", escape_for_make(file))).collect();
    format!("{target}:{files}\n")
}

pub fn escape_for_make(path: &str) -> String {
    path.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}

/// The public fields of the reflection, under their own names.
pub fn json(reflection: &Reflection) -> serde_json::Result<String> {
    // What only linking needs is the compiler's own affair.
    const PRIVATE: [&str; 8] = [
        "id",
        "ids",
        "is_split_sampler",
        "per_sample",
        "built_in_inputs",
        "built_in_outputs",
        "is_for_wgpu",
        "annotations",
    ];
    let hide = |entry: &mut Value| {
        if let Some(entry) = entry.as_object_mut() {
            entry.retain(|key, _| !PRIVATE.contains(&key.as_str()));
        }
    };
    let mut json = serde_json::to_value(reflection)?;
    hide(&mut json);
    for list in ["resources", "inputs", "outputs"] {
        json[list].as_array_mut().into_iter().flatten().for_each(hide);
    }
    Ok(format!("{json:#}\n"))
}
