//! Whisper's layers. They keep the decoder's past, and tell where in the sound each token looked.

use ndarray::{ArrayView2, Axis};
use serde::Deserialize;

use crate::{
    Error, Result,
    mel::COLUMNS,
    ops::{Linear, Loaded, Matrix, Norm, Tensors, blend, dots, gelu, share, softmax, unfold},
};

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

/// Each head's keys and values, with a row for each place.
type Memory = Vec<(Matrix, Matrix)>;
/// Each head's attention to the places of a memory.
type Looks = Vec<Vec<f32>>;

struct Attention {
    norm: Norm,
    query: Linear,
    key: Matrix,
    value: Linear,
    out: Linear,
    heads: usize,
    head_width: usize,
}

impl Attention {
    fn load(shape: &Shape, layer: &Tensors, name: &str) -> Loaded<Self> {
        let (width, heads, tensors) = (shape.d_model, shape.decoder_attention_heads, layer.under(name));
        if width == 0 || !width.is_multiple_of(heads) {
            return Err(format!("{heads} heads cannot share a width of {width}").into());
        }
        Ok(Self {
            norm: Norm::load(&layer.under(format!("{name}_layer_norm")), width)?,
            query: Linear::load(&tensors.under("q_proj"), width, width)?,
            key: tensors.get("k_proj.weight", (width, width))?,
            value: Linear::load(&tensors.under("v_proj"), width, width)?,
            out: Linear::load(&tensors.under("out_proj"), width, width)?,
            heads,
            head_width: width / heads,
        })
    }

    fn of_head<'a>(&self, rows: &'a Matrix, head: usize) -> ArrayView2<'a, f32> {
        rows.slice_axis(Axis(1), (head * self.head_width..(head + 1) * self.head_width).into())
    }

    /// Adds `rows` to the end of `memory`, which grows in place.
    fn memorise(&self, rows: &Matrix, mut memory: Memory) -> Memory {
        let (keys, values) = (dots(rows.view(), &self.key), self.value.apply(rows));
        memory.resize(self.heads, (Matrix::zeros((0, self.head_width)), Matrix::zeros((0, self.head_width))));
        for (head, (old_keys, old_values)) in memory.iter_mut().enumerate() {
            for (old, new) in [(old_keys, &keys), (old_values, &values)] {
                old.append(Axis(0), self.of_head(new, head)).expect("both are as wide as a head");
            }
        }
        memory
    }

    /// The result, and where its first row looked.
    fn attend(&self, normed: &Matrix, memory: &Memory) -> (Matrix, Looks) {
        let queries = self.query.apply(normed) / (self.head_width as f32).sqrt();
        let (mut heard, mut looks) = (Matrix::zeros(queries.dim()), vec![Vec::new(); self.heads]);
        let mut heads: Vec<_> = heard.axis_chunks_iter_mut(Axis(1), self.head_width).zip(&mut looks).collect();
        share(&mut heads, queries.len() * memory[0].0.nrows(), |head, (heard, look)| {
            let (keys, values) = &memory[head];
            let weights = softmax(dots(self.of_head(&queries, head), keys));
            heard.assign(&blend(&weights, values));
            **look = weights.row(0).to_vec();
        });
        (self.out.apply(&heard), looks)
    }
}

struct Layer {
    own: Attention,
    norm: Norm,
    widen: Linear,
    narrow: Linear,
}

impl Layer {
    fn load(shape: &Shape, tensors: &Tensors) -> Loaded<Self> {
        Ok(Self {
            own: Attention::load(shape, tensors, "self_attn")?,
            norm: Norm::load(&tensors.under("final_layer_norm"), shape.d_model)?,
            widen: Linear::load(&tensors.under("fc1"), shape.d_model, shape.decoder_ffn_dim)?,
            narrow: Linear::load(&tensors.under("fc2"), shape.decoder_ffn_dim, shape.d_model)?,
        })
    }

    /// Lets `rows` attend to their `past` and to themselves, and adds them to it.
    fn reflect(&self, rows: Matrix, past: &mut Memory) -> Matrix {
        let normed = self.own.norm.apply(&rows);
        *past = self.own.memorise(&normed, std::mem::take(past));
        rows + self.own.attend(&normed, past).0
    }

    fn mix(&self, rows: Matrix) -> Matrix {
        self.narrow.apply(&gelu(self.widen.apply(&self.norm.apply(&rows)))) + rows
    }
}

pub struct Network {
    convolutions: [Linear; 2],
    sound_places: Matrix,
    encoder: Vec<Layer>,
    encoder_norm: Norm,
    tokens: Matrix,
    token_places: Matrix,
    decoder: Vec<(Layer, Attention)>,
    decoder_norm: Norm,
}

/// The decoder's state for one piece of sound, by layer.
pub struct Decoding {
    sound: Vec<Memory>,
    past: Vec<Memory>,
    place: usize,
}

impl Decoding {
    /// Forgets the tokens so far, and keeps the sound.
    pub fn rewind(&mut self) {
        self.past.fill(Memory::new());
        self.place = 0;
    }
}

impl Network {
    pub fn load(shape: &Shape, tensors: &Tensors) -> Loaded<Self> {
        let (width, encoder, decoder) = (shape.d_model, tensors.under("model.encoder"), tensors.under("model.decoder"));
        let convolution = |from, name| Linear::convolution(&encoder.under(name), from, width);
        let decoder_layer =
            |tensors: Tensors| Ok((Layer::load(shape, &tensors)?, Attention::load(shape, &tensors, "encoder_attn")?));
        Ok(Self {
            convolutions: [convolution(shape.num_mel_bins, "conv1")?, convolution(width, "conv2")?],
            sound_places: encoder.get("embed_positions.weight", (COLUMNS / 2, width))?,
            encoder: (0..shape.encoder_layers)
                .map(|index| Layer::load(shape, &encoder.under("layers").under(index)))
                .collect::<Loaded<_>>()?,
            encoder_norm: Norm::load(&encoder.under("layer_norm"), width)?,
            tokens: decoder.get("embed_tokens.weight", (shape.vocab_size, width))?,
            token_places: decoder.get("embed_positions.weight", (shape.max_target_positions, width))?,
            decoder: (0..shape.decoder_layers)
                .map(|index| decoder_layer(decoder.under("layers").under(index)))
                .collect::<Loaded<_>>()?,
            decoder_norm: Norm::load(&decoder.under("layer_norm"), width)?,
        })
    }

    /// `spectrogram` has a row of `COLUMNS` values for each of the model's bands.
    pub fn listen(&self, spectrogram: &[f32]) -> Decoding {
        let sound = ndarray::aview2(spectrogram.as_chunks::<COLUMNS>().0);
        let rows = gelu(self.convolutions[0].apply(&unfold(sound.t(), 1)));
        let rows = gelu(self.convolutions[1].apply(&unfold(rows.view(), 2))) + &self.sound_places;
        let rows = self.encoder.iter().fold(rows, |rows, layer| layer.mix(layer.reflect(rows, &mut Memory::new())));
        let rows = self.encoder_norm.apply(&rows);
        let sound = self.decoder.iter().map(|(_, cross)| cross.memorise(&rows, Memory::new())).collect();
        Decoding { sound, past: vec![Memory::new(); self.decoder.len()], place: 0 }
    }

    /// Feeds one token. Gives the scores of the next, and each layer's attention to the sound.
    pub fn step(&self, decoding: &mut Decoding, token: usize) -> Result<(Vec<f32>, Vec<Looks>)> {
        let (row, looks) = self.feed(decoding, token)?;
        Ok((dots(self.decoder_norm.apply(&row).view(), &self.tokens).row(0).to_vec(), looks))
    }

    /// As `step`, without the scores, which are half of its work.
    pub fn feed(&self, decoding: &mut Decoding, token: usize) -> Result<(Matrix, Vec<Looks>)> {
        let place = decoding.place;
        if token >= self.tokens.nrows() || place >= self.token_places.nrows() {
            return Err(Error::Token { token, place });
        }
        let mut row = (&self.tokens.row(token) + &self.token_places.row(place)).insert_axis(Axis(0));
        decoding.place += 1;
        let mut looks = Vec::new();
        for (((layer, cross), sound), past) in self.decoder.iter().zip(&decoding.sound).zip(&mut decoding.past) {
            row = layer.reflect(row, past);
            let (heard, look) = cross.attend(&cross.norm.apply(&row), sound);
            looks.push(look);
            row = layer.mix(heard + row);
        }
        Ok((row, looks))
    }
}
