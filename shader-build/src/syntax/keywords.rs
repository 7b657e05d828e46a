//! The words that are not names. Qualifiers and jumps come from their tables in `language`, and
//! type names are left to the checker.

use super::classes::Class;

use crate::language::attributes::INLINING;
use crate::language::{Gate, INTRINSICS, IntrinsicKind, Jump, Keyword, KeywordKind, Template};

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub class: Class,
    pub meaning: Meaning,
    /// Where it is not provided, the word is an ordinary name, unless `reserved` is.
    pub gate: Gate,
    pub reserved: Gate,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// The word means nothing beyond its class.
    None,
    Qualifier(Keyword),
    Jump(Jump),
    Intrinsic(IntrinsicKind),
    Template(Template),
    Bool(bool),
}

const fn word(class: Class) -> Word {
    Word { class, meaning: Meaning::None, gate: Gate::ALWAYS, reserved: Gate::NEVER }
}

const fn literal(value: bool) -> Word {
    Word { meaning: Meaning::Bool(value), ..word(Class::Literal) }
}

const fn reserved(reserved: Gate) -> Word {
    Word { reserved, gate: Gate::NEVER, ..word(Class::Name) }
}

const fn qualifier(keyword: Keyword) -> Word {
    let row = keyword.row();
    let class = match (keyword, row.kind) {
        (_, KeywordKind::Precision(_)) => Class::PrecisionQualifier,
        (Keyword::NonUniform, _) => Class::NonUniform,
        (Keyword::Shared, _) => Class::Shared,
        _ => Class::Qualifier,
    };
    Word { class, meaning: Meaning::Qualifier(keyword), gate: row.gate, reserved: row.reserved }
}

const fn jump(jump: Jump) -> Word {
    Word { meaning: Meaning::Jump(jump), gate: jump.row().gate, ..word(Class::Jump) }
}

const fn template(template: Template) -> Word {
    Word { meaning: Meaning::Template(template), gate: *template.row(), ..word(Class::Template) }
}

const fn intrinsic(class: Class, kind: IntrinsicKind) -> Word {
    Word { meaning: Meaning::Intrinsic(kind), gate: INTRINSICS, ..word(class) }
}

const fn intrinsic_qualifier(kind: IntrinsicKind) -> Word {
    intrinsic(Class::Intrinsic, kind)
}

/// The word for each variant of a table.
macro_rules! each {
    ($table:ident, $word:ident) => {{
        let mut words = [word(Class::Name); $table::ALL.len()];
        let mut index = 0;
        while index < words.len() {
            words[index] = $word($table::ALL[index]);
            index += 1;
        }
        words
    }};
}

static QUALIFIERS: [Word; Keyword::ALL.len()] = each!(Keyword, qualifier);
static TEMPLATES: [Word; Template::ALL.len()] = each!(Template, template);
static JUMPS: [Word; Jump::ALL.len()] = each!(Jump, jump);

/// A match on bytes becomes a decision tree, which is quick even unoptimised.
#[rustfmt::skip]
pub(super) fn find(text: &str) -> Option<&'static Word> {
    Some(match text.as_bytes() {
        b"if" => &const { word(Class::If) },
        b"else" => &const { word(Class::Else) },
        b"for" => &const { word(Class::For) },
        b"while" => &const { word(Class::While) },
        b"do" => &const { word(Class::Do) },
        b"switch" => &const { word(Class::Switch) },
        b"case" => &const { word(Class::Case) },
        b"default" => &const { word(Class::Default) },
        b"return" => &const { word(Class::Return) },
        b"struct" => &const { word(Class::Struct) },
        b"layout" => &const { word(Class::Layout) },
        b"precision" => &const { word(Class::Precision) },
        b"true" => &const { literal(true) },
        b"false" => &const { literal(false) },
        b"spirv_type" => &const { intrinsic(Class::IntrinsicType, IntrinsicKind::Type) },
        b"spirv_id" => &const { intrinsic(Class::IntrinsicId, IntrinsicKind::Type) },
        b"spirv_instruction" => &const { intrinsic_qualifier(IntrinsicKind::Instruction) },
        b"spirv_storage_class" => &const { intrinsic_qualifier(IntrinsicKind::StorageClass) },
        b"spirv_execution_mode" => &const { intrinsic_qualifier(IntrinsicKind::Mode) },
        b"spirv_execution_mode_id" => &const { intrinsic_qualifier(IntrinsicKind::ModeOfIds) },
        b"spirv_decorate" => &const { intrinsic_qualifier(IntrinsicKind::Decoration) },
        b"spirv_decorate_id" => &const { intrinsic_qualifier(IntrinsicKind::DecorationOfIds) },
        b"spirv_decorate_string" => &const { intrinsic_qualifier(IntrinsicKind::DecorationOfText) },
        b"inline" | b"noinline" => &const { Word { gate: INLINING, ..reserved(Gate::ALWAYS) } },
        b"subroutine" => &const { reserved(Gate::since(400, 0)) },
        b"resource" => &const { reserved(Gate::since(420, 0)) },
        b"active" | b"asm" | b"cast" | b"class" | b"common" | b"enum" | b"extern" | b"external"
        | b"filter" | b"fixed" | b"fvec2" | b"fvec3" | b"fvec4" | b"goto" | b"half" | b"hvec2"
        | b"hvec3" | b"hvec4" | b"input" | b"interface" | b"long" | b"namespace"
        | b"output" | b"partition" | b"public" | b"sampler3DRect" | b"short"
        | b"sizeof" | b"static" | b"superp" | b"template" | b"this" | b"typedef" | b"union"
        | b"unsigned" | b"using" => &const { reserved(Gate::ALWAYS) },
        _ => match Keyword::from_spelling(text) {
            Some(keyword) => &QUALIFIERS[keyword as usize],
            None => match Jump::from_spelling(text) {
                Some(jump) => &JUMPS[jump as usize],
                None => &TEMPLATES[Template::from_spelling(text)? as usize],
            },
        },
    })
}
