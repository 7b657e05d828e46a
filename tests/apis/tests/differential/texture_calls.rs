//! Calls of every texture function, and fragment shaders that draw each call into a tile.

use wgpu::TextureViewDimension as View;

/// The width and height of a tile, in pixels.
pub const TILE: u32 = 16;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Texels {
    Float,
    Int,
    Uint,
    Depth,
    Multisampled,
}

/// How a shader declares its texture.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Declared {
    Combined,
    Separate,
    CombinedArray,
    SeparateArray,
}

#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub view: View,
    pub texels: Texels,
    pub declared: Declared,
}

/// Each function with the ways to call it. The capitals are filled in for the sampler's type, and
/// the compiler decides which calls exist for it.
#[rustfmt::skip]
pub const FUNCTIONS: &[(&str, &[&str])] = &[
    ("texture", &["P", "P, 0.8", "AT, depth"]),
    ("textureLod", &["P, 0.0", "P, level"]),
    ("textureGrad", &["P, DX, DY"]),
    ("textureOffset", &["P, OFFSET", "P, OFFSET, 0.8"]),
    ("textureLodOffset", &["P, 0.0, OFFSET", "P, level, OFFSET"]),
    ("textureGradOffset", &["P, DX, DY, OFFSET"]),
    ("textureProj", &["Q", "WIDE", "Q, 0.8"]),
    ("textureProjLod", &["Q, 0.0", "WIDE, level"]),
    ("textureProjGrad", &["Q, DX, DY"]),
    ("textureProjOffset", &["Q, OFFSET", "WIDE, OFFSET, 0.8"]),
    ("textureProjLodOffset", &["Q, 0.0, OFFSET", "WIDE, level, OFFSET"]),
    ("textureProjGradOffset", &["WIDE, DX, DY, OFFSET"]),
    ("textureGather", &["AT", "AT, BLUE", "AT, depth"]),
    ("textureGatherOffset", &["AT, OFFSET", "AT, OFFSET, BLUE", "AT, depth, OFFSET", "AT, cell"]),
    ("textureGatherOffsets", &["AT, FOUR", "AT, depth, FOUR"]),
    ("texelFetch", &["TEXEL, LEVEL"]),
    ("texelFetchOffset", &["TEXEL, LEVEL, OFFSET"]),
    ("textureSize", &["", "LEVEL"]),
    ("textureQueryLevels", &[""]),
    ("textureQueryLod", &["UV"]),
    ("textureSamples", &[""]),
];

/// The layers pass halves, where Vulkan rounds to even, and leave the texture at both ends.
const PRELUDE: &str = "#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) out vec4 color;
vec4 wide(float x) { return vec4(x); }
vec4 wide(vec2 x) { return x.xyxy; }
vec4 wide(vec3 x) { return x.xyzx; }
vec4 wide(vec4 x) { return x; }
#define BLUE 2
#define FOUR ivec2[](ivec2(0, 1), ivec2(-2, 0), ivec2(1, 1), ivec2(3, -1))
void draw(ivec2 cell, int tile);
void main() { draw(ivec2(gl_FragCoord.xy) % 16, int(gl_FragCoord.y) / 16); }
";
const OPERANDS: &str = "
    vec3 uv = vec3(vec2(cell) * vec2(0.11, 0.07) - 0.41, 0.37 - 0.05 * (cell.x - cell.y));
    float layer = 0.25 * cell.x - 0.75;
    float depth = 0.1 + 0.05 * cell.y;
    float level = 0.11 * cell.y;
    float q = 2.0;
    ivec3 texel = ivec3(cell % 3, cell.x / 8) + 1;
";

impl Sampler {
    pub fn is_array(self) -> bool {
        matches!(self.declared, Declared::CombinedArray | Declared::SeparateArray)
    }

    /// Such as `isampler2DArray`, for the `kind` `sampler`.
    fn type_name(self, kind: &str) -> String {
        let shape = match self.view {
            View::D1 => "1D",
            View::D2 => "2D",
            View::D2Array => "2DArray",
            View::D3 => "3D",
            View::Cube => "Cube",
            View::CubeArray => "CubeArray",
        };
        match self.texels {
            Texels::Int => format!("i{kind}{shape}"),
            Texels::Uint => format!("u{kind}{shape}"),
            Texels::Depth if kind == "sampler" => format!("{kind}{shape}Shadow"),
            Texels::Multisampled => format!("{kind}{shape}MS"),
            Texels::Float | Texels::Depth => format!("{kind}{shape}"),
        }
    }

    /// The same texture and sampler as two resources, which a layout of wgpu can hold.
    pub fn separated(self) -> Self {
        let declared = if self.is_array() { Declared::SeparateArray } else { Declared::Separate };
        Self { declared, ..self }
    }

    fn arguments(self, pattern: &str) -> String {
        let axes = match self.view {
            View::D1 => 1,
            View::D2 | View::D2Array => 2,
            View::D3 | View::Cube | View::CubeArray => 3,
        };
        let is_layered = matches!(self.view, View::D2Array | View::CubeArray);
        let vector = |prefix: &str, parts: &[&str]| match parts {
            [part] => (*part).to_owned(),
            _ => format!("{prefix}vec{}({})", parts.len(), parts.join(", ")),
        };
        let uv = &["uv.x", "uv.y", "uv.z"][..axes];
        let at = [uv, if is_layered { &["layer"] } else { &[] }].concat();
        let compared =
            [&at[..], if self.texels == Texels::Depth { &["depth"] } else { &[] }].concat();
        let mut wide = [&compared[..], &["9.0"; 2]].concat();
        wide.truncate(3);
        let texel = ["texel.x", "texel.y", "texel.z"];
        let word = |word| match word {
            "UV" => vector("", uv),
            "AT" => vector("", &at),
            "P" => vector("", &compared),
            "Q" => vector("", &[&compared[..], &["q"]].concat()),
            "WIDE" => vector("", &[&wide[..], &["q"]].concat()),
            "DX" => vector("", &["level / 4", "0.01", "0.0"][..axes]),
            "DY" => vector("", &["0.02", "0.1", "0.05"][..axes]),
            "OFFSET" => vector("i", &["-1", "0", "1"][..axes]),
            "TEXEL" => vector("i", &texel[..at.len().min(3)]),
            "LEVEL" if self.view == View::D1 => "0".to_owned(),
            "LEVEL" => "cell.y / 8".to_owned(),
            other => other.to_owned(),
        };
        let words = pattern.split(", ").filter(|it| !it.is_empty());
        words.map(|it| format!(", {}", word(it))).collect()
    }

    /// Each function's name with a call on `MAP`.
    pub fn calls(self) -> Vec<(&'static str, String)> {
        let mut calls = Vec::new();
        for &(name, patterns) in FUNCTIONS {
            // The compiler would take either of these for the other.
            let unsuited = if self.texels == Texels::Depth { "BLUE" } else { "depth" };
            let suits = |pattern: &&&str| !pattern.contains(unsuited);
            for pattern in patterns.iter().filter(suits) {
                let call = format!("{name}(MAP{})", self.arguments(pattern));
                // A size without its number of layers is a case of its own for wgpu.
                let cut = (name == "textureSize").then(|| (name, format!("{call}.xy")));
                calls.extend([(name, call)].into_iter().chain(cut));
            }
        }
        calls.dedup();
        calls
    }

    pub fn shader(self, calls: &[&str]) -> String {
        let combined = self.type_name("sampler");
        let (size, index) =
            if self.is_array() { ("[2]", "[nonuniformEXT(cell.y / 4 % 2)]") } else { ("", "") };
        let shadow = if self.texels == Texels::Depth { "Shadow" } else { "" };
        let resources = match self.declared {
            Declared::Combined | Declared::CombinedArray => {
                format!("layout(binding = 0) uniform {combined} map{size};\n#define MAP map{index}")
            }
            Declared::Separate | Declared::SeparateArray => format!(
                "layout(binding = 0) uniform {} map{size};
                layout(binding = 1) uniform sampler{shadow} how;
                #define MAP {combined}(map{index}, how)",
                self.type_name("texture"),
            ),
        };
        let tile =
            |(tile, call)| format!("found = wide({call}); if (tile == {tile}) color = found;\n");
        let tiles: String = calls.iter().enumerate().map(tile).collect();
        format!(
            "{PRELUDE}{resources}\nvoid draw(ivec2 cell, int tile) {{{OPERANDS}vec4 found;\n{tiles}}}\n"
        )
    }
}
