//! A matrix product, where nearly all the time goes: in 32-bit floats, or in 8-bit integers.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_tensor::NdTensorView;

use super::quantise::{self, ZERO};

type IntegerGemm = GemmExecutor<u8, i8, i32>;

pub(super) struct Linear {
    inputs: usize,
    outputs: usize,
    matrix: Matrix,
    bias: Option<Vec<f32>>,
}

enum Matrix {
    Floats(PackedBMatrix<f32>),
    /// With the scale of each output.
    Integers(PackedBMatrix<i8>, Vec<f32>),
}

impl Linear {
    /// `weights` has a row of `inputs` numbers for each output.
    pub fn new(
        mut weights: Vec<f32>,
        inputs: usize,
        bias: Option<Vec<f32>>,
        quantised: bool,
    ) -> Self {
        let outputs = weights.len() / inputs;
        let matrix = if quantised {
            let gemm = IntegerGemm::new();
            // Without VNNI, x86 adds two products in 16 bits, which 7-bit weights cannot overflow.
            let largest = if gemm.may_saturate() { 63.0 } else { 127.0 };
            let (integers, scales) = quantise::weights(&mut weights, inputs, largest);
            let view = NdTensorView::from_data([outputs, inputs], &integers[..]);
            Matrix::Integers(gemm.prepack_b(view.transposed()), scales)
        } else {
            let view = NdTensorView::from_data([outputs, inputs], &weights[..]);
            Matrix::Floats(GemmExecutor::<f32>::new().prepack_b(view.transposed()))
        };
        Self { inputs, outputs, matrix, bias }
    }

    /// The outputs of each row of `input`.
    pub fn apply(&self, input: Vec<f32>) -> Vec<f32> {
        let mut output = vec![0.0; input.len() / self.inputs * self.outputs];
        self.add_to(&mut output, input);
        output
    }

    /// Adds the outputs of each row of `input` to a row of `sums`.
    pub fn add_to(&self, sums: &mut [f32], mut input: Vec<f32>) {
        let shape = [input.len() / self.inputs, self.inputs];
        let outcome = match &self.matrix {
            Matrix::Floats(matrix) => {
                let input = GemmInputA::Unpacked(NdTensorView::from_data(shape, &input[..]));
                let options = GemmOptions { beta: 1.0, ..GemmOptions::default() };
                GemmExecutor::<f32>::new().gemm(sums, input, GemmInputB::Packed(matrix), options)
            }
            Matrix::Integers(matrix, output_scales) => {
                let (integers, row_scales) = quantise::inputs(&mut input, self.inputs);
                let input = GemmInputA::Unpacked(NdTensorView::from_data(shape, &integers[..]));
                let (zeros, mut products) = (vec![ZERO; shape[0]], vec![0; sums.len()]);
                let a_quant = Some(QuantParams { zero_point: &zeros });
                let options = GemmOptions { a_quant, ..GemmOptions::default() };
                IntegerGemm::new()
                    .gemm(&mut products, input, GemmInputB::Packed(matrix), options)
                    .map(|()| quantise::add_scaled(sums, &products, &row_scales, output_scales))
            }
        };
        outcome.expect("the shapes were checked when the network was loaded");
        if let Some(bias) = &self.bias {
            sums.chunks_exact_mut(self.outputs).for_each(|row| super::add(row, bias));
        }
    }
}
