//! Declares what rows and types need: capabilities and SPIR-V extensions.

use spirv::Capability::{self, *};
use spirv::StorageClass;

use super::ModuleWriter;
use crate::ir::{Contents, Dim, Format, FormatTier, Image, ImageClass, Scalar, Storage, Type};
use crate::language::needs::{self, Need};
use crate::spv::{Handle, Requirement};

/// What declaring an image type needs.
pub(super) fn of_image(
    image: Image,
    format: Option<&Format>,
) -> impl Iterator<Item = Need> + use<> {
    let is_storage = image.class == ImageClass::Storage;
    let by_class = |storage, sampled| Some(if is_storage { storage } else { sampled });
    let shape = match image.dim {
        _ if image.class == ImageClass::Subpass => Some(InputAttachment),
        Dim::D1 => by_class(Image1D, Sampled1D),
        Dim::Buffer => by_class(ImageBuffer, SampledBuffer),
        Dim::Cube if image.arrayed => by_class(ImageCubeArray, SampledCubeArray),
        _ => (is_storage && image.multisampled).then_some(StorageImageMultisample),
    };
    let texels = match format.map(|format| format.tier) {
        _ if image.class == ImageClass::Tile => {
            Some(needs::tile_images(TileImageColorReadAccessEXT))
        }
        _ if image.scalar.width() == 64 => Some(needs::WIDE_TEXELS),
        Some(FormatTier::Extended) => Some(StorageImageExtendedFormats.into()),
        _ => None,
    };
    let layers = (is_storage && image.multisampled && image.arrayed).then_some(ImageMSArray);
    [shape.map(Need::from), texels, layers.map(Need::from)].into_iter().flatten()
}

/// What lets memory of a kind hold 8-bit and 16-bit scalars. `None` where that takes the capability
/// to compute with them.
fn of_narrow_storage(storage: Storage, class: StorageClass, is_block: bool) -> [Option<Need>; 2] {
    let own = storage.row().narrow;
    match (storage, class) {
        // The 8-bit capability of buffers does not cover their old class, but the 16-bit one does.
        (Storage::Buffer, StorageClass::Uniform) => [Storage::Uniform.row().narrow[0], own[1]],
        (Storage::Shared, _) if !is_block => [None, None],
        _ => own,
    }
}

impl ModuleWriter<'_> {
    /// Declares what the newest instruction needs. A bare capability must be one of core SPIR-V.
    pub fn need(&mut self, need: impl Into<Need>) {
        self.need_since(self.spv.next_handle(), need);
    }

    pub fn need_all(&mut self, needs: &[Need]) {
        for &need in needs {
            self.need(need);
        }
    }

    /// Declares what the code needs that was written from `since` on.
    pub fn need_since(&mut self, since: Handle, need: impl Into<Need>) {
        let mut need = need.into();
        for &(replaced, older) in &self.ir.modes.vendor_forms {
            if need.extension(0) == Some(replaced) {
                need = older;
            }
        }
        if let Some(capability) = need.capability(self.ir.spirv) {
            self.spv.require(since, Requirement::Capability(capability));
        }
        if let Some(number) = need.newer {
            self.spv.require(since, Requirement::Numbered(number));
        }
        if let Some(extension) = need.extension(self.ir.spirv) {
            self.spv.require(since, Requirement::Extension(extension));
        }
    }

    /// Declares a capability for the module as a whole.
    pub fn need_always(&mut self, capability: Capability) {
        if !self.general_needs.contains(&capability) {
            self.general_needs.push(capability);
        }
    }

    #[inline(always)]
    pub fn has_narrow_types(&self) -> bool {
        self.narrow_types.any(Contents::NARROW)
    }

    /// Lets the newest instruction compute with the 8- and 16-bit scalars among `contents`.
    pub fn need_narrow_arithmetic(&mut self, contents: Contents) {
        self.need_narrow_arithmetic_since(self.spv.next_handle(), contents);
    }

    pub fn need_narrow_arithmetic_since(&mut self, since: Handle, contents: Contents) {
        const KINDS: [(Contents, Capability); 3] = [
            (Contents::BITS_8, Int8),
            (Contents::of(&[Scalar::I16, Scalar::U16]), Int16),
            (Contents::scalar(Scalar::F16), Float16),
        ];
        for (kind, capability) in KINDS {
            if contents.any(kind) {
                self.need_since(since, capability);
            }
        }
    }

    /// Lets the newest variable or pointer type hold the 8- and 16-bit scalars of `ty`.
    pub(super) fn need_narrow_storage(&mut self, ty: Type, storage: Storage, class: StorageClass) {
        let contents = self.ir.types.contents(ty);
        if !contents.any(Contents::NARROW) {
            return;
        }
        if storage.is_varying() && !self.features.narrow_varyings {
            return self.need_narrow_arithmetic(contents);
        }
        let needs = of_narrow_storage(storage, class, self.ir.types.block(ty).is_some());
        for (width, need) in [Contents::BITS_8, Contents::BITS_16].into_iter().zip(needs) {
            match need {
                Some(need) if contents.any(width) => self.need(need),
                Some(_) => {}
                None => self.need_narrow_arithmetic(contents.and(width)),
            }
        }
    }

    /// Declaring an 8- or 16-bit type takes some capability for it. Where no storage capability
    /// has been needed, that is the one for arithmetic.
    pub(super) fn cover_narrow_types(&mut self) {
        const STORAGE: [(Contents, &[Capability]); 2] = [
            (
                Contents::BITS_8,
                &[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8],
            ),
            (
                Contents::BITS_16,
                &[
                    StorageBuffer16BitAccess,
                    UniformAndStorageBuffer16BitAccess,
                    StoragePushConstant16,
                    StorageInputOutput16,
                ],
            ),
        ];
        for (width, capabilities) in STORAGE {
            let declared = self.narrow_types.and(width);
            if declared.any(width) && !capabilities.iter().any(|&it| self.spv.has_required(it)) {
                self.need_narrow_arithmetic(declared);
            }
        }
    }
}
