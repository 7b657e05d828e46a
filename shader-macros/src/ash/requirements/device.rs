//! Adds requirements to the application's description of a device.
//!
//! Vulkan allows each struct once in a chain, and never beside the one that has absorbed it. The
//! application's structs cannot be copied, as their sizes are unknown. So a feature is switched on
//! in the struct that the chain already has for it, and a new struct is the last resort. Every
//! change is recorded, and undone when the description is dropped.

use super::Requirements;
use super::place::{ABSORBED, BASIC, BECAME_FEATURES, Place, Switches};
use alloc::vec::Vec;
use ash::vk;
use core::ffi::{CStr, c_char};
use core::ptr;

/// Owns what a `vk::DeviceCreateInfo` points to. [`Requirements::device_info`] makes one.
#[derive(Debug)]
#[must_use = "nothing is enabled until `info` is passed to Vulkan"]
pub struct DeviceInfo<'a> {
    /// Points into the heap blocks of the other fields.
    info: vk::DeviceCreateInfo<'a>,
    _extensions: Vec<*const c_char>,
    _chain: Chain,
}

impl DeviceInfo<'_> {
    /// What `create_device` takes.
    pub fn info(&self) -> vk::DeviceCreateInfo<'_> {
        self.info
    }
}

// Keeps the application's structs borrowed until the chain has put them back.
impl Drop for DeviceInfo<'_> {
    fn drop(&mut self) {}
}

impl Requirements {
    /// `info` with the extensions and features added. It keeps the queues, extensions and features
    /// that `info` has, in whichever structs. Of several features that will do, it takes the first,
    /// which a device has if it has any of them.
    ///
    /// # Safety
    /// The pointers in `info` are valid, and the structs of its chain can be written, as after
    /// `push_next`. They are changed until the result is dropped, so nothing else may use them
    /// meanwhile.
    pub unsafe fn device_info<'a>(&self, mut info: vk::DeviceCreateInfo<'a>) -> DeviceInfo<'a> {
        // SAFETY: as the caller promises, here and below.
        let given = |at| unsafe { CStr::from_ptr(*info.pp_enabled_extension_names.add(at)) };
        let mut names: Vec<_> = (0..info.enabled_extension_count as usize).map(given).collect();
        for name in &self.extensions {
            if !names.contains(name) {
                names.push(name);
            }
        }
        let features = self.features.iter().filter_map(|choice| choice.first());
        let places: Vec<_> = features.map(|feature| feature.place).collect();
        let chain = unsafe { switch_on(&mut info, &places, &names) };

        let extensions: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        info.enabled_extension_count = extensions.len() as u32;
        info.pp_enabled_extension_names = extensions.as_ptr();
        DeviceInfo { info, _extensions: extensions, _chain: chain }
    }
}

/// Switches the features on in `info`, which points into the result from now on.
unsafe fn switch_on(
    info: &mut vk::DeviceCreateInfo<'_>,
    places: &[Place],
    extensions: &[&CStr],
) -> Chain {
    // SAFETY: the caller vouches for the chain and for `p_enabled_features`, here and below.
    let mut chain = unsafe { Chain::of(info) };
    let basic_is_chained = chain.has(BASIC);
    chain.add(places.iter().map(|place| place.structure_type).collect());

    // Vulkan 1.0 knows only `p_enabled_features`, so the basic features go there unless the
    // application has chained them.
    let own_basic = chain.find(BASIC).filter(|_| !basic_is_chained);
    if let Some(link) = own_basic {
        unsafe {
            let basic = first_switch(link).cast::<vk::PhysicalDeviceFeatures>();
            if let Some(given) = info.p_enabled_features.as_ref() {
                basic.write(*given);
            }
            info.p_enabled_features = basic;
        }
    }
    let implied = BECAME_FEATURES.iter().filter(|(name, _)| extensions.contains(name));
    for &place in places.iter().chain(implied.map(|(_, place)| place)) {
        chain.switch_on(place);
    }
    chain.absorb();
    chain.links.retain(|&link| Some(link) != own_basic);
    info.p_next = chain.link().cast();
    chain
}

/// The start of any struct in a chain.
type Link = vk::BaseOutStructure<'static>;

/// Structs that can be read and written for as long as this lives, which is what makes the `unsafe`
/// in its methods sound.
#[derive(Debug, Default)]
struct Chain {
    /// In the order in which they will be linked.
    links: Vec<*mut Link>,
    /// The structs that the application lacked.
    added: Vec<Switches>,
    /// The application's structs, each with the one that followed it.
    given: Vec<(*mut Link, *mut Link)>,
    /// The switches that were off.
    switched: Vec<*mut vk::Bool32>,
}

impl Chain {
    unsafe fn of(info: &vk::DeviceCreateInfo<'_>) -> Self {
        let mut chain = Self::default();
        let mut link = info.p_next.cast_mut().cast::<Link>();
        while !link.is_null() {
            let next = unsafe { (*link).p_next };
            chain.links.push(link);
            chain.given.push((link, next));
            link = next;
        }
        chain
    }

    /// Adds a struct of each type that is missing. Called once, since the structs must not move.
    fn add(&mut self, mut types: Vec<vk::StructureType>) {
        types.sort_unstable();
        types.dedup();
        types.retain(|&ty| !self.has(ty));
        self.added = types.into_iter().map(Switches::off).collect();
        self.links.extend(self.added.iter_mut().map(|added| ptr::from_mut(added).cast::<Link>()));
    }

    fn find(&self, ty: vk::StructureType) -> Option<*mut Link> {
        self.links.iter().copied().find(|&link| unsafe { (*link).s_type } == ty)
    }

    fn has(&self, ty: vk::StructureType) -> bool {
        self.find(ty).is_some()
    }

    /// Does nothing if the chain lacks that struct.
    fn switch_on(&mut self, place: Place) {
        let Some(link) = self.find(place.structure_type) else { return };
        let switch = unsafe { first_switch(link).add(place.index) };
        if unsafe { switch.replace(vk::TRUE) } == vk::FALSE {
            self.switched.push(switch);
        }
    }

    /// Drops each struct that another in the chain has absorbed, and carries its features over.
    fn absorb(&mut self) {
        for run in ABSORBED {
            if let Some(link) = self.find(run.structure_type)
                && self.has(run.first.structure_type)
            {
                for index in 0..run.count {
                    if unsafe { first_switch(link).add(index).read() } != vk::FALSE {
                        self.switch_on(Place { index: run.first.index + index, ..run.first });
                    }
                }
                self.links.retain(|&other| other != link);
            }
        }
    }

    /// Points each struct at the next, and returns the first.
    fn link(&mut self) -> *mut Link {
        let mut next = ptr::null_mut();
        for &link in self.links.iter().rev() {
            unsafe { (*link).p_next = next };
            next = link;
        }
        next
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        for &switch in &self.switched {
            unsafe { switch.write(vk::FALSE) };
        }
        for &(link, next) in &self.given {
            unsafe { (*link).p_next = next };
        }
    }
}

/// # Safety
/// `link` is a struct of features.
unsafe fn first_switch(link: *mut Link) -> *mut vk::Bool32 {
    // SAFETY: the switches follow the link, as in `Switches`.
    unsafe { link.add(1).cast() }
}
