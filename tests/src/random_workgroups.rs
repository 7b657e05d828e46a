//! Random compute shaders with what an optimiser can get wrong and one invocation cannot show:
//! shared memory across barriers, and blocks that are the same buffer. They are also dense in what
//! it rewrites: conditions that become constant, early returns and loops to unroll.
//!
//! There are no races. Between two barriers an invocation writes its own slot on one side of the
//! shared array, and reads any slot on the other. In the buffer it has four words of its own.

use fastrand::Rng;

pub const INVOCATIONS: usize = 24;

const PRELUDE: &str = "#version 460
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 24) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Rows { uvec4 rows[]; };
layout(binding = 0) readonly buffer Seen { uint seen[]; };
shared uint slots[2][24];
struct Pair { uint first; uint rest[2]; };
uint side = 0u, total = 1u;
#define ID gl_LocalInvocationIndex
void meet() { barrier(); side ^= 1u; }
";

/// Every function has these, and the parameters or locals `a` and `b`.
const LOCALS: &str =
    "uint c = 2u; uvec3 v = uvec3(a, 1u, b); Pair p = Pair(3u, uint[](b, 5u)), q = p;\n";
const DIGEST: &str = "(a + b * 3u + c * 5u + v.x * 7u + v.y * 11u + v.z * 13u + p.first * 17u \
                      + p.rest[0] * 19u + q.rest[1] * 23u)";

pub fn generate(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), functions: 0, counters: 0 };
    let mut source = PRELUDE.to_owned();
    for index in 0..3 {
        let body = generator.block(2, Around { can_return: true, ..Around::default() });
        source += &format!("uint f{index}(uint a, inout uint b) {{\n{LOCALS}{body}");
        source += &format!("return {DIGEST};\n}}\n");
        generator.functions += 1;
    }
    source += &format!("void main() {{\nuint a = ID, b = 1u;\n{LOCALS}");
    source += "slots[0][ID] = a; slots[1][ID] = ~a; barrier();\n";
    for _ in 0..3 {
        let body = generator.block(2, Around::default());
        source += &match generator.rng.u8(..4) {
            0 => format!("{body}barrier(); side ^= 1u;\n"),
            1 => format!("for (int round = 0; round < 2; round++) {{\n{body}meet();\n}}\n"),
            2 => format!(
                "[[unroll]] for (int round = 0; round < 2; round++) {{\n{body}meet();\n}}\n"
            ),
            _ => format!("{body}meet();\n"),
        };
    }
    source + &format!("rows[ID].x += {DIGEST} + total + slots[side ^ 1u][(ID + 9u) % 24u];\n}}\n")
}

/// The jumps that a statement may use.
#[derive(Clone, Copy, Default)]
struct Around {
    can_return: bool,
    can_break: bool,
    can_continue: bool,
}

struct Generator {
    rng: Rng,
    /// How many functions can be called, and how many loop counters read.
    functions: usize,
    counters: usize,
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn place(&mut self, depth: u32) -> String {
        match self.rng.u8(..10) {
            0 => format!("words[ID * 4u + {}u]", self.rng.u8(..2)),
            1 => format!("rows[ID].{}", self.pick(&["x", "y"])),
            2 => "slots[side][ID]".to_owned(),
            3 => format!("p.rest[{} & 1u]", self.value(depth.saturating_sub(1))),
            4 | 5 => self.pick(&["v.x", "v.z", "p.first", "p.rest[0]", "q.rest[1]"]).to_owned(),
            _ => self.pick(&["a", "b", "c", "total"]).to_owned(),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        match self.rng.u8(..if depth == 0 { 7 } else { 12 }) {
            0 => format!("{}u", self.rng.u8(..3)),
            1 => format!("seen[ID * 4u + {}u]", self.rng.u8(..2)),
            2 => format!("slots[side ^ 1u][(ID + {}u) % 24u]", self.pick(&["1", "9"])),
            3 if self.counters > 0 => format!("k{}", self.rng.usize(..self.counters)),
            3..7 => self.place(0),
            7 => format!("({} ? {} : {})", self.condition(0), self.value(0), self.value(0)),
            _ => {
                let operator = self.pick(&["+", "-", "*", "^", "&", "|"]);
                format!("({} {operator} {})", self.value(depth - 1), self.value(depth - 1))
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.rng.u8(..if depth == 0 { 4 } else { 6 }) {
            0 => format!("c == {}u", self.rng.u8(1..3)),
            1 => format!("{} < {}", self.value(0), self.value(0)),
            2 | 3 => format!("({} & 1u) == 0u", self.value(0)),
            4 => format!("!({})", self.condition(0)),
            _ => {
                format!("{} {} {}", self.condition(0), self.pick(&["&&", "||"]), self.condition(0))
            }
        }
    }

    fn block(&mut self, depth: u32, around: Around) -> String {
        (0..self.rng.u32(1..3 + 2 * depth)).map(|_| self.statement(depth, around)).collect()
    }

    /// The body of an `if`, which may end in a jump.
    fn arm(&mut self, depth: u32, around: Around) -> String {
        let body = if self.rng.u8(..4) == 0 { String::new() } else { self.block(depth, around) };
        let jump = match self.rng.u8(..6) {
            0 | 1 if around.can_return => format!("return {};\n", self.value(1)),
            2 if around.can_break => "break;\n".to_owned(),
            3 if around.can_continue => "continue;\n".to_owned(),
            _ => String::new(),
        };
        format!("{{\n{body}{jump}}}\n")
    }

    fn statement(&mut self, depth: u32, around: Around) -> String {
        let inner = depth.saturating_sub(1);
        let in_loop = Around { can_break: true, can_continue: true, ..around };
        match self.rng.u8(..if depth == 0 { 8 } else { 15 }) {
            0 if self.functions > 0 => {
                let callee = self.rng.usize(..self.functions);
                format!("a = f{callee}({}, {});\n", self.value(0), self.pick(&["b", "c", "v.y"]))
            }
            1 => {
                self.pick(&["q = p;\n", "p = q;\n", "v.zx = v.xy;\n", "v = rows[ID].yxz;\n"]).into()
            }
            2 => format!("c = atomicAdd(words[ID * 4u], {});\n", self.value(0)),
            0..8 => format!("{} {} {};\n", self.place(1), self.pick(&["=", "+="]), self.value(2)),
            8 | 9 => format!("if ({}) {}", self.condition(1), self.arm(inner, around)),
            10 => {
                let [yes, no] = [(); 2].map(|()| self.arm(inner, around));
                format!("if ({}) {yes}else {no}", self.condition(1))
            }
            11 => format!("do {{\n{}}} while (false);\n", self.block(inner, in_loop)),
            12 => {
                let [first, second, last] =
                    [(); 3].map(|()| self.arm(inner, Around { can_break: true, ..around }));
                let selector = if self.rng.bool() { "c".to_owned() } else { self.value(0) };
                format!(
                    "switch ({selector} & 3u) {{\ncase 0u: {first}case 2u: {second}break;\n\
                     default: {last}}}\n"
                )
            }
            _ => {
                let counter = format!("k{}", self.counters);
                let count = self.rng.u8(..4);
                let hint = self.pick(&["", "[[unroll]] ", "[[unroll]] "]);
                self.counters += 1;
                let body = self.block(inner, in_loop);
                self.counters -= 1;
                format!(
                    "{hint}for (uint {counter} = 0u; {counter} < {count}u; {counter}++) {{\n\
                     {body}}}\n"
                )
            }
        }
    }
}
