//! llama.cpp's server on the very numbers of a converted SmolLM2.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use candle_core::Device;
use candle_core::quantized::QTensor;
use candle_core::quantized::ggml_file::qtensor_from_ggml;
use candle_core::quantized::gguf_file::{self, Value as Key};

use super::*;
use crate::chat::convert::Checkpoint;

const NAMES: [(&str, &str); 13] = [
    ("model.embed_tokens", "token_embd"),
    ("model.norm", "output_norm"),
    ("lm_head", "output"),
    ("model.layers", "blk"),
    ("input_layernorm", "attn_norm"),
    ("post_attention_layernorm", "ffn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

pub struct LlamaServer {
    process: Child,
    url: String,
    _weights: tempfile::NamedTempFile,
}

impl LlamaServer {
    /// `command` is the program, perhaps with options.
    pub async fn start(command: &str, checkpoint: &Checkpoint) -> Self {
        let mut weights = tempfile::NamedTempFile::new().unwrap();
        write_gguf(checkpoint, weights.as_file_mut());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let threads = rayon::current_num_threads();
        let line =
            format!("{command} --host 127.0.0.1 --port {port} -t {threads} -c 8192 -np 1 -m");
        let mut words = line.split_whitespace();
        let mut program = Command::new(words.next().unwrap());
        let process =
            program.args(words).arg(weights.path()).stderr(Stdio::null()).spawn().unwrap();
        let mut server =
            Self { process, url: format!("http://127.0.0.1:{port}"), _weights: weights };
        while !reqwest::get(format!("{}/health", server.url))
            .await
            .is_ok_and(|it| it.status().is_success())
        {
            assert_eq!(server.process.try_wait().unwrap(), None, "{line}");
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        server
    }

    /// Has it write `text` after `prompt`, or with none whatever it likes.
    pub async fn complete(&self, prompt: &[u32], text: Option<&str>, most: usize) -> Value {
        let grammar = text.map(|text| format!("root ::= {}", json!(text))).unwrap_or_default();
        let body = json!({"prompt": prompt, "grammar": grammar, "temperature": 0, "n_predict": most, "cache_prompt": true});
        let post = reqwest::Client::new().post(format!("{}/completion", self.url));
        let reply = post.body(body.to_string()).send().await.unwrap().error_for_status().unwrap();
        serde_json::from_slice(&reply.bytes().await.unwrap()).unwrap()
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn write_gguf(checkpoint: &Checkpoint, file: &mut fs::File) {
    let config = Config::parse(&checkpoint.config_json).unwrap();
    let [published, tokenizer]: [Value; 2] = [&checkpoint.config_json, &checkpoint.tokenizer_json]
        .map(|it| serde_json::from_str(it).unwrap());
    let text = |it: &str| Key::String(it.into());
    let count = |name: &str| Key::U32(published[name].as_u64().unwrap() as u32);
    let mut tokens = Vec::from_iter(tokenizer["model"]["vocab"].as_object().unwrap());
    tokens.sort_by_key(|(_, id)| id.as_u64());
    let is_added =
        |id: &Value| tokenizer["added_tokens"].as_array().unwrap().iter().any(|it| it["id"] == *id);
    let merges = tokenizer["model"]["merges"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(it.as_str().unwrap()));
    let keys = [
        ("general.architecture", text("llama")),
        ("llama.block_count", count("num_hidden_layers")),
        ("llama.context_length", count("max_position_embeddings")),
        ("llama.embedding_length", count("hidden_size")),
        ("llama.feed_forward_length", count("intermediate_size")),
        ("llama.attention.head_count", count("num_attention_heads")),
        ("llama.attention.head_count_kv", count("num_key_value_heads")),
        ("llama.attention.layer_norm_rms_epsilon", Key::F32(config.norm_epsilon)),
        ("llama.rope.freq_base", Key::F32(config.rope_base)),
        ("tokenizer.ggml.model", text("gpt2")),
        ("tokenizer.ggml.pre", text("smollm")),
        (
            "tokenizer.ggml.tokens",
            Key::Array(tokens.iter().map(|(token, _)| text(token)).collect()),
        ),
        (
            "tokenizer.ggml.token_type",
            Key::Array(
                tokens.iter().map(|(_, id)| Key::I32(if is_added(id) { 3 } else { 1 })).collect(),
            ),
        ),
        ("tokenizer.ggml.merges", Key::Array(merges.collect())),
        ("tokenizer.ggml.bos_token_id", count("bos_token_id")),
        ("tokenizer.ggml.eos_token_id", count("eos_token_id")),
    ];
    let renamed = |(name, tensor): (&String, &QTensor)| {
        let name =
            NAMES.iter().fold(name.clone(), |name, (ours, theirs)| name.replace(ours, theirs));
        let is_rotated = name.contains("attn_q") || name.contains("attn_k");
        (name, interleaved(tensor, if is_rotated { config.head_width } else { 1 }))
    };
    let tensors = Vec::from_iter(checkpoint.tensors.iter().map(renamed));
    let tensors = Vec::from_iter(tensors.iter().map(|(name, tensor)| (&**name, tensor)));
    gguf_file::write(file, &keys.each_ref().map(|(name, key)| (*name, key)), &tensors).unwrap();
}

/// llama.cpp rotates neighbouring rows of a head, where the published weights pair its two halves.
fn interleaved(tensor: &QTensor, head: usize) -> QTensor {
    let (data, shape) = (tensor.data().unwrap(), tensor.shape().dims().to_vec());
    let rows = Vec::from_iter(data.chunks(data.len() / shape[0]));
    let source = |row: usize| row / head * head + row % head / 2 + row % 2 * (head / 2);
    let data = Vec::from_iter((0..rows.len()).map(|row| rows[source(row)])).concat();
    qtensor_from_ggml(tensor.dtype(), &data, shape, &Device::Cpu).unwrap()
}
