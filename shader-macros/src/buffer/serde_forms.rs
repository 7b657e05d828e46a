//! Lets serde's derives handle every field of a generated struct, with no dependency on serde here.

/// Expands, in the user's crate, to what `#[serde(with = "Via::<FORM>")]` needs. The argument is
/// the path of their serde.
///
/// A form says how a Rust value is written: `Plain` by its own implementation, `As` another type,
/// or as an `Array` of any length, which is a tuple as serde's own arrays are.
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_forms {
    ($($serde:tt)*) => {
        use ::core::{convert::From, marker::Copy, marker::PhantomData, result::Result};
        use $($serde)*::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeTuple};

        pub struct Plain<V>(PhantomData<V>);
        pub struct As<V, W>(PhantomData<(V, W)>);
        pub struct Array<F, const N: usize>(PhantomData<F>);

        pub trait Form {
            type Value: Copy;
        }

        impl<V: Copy> Form for Plain<V> {
            type Value = V;
        }

        impl<V: Copy, W> Form for As<V, W> {
            type Value = V;
        }

        impl<F: Form, const N: usize> Form for Array<F, N> {
            type Value = [F::Value; N];
        }

        /// A value in the form `F`.
        pub struct Via<F: Form>(F::Value);

        impl<F: Form> Via<F> {
            pub fn serialize<T, S>(field: &T, serializer: S) -> Result<S::Ok, S::Error>
            where
                T: $crate::Field<F::Value> + Copy,
                S: Serializer,
                Self: Serialize,
            {
                Serialize::serialize(&Self(field.into_value()), serializer)
            }

            pub fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
            where
                T: From<F::Value>,
                D: Deserializer<'de>,
                Self: Deserialize<'de>,
            {
                <Self as Deserialize>::deserialize(deserializer).map(|via| T::from(via.0))
            }
        }

        impl<V: Copy + Serialize> Serialize for Via<Plain<V>> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        impl<'de, V: Copy + Deserialize<'de>> Deserialize<'de> for Via<Plain<V>> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                V::deserialize(deserializer).map(Self)
            }
        }

        impl<V: Copy, W: From<V> + Serialize> Serialize for Via<As<V, W>> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                W::from(self.0).serialize(serializer)
            }
        }

        impl<'de, V: Copy + From<W>, W: Deserialize<'de>> Deserialize<'de> for Via<As<V, W>> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                W::deserialize(deserializer).map(|other| Self(V::from(other)))
            }
        }

        impl<F: Form, const N: usize> Serialize for Via<Array<F, N>>
        where
            Via<F>: Serialize,
        {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut tuple = serializer.serialize_tuple(N)?;
                for &element in &self.0 {
                    tuple.serialize_element(&Via::<F>(element))?;
                }
                tuple.end()
            }
        }

        impl<'de, F: Form, const N: usize> Deserialize<'de> for Via<Array<F, N>>
        where
            Via<F>: Deserialize<'de>,
        {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_tuple(N, Array::<F, N>(PhantomData))
            }
        }

        impl<'de, F: Form, const N: usize> de::Visitor<'de> for Array<F, N>
        where
            Via<F>: Deserialize<'de>,
        {
            type Value = Via<Self>;

            fn expecting(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::write!(f, "an array of length {}", N)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut all: A) -> Result<Via<Self>, A::Error> {
                let mut next = |index| {
                    let element = all.next_element::<Via<F>>()?.map(|via| via.0);
                    element.ok_or_else(|| de::Error::invalid_length(index, &self))
                };
                // GLSL has no empty arrays.
                let mut array = [next(0)?; N];
                for index in 1..N {
                    array[index] = next(index)?;
                }
                Result::Ok(Via(array))
            }
        }
    };
}
