//! One shader through every phase. No I/O happens here or below.

use std::{io, panic, thread};

use crate::interface::reflect;
use crate::interface::reflect::{Annotations, Reflection};
use crate::ir::Module;
use crate::legalize::{self, Lowered, TargetRow};
use crate::preprocess::{self, Preprocessed, Resolver};
pub use crate::preprocess::{Expanded, Include, IncludeRequest};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::Names;
use crate::source::{Order, limits};
use crate::syntax::ast::Ast;
use crate::syntax::{self, Parser};
use crate::{DebugInfo, Diagnostic, Error, Options, Target, check, lower, optimize};

/// The stack that any phase may use for one level of the syntax tree, unoptimised.
const STACK_PER_LEVEL: usize = 16 << 10;
/// So many levels fit the smallest stack that a caller is likely to have, which is 1 MiB.
const INLINE_LEVELS: usize = 40;

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V module. Its entry point is `main`.
    pub words: Vec<u32>,
    /// Everything that the shader declares.
    pub reflection: Reflection,
    /// What the compiler warns about.
    pub warnings: Vec<Diagnostic>,
}

impl Compiled {
    /// The name of each file that was read: the shader's own, and then its includes.
    pub fn files(&self) -> &[String] {
        &self.reflection.files
    }
}

/// Compiles one shader in memory.
///
/// `name` is shown in messages and gives the stage by its ending. `include` finds the file of each
/// `#include` line, or says why it cannot. Later lines of that reason which start with `help: `
/// become the diagnostic's help.
pub fn compile(
    name: &str,
    source: &str,
    options: &Options,
    mut include: impl FnMut(&IncludeRequest<'_>) -> Result<Include, String>,
) -> Result<Compiled, Error> {
    compile_file((name, source), options, &mut include)
}

/// Runs only the preprocessor. The arguments are those of [`compile`].
pub fn expand(
    name: &str,
    source: &str,
    options: &Options,
    mut include: impl FnMut(&IncludeRequest<'_>) -> Result<Include, String>,
) -> Result<Expanded, Error> {
    preprocess::list((name, source), preprocess_settings(options), &mut include)
}

fn compile_file(
    file: (&str, &str),
    options: &Options,
    resolver: Resolver<'_>,
) -> Result<Compiled, Error> {
    let mut names = Names::default();
    let mut diagnostics = Vec::new();
    let mut reports = Vec::new();
    let Some(source) = preprocess::preprocess(
        file,
        preprocess_settings(options),
        resolver,
        &mut names,
        &mut diagnostics,
    ) else {
        return Err(Error::new(diagnostics));
    };
    let output = parse(&source, &names, &mut reports).and_then(|(ast, height)| {
        let has_syntax_error = syntax::has_error(&reports);
        let output = with_stack(height, &mut reports, |reports| {
            translate(&source, &ast, names, options, reports)
        });
        if has_syntax_error {
            reports.order_by_key(|report| report.span.start);
        }
        output
    });
    let failed = syntax::has_error(&reports);
    if !options.extra_warnings && options.target != Target::Wgpu {
        reports.retain(|report| !report.is_extra);
    }
    diagnose(&source, reports, &mut diagnostics);
    match output {
        Some((words, reflection)) if !failed => {
            Ok(Compiled { words, reflection, warnings: diagnostics })
        }
        _ => Err(Error::new(diagnostics)),
    }
}

/// The tree of all that parses, and a bound on its height.
fn parse(source: &Preprocessed, names: &Names, reports: &mut Vec<Report>) -> Option<(Ast, usize)> {
    let parser = Parser::new(source, names, reports)?;
    with_stack(parser.depth, reports, |reports| parser.parse(names, reports))
}

/// From the syntax tree to SPIR-V. `None` if an error is reported.
fn translate(
    source: &Preprocessed,
    ast: &Ast,
    names: Names,
    options: &Options,
    reports: &mut Vec<Report>,
) -> Option<(Vec<u32>, Reflection)> {
    let mut module = check::check(source, ast, names, check_settings(options), reports)?;
    module.self_check("check");
    let annotations = options.annotate.then(|| annotate(source, &mut module, options));
    module.binding_bases = options.binding_bases;
    let target = if options.target == Target::Wgpu { &legalize::WGPU } else { &legalize::VULKAN };
    target.legalize(&mut module).map_err(|error| reports.push(error)).ok()?;
    let written = write(&mut module, source, target, options, reports);
    let (words, mut reflection) = written.map_err(|error| reports.push(error)).ok()?;
    reflection.annotations = annotations.unwrap_or_default();
    Some((words, reflection))
}

/// Finds the comments, the constants and the macros' values. It leaves `module` as it is.
fn annotate(source: &Preprocessed, module: &mut Module, options: &Options) -> Annotations {
    let comment: &dyn Fn(Span) -> Option<String> = &|span| source.comment(span);
    let mut annotations =
        Annotations::new(module, source, source.has_comments().then_some(comment));
    if source.macro_values.is_empty() {
        return annotations;
    }
    let declarations = source.macros_as_declarations();
    let unheard = &mut Vec::new();
    let evaluated = Parser::new(&declarations, &module.names, unheard)
        .and_then(|parser| with_stack(parser.depth, unheard, |_| parser.parse_each(&module.names)))
        .and_then(|(ast, height)| {
            let settings = check_settings(options);
            let check =
                |_: &mut _| Some(check::macro_values(&declarations, &ast, module, settings));
            with_stack(height, unheard, check)
        });
    let Some((constants, values)) = evaluated else { return annotations };
    let mut values = values.into_iter().peekable();
    for defined in &source.macro_values {
        if let Some((name, expr)) = values.next_if(|&(name, _)| name == defined.name())
            && let Some(value) = annotations.add(&constants, module.names.text(name), expr)
        {
            value.is_macro = true;
            (value.file, value.comment) = source.describe_macro(defined);
        }
    }
    annotations
}

/// From the legalized IR to SPIR-V.
fn write(
    module: &mut Module,
    source: &Preprocessed,
    target: &TargetRow,
    options: &Options,
    warnings: &mut Vec<Report>,
) -> Result<(Vec<u32>, Reflection), Report> {
    let settings = lower::Settings {
        features: &target.features,
        debug_source: (options.debug != DebugInfo::None).then_some(source),
        // wgpu translates the module, and throws all of that away.
        full_debug: options.debug == DebugInfo::Full && options.target != Target::Wgpu,
        names: !options.strip || options.keep_names,
        strip: options.strip,
    };
    let (mut spirv, mut usage) = lower::lower(module, &settings)?;
    spirv.self_check("lower");
    if let Some(name) = &options.refused_capability
        && let Some((_, span)) = spirv.first_uses().find(|it| format!("{:?}", it.0) == *name)
    {
        return Err(Report::error(span, format!("this needs the capability `{name}`")));
    }
    if target.has_checks() {
        let capabilities = &Vec::from_iter(spirv.first_uses());
        warnings.extend(target.check(&Lowered { module, usage: &usage, capabilities })?);
    }
    while let Some((extension, version, span)) = spirv.premature_extension() {
        let chosen = check_settings(options);
        if chosen.spirv.is_some() {
            return Err(chosen.target_too_low(&format!("`{extension}`"), version, span));
        }
        // No phase before lowering tells the versions up to 1.4 apart.
        module.spirv = version;
        (spirv, usage) = lower::lower(module, &settings)?;
    }
    let mut declarations = spirv.declarations();
    let mut reflection = reflect::reflect(module, &usage, &declarations, source);
    reflection.is_for_wgpu = options.target == Target::Wgpu;
    // No pass can know what an instruction or decoration that the shader has spelled relies on.
    if options.optimize && module.intrinsics.all.is_empty() && !module.modes.aborts {
        // naga translates rightly only the forms that its target's passes have chosen.
        let may_restructure = options.target != Target::Wgpu;
        if !optimize::optimize(&mut spirv, &mut declarations, may_restructure) {
            spirv = lower::lower(module, &settings)?.0;
            declarations = spirv.declarations();
        }
    }
    Ok((spirv.assemble(&declarations), reflection))
}

fn preprocess_settings(options: &Options) -> preprocess::Settings<'_> {
    preprocess::Settings {
        stage: options.stage,
        version: options.version,
        default_version: options.default_version,
        defines: &options.defines,
        macro_values: options.annotate,
        disabled_extensions: &options.disabled_extensions,
    }
}

fn check_settings(options: &Options) -> check::Settings {
    let spirv = options.spirv_minor.or(match options.target {
        Target::Auto => None,
        Target::Vulkan1_0 => Some(0),
        Target::Vulkan1_1 | Target::Wgpu => Some(3),
        Target::Vulkan1_2 => Some(5),
        Target::Vulkan1_3 | Target::Vulkan1_4 => Some(6),
    });
    check::Settings {
        spirv,
        is_for_wgpu: options.target == Target::Wgpu,
        auto_bindings: options.auto_bindings,
        auto_locations: options.auto_locations,
    }
}

/// Runs a phase that recurses `levels` deep: here if that is safe, else on a thread with a stack to
/// match.
fn with_stack<T: Send>(
    levels: usize,
    reports: &mut Vec<Report>,
    phase: impl FnOnce(&mut Vec<Report>) -> Option<T> + Send,
) -> Option<T> {
    if levels <= INLINE_LEVELS {
        return phase(reports);
    }
    let mut phase = Some(phase);
    let mut output = None;
    let started = on_thread(levels, &mut || output = phase.take().and_then(|phase| phase(reports)));
    if let Err(error) = started {
        let message =
            format!("cannot start the thread that this deeply nested shader needs: {error}");
        reports.push(Report::error(Span::default(), message));
    }
    output
}

/// Not generic, because each kind of thread is much code to compile.
fn on_thread(levels: usize, work: &mut (dyn FnMut() + Send)) -> io::Result<()> {
    let thread = thread::Builder::new().stack_size(2 * (levels + INLINE_LEVELS) * STACK_PER_LEVEL);
    thread::scope(|scope| {
        thread.spawn_scoped(scope, work)?.join().unwrap_or_else(|it| panic::resume_unwind(it));
        Ok(())
    })
}

/// Looks up the places of the first errors and warnings, and says how many errors that leaves out.
fn diagnose(source: &Preprocessed, reports: Vec<Report>, diagnostics: &mut Vec<Diagnostic>) {
    let mut errors = 0;
    let mut warnings = 0;
    for report in reports {
        let count = if report.is_error { &mut errors } else { &mut warnings };
        *count += 1;
        if *count <= limits::DIAGNOSTICS {
            diagnostics.push(source.diagnose(report));
        }
    }
    if errors > limits::DIAGNOSTICS {
        let name = source.files().next().unwrap_or_default().0;
        diagnostics.push(Diagnostic::error(format!(
            "{name} has more errors than the {} shown",
            limits::DIAGNOSTICS
        )));
    }
}

/// The IR of a valid shader without includes, as the checker leaves it.
#[cfg(test)]
pub(crate) fn checked(name: &str, text: &str, options: &Options) -> Module {
    let mut names = Names::default();
    let mut reports = Vec::new();
    let resolver: Resolver<'_> = &mut |_| Err("no includes".into());
    let settings = preprocess_settings(options);
    let source =
        preprocess::preprocess((name, text), settings, resolver, &mut names, &mut Vec::new());
    let source = source.unwrap();
    let (ast, _) = parse(&source, &names, &mut reports).unwrap();
    let module = check::check(&source, &ast, names, check_settings(options), &mut reports);
    module.unwrap_or_else(|| panic!("{}", reports[0].message))
}
