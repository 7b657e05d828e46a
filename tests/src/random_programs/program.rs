//! A whole compute shader from a seed: types, blocks, globals, functions, and the inputs to run it
//! on.

use crate::vulkan::Buffer;

use super::block::{Block, either};
use super::generator::{Effects, Function, Generator, Mutability};
use super::helpers::SEE;
use super::layout::{Layout, Packing};
use super::statement::Context;
use super::types::{FLOAT, INT, Scalar, Type, UINT};

/// Running costs little beside the driver's compilation, and each run takes other branches.
const RUNS: usize = 4;
const MAIN_BUDGET: i32 = 150;
const FUNCTION_BUDGET: i32 = 40;

pub struct Program {
    pub source: String,
    /// The values of specialization constants 0 and 1.
    spec_constants: [[u8; 4]; 2],
    /// For each run: a uniform block, a buffer block, and the word that gets a hash of every value
    /// that the program reports.
    pub inputs: Vec<Vec<Buffer>>,
    buffer_layout: Layout,
    /// Whether it may use integers of 8 or 16 bits, which wgpu lacks.
    pub has_narrow_integers: bool,
}

impl Program {
    pub fn generate(seed: u64) -> Self {
        Generator::new(seed).program()
    }

    /// Each `constant_id` with its value.
    pub fn spec_constants(&self) -> [(u32, &[u8]); 2] {
        [(0, &self.spec_constants[0]), (1, &self.spec_constants[1])]
    }

    /// Every value that the runs left in these buffers, and where.
    pub fn values(&self, runs: &[Vec<Buffer>]) -> Vec<(String, u64)> {
        let mut values = Vec::new();
        for (run, buffers) in runs.iter().enumerate() {
            for (offset, bits) in self.buffer_layout.read(&buffers[1].bytes) {
                values.push((format!("in run {run}, offset {offset} of binding 1"), bits));
            }
            let result = buffers[2].values::<u32>()[0];
            values.push((format!("in run {run}, the result"), result.into()));
        }
        values
    }
}

impl Generator {
    fn program(mut self) -> Program {
        let mut source = self.header();
        for _ in 0..self.rng.u32(1..4) {
            source += &self.structure();
        }
        let count = self.rng.i32(-4..9);
        let flag = self.rng.bool();
        source += &self.constants(count, flag);
        let (uniform, buffer) = self.blocks();
        source.extend([
            &uniform.declaration,
            &buffer.declaration,
            "layout(binding = 2) buffer Result { uint result; };\n",
        ]);
        let first_global = self.variables.len();
        let (globals, start) = self.globals();
        let mut functions: String = (0..self.rng.u32(1..4)).map(|_| self.function()).collect();
        functions += &self.work(&start, first_global);
        let copying = format!(
            "void main() {{ {}{}run(); {}}}",
            uniform.copy_in(),
            buffer.copy_in(),
            buffer.copy_out()
        );
        functions += &either(&copying, "void main() { run(); }");
        source += &(globals + SEE);
        source.extend(
            self.helpers
                .iter()
                .map(|(signature, value)| format!("{signature} {{ return {value}; }}\n")),
        );

        let spec_constants = [count.to_ne_bytes(), u32::from(flag).to_ne_bytes()];
        let run = |_| {
            vec![
                Buffer::uniform(0, &uniform.layout.fill(&mut self.rng)),
                Buffer::storage(1, &buffer.layout.fill(&mut self.rng)),
                Buffer::storage(2, &[0; 4]),
            ]
        };
        Program {
            source: source + &functions,
            spec_constants,
            inputs: (0..RUNS).map(run).collect(),
            buffer_layout: buffer.layout,
            has_narrow_integers: self.scalars.iter().any(|scalar| scalar.width() < 32),
        }
    }

    /// Half of all programs also use doubles, or integers of another width.
    fn header(&mut self) -> String {
        self.scalars = vec![Scalar::Bool, INT, INT, UINT, FLOAT, FLOAT];
        let mut text = "#version 460\n#extension GL_EXT_scalar_block_layout : require\n".to_owned();
        match self.pick(&[0, 0, 0, 0, 1, 8, 16, 64]) {
            0 => {}
            1 => self.scalars.extend([Scalar::Float(64); 2]),
            width => {
                self.scalars.extend([Scalar::Int(width), Scalar::Uint(width)]);
                text += "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
            }
        }
        text + "layout(local_size_x = 1) in;\n"
    }

    fn structure(&mut self) -> String {
        let members: Vec<_> = (0..self.rng.u32(1..4)).map(|_| self.any_type(6)).collect();
        let declare = |(index, ty)| format!(" {};", self.declarator(&format!("m{index}"), ty));
        let body: String = members.iter().enumerate().map(declare).collect();
        let ty = Type::Struct(self.structs.len(), members.into());
        self.structs.push(ty.clone());
        format!("struct {ty} {{{body} }};\n")
    }

    fn blocks(&mut self) -> (Block, Block) {
        let members =
            |this: &mut Self| Vec::from_iter((0..this.rng.u32(2..5)).map(|_| this.any_type(16)));
        let mut read = members(self);
        let written = members(self);
        read.extend(
            [Scalar::Bool, INT, UINT, FLOAT].map(|scalar| scalar.vector(self.rng.usize(2..5))),
        );
        let packing =
            self.pick(&[Packing::Std140, Packing::Std430, Packing::Std430, Packing::Scalar]);
        let uniform = self.interface_block(0, Packing::Std140, Mutability::ReadOnly, &read);
        (uniform, self.interface_block(1, packing, Mutability::Writable, &written))
    }

    /// glslc sees variables in place of the specialization constants, whose expressions it often
    /// gets wrong.
    fn constants(&mut self, count: i32, flag: bool) -> String {
        self.declare("count", &INT.vector(1), Mutability::Constant);
        self.declare("flag", &Scalar::Bool.vector(1), Mutability::Constant);
        let mut text = either(
            &format!("int count = {count}; bool flag = {flag};"),
            "layout(constant_id = 0) const int count = 3; \
             layout(constant_id = 1) const bool flag = true;",
        );
        for _ in 0..2 {
            let name = self.fresh_name("c");
            let ty = self.any_type(12);
            text +=
                &format!("const {} = {};\n", self.declarator(&name, &ty), self.literal(&ty).text);
            self.declare(&name, &ty, Mutability::Constant);
        }
        text
    }

    /// Private and shared variables, and the statements that give the shared ones their first
    /// values.
    fn globals(&mut self) -> (String, String) {
        let mut text = String::new();
        let mut start = String::new();
        for _ in 0..self.rng.u32(2..5) {
            let name = self.fresh_name("g");
            let ty = if self.rng.bool() { self.used_type() } else { self.any_type(8) };
            let declarator = self.declarator(&name, &ty);
            let value = self.literal(&ty).text;
            if self.one_in(6) {
                text += &format!("shared {declarator};\n");
                start += &format!(" {name} = {value};");
            } else {
                text += &format!("{declarator} = {value};\n");
            }
            self.declare(&name, &ty, Mutability::Writable);
        }
        (text, start)
    }

    fn function(&mut self) -> String {
        let name = self.fresh_name("f");
        let globals = self.variables.len();
        let result = (!self.one_in(5))
            .then(|| if self.rng.bool() { self.used_type() } else { self.any_scalar().vector(1) });
        let qualifiers = ["in", "in", "const", "out", "inout", "inout"];
        let parameters: Vec<_> =
            (0..self.rng.u32(..4)).map(|_| (self.pick(&qualifiers), self.used_type())).collect();
        let mut list = Vec::new();
        let mut start = String::new();
        for (qualifier, ty) in &parameters {
            let name = self.fresh_name("p");
            list.push(format!("{qualifier} {}", self.declarator(&name, ty)));
            if *qualifier == "out" {
                start += &format!(" {name} = {};", self.literal(ty).text);
            }
            self.declare(
                &name,
                ty,
                if *qualifier == "const" { Mutability::ReadOnly } else { Mutability::Writable },
            );
        }
        self.effects = Effects::default();
        self.budget = FUNCTION_BUDGET;
        let context =
            Context { result: result.as_ref(), nesting: 1, can_break: false, can_continue: false };
        let body = self.statements(context, 4, globals) + &self.return_statement(context);
        self.variables.truncate(globals);

        let global = (1 << globals) - 1;
        let effects =
            Effects { reads: self.effects.reads & global, writes: self.effects.writes & global };
        let returns = result.as_ref().map_or("void".to_owned(), Type::to_string);
        let text = format!("{returns} {name}({}) {{{start}\n{body}}}\n", list.join(", "));
        self.functions.push(Function {
            name,
            parameters,
            result,
            effects,
            cost: FUNCTION_BUDGET - self.budget,
        });
        text
    }

    /// The main work is a function of its own, so that the globals are reported after it even if it
    /// returns early.
    fn work(&mut self, start: &str, first_global: usize) -> String {
        let context = Context { result: None, nesting: 1, can_break: false, can_continue: false };
        let finish = self.see_variables(context, first_global);
        let globals = self.variables.len();
        self.budget = MAIN_BUDGET;
        let call = self.full(|this, depth| this.call(None, depth));
        let first = call.map_or(String::new(), |call| format!("    {};\n", call.text));
        let body = self.statements(context, 20, globals);
        format!(
            "void work() {{\n{first}{body}}}\n\
             void run() {{{start} work();\n{finish}    result = trace; }}\n"
        )
    }
}
