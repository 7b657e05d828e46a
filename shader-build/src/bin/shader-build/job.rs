//! What is done with one input file.

use std::io::Read;
use std::path::Path;
use std::{fs, io};

use shader_build::{Compiled, Diagnostic, Error, Options, SourceFiles};

use crate::arguments::{Arguments, Input, Product};
use crate::formats;

const STANDARD_STREAM: &str = "-";
const STANDARD_INPUT_NAME: &str = "<stdin>";

/// What a job has to show. It is held back, so that the order does not depend on the threads.
#[derive(Default)]
pub struct Outcome {
    pub stdout: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
    pub failure: Option<Failure>,
}

pub enum Failure {
    /// Its diagnostics are the outcome's.
    Shader,
    Other(String),
}

pub struct Job<'a> {
    arguments: &'a Arguments,
    input: &'a Input,
    /// Whether a later input has the same output file, which is then left to that one.
    superseded: bool,
    outcome: Outcome,
}

/// Where the product of `input` goes, if anywhere.
pub fn output(arguments: &Arguments, input: &Input) -> Option<String> {
    arguments.output.clone().or_else(|| match arguments.product {
        Product::Linked if arguments.reflect => None,
        Product::Linked => Some("a.spv".to_owned()),
        Product::Module => Some(derived_name(input, "spv")),
        Product::Assembly => Some(derived_name(input, "spvasm")),
        Product::Preprocessed | Product::Rule => Some(STANDARD_STREAM.to_owned()),
    })
}

/// `lit.frag.spv` for `shaders/lit.frag` and for `lit.frag.glsl`.
fn derived_name(input: &Input, ending: &str) -> String {
    let path = Path::new(if input.path == STANDARD_STREAM { "a" } else { &input.path });
    let has_stage = path
        .extension()
        .and_then(|ending| shader_build::Stage::from_name(ending.to_str()?))
        .is_some();
    let name = if has_stage { path.file_name() } else { path.file_stem() };
    format!("{}.{ending}", name.unwrap_or_default().display())
}

impl<'a> Job<'a> {
    pub fn run(arguments: &'a Arguments, input: &'a Input, superseded: bool) -> Outcome {
        let mut job = Self { arguments, input, superseded, outcome: Outcome::default() };
        job.outcome.failure = job.produce().err();
        job.outcome
    }

    fn produce(&mut self) -> Result<(), Failure> {
        let arguments = self.arguments;
        let (name, source) = self.read()?;
        let options = self.input.stage.into_iter().fold(arguments.options.clone(), Options::stage);
        let (product, files) = if arguments.product >= Product::Preprocessed {
            let expanded = self.check(arguments.files.expand(name, &source, &options))?;
            self.warn(expanded.warnings)?;
            (expanded.text.into(), expanded.files)
        } else {
            let mut compiled = self.check(self.compile(name, &source, options))?;
            self.warn(std::mem::take(&mut compiled.warnings))?;
            (self.encode(&compiled)?, compiled.reflection.files)
        };
        if arguments.product != Product::Rule
            && let Some(path) = output(arguments, self.input)
        {
            self.write(&path, &product)?;
        }
        if arguments.writes_rules || arguments.product == Product::Rule {
            self.write_rule(if self.input.path == STANDARD_STREAM { &files[1..] } else { &files })?;
        }
        Ok(())
    }

    fn read(&mut self) -> Result<(&'a str, String), Failure> {
        if self.input.path != STANDARD_STREAM {
            return Ok((&self.input.path, self.check(SourceFiles::read(&self.input.path))?));
        }
        let mut bytes = Vec::new();
        io::stdin()
            .read_to_end(&mut bytes)
            .map_err(|e| Failure::Other(format!("cannot read standard input: {e}")))?;
        Ok((STANDARD_INPUT_NAME, encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    fn compile(&self, name: &str, source: &str, options: Options) -> Result<Compiled, Error> {
        let Arguments { files, stage_bases, .. } = self.arguments;
        let compiled = files.compile(name, source, &options)?;
        // A `#pragma` may set the stage, so only now is it known which binding bases apply.
        let stage = compiled.reflection.stage;
        let bases: Vec<_> = stage_bases.iter().filter(|base| base.stage == stage).collect();
        if bases.is_empty() {
            return Ok(compiled);
        }
        let options =
            bases.iter().fold(options, |options, it| options.binding_base(it.class, it.base));
        files.compile(name, source, &options)
    }

    fn encode(&mut self, compiled: &Compiled) -> Result<Vec<u8>, Failure> {
        if self.arguments.reflect {
            let json = formats::json(&compiled.reflection)
                .map_err(|error| Failure::Other(error.to_string()))?;
            self.outcome.stdout.extend(json.as_bytes());
        }
        match self.arguments.product {
            Product::Assembly => {
                self.check(shader_build::disassemble(&compiled.words)).map(String::into_bytes)
            }
            _ => Ok(self.arguments.format.apply(&compiled.words)),
        }
    }

    fn write_rule(&mut self, files: &[String]) -> Result<(), Failure> {
        let Arguments { product, output, rule_file, rule_target, .. } = self.arguments;
        // With -M, `-o` is where the rule goes.
        let named =
            output.clone().filter(|path| *product != Product::Rule && path != STANDARD_STREAM);
        let ending = if *product == Product::Assembly { "spvasm" } else { "spv" };
        let module = named.unwrap_or_else(|| derived_name(self.input, ending));
        let target = rule_target.clone().unwrap_or_else(|| formats::escape_for_make(&module));
        let path = rule_file.clone().unwrap_or_else(|| match product {
            Product::Rule => output.as_deref().unwrap_or(STANDARD_STREAM).to_owned(),
            _ => format!("{module}.d"),
        });
        self.write(&path, formats::rule(&target, files).as_bytes())
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> Result<(), Failure> {
        if path == STANDARD_STREAM {
            self.outcome.stdout.extend(bytes);
        } else if !self.superseded {
            fs::write(path, bytes)
                .map_err(|error| Failure::Other(format!("cannot write `{path}`: {error}")))?;
        }
        Ok(())
    }

    fn check<T>(&mut self, result: Result<T, Error>) -> Result<T, Failure> {
        result.map_err(|error| {
            let shown = error
                .diagnostics()
                .iter()
                .filter(|found| found.is_error() || !self.arguments.hides_warnings);
            self.outcome.diagnostics.extend(shown.cloned());
            Failure::Shader
        })
    }

    fn warn(&mut self, warnings: Vec<Diagnostic>) -> Result<(), Failure> {
        if self.arguments.hides_warnings || warnings.is_empty() {
            return Ok(());
        }
        self.outcome.diagnostics.extend(warnings);
        if self.arguments.denies_warnings {
            return Err(Failure::Other(format!(
                "`{}` has warnings, and `-Werror` is set",
                self.input.path
            )));
        }
        Ok(())
    }
}
