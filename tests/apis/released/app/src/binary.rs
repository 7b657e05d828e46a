//! Each flag of the binary.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

const LIT: &str = "#version 450
#include <maps.glsl>
#ifdef BROKEN
#error It is broken.
#endif
#ifdef WARNS
#extension GL_NO_such_thing : enable
#endif
layout(location = 0) out vec4 color;
void main() { color = texture(albedo, vec2(SCALE)); }
";
const LOOSE: &str = "#version 450
uniform sampler2D a; uniform sampler b; layout(r32f) uniform image2D c; uniform D { int d; }; buffer E { int e; };
out vec4 color;
void main() {}
";
const EMPTY: &str = "#version 450\nvoid main() {}\n";

/// A folder of shaders, which is removed when this is dropped.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = PathBuf::from(env!("OUT_DIR")).join(format!("{name}-{}", std::process::id()));
        fs::create_dir_all(path.join("lib")).unwrap();
        let maps = "layout(binding = 3) uniform sampler2D albedo;\n";
        let files = [
            ("lit.frag", LIT), ("loose.frag", LOOSE), ("empty.vert.glsl", EMPTY), ("bare.comp", "void main() {}\n"),
            ("lib/maps.glsl", maps),
        ];
        for (name, text) in files {
            fs::write(path.join(name), text).unwrap();
        }
        Self(path)
    }

    /// Standard input holds an empty shader.
    fn output(&self, line: &str) -> Output {
        let binary = std::env::var_os("SHADER_BUILD_BINARY").expect("SHADER_BUILD_BINARY names the binary");
        let mut command = Command::new(binary);
        command.current_dir(&self.0).args(["-I", "lib", "-DSCALE=0.5"]).args(line.split(' '));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(EMPTY.as_bytes());
        child.wait_with_output().unwrap()
    }

    fn bytes(&self, line: &str) -> Vec<u8> {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn text(&self, line: &str) -> String {
        String::from_utf8(self.bytes(line)).unwrap()
    }

    fn reflect(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("--reflect {line}"))).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|part| part == text.as_bytes())
}

#[test]
fn outputs() {
    let folder = Folder::new("outputs");
    let module = folder.bytes("lit.frag -o -");
    assert_eq!(module[..4], [3, 2, 0x23, 7]);
    for (line, file) in [
        ("lit.frag", "a.spv"), ("-c lit.frag empty.vert.glsl", "lit.frag.spv"), ("lit.frag -o b.spv", "b.spv"),
        ("-oc.spv -mfmt=bin -O0 -x glsl -fentry-point=main -Ilib -D UNUSED lit.frag", "c.spv"),
    ] {
        folder.bytes(line);
        assert_eq!(folder.read(file), module, "{line}");
    }
    assert!(!folder.read("empty.vert.spv").is_empty());
    folder.bytes("-S lit.frag");
    assert!(holds(&folder.read("lit.frag.spvasm"), "OpEntryPoint Fragment"));
    assert!(folder.text("-E lit.frag").contains("0.5"));
    assert!(folder.text("-mfmt=num lit.frag -o -").starts_with("0x07230203,"));
    assert!(folder.text("-mfmt=c lit.frag -o -").starts_with("{0x07230203,"));
    assert!(holds(&folder.bytes("-g lit.frag -o -"), "void main()") && holds(&module, "albedo"));
    for flag in ["-O", "-Os"] {
        assert!(!holds(&folder.bytes(&format!("{flag} lit.frag -o -")), "albedo"));
    }
}

#[test]
fn inputs_and_targets() {
    let folder = Folder::new("inputs");
    assert_eq!(folder.reflect("-fshader-stage=compute -")["stage"], "Compute");
    assert_eq!(folder.reflect("-fshader-stage=frag empty.vert.glsl")["stage"], "Fragment");
    for version in ["460", "450core", "310es"] {
        folder.bytes(&format!("-std={version} bare.comp"));
    }
    let targets = [
        ("-env=vulkan", 0), ("-env=vulkan1.0", 0), ("-env=vulkan1.1", 3), ("-env=vulkan1.2", 5),
        ("-env=vulkan1.3", 6), ("-env=vulkan1.4", 6), ("-env=auto", 0), ("-spv=spv1.0", 0), ("-spv=spv1.4", 4),
        ("-spv=spv1.6", 6),
    ];
    for (target, minor) in targets {
        assert_eq!(folder.reflect(&format!("--target{target} lit.frag"))["spirv_version"], json!([1, minor]));
    }
    assert_eq!(folder.reflect("--target-env=wgpu lit.frag")["resources"][1]["name"], "albedo_sampler");
    let albedo = &folder.reflect("lit.frag")["resources"][0];
    assert_eq!(
        ["name", "set", "binding", "kind"].map(|key| albedo[key].clone()),
        [json!("albedo"), json!(0), json!(3), json!("CombinedImageSampler")]
    );
}

#[test]
fn bindings_and_locations() {
    let folder = Folder::new("bindings");
    for line in ["-fauto-bind-uniforms loose.frag", "-fauto-map-locations loose.frag"] {
        assert_eq!(folder.output(line).status.code(), Some(1));
    }
    for uniforms in ["ubo", "cbuffer"] {
        let reflection = folder.reflect(&format!(
            "-fauto-bind-uniforms -fauto-map-locations -ftexture-binding-base 10 -fsampler-binding-base frag 20 \
             -fimage-binding-base 30 -f{uniforms}-binding-base 40 -fssbo-binding-base 50 \
             -fssbo-binding-base vert 60 -fuav-binding-base 70 loose.frag"
        ));
        let bindings = [0, 1, 2, 3, 4].map(|at| reflection["resources"][at]["binding"].as_u64().unwrap());
        assert_eq!(bindings, [10, 20, 30, 40, 50]);
    }
}

#[test]
fn dependencies() {
    let folder = Folder::new("dependencies");
    let rule = "lit.frag.spv: lit.frag lib/maps.glsl\n";
    assert_eq!([folder.text("-M lit.frag"), folder.text("-MM lit.frag")], [rule; 2]);
    folder.bytes("-c -MD lit.frag");
    assert_eq!(folder.read("lit.frag.spv.d"), rule.as_bytes());
    folder.bytes("-c -MD -MF rule.d -MT all lit.frag");
    assert_eq!(folder.read("rule.d"), b"all: lit.frag lib/maps.glsl\n");
}

#[test]
fn messages() {
    let folder = Folder::new("messages");
    let broken = folder.output("-DBROKEN lit.frag");
    assert!(broken.status.code() == Some(1) && holds(&broken.stderr, "lit.frag:4:"));
    let [warned, quiet, denied] = ["-c", "-w", "-Werror"].map(|flag| folder.output(&format!("{flag} -DWARNS lit.frag")));
    assert!(warned.status.success() && holds(&warned.stderr, "GL_NO_such_thing"));
    assert!(quiet.status.success() && quiet.stderr.is_empty());
    assert_eq!(denied.status.code(), Some(1));
    assert!(folder.text("--help").contains("--target-env") && folder.text("-h") == folder.text("--help"));
    assert!(folder.text("--version").starts_with("shader-build "));
}
