//! Shaders that are long and packages that are large, but ordinary. Tests compile them, and the
//! benchmark measures how their cost grows.

/// A name, the size that must compile, and the shader of a given size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

/// The lines for 0 to `count - 1`, joined.
pub fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A compute shader with a buffer that holds `float x` and `int i`.
pub fn shader(globals: &str, body: &str) -> String {
    format!(
        "#version 450\nlayout(binding = 0) buffer Data {{ float x; int i; }};\n\
         {globals}\nvoid main() {{\n{body}\n}}\n"
    )
}

pub const SHAPES: [Shape; 11] = [
    ("statements", 50_000, |n| shader("", &each(n, |k| format!("x = x * 0.5 + {k}.0;\n")))),
    ("local variables", 50_000, |n| shader("", &each(n, |k| format!("float v{k} = x;\n")))),
    ("terms of a sum", 10_000, |n| shader("", &format!("x = x{};", " + x".repeat(n)))),
    ("`else if`s", 1_000, |n| {
        shader("", &(each(n, |k| format!("if (i == {k}) x = {k}.0; else ")) + "x = -1.0;"))
    }),
    ("cases", 10_000, |n| {
        shader(
            "",
            &format!("switch (i) {{ {} }}", each(n, |k| format!("case {k}: x = {k}.0; break;\n"))),
        )
    }),
    ("functions, each calling the last", 10_000, |n| {
        let functions =
            each(n, |k| format!("float f{}(float a) {{ return f{k}(a) + 1.0; }}\n", k + 1));
        shader(&format!("float f0(float a) {{ return a; }}\n{functions}"), &format!("x = f{n}(x);"))
    }),
    ("structs", 10_000, |n| {
        shader(
            &each(n, |k| format!("struct S{k} {{ float a; int b[2]; }};\n")),
            &each(n, |k| format!("S{k} s{k}; s{k}.a = x;\n")),
        )
    }),
    ("floats in a table", 60_000, |n| {
        shader(
            &format!("const float TABLE[] = {{ {} }};", each(n, |k| format!("{k}.5, "))),
            "x = TABLE[i];",
        )
    }),
    ("specialization constants, each from the last", 10_000, |n| {
        let chain = each(n, |k| format!("const int C{} = C{k} + 1;\n", k + 1));
        shader(
            &format!("layout(constant_id = 0) const int C0 = 1;\n{chain}"),
            &format!("i = C{n};"),
        )
    }),
    ("buffer references, each to the last", 10_000, |n| shader(&chained_references(n), "i = r.a;")),
    ("overloads of one name", 6_000, |n| {
        let overload = |k| format!("struct S{k} {{ int a; }}; int f(S{k} s) {{ return s.a; }}\n");
        shader(&each(n, overload), &each(n, |k| format!("i = f(S{k}(i));\n")))
    }),
];

/// The push constant `r`, which leads through `count` blocks.
fn chained_references(count: usize) -> String {
    let block =
        |k| format!("layout(buffer_reference) buffer R{} {{ R{k} next; int a; }};\n", k + 1);
    format!(
        "#extension GL_EXT_buffer_reference : require\n\
         layout(buffer_reference) buffer R0 {{ int a; }};\n\
         {}layout(push_constant) uniform P {{ R{count} r; }};",
        each(count, block)
    )
}

/// What a build script is given. Each has a program `p0` of two stages.
pub struct Package {
    /// The end of Cargo.toml.
    pub settings: String,
    /// The name and the text of each file in the shader root.
    pub shaders: Vec<(String, String)>,
}

/// A name, the size that is measured, and the package of a given size.
pub type PackageShape = (&'static str, usize, fn(usize) -> Package);

pub const PACKAGES: [PackageShape; 4] = [
    ("programs with one vertex shader", 200, programs_with_one_vertex_shader),
    ("variants in each of two stages", 1_024, two_stages_with_variants),
    ("chained buffer references", 2_000, |n| two_stages(&chained_references(n))),
    ("doublings of a struct", 24, |n| {
        let structs = each(n, |k| format!("struct S{} {{ S{k} a, b; }};\n", k + 1));
        two_stages(&format!("struct S0 {{ float a; }};\n{structs}readonly buffer B {{ S{n} s; }};"))
    }),
];

const SETTINGS: &str = "[package.metadata.shaders]\n";

fn stage(name: &str, globals: &str) -> (String, String) {
    (name.to_owned(), format!("#version 450\n{globals}\nvoid main() {{}}\n"))
}

fn two_stages(globals: &str) -> Package {
    let shaders = vec![stage("p0.vert", globals), stage("p0.frag", globals)];
    Package { settings: SETTINGS.to_owned(), shaders }
}

/// Every number is automatic, and each fragment shader has names of its own.
fn programs_with_one_vertex_shader(count: usize) -> Package {
    let shared = |storage| {
        each(4, |k| format!("uniform Shared{k} {{ mat4 m{k}; }}; {storage} vec4 v{k};\n"))
    };
    let fragment = |program| {
        let own = each(4, |k| format!("uniform sampler2D map{program}_{k};\n"));
        stage(&format!("f{program}.frag"), &(shared("in") + &own))
    };
    let programs = each(count, |k| format!("programs.p{k} = [\"mesh.vert\", \"f{k}.frag\"]\n"));
    let shaders = (0..count).map(fragment).chain([stage("mesh.vert", &shared("out"))]).collect();
    Package { settings: format!("{SETTINGS}{programs}"), shaders }
}

/// No axis is tied, so every variant can meet every other, and no two have the same interface.
fn two_stages_with_variants(count: usize) -> Package {
    let mut package = Package { settings: SETTINGS.to_owned(), shaders: Vec::new() };
    for (ending, storage) in [("vert", "out"), ("frag", "in")] {
        let values = |count| each(count, |k| format!("{k}, "));
        package.settings += &format!(
            "variants.\"p0.{ending}\" = {{ {ending}_a = [{}], {ending}_b = [{}] }}\n",
            values(32),
            values(count / 32),
        );
        let optional = |axis| {
            let resource = |k| format!("uniform sampler2D {ending}_{axis}{k};");
            each(5, |k| format!("#if {ending}_{axis} >> {k} & 1\n{}\n#endif\n", resource(k)))
        };
        let shared = format!("uniform Camera {{ mat4 view; }}; {storage} vec2 uv;\n");
        let globals = shared + &optional("a") + &optional("b");
        package.shaders.push(stage(&format!("p0.{ending}"), &globals));
    }
    package
}
