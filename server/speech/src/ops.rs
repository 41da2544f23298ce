//! The few operations that Whisper is made of, and the loading of their weights.

use std::{
    f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E},
    fmt::Display,
    sync::LazyLock,
    thread,
};

use half::{bf16, f16};
use ndarray::{Array, Array1, Array2, ArrayView2, Axis, Dimension, IntoDimension, Slice, aview1};
use safetensors::{Dtype, SafeTensors};

pub type Matrix = Array2<f32>;
pub type Loaded<T> = Result<T, Box<dyn std::error::Error>>;

/// Work on fewer numbers than this is done before a thread has started.
const WORTH_THREADS: usize = 1 << 19;
/// Beyond four threads, memory is the limit.
static THREADS: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(4));

/// The tensors of a file whose names have one prefix.
pub struct Tensors<'a> {
    file: &'a SafeTensors<'a>,
    prefix: String,
}

impl<'a> Tensors<'a> {
    pub fn new(file: &'a SafeTensors<'a>) -> Self {
        Self { file, prefix: String::new() }
    }

    pub fn under(&self, name: impl Display) -> Self {
        Self { file: self.file, prefix: format!("{}{name}.", self.prefix) }
    }

    pub fn get<D: Dimension>(&self, name: &str, shape: impl IntoDimension<Dim = D>) -> Loaded<Array<f32, D>> {
        let (name, shape) = (format!("{}{name}", self.prefix), shape.into_dimension());
        let tensor = self.file.tensor(&name).map_err(|_| format!("{name} is missing"))?;
        if tensor.shape() != shape.slice() {
            return Err(format!("{name} has the shape {:?}, not {shape:?}", tensor.shape()).into());
        }
        let bytes = tensor.data();
        let values = match tensor.dtype() {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|bytes| f16::from_le_bytes(*bytes).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|bytes| bf16::from_le_bytes(*bytes).to_f32()).collect(),
            other => return Err(format!("{name} is {other:?}, not F32, F16 or BF16").into()),
        };
        Ok(Array::from_shape_vec(shape, values)?)
    }
}

pub struct Linear {
    weight: Matrix,
    bias: Array1<f32>,
}

impl Linear {
    pub fn load(tensors: &Tensors, from: usize, to: usize) -> Loaded<Self> {
        Ok(Self { weight: tensors.get("weight", (to, from))?, bias: tensors.get("bias", to)? })
    }

    /// A convolution, as a layer over the rows of [`unfold`].
    pub fn convolution(tensors: &Tensors, from: usize, to: usize) -> Loaded<Self> {
        let weight = tensors.get("weight", (to, from, 3))?.into_shape_with_order((to, from * 3))?;
        Ok(Self { weight, bias: tensors.get("bias", to)? })
    }

    pub fn apply(&self, rows: &Matrix) -> Matrix {
        dots(rows.view(), &self.weight) + &self.bias
    }
}

pub struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
}

impl Norm {
    pub fn load(tensors: &Tensors, width: usize) -> Loaded<Self> {
        Ok(Self { weight: tensors.get("weight", width)?, bias: tensors.get("bias", width)? })
    }

    pub fn apply(&self, rows: &Matrix) -> Matrix {
        let (mut rows, width) = (rows.clone(), rows.ncols() as f32);
        for mut row in rows.rows_mut() {
            row -= row.sum() / width;
            row *= (row.dot(&row) / width + 1e-5).sqrt().recip();
        }
        rows * &self.weight + &self.bias
    }
}

/// Works on each item with its index: on several threads, if the work reads enough `numbers` in all.
pub fn share<T: Send>(items: &mut [T], numbers: usize, work: impl Fn(usize, &mut T) + Sync) {
    let length = items.len().div_ceil(if numbers < WORTH_THREADS { 1 } else { *THREADS }).max(1);
    let run = |(part, items): (usize, &mut [T])| {
        items.iter_mut().enumerate().for_each(|(index, item)| work(part * length + index, item));
    };
    thread::scope(|scope| {
        let mut parts = items.chunks_mut(length).enumerate();
        let own = parts.next();
        parts.for_each(|part| _ = scope.spawn(move || run(part)));
        own.into_iter().for_each(run);
    });
}

fn numbers(matrix: &mut Matrix) -> &mut [f32] {
    matrix.as_slice_memory_order_mut().expect("no matrix is cut in place")
}

/// The dot product of each of `rows` with each row of `others`.
pub fn dots(rows: ArrayView2<f32>, others: &Matrix) -> Matrix {
    if rows.nrows() != 1 {
        return rows.dot(&others.t());
    }
    // A matrix product repacks `others` first, which for one row takes longer than the arithmetic.
    let (row, mut result) = (rows.row(0), Matrix::zeros((1, others.nrows())));
    share(numbers(&mut result), others.len(), |index, value| *value = row.dot(&others.row(index)));
    result
}

/// For each row of `weights`, the weighted sum of `rows`.
pub fn blend(weights: &Matrix, rows: &Matrix) -> Matrix {
    if weights.nrows() != 1 {
        return weights.dot(rows);
    }
    let mut sum = Array1::zeros(rows.ncols());
    weights.iter().zip(rows.rows()).for_each(|(weight, row)| sum.scaled_add(*weight, &row));
    sum.insert_axis(Axis(0))
}

/// Every `stride`th row, with each value between those of the rows before and after. Beyond the ends are zeros.
pub fn unfold(rows: ArrayView2<f32>, stride: usize) -> Matrix {
    let mut unfolded = Matrix::zeros((rows.nrows().div_ceil(stride), rows.ncols() * 3));
    for (index, mut row) in unfolded.rows_mut().into_iter().enumerate() {
        for tap in 0..3 {
            if let Some(from) = (index * stride + tap).checked_sub(1).filter(|from| *from < rows.nrows()) {
                row.slice_axis_mut(Axis(0), Slice::from(tap..).step_by(3)).assign(&rows.row(from));
            }
        }
    }
    unfolded
}

/// The exponential of a number up to zero, without branches or calls, so that loops over it are vectorised.
fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that in the low bits as a float's biased exponent.
    const ROUNDER: f32 = (3 << 22) as f32 + 127.0;
    // The floor keeps later products clear of subnormal numbers, which are slow.
    let x = if x < -50.0 { -50.0 } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0].iter().fold(1.0 / 720.0, |sum, c| sum * rest + c);
    series * f32::from_bits(rounded.to_bits() << 23)
}

/// Makes each row chances that add up to one.
pub fn softmax(mut rows: Matrix) -> Matrix {
    let (width, larger) = (rows.ncols().max(1), |a: f32, b: f32| if a > b { a } else { b });
    if !rows.is_standard_layout() {
        rows = rows.as_standard_layout().into_owned();
    }
    for row in numbers(&mut rows).chunks_mut(width) {
        let (chunks, rest) = row.as_chunks::<16>();
        let tops = chunks.iter().fold([f32::MIN; 16], |tops, chunk| std::array::from_fn(|i| larger(tops[i], chunk[i])));
        let top = tops.iter().chain(rest).copied().fold(f32::MIN, larger);
        row.iter_mut().for_each(|value| *value = exp(*value - top));
        let scale = aview1(row).sum().recip();
        row.iter_mut().for_each(|value| *value *= scale);
    }
    rows
}

/// GELU, with the error function of Abramowitz and Stegun (7.1.26).
pub fn gelu(mut rows: Matrix) -> Matrix {
    let count = rows.len();
    share(numbers(&mut rows), count, |_, value| {
        let z = value.abs() * FRAC_1_SQRT_2;
        let t = 1.0 / (1.0 + 0.327_591_1 * z);
        let factors = [1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6];
        let erfc = factors.iter().fold(0.0, |sum, factor| (sum + factor) * t) * exp(-z * z);
        *value = value.max(0.0) - 0.5 * value.abs() * erfc;
    });
    rows
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use safetensors::tensor::TensorView;

    use super::*;

    fn random(seed: u64, shape: (usize, usize)) -> Matrix {
        let mut random = fastrand::Rng::with_seed(seed);
        Matrix::from_shape_simple_fn(shape, || random.f32() * 2.0 - 1.0)
    }

    #[track_caller]
    fn assert_near(got: Matrix, shape: (usize, usize), within: f32, naive: impl Fn(usize, usize) -> f32) {
        assert_eq!(got.dim(), shape);
        for ((i, j), value) in got.indexed_iter() {
            assert!((value - naive(i, j)).abs() < within, "{value} is not {} at {i}, {j}", naive(i, j));
        }
    }

    #[test]
    fn products_match_sums() {
        for (count, inner, width) in [(1, 37, 5), (1, 67, 9001), (9, 37, 21), (3, 1, 4)] {
            let (rows, others) = (random(1, (count, inner)), random(2, (width, inner)));
            let naive = |i, j| (0..inner).map(|k| rows[(i, k)] * others[(j, k)]).sum();
            assert_near(dots(rows.view(), &others), (count, width), 1e-4, naive);
            assert_near(blend(&rows, &others.t().to_owned()), (count, width), 1e-4, naive);
        }
    }

    #[test]
    fn unfolding_convolves() {
        let (rows, weight) = (random(3, (10, 4)), random(4, (5, 12)));
        let padded = |at: usize, channel| rows.get((at.wrapping_sub(1), channel)).unwrap_or(&0.0);
        for stride in [1, 2] {
            let naive = |i, j| (0..12).map(|k| weight[(j, k)] * padded(i * stride + k % 3, k / 3)).sum();
            assert_near(dots(unfold(rows.view(), stride).view(), &weight), (10 / stride, 5), 1e-5, naive);
        }
    }

    #[test]
    fn softmax_matches_exponentials() {
        for (width, spread) in [(1, 1.0), (7, 3.0), (100, 10.0), (100, 300.0)] {
            let rows = random(5, (4, width)) * spread;
            let powers = rows.mapv(|value| f64::from(value).exp());
            assert_near(softmax(rows), (4, width), 1e-6, |i, j| (powers[(i, j)] / powers.row(i).sum()) as f32);
        }
    }

    #[test]
    fn gelu_matches_the_integral_of_the_bell_curve() {
        let rows = random(6, (9, 33)) * 12.0;
        assert_near(gelu(rows.clone()), (9, 33), 3e-6, |i, j| {
            let x = f64::from(rows[(i, j)]);
            let area: f64 = (0..4000).map(|at| (-(x * (f64::from(at) + 0.5) / 4000.0).powi(2) / 2.0).exp()).sum();
            (x * (0.5 + area * x / 4000.0 / std::f64::consts::TAU.sqrt())) as f32
        });
    }

    #[test]
    fn norm_standardises_rows() {
        let (rows, learnt) = (random(7, (3, 19)) + 2.0, random(8, (2, 19)));
        let norm = Norm { weight: learnt.row(0).to_owned(), bias: learnt.row(1).to_owned() };
        let (means, variances) = (rows.mean_axis(Axis(1)).unwrap(), rows.var_axis(Axis(1), 0.0));
        assert_near(norm.apply(&rows), (3, 19), 1e-5, |i, j| {
            (rows[(i, j)] - means[i]) / (variances[i] + 1e-5).sqrt() * norm.weight[j] + norm.bias[j]
        });
    }

    #[test]
    fn loads_floats_and_names_what_does_not_fit() {
        let stored: [(_, _, &[u8]); 4] = [
            ("a.f32", Dtype::F32, &[0, 0, 0xc0, 0x3f]),
            ("a.f16", Dtype::F16, &[0, 0x3e]),
            ("a.bf16", Dtype::BF16, &[0xc0, 0x3f]),
            ("a.u8", Dtype::U8, &[1]),
        ];
        let views = stored.map(|(name, kind, bytes)| (name, TensorView::new(kind, vec![1], bytes).unwrap()));
        let bytes = safetensors::serialize(views, None).unwrap();
        let file = SafeTensors::deserialize(&bytes).unwrap();
        let tensors = Tensors::new(&file).under("a");
        for name in ["f32", "f16", "bf16"] {
            assert_eq!(tensors.get(name, 1).unwrap(), array![1.5]);
        }
        for (name, length) in [("absent", 1), ("f32", 2), ("u8", 1)] {
            assert!(tensors.get(name, length).unwrap_err().to_string().starts_with(&format!("a.{name} ")));
        }
    }
}
