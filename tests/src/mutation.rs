//! Small random changes to shader text that often keep it well formed, so that they reach the
//! checker and the emitter.

use fastrand::Rng;

/// Words that can stand for each other. The first [`TYPE_GROUPS`] are types.
const GROUPS: [&str; 13] = [
    "float int uint bool double float16_t int8_t uint8_t int16_t uint16_t int64_t uint64_t void",
    "vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec4 dvec3 f16vec2 u8vec4 i64vec2 \
     mat2 mat3 mat4 mat4x3 dmat2",
    "sampler sampler1D sampler2D sampler3D samplerCube sampler2DRect sampler2DRectShadow \
     sampler2DArrayShadow sampler2DMS samplerBuffer usampler2D texture2D textureBuffer image2D \
     uimage2D iimageBuffer image2DMSArray imageCube subpassInput accelerationStructureEXT \
     rayQueryEXT",
    "in out inout const uniform buffer shared rayPayloadEXT rayPayloadInEXT hitAttributeEXT \
     taskPayloadSharedEXT",
    "flat smooth centroid sample patch invariant precise nonuniformEXT perprimitiveEXT \
     pervertexEXT coherent volatile workgroupcoherent restrict readonly writeonly lowp mediump \
     highp",
    "std140 std430 scalar row_major column_major push_constant buffer_reference shaderRecordEXT \
     r32ui rgba8",
    "location component index binding set offset align constant_id xfb_offset xfb_buffer \
     xfb_stride stream",
    "+ - * / % << >> & | ^ < <= == != && || ^^ ,",
    "= += -= *= /= %= <<= &=",
    "x y z w xy yx zw xx xyz zyx wzyx length()",
    "0 1 2 3 4 7 16 65 1u 0.0 0.5 1e39 -1 true false 2147483647 0x80000000 4294967295u 1.0lf 1l",
    "break continue return discard demote terminateInvocation",
    "; {} [] [2] () ++ !",
];

const TYPE_GROUPS: usize = 3;

#[derive(PartialEq)]
enum Class {
    Word,
    Operator,
    Other,
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words, runs of operator characters, and single other characters. Together they are the text.
fn tokens(text: &str) -> Vec<&str> {
    let class = |character: char| match character {
        _ if is_word(character) => Class::Word,
        _ if "+-*/%<>=!&|^".contains(character) => Class::Operator,
        _ => Class::Other,
    };
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let end = rest
            .char_indices()
            .skip(1)
            .find(|&(_, next)| class(first) == Class::Other || class(next) != class(first));
        let (token, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        tokens.push(token);
        rest = after;
    }
    tokens
}

fn word_from<'a>(group: &'a str, rng: &mut Rng) -> &'a str {
    rng.choice(group.split_whitespace().collect::<Vec<_>>()).unwrap_or_default()
}

fn change_token(line: &str, whole: &str, rng: &mut Rng) -> String {
    let mut parts = tokens(line);
    let visible: Vec<usize> = (0..parts.len()).filter(|&at| !parts[at].trim().is_empty()).collect();
    let Some(at) = rng.choice(visible) else { return line.into() };
    let related =
        GROUPS.iter().find(|group| group.split_whitespace().any(|word| word == parts[at]));
    let any_group = GROUPS[rng.usize(..GROUPS.len())];
    let names: Vec<&str> =
        tokens(whole).into_iter().filter(|token| token.starts_with(is_word)).collect();
    let inserted = format!("{} {}", word_from(any_group, rng), parts[at]);
    parts[at] = match (rng.u8(..10), related) {
        (0, _) => "",
        (1 | 2, _) => &inserted,
        (3..8, Some(group)) => word_from(group, rng),
        _ => rng.choice(names).unwrap_or_default(),
    };
    parts.concat()
}

/// `source` with one change. `donor` is another shader, which may lend a line.
pub fn mutate(source: &str, donor: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<String> = source.lines().map(String::from).collect();
    let code: Vec<usize> = (0..lines.len())
        .filter(|&at| !lines[at].trim().is_empty() && !lines[at].trim().starts_with("//"))
        .collect();
    let (Some(&at), Some(&other)) = (rng.choice(&code), rng.choice(&code)) else {
        return donor.into();
    };
    match rng.u8(..12) {
        0 => lines[at].clear(),
        1 => lines.insert(at, lines[other].clone()),
        2 => lines.swap(at, other),
        3 => lines
            .insert(at, rng.choice(donor.lines().collect::<Vec<_>>()).unwrap_or_default().into()),
        4 => {
            // One type becomes another everywhere, so that declarations and constructors still fit.
            let group = GROUPS[rng.usize(..TYPE_GROUPS)];
            let present: Vec<&str> = tokens(source)
                .into_iter()
                .filter(|token| group.split_whitespace().any(|word| word == *token))
                .collect();
            let old = rng.choice(present);
            let new = word_from(group, rng);
            return tokens(source)
                .into_iter()
                .map(|token| if Some(token) == old { new } else { token })
                .collect();
        }
        _ => lines[at] = change_token(&lines[at], source, rng),
    }
    lines.join("\n") + "\n"
}
