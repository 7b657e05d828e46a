//! Execution modes: from layout qualifiers, attributes and pragmas, and the ones that each stage must have.

use spirv::ExecutionMode as Mode;

use super::{Checked, Checker};
use crate::ir::{Qualifiers, Storage, Type, Variable};
use crate::language::Extension::*;
use crate::language::builtins::RAY_TRACING;
use crate::language::{Gate, Stage};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Attribute;

/// Modes that exclude each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Alone,
    Input,
    Output,
    Spacing,
    Winding,
    Depth,
    Interlock,
    Derivatives,
}

impl Checker<'_> {
    pub(super) fn pragmas(&mut self, pragmas: &[(u32, String)]) {
        for (at, pragma) in pragmas {
            match pragma.as_str() {
                "use_vulkan_memory_model" => _ = self.use_vulkan_memory_model(Span::token(*at)),
                "use_storage_buffer" => self.module.modes.storage_buffer_class = true,
                "STDGLinvariant(all)" => self.interface.all_invariant = true,
                _ => {}
            }
        }
    }

    pub(super) fn use_vulkan_memory_model(&mut self, span: Span) -> Checked {
        self.module.modes.vulkan_memory_model = true;
        self.require(&Gate::ALWAYS.spirv(3), span, |_| {
            "the Vulkan memory model, which this uses,".into()
        })
    }

    pub(super) fn mode_in(&self, group: Group) -> Option<Mode> {
        self.interface.modes.iter().find(|entry| entry.0 == group).map(|entry| entry.1)
    }

    pub(super) fn set_mode(&mut self, group: Group, mode: Mode, span: Span) -> Checked {
        let rival = self
            .interface
            .modes
            .iter()
            .find(|entry| group != Group::Alone && entry.0 == group && entry.1 != mode);
        if let Some(&(_, _, earlier)) = rival {
            let report = Report::error(span, "this layout contradicts an earlier one")
                .related(earlier, "set here");
            return Err(self.report(report));
        }
        if group == Group::Depth {
            self.interface.redeclaration_layout = Some(span);
        }
        self.interface.modes.push((group, mode, span));
        self.module.modes.add(mode);
        self.size_per_vertex_arrays(span)
    }

    pub(super) fn set_numbered_mode(&mut self, mode: Mode, number: u32, span: Span) -> Checked {
        match self.module.modes.number(mode) {
            Some(earlier) if earlier != number => {
                return self.fail(span, format!("this was already set to {earlier}"));
            }
            Some(_) => {}
            None => self.module.modes.numbers.push((mode, number)),
        }
        self.size_per_vertex_arrays(span)
    }

    pub(super) fn set_local_size(&mut self, axis: usize, size: u32, span: Span) -> Checked {
        if let Some(earlier) =
            self.module.modes.local_size[axis].replace(size).filter(|&earlier| earlier != size)
        {
            return self.fail(span, format!("this was already set to {earlier}"));
        }
        if let Some(constant) = self.module.modes.local_size_constants[axis] {
            self.module[constant].initializer =
                Some(self.scalar_constant(Type::UINT, size.into(), span));
        }
        Ok(())
    }

    pub(super) fn set_local_size_id(&mut self, axis: usize, id: u32, span: Span) -> Checked {
        if let Some(earlier) = self.module.modes.local_size_constants[axis] {
            let differs = self.module[earlier].qualifiers.constant_id != Some(id);
            return self.refuse(differs, span, "this was already set to another id");
        }
        let name = self.module.names.intern(["local_size_x", "local_size_y", "local_size_z"][axis]);
        let qualifiers = Qualifiers { constant_id: Some(id), ..Qualifiers::default() };
        let default = self.module.modes.local_size[axis].unwrap_or(1);
        let initializer = Some(self.scalar_constant(Type::UINT, default.into(), span));
        let variable = Variable {
            initializer,
            ..Variable::new(Some(name), span, Type::UINT, Storage::Constant, qualifiers)
        };
        self.module.modes.local_size_constants[axis] = Some(self.add_global(variable));
        Ok(())
    }

    pub(super) fn function_attributes(&mut self, attributes: &[Attribute]) -> Checked {
        for attribute in attributes {
            let (mode, gate) = match self.text(attribute.name.symbol) {
                "subgroup_uniform_control_flow" => (
                    Mode::SubgroupUniformControlFlowKHR,
                    Gate::extension(&[EXT_subgroup_uniform_control_flow]),
                ),
                "maximally_reconverges" => {
                    (Mode::MaximallyReconvergesKHR, Gate::extension(&[EXT_maximal_reconvergence]))
                }
                _ => {
                    self.ignore_attribute(attribute);
                    continue;
                }
            };
            self.require(&gate, attribute.name.span, |checker| {
                checker.quoted(attribute.name.symbol)
            })?;
            self.module.modes.add(mode);
        }
        Ok(())
    }

    pub(super) fn ignore_attribute(&mut self, attribute: &Attribute) {
        let message =
            format!("the attribute {} means nothing here", self.quoted(attribute.name.symbol));
        self.report(Report::glslc_warning(attribute.name.span, message));
    }

    fn stage_gate(&self) -> Gate {
        match self.dialect.stage {
            Stage::TessellationControl | Stage::TessellationEvaluation => Gate::since(400, 320)
                .or(&[ARB_tessellation_shader, EXT_tessellation_shader, OES_tessellation_shader]),
            Stage::Geometry => {
                Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader])
            }
            Stage::Compute => Gate::since(420, 310).or(&[ARB_compute_shader]),
            Stage::Task | Stage::Mesh => Gate::extension(&[EXT_mesh_shader]).spirv(4),
            stage if RAY_TRACING.has(stage) && self.dialect.has(EXT_ray_tracing) => {
                Gate::ALWAYS.spirv(4)
            }
            // A shader that uses nothing of the extension, such as an empty miss shader, need not name it.
            stage if RAY_TRACING.has(stage) => {
                Gate::desktop(460).or(&[EXT_ray_tracing, EXT_ray_query])
            }
            _ => Gate::ALWAYS,
        }
    }

    /// The Vulkan extensions behind these ask for a newer SPIR-V than glslc does. A fixed target is left alone.
    fn prefer_spirv(&mut self) {
        let is_subgroup_mode = |mode: &Mode| {
            matches!(
                mode,
                Mode::SubgroupUniformControlFlowKHR
                    | Mode::QuadDerivativesKHR
                    | Mode::RequireFullQuadsKHR
            )
        };
        let preferred = match self.module.modes.flags.iter().any(is_subgroup_mode) {
            _ if RAY_TRACING.has(self.dialect.stage) || self.dialect.has(EXT_ray_query) => 4,
            true => 3,
            false => 0,
        };
        self.module.spirv = self.settings.spirv.unwrap_or(self.module.spirv.max(preferred));
    }

    pub(super) fn finish_modes(&mut self) -> Checked {
        let (stage, span) = (self.dialect.stage, self.module[self.module.entry].span);
        self.require(&self.stage_gate(), span, |_| format!("a {stage} shader"))?;
        self.prefer_spirv();
        let modes = &self.module.modes;
        let lacks_count = |mode| modes.number(mode).is_none();
        let missing = match stage {
            Stage::Geometry | Stage::TessellationEvaluation
                if self.mode_in(Group::Input).is_none() =>
            {
                "layout(triangles) in;"
            }
            Stage::Geometry if self.mode_in(Group::Output).is_none() => {
                "layout(triangle_strip) out;"
            }
            Stage::Mesh if self.mode_in(Group::Output).is_none() => "layout(triangles) out;",
            Stage::Geometry | Stage::Mesh if lacks_count(Mode::OutputVertices) => {
                "layout(max_vertices = 3) out;"
            }
            Stage::Mesh if lacks_count(Mode::OutputPrimitivesEXT) => {
                "layout(max_primitives = 1) out;"
            }
            Stage::TessellationControl if lacks_count(Mode::OutputVertices) => {
                "layout(vertices = 3) out;"
            }
            _ => "",
        };
        if !missing.is_empty() {
            return self
                .fail(span, format!("a {stage} shader needs a declaration such as `{missing}`"));
        }
        match stage {
            Stage::Geometry if lacks_count(Mode::Invocations) => {
                self.module.modes.numbers.push((Mode::Invocations, 1))
            }
            Stage::TessellationEvaluation => {
                for (group, default) in
                    [(Group::Spacing, Mode::SpacingEqual), (Group::Winding, Mode::VertexOrderCcw)]
                {
                    self.module.modes.add(self.mode_in(group).unwrap_or(default));
                }
            }
            Stage::Fragment => return self.finish_fragment_modes(span),
            Stage::Compute | Stage::Task | Stage::Mesh => return self.check_derivative_group(span),
            _ => {}
        }
        Ok(())
    }

    fn finish_fragment_modes(&mut self, span: Span) -> Checked {
        self.module.modes.add(Mode::OriginUpperLeft);
        if self.module.modes.flags.contains(&Mode::PostDepthCoverage) {
            let is_early = self.dialect.has(ARB_post_depth_coverage)
                || self.module.modes.flags.contains(&Mode::EarlyFragmentTests);
            self.refuse(!is_early, span, "`post_depth_coverage` needs `early_fragment_tests`")?;
            self.module.modes.add(Mode::EarlyFragmentTests);
        }
        if self.interface.interlock_calls > 0 && self.mode_in(Group::Interlock).is_none() {
            self.module.modes.add(Mode::PixelInterlockOrderedEXT);
        }
        Ok(())
    }

    fn check_derivative_group(&mut self, span: Span) -> Checked {
        let modes = &self.module.modes;
        let [x, y, z] = modes.local_size.map(|size| size.unwrap_or(1));
        let is_fixed = modes.local_size_constants.iter().all(Option::is_none);
        match (self.mode_in(Group::Derivatives), self.interface.derivatives.first()) {
            (Some(Mode::DerivativeGroupQuadsKHR), _) => self.refuse(
                is_fixed && (x | y) % 2 != 0,
                span,
                "quads need an even `local_size_x` and `local_size_y`",
            ),
            (Some(_), _) => self.refuse(
                is_fixed && x * y * z % 4 != 0,
                span,
                "the workgroup size must be a multiple of 4",
            ),
            (None, Some(&(_, at))) => {
                let report = Report::error(
                    at,
                    format!("a {} shader has no derivatives by default", self.dialect.stage),
                );
                let help = "enable GL_KHR_compute_shader_derivatives and declare `layout(derivative_group_quadsKHR) in;`";
                Err(self.report(report.help(help)))
            }
            (None, None) => {
                let is_enabled = self.dialect.behavior(KHR_compute_shader_derivatives)
                    == crate::language::Behavior::Enable;
                self.refuse(
                    is_enabled,
                    span,
                    "GL_KHR_compute_shader_derivatives needs a `derivative_group` layout",
                )
            }
        }
    }
}
