//! The command line.

use std::collections::VecDeque;
use std::mem::take;

use shader_build::{BindingClass, DebugInfo, Options, SourceFiles, Stage, Target};

use crate::formats::Format;

/// glslc's flags for what this compiler does not do, by how they start.
const UNSUPPORTED: [(&str, &str); 8] = [
    ("-fhlsl", "it is for HLSL"),
    ("-fresource-set-binding", "it is for HLSL"),
    ("-fauto-combined-image-sampler", "declare the textures as `sampler2D` and the like"),
    ("-finvert-y", "negate `gl_Position.y` in the shader, or give the viewport a negative height"),
    ("-fnan-clamp", "test with `isnan` in the shader"),
    ("-fpreserve-bindings", "unused bindings are kept unless -O or -Os is given"),
    ("-flimit", "limits cannot be set"),
    ("--show-limits", "limits cannot be set"),
];

/// The flags whose value follows directly or as the next word: `-Ilib`, `-I lib`.
const JOINED_OR_SEPARATE: [&str; 6] = ["-MF", "-MT", "-o", "-D", "-I", "-x"];

pub enum Command {
    Help,
    Version,
    Run(Box<Arguments>),
}

#[derive(Default)]
pub struct Arguments {
    pub inputs: Vec<Input>,
    pub options: Options,
    pub files: SourceFiles,
    /// The binding bases that apply to one stage only.
    pub stage_bases: Vec<StageBase>,
    pub product: Product,
    pub output: Option<String>,
    pub format: Format,
    pub reflect: bool,
    /// `-MD`
    pub writes_rules: bool,
    pub rule_file: Option<String>,
    pub rule_target: Option<String>,
    pub hides_warnings: bool,
    pub denies_warnings: bool,
    /// `-Wall`
    pub shows_extra_warnings: bool,
    /// `-gVS`, which a later `-g` does not take back.
    has_full_debug: bool,
    /// The stage of the inputs that follow.
    stage: Option<Stage>,
}

pub struct StageBase {
    pub stage: Stage,
    pub class: BindingClass,
    pub base: u32,
}

pub struct Input {
    pub path: String,
    pub stage: Option<Stage>,
}

/// What is made of each input. If flags ask for several, the one that stands last in this enum
/// wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Product {
    /// `a.spv`, from a single input.
    #[default]
    Linked,
    Module,
    Assembly,
    Preprocessed,
    Rule,
}

pub fn parse(mut words: VecDeque<String>) -> Result<Command, String> {
    let options =
        Options::new().target(Target::Vulkan1_0).auto_bindings(false).auto_locations(false);
    let mut arguments = Arguments { options, ..Arguments::default() };
    while let Some(word) = words.pop_front() {
        match word.as_str() {
            "-h" | "--help" => return Ok(Command::Help),
            "--version" => return Ok(Command::Version),
            flag if flag.starts_with('-') && flag != "-" => arguments.flag(flag, &mut words)?,
            _ => arguments.inputs.push(Input { path: word, stage: arguments.stage }),
        }
    }
    arguments.check()?;
    arguments.options = arguments.options.extra_warnings(arguments.shows_extra_warnings);
    Ok(Command::Run(Box::new(arguments)))
}

impl Arguments {
    fn flag(&mut self, flag: &str, rest: &mut VecDeque<String>) -> Result<(), String> {
        match flag {
            "-c" => self.product = self.product.max(Product::Module),
            "-S" => self.product = self.product.max(Product::Assembly),
            "-E" => self.product = self.product.max(Product::Preprocessed),
            "-M" | "-MM" => {
                self.product = Product::Rule;
                self.hides_warnings = true;
            }
            "-MD" => self.writes_rules = true,
            "--reflect" => self.reflect = true,
            "-w" => self.hides_warnings = true,
            "-Werror" => self.denies_warnings = true,
            "-Wall" => self.shows_extra_warnings = true,
            "-g" | "-gVS" => {
                self.has_full_debug |= flag == "-gVS";
                let debug = if self.has_full_debug { DebugInfo::Full } else { DebugInfo::Lines };
                self.set(|options| options.debug_info(debug).keep_names(true));
            }
            "-O" | "-Os" | "-O0" => {
                self.set(|options| options.optimize(flag != "-O0").strip(flag != "-O0"))
            }
            "-fauto-bind-uniforms" => self.set(|options| options.auto_bindings(true)),
            "-fauto-map-locations" => self.set(|options| options.auto_locations(true)),
            _ if flag.starts_with("-f") && flag.ends_with("-binding-base") => {
                self.binding_base(flag, rest)?
            }
            _ => match JOINED_OR_SEPARATE.into_iter().find(|name| flag.starts_with(name)) {
                Some(name) if name == flag => {
                    self.valued(name, &rest.pop_front().ok_or_else(|| needs_value(flag))?)?
                }
                Some(name) => self.valued(name, &flag[name.len()..])?,
                None => {
                    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
                    self.valued(name, value)?;
                }
            },
        }
        Ok(())
    }

    fn valued(&mut self, flag: &str, value: &str) -> Result<(), String> {
        let invalid = |expected: &str| format!("`{flag}` takes {expected}, not `{value}`");
        match flag {
            "-o" => self.output = Some(value.to_owned()),
            "-MF" => self.rule_file = Some(value.to_owned()),
            "-MT" => self.rule_target = Some(value.to_owned()),
            "-I" => self.files = take(&mut self.files).include_dir(value),
            "-D" => {
                let (name, value) = value.split_once('=').unwrap_or((value, ""));
                self.set(|options| options.define(name, value));
            }
            "-fdisable-extension" if !value.starts_with("GL_") => {
                return Err(invalid("a name such as `GL_EXT_bfloat16`"));
            }
            "-fdisable-extension" => self.set(|options| options.disable_extension(value)),
            "-x" if value != "glsl" => return Err(invalid("only `glsl`")),
            "-fentry-point" if value != "main" => return Err(invalid("only `main`")),
            "-x" | "-fentry-point" => {}
            // It bounds the ids that glslc's optimiser may use, and has no effect on a module.
            "-fmax-id-bound" => drop(number(value).ok_or_else(|| invalid("a number"))?),
            "-mfmt" => {
                self.format =
                    Format::from_name(value).ok_or_else(|| invalid("`bin`, `num` or `c`"))?
            }
            "-fshader-stage" => {
                self.stage = Some(
                    Stage::from_name(value)
                        .ok_or_else(|| invalid("a stage such as `vert` or `frag`"))?,
                );
            }
            "-std" => {
                let (number, es) =
                    version(value).ok_or_else(|| invalid("a version such as `460` or `310es`"))?;
                self.set(|options| options.glsl_version(number, es));
            }
            "--target-env" => {
                let target = Target::from_name(if value == "vulkan" { "vulkan1.0" } else { value });
                let target = target
                    .ok_or_else(|| invalid("`vulkan1.0` to `vulkan1.4`, `auto` or `wgpu`"))?;
                self.set(|options| options.target(target));
            }
            "--target-spv" => {
                let minor = value
                    .strip_prefix("spv1.")
                    .and_then(|minor| minor.parse().ok())
                    .filter(|&minor| minor <= 6);
                let minor = minor.ok_or_else(|| invalid("`spv1.0` to `spv1.6`"))?;
                self.set(|options| options.spirv_minor_version(minor));
            }
            _ => return Err(unknown(flag)),
        }
        Ok(())
    }

    fn binding_base(&mut self, flag: &str, rest: &mut VecDeque<String>) -> Result<(), String> {
        let class = match flag {
            "-fimage-binding-base" => Some(BindingClass::Image),
            "-ftexture-binding-base" => Some(BindingClass::Texture),
            "-fsampler-binding-base" => Some(BindingClass::Sampler),
            "-fubo-binding-base" | "-fcbuffer-binding-base" => Some(BindingClass::UniformBuffer),
            "-fssbo-binding-base" => Some(BindingClass::StorageBuffer),
            "-fuav-binding-base" => None,
            _ => return Err(unknown(flag)),
        };
        let stage = rest.front().and_then(|word| Stage::from_name(word));
        if stage.is_some() {
            rest.pop_front();
        }
        let word = rest.pop_front().ok_or_else(|| needs_value(flag))?;
        let base = number(&word).ok_or_else(|| format!("`{flag}` takes a number, not `{word}`"))?;
        match (class, stage) {
            (Some(class), Some(stage)) => self.stage_bases.push(StageBase { stage, class, base }),
            (Some(class), None) => {
                self.stage_bases.retain(|earlier| earlier.class != class);
                self.set(|options| options.binding_base(class, base));
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn set(&mut self, change: impl FnOnce(Options) -> Options) {
        self.options = change(take(&mut self.options));
    }

    fn check(&self) -> Result<(), &'static str> {
        let several = self.inputs.len() > 1;
        let names_rule = self.rule_file.is_some() || self.rule_target.is_some();
        let conflicts = [
            (self.inputs.is_empty(), "no input files; `--help` lists the flags"),
            (several && self.output.is_some(), "`-o` takes the output of a single input file"),
            (
                several && self.product == Product::Linked && !self.reflect,
                "several input files need `-c`",
            ),
            (several && names_rule, "`-MF` and `-MT` are for a single input file"),
            (
                names_rule && !self.writes_rules && self.product != Product::Rule,
                "`-MF` and `-MT` need `-M` or `-MD`",
            ),
            (
                self.writes_rules && self.product == Product::Rule,
                "`-M` and `-MD` exclude each other",
            ),
            (
                self.format != Format::Bytes && self.product > Product::Module,
                "`-mfmt` excludes `-S`, `-E` and `-M`",
            ),
            (
                self.reflect && self.product > Product::Assembly,
                "`--reflect` excludes `-E` and `-M`",
            ),
            (
                self.reflect && self.output.as_deref() == Some("-"),
                "`--reflect` and `-o -` both need standard output",
            ),
        ];
        conflicts.into_iter().find(|&(holds, _)| holds).map_or(Ok(()), |(_, message)| Err(message))
    }
}

/// A number as C writes it: `16`, `0x10` or `020`.
fn number(text: &str) -> Option<u32> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', ..] if !text.contains(['8', '9']) => (text, 8),
        _ => (text, 10),
    };
    u32::from_str_radix(digits, radix).ok()
}

/// The number of `450`, `450core` or `310es`, and whether it is GLSL ES.
fn version(text: &str) -> Option<(u16, bool)> {
    match text.strip_suffix("es") {
        Some(number) => Some((number.parse().ok()?, true)),
        None => Some((text.strip_suffix("core").unwrap_or(text).parse().ok()?, false)),
    }
}

fn needs_value(flag: &str) -> String {
    format!("`{flag}` needs a value")
}

fn unknown(flag: &str) -> String {
    match UNSUPPORTED.iter().find(|(start, _)| flag.starts_with(start)) {
        Some((_, reason)) => format!("`{flag}` is not supported: {reason}"),
        None => format!("unknown flag `{flag}`; `--help` lists the flags"),
    }
}
