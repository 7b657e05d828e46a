//! Buffer references.

use super::{Padded, layout::Layout};
use bytemuck::{Pod, Zeroable};
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

/// The device address of a `buffer_reference` block whose Rust type is `T`.
///
/// ```
/// # use shader_macros::DeviceAddress;
/// # struct Node;
/// let first = DeviceAddress::<Node>::new(0x1000); // from vkGetBufferDeviceAddress
/// assert_eq!(first.byte_add(16).get(), 0x1010);
/// assert_eq!(u64::from(first), 0x1000);
/// assert_eq!(first, 0x1000.into());
/// ```
// Aligned to 4, so that a push-constant block of an address and a `uint` can be 12 bytes long.
#[repr(C, packed(4))]
pub struct DeviceAddress<T> {
    address: u64,
    target: PhantomData<fn() -> T>,
}

impl<T> DeviceAddress<T> {
    /// The address 0.
    pub const NULL: Self = Self::new(0);

    /// Declares that `address` is that of a `T`.
    pub const fn new(address: u64) -> Self {
        Self { address, target: PhantomData }
    }

    /// The `VkDeviceAddress`.
    pub const fn get(self) -> u64 {
        self.address
    }

    /// The address that is `bytes` further on.
    #[must_use]
    pub const fn byte_add(self, bytes: u64) -> Self {
        Self::new(self.address + bytes)
    }
}

impl<T> From<u64> for DeviceAddress<T> {
    fn from(address: u64) -> Self {
        Self::new(address)
    }
}

/// So that `address.into()` makes any field that holds an address.
impl<T, const SIZE: usize, L: Layout<DeviceAddress<T>>> From<u64>
    for Padded<DeviceAddress<T>, SIZE, L>
{
    fn from(address: u64) -> Self {
        DeviceAddress::new(address).into()
    }
}

impl<T> From<DeviceAddress<T>> for u64 {
    fn from(address: DeviceAddress<T>) -> Self {
        address.get()
    }
}

impl<T> Default for DeviceAddress<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> Clone for DeviceAddress<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DeviceAddress<T> {}

impl<T> PartialEq for DeviceAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T> Eq for DeviceAddress<T> {}

impl<T> PartialOrd for DeviceAddress<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for DeviceAddress<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.get().cmp(&other.get())
    }
}

impl<T> Hash for DeviceAddress<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl<T> fmt::Debug for DeviceAddress<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DeviceAddress({:#x})", self.get())
    }
}

// SAFETY: it is a `u64` and nothing else.
unsafe impl<T> Zeroable for DeviceAddress<T> {}
// SAFETY: as above.
unsafe impl<T: 'static> Pod for DeviceAddress<T> {}
