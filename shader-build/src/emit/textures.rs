//! Sampling, gathering and fetching.

use spirv::{Capability, ExecutionMode, ImageOperands as Mask, Op, Word};

use super::Emitter;
use super::images::ImageOperands;
use super::opaque::{Opaque, Resource};
use crate::ir::*;
use crate::language::Stage;
use crate::language::builtins::texture::*;

/// The instructions that sample, by projection, depth comparison and explicit level of detail. Sparse ones never project.
#[rustfmt::skip]
const SAMPLE: [[[Op; 2]; 2]; 3] = [
    [[Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod], [Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod]],
    [[Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod], [Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod]],
    [[Op::ImageSparseSampleImplicitLod, Op::ImageSparseSampleExplicitLod], [Op::ImageSparseSampleDrefImplicitLod, Op::ImageSparseSampleDrefExplicitLod]],
];

fn opcode(form: Form, is_shadow: bool, is_explicit: bool) -> Op {
    let sparse = usize::from(form.has(SPARSE));
    match (form.has(FETCH), form.has(GATHER), is_shadow) {
        (true, ..) => [Op::ImageFetch, Op::ImageSparseFetch][sparse],
        (_, true, false) => [Op::ImageGather, Op::ImageSparseGather][sparse],
        (_, true, true) => [Op::ImageDrefGather, Op::ImageSparseDrefGather][sparse],
        _ => {
            SAMPLE[2 * sparse + usize::from(form.has(PROJ))][usize::from(is_shadow)]
                [usize::from(is_explicit)]
        }
    }
}

impl Emitter<'_> {
    pub(super) fn texture(&mut self, form: Form, ty: Type, arguments: &[ExprId]) -> Word {
        let Type::Image(image) = self.ir[arguments[0]].ty else { return 0 };
        let (sampler, mut coordinate) = (self.opaque(arguments[0]), self.value(arguments[1]));
        let coordinate_type = self.ir[arguments[1]].ty;
        // The depth reference or the component to gather.
        let (mut third, mut texel, mut optional) = (None, None, ImageOperands::default());
        let roles = if arguments.len() > 2 { form.roles(image) } else { Vec::new() };
        for (role, &argument) in roles.into_iter().zip(&arguments[1..]).skip(1) {
            let mask = match role {
                Role::Coordinate | Role::Reference | Role::Component => {
                    third = Some(self.value(argument));
                    continue;
                }
                Role::Texel => {
                    texel = Some((self.place(argument), self.ir[argument].ty));
                    continue;
                }
                Role::Lod => Mask::LOD,
                Role::Sample => Mask::SAMPLE,
                Role::Gradient => Mask::GRAD,
                Role::Offset if self.ir[argument].value.is_some() => Mask::CONST_OFFSET,
                Role::Offset => Mask::OFFSET,
                Role::Offsets => Mask::CONST_OFFSETS,
                Role::MinLod => Mask::MIN_LOD,
                Role::Bias => Mask::BIAS,
            };
            if mask.intersects(Mask::OFFSET | Mask::CONST_OFFSETS) {
                self.need(Capability::ImageGatherExtended);
            }
            optional.add(mask, Some(self.value(argument)));
        }
        if image.shadow {
            let last =
                if form.has(PROJ) { 2 } else { self.ir.types.part_count(coordinate_type) - 1 };
            third = Some(third.unwrap_or_else(|| self.extract(Type::FLOAT, coordinate, last)));
        } else if form.has(GATHER) {
            third = Some(third.unwrap_or_else(|| self.int(0)));
        }
        if image.dim == Dim::Rect && !form.has(FETCH) {
            coordinate =
                self.normalize_rectangle(sampler, coordinate, coordinate_type, &mut optional);
        }
        if form.has(PROJ) && coordinate_type == Type::Vector(Scalar::F32, 4) && image.axes() < 3 {
            // The divisor comes right after the coordinates.
            let components: &[u8] = if image.axes() == 1 { &[0, 3] } else { &[0, 1, 3] };
            coordinate = self.shuffle(
                Type::Vector(Scalar::F32, image.axes() + 1),
                coordinate,
                coordinate,
                components,
            );
        }
        if form.has(FETCH) && image.dim == Dim::Rect {
            optional.add(Mask::LOD, Some(self.int(0)));
        } else if !form.has(FETCH | GATHER | LOD | GRAD) && !self.has_derivatives() {
            optional.add(Mask::LOD, Some(self.scalar(Scalar::F32, 0)));
        }
        let handle = if form.has(FETCH) {
            self.load_image(sampler)
        } else {
            self.load_for_sampling(sampler, image.shadow)
        };
        let op = opcode(form, image.shadow, optional.has(Mask::LOD | Mask::GRAD));
        let operands = optional
            .after(&[handle, coordinate, third.unwrap_or(0)][..2 + usize::from(third.is_some())]);
        self.read_texel(op, ty, form.texel(image), operands, texel)
    }

    fn has_derivatives(&self) -> bool {
        use ExecutionMode::{DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR};
        self.ir.stage == Stage::Fragment
            || self
                .ir
                .modes
                .flags
                .iter()
                .any(|mode| matches!(mode, DerivativeGroupLinearKHR | DerivativeGroupQuadsKHR))
    }

    fn load_for_sampling(&mut self, mut opaque: Opaque, compares: bool) -> Word {
        if let Opaque::Resource(texture) = opaque
            && let Some(variable) = self.ir[texture.variable].sampler
        {
            opaque = Opaque::Combined(texture, Resource { variable, ..texture });
        }
        if let Opaque::Combined(texture, sampler) = opaque {
            for half in [texture, sampler] {
                let emission = self.emission(half.variable);
                *(if compares { &mut emission.is_compared } else { &mut emission.is_filtered }) =
                    true;
            }
        }
        self.load_opaque(opaque).id
    }

    /// A rectangle texture's coordinates and gradients count texels; those of the 2D one that replaces it run to 1.
    fn normalize_rectangle(
        &mut self,
        sampler: Opaque,
        coordinate: Word,
        ty: Type,
        optional: &mut ImageOperands,
    ) -> Word {
        const VEC2: Type = Type::Vector(Scalar::F32, 2);
        self.need(Capability::ImageQuery);
        let operands = [self.load_image(sampler), self.int(0)];
        let size = self.op(Op::ImageQuerySizeLod, Type::Vector(Scalar::I32, 2), &operands);
        let size = self.op(Op::ConvertSToF, VEC2, &[size]);
        for gradient in optional.values_mut(Mask::GRAD) {
            *gradient = self.op(Op::FDiv, VEC2, &[*gradient, size]);
        }
        let position = self.shuffle(VEC2, coordinate, coordinate, &[0, 1]);
        let position = self.op(Op::FDiv, VEC2, &[position, size]);
        self.shuffle(
            ty,
            position,
            coordinate,
            &[0, 1, 4, 5][..self.ir.types.part_count(ty) as usize],
        )
    }
}
