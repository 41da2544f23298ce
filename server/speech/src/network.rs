//! Whisper's layers on candle. They keep the decoder's past, and tell where in the sound each token looked.

use candle_core::{Module, Result, Tensor};
use candle_nn::{Conv1d, Conv1dConfig, LayerNorm, Linear, VarBuilder, conv1d, layer_norm, linear, linear_no_bias, ops};
use serde::Deserialize;

use crate::mel::COLUMNS;

#[derive(Deserialize)]
pub struct Shape {
    pub num_mel_bins: usize,
    pub max_target_positions: usize,
    d_model: usize,
    encoder_layers: usize,
    decoder_layers: usize,
    decoder_attention_heads: usize,
    decoder_ffn_dim: usize,
    vocab_size: usize,
}

/// Keys and values, each by head.
type Memory = (Tensor, Tensor);

struct Attention {
    norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    out: Linear,
    heads: usize,
}

impl Attention {
    fn load(shape: &Shape, layer: &VarBuilder, name: &str) -> Result<Self> {
        let (width, weights) = (shape.d_model, layer.pp(name));
        Ok(Self {
            norm: layer_norm(width, 1e-5, layer.pp(format!("{name}_layer_norm")))?,
            query: linear(width, width, weights.pp("q_proj"))?,
            key: linear_no_bias(width, width, weights.pp("k_proj"))?,
            value: linear(width, width, weights.pp("v_proj"))?,
            out: linear(width, width, weights.pp("out_proj"))?,
            heads: shape.decoder_attention_heads,
        })
    }

    fn by_head(&self, rows: Tensor) -> Result<Tensor> {
        rows.reshape((rows.dim(0)?, self.heads, ()))?.transpose(0, 1)?.contiguous()
    }

    fn memorise(&self, rows: &Tensor) -> Result<Memory> {
        Ok((self.by_head(self.key.forward(rows)?)?, self.by_head(self.value.forward(rows)?)?))
    }

    /// The result, and the weights by head, row and place in the memory.
    fn attend(&self, normed: &Tensor, (keys, values): &Memory) -> Result<(Tensor, Tensor)> {
        let queries = self.by_head((self.query.forward(normed)? / (keys.dim(2)? as f64).sqrt())?)?;
        let weights = ops::softmax_last_dim(&queries.matmul(&keys.t()?)?)?;
        Ok((self.out.forward(&weights.matmul(values)?.transpose(0, 1)?.flatten_from(1)?)?, weights))
    }
}

struct Layer {
    own: Attention,
    norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

impl Layer {
    fn load(shape: &Shape, weights: &VarBuilder) -> Result<Self> {
        Ok(Self {
            own: Attention::load(shape, weights, "self_attn")?,
            norm: layer_norm(shape.d_model, 1e-5, weights.pp("final_layer_norm"))?,
            widen: linear(shape.d_model, shape.decoder_ffn_dim, weights.pp("fc1"))?,
            narrow: linear(shape.decoder_ffn_dim, shape.d_model, weights.pp("fc2"))?,
        })
    }

    fn mix(&self, rows: Tensor) -> Result<Tensor> {
        self.narrow.forward(&self.widen.forward(&self.norm.forward(&rows)?)?.gelu_erf()?)? + rows
    }
}

pub struct Network {
    convolutions: [Conv1d; 2],
    sound_places: Tensor,
    encoder: Vec<Layer>,
    encoder_norm: LayerNorm,
    tokens: Tensor,
    token_places: Tensor,
    decoder: Vec<(Layer, Attention)>,
    decoder_norm: LayerNorm,
}

/// The decoder's state for one piece of sound, by layer.
pub struct Decoding {
    sound: Vec<Memory>,
    past: Vec<Option<Memory>>,
    place: usize,
}

impl Network {
    pub fn load(shape: &Shape, weights: &VarBuilder) -> Result<Self> {
        let (width, encoder, decoder) = (shape.d_model, weights.pp("model.encoder"), weights.pp("model.decoder"));
        let convolution = |from, stride, name| {
            conv1d(from, width, 3, Conv1dConfig { padding: 1, stride, ..Default::default() }, encoder.pp(name))
        };
        let decoder_layer = |weights: VarBuilder| {
            Ok((Layer::load(shape, &weights)?, Attention::load(shape, &weights, "encoder_attn")?))
        };
        Ok(Self {
            convolutions: [convolution(shape.num_mel_bins, 1, "conv1")?, convolution(width, 2, "conv2")?],
            sound_places: encoder.get((COLUMNS / 2, width), "embed_positions.weight")?,
            encoder: (0..shape.encoder_layers)
                .map(|index| Layer::load(shape, &encoder.pp("layers").pp(index)))
                .collect::<Result<_>>()?,
            encoder_norm: layer_norm(width, 1e-5, encoder.pp("layer_norm"))?,
            tokens: decoder.get((shape.vocab_size, width), "embed_tokens.weight")?,
            token_places: decoder.get((shape.max_target_positions, width), "embed_positions.weight")?,
            decoder: (0..shape.decoder_layers)
                .map(|index| decoder_layer(decoder.pp("layers").pp(index)))
                .collect::<Result<_>>()?,
            decoder_norm: layer_norm(width, 1e-5, decoder.pp("layer_norm"))?,
        })
    }

    pub fn listen(&self, spectrogram: Tensor) -> Result<Decoding> {
        let convolved = self
            .convolutions
            .iter()
            .try_fold(spectrogram.unsqueeze(0)?, |sound, layer| layer.forward(&sound)?.gelu_erf())?;
        let mut rows = (convolved.squeeze(0)?.t()?.contiguous()? + &self.sound_places)?;
        for layer in &self.encoder {
            let normed = layer.own.norm.forward(&rows)?;
            rows = layer.mix((layer.own.attend(&normed, &layer.own.memorise(&normed)?)?.0 + rows)?)?;
        }
        let rows = self.encoder_norm.forward(&rows)?;
        let sound = self.decoder.iter().map(|(_, cross)| cross.memorise(&rows)).collect::<Result<_>>()?;
        Ok(Decoding { sound, past: vec![None; self.decoder.len()], place: 0 })
    }

    /// Feeds one token. Gives the scores of the next, and each layer's attention to the sound.
    pub fn step(&self, decoding: &mut Decoding, token: usize) -> Result<(Vec<f32>, Vec<Tensor>)> {
        let mut row = (self.tokens.narrow(0, token, 1)? + self.token_places.narrow(0, decoding.place, 1)?)?;
        decoding.place += 1;
        let mut looks = Vec::new();
        for (((layer, cross), sound), past) in self.decoder.iter().zip(&decoding.sound).zip(&mut decoding.past) {
            let normed = layer.own.norm.forward(&row)?;
            let (key, value) = layer.own.memorise(&normed)?;
            let memory = match past.take() {
                Some((keys, values)) => (Tensor::cat(&[keys, key], 1)?, Tensor::cat(&[values, value], 1)?),
                None => (key, value),
            };
            row = (layer.own.attend(&normed, past.insert(memory))?.0 + row)?;
            let (heard, look) = cross.attend(&cross.norm.forward(&row)?, sound)?;
            looks.push(look);
            row = layer.mix((heard + row)?)?;
        }
        Ok((self.tokens.matmul(&self.decoder_norm.forward(&row)?.t()?)?.flatten_all()?.to_vec1()?, looks))
    }
}
