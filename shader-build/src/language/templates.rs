//! The rows of the type names that take arguments in angle brackets.

use super::Extension::*;
use super::Gate;
use super::words::words;

words! {
    /// Each row says where the name is a keyword.
    enum Template: Gate {
        CooperativeMatrix b"coopmat" => Gate::extension(&[KHR_cooperative_matrix]),
        CooperativeVector b"coopvecNV" => Gate::extension(&[NV_cooperative_vector]),
        FloatMatrix b"fcoopmatNV" => Gate::extension(&[NV_cooperative_matrix]),
        SignedMatrix b"icoopmatNV" => Gate::extension(&[NV_integer_cooperative_matrix]),
        UnsignedMatrix b"ucoopmatNV" => Gate::extension(&[NV_integer_cooperative_matrix]),
        StorageTensor b"tensorARM" => Gate::extension(&[ARM_tensors]),
        Vector b"vector" => Gate::extension(&[EXT_long_vector]),
        TensorLayout b"tensorLayoutNV" => Gate::extension(&[NV_cooperative_matrix2]),
        TensorView b"tensorViewNV" => Gate::extension(&[NV_cooperative_matrix2]),
    }
}
