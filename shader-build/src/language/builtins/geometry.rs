//! The geometric and matrix functions, on reals. A matrix is its columns in a row.

fn dot_of(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `a * p + b * q`
fn blend(a: &[f64], p: f64, b: &[f64], q: f64) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * p + b * q).collect()
}

pub(super) fn dot(v: &[Vec<f64>]) -> Vec<f64> {
    vec![dot_of(&v[0], &v[1])]
}

pub(super) fn length(v: &[Vec<f64>]) -> Vec<f64> {
    vec![dot_of(&v[0], &v[0]).sqrt()]
}

pub(super) fn distance(v: &[Vec<f64>]) -> Vec<f64> {
    length(&[blend(&v[0], 1.0, &v[1], -1.0)])
}

pub(super) fn normalize(v: &[Vec<f64>]) -> Vec<f64> {
    let length = length(v)[0];
    v[0].iter().map(|x| x / length).collect()
}

pub(super) fn cross(v: &[Vec<f64>]) -> Vec<f64> {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| v[0][i] * v[1][j] - v[0][j] * v[1][i]).to_vec()
}

pub(super) fn faceforward(v: &[Vec<f64>]) -> Vec<f64> {
    let sign = if dot_of(&v[2], &v[1]) < 0.0 { 1.0 } else { -1.0 };
    v[0].iter().map(|x| x * sign).collect()
}

pub(super) fn reflect(v: &[Vec<f64>]) -> Vec<f64> {
    blend(&v[0], 1.0, &v[1], -2.0 * dot_of(&v[0], &v[1]))
}

pub(super) fn refract(v: &[Vec<f64>]) -> Vec<f64> {
    let cosine = dot_of(&v[0], &v[1]);
    let eta = v[2][0];
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    if k < 0.0 {
        vec![0.0; v[0].len()]
    } else {
        blend(&v[0], eta, &v[1], -(eta * cosine + k.sqrt()))
    }
}

pub(super) fn outer_product(v: &[Vec<f64>]) -> Vec<f64> {
    v[1].iter().flat_map(|row| v[0].iter().map(move |column| column * row)).collect()
}

fn cofactor(matrix: &[f64], column: usize, row: usize) -> f64 {
    let size = matrix.len().isqrt();
    let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant_of(&kept.map(|at| matrix[at]).collect::<Vec<_>>());
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}

fn determinant_of(matrix: &[f64]) -> f64 {
    match matrix {
        [only] => *only,
        _ => (0..matrix.len().isqrt()).map(|row| matrix[row] * cofactor(matrix, 0, row)).sum(),
    }
}

pub(super) fn determinant(v: &[Vec<f64>]) -> Vec<f64> {
    vec![determinant_of(&v[0])]
}

pub(super) fn inverse(v: &[Vec<f64>]) -> Vec<f64> {
    let size = v[0].len().isqrt();
    let determinant = determinant_of(&v[0]);
    (0..v[0].len()).map(|at| cofactor(&v[0], at % size, at / size) / determinant).collect()
}
