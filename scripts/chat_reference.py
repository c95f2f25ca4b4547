"""Writes the logits that transformers gives, for the tests of Biseo's chat decoder.

    python scripts/chat_reference.py tiny
        Rewrites the fixtures: a Llama and a Qwen3 with small random weights.
    python scripts/chat_reference.py real REPO_OR_FOLDER OUTPUT.safetensors
        Writes a real model's logits, for the test that reads BISEO_CHAT_REFERENCE.

Needs torch and transformers.
"""

import argparse
import shutil
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    LlamaConfig,
    PretrainedConfig,
    Qwen3Config,
)

FIXTURES = Path(__file__).parent.parent / "crates/biseo-local/tests/fixtures/chat"
TURN_MARKERS = ["<|im_start|>", "<|im_end|>"]
QWEN_MARKERS = [
    f"<{slash}{name}>"
    for name in ["tool_call", "tool_response", "think"]
    for slash in ["", "/"]
]
MERGES = [('"', ","), ('"', ":"), ("{", '"'), ("}", "}"), (">", "["), ("e", "r")]
# A few more rows than tokens, as in the real Qwen3.
VOCABULARY = 272
REAL_CONVERSATION = [
    {"role": "user", "content": "How should I plan a week with many meetings?"},
    {
        "role": "assistant",
        "content": "Start by writing every meeting in one calendar, so that you can "
        "see where the free time is. Put meetings on the same subject next to each "
        "other, and keep at least one morning free for work that needs your full "
        "attention. Leave ten minutes between meetings to take notes and to prepare "
        "for the next one. On Friday afternoon, look back at the week and decide "
        "which of the meetings could have been an email.",
    },
]


def byte_tokenizer(is_qwen: bool) -> Tokenizer:
    """SmolLM2 has its markers in the vocabulary. Qwen3 adds them, some as plain."""
    pieces = [] if is_qwen else list(TURN_MARKERS)
    pieces += sorted(pre_tokenizers.ByteLevel.alphabet())
    pieces += [left + right for left, right in MERGES]
    ids = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.BPE(ids, MERGES))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(TURN_MARKERS)
    if is_qwen:
        tokenizer.normalizer = normalizers.NFC()
        tokenizer.add_tokens(QWEN_MARKERS)
    return tokenizer


def write_logits(model_name: str, tokens: torch.Tensor, output: Path) -> None:
    model = AutoModelForCausalLM.from_pretrained(model_name, dtype=torch.float32)
    with torch.no_grad():
        logits = model(tokens[None]).logits[0]
    save_file({"tokens": tokens, "logits": logits.contiguous()}, output)


def write_tiny(config: PretrainedConfig, dtype: torch.dtype, shard_size: str) -> None:
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config)
    # Norms start as all ones, which would hide a norm that is in the wrong place.
    for weight in model.parameters():
        is_norm = weight.dim() == 1
        torch.nn.init.normal_(weight, mean=float(is_norm), std=0.2)
    folder = FIXTURES / config.model_type
    shutil.rmtree(folder, ignore_errors=True)
    model.to(dtype).save_pretrained(folder, max_shard_size=shard_size)
    (folder / "generation_config.json").unlink()
    tokenizer = byte_tokenizer(config.model_type == "qwen3")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    tokens = torch.randint(VOCABULARY, (24,))
    write_logits(str(folder), tokens, folder.with_suffix(".logits.safetensors"))


def write_fixtures() -> None:
    shared = {
        "vocab_size": VOCABULARY,
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 2048,
    }
    llama = LlamaConfig.from_dict(
        shared
        | {
            "intermediate_size": 48,
            "rms_norm_eps": 1e-5,
            "rope_theta": 130_000.0,
            "tie_word_embeddings": True,
        }
    )
    qwen = Qwen3Config.from_dict(
        shared
        | {
            "intermediate_size": 64,
            "head_dim": 16,
            "rope_theta": 1_000_000.0,
            "tie_word_embeddings": False,
        }
    )
    write_tiny(llama, torch.float16, shard_size="1GB")
    write_tiny(qwen, torch.bfloat16, shard_size="60KB")


def write_real(model_name: str, output: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    tokens = tokenizer.apply_chat_template(REAL_CONVERSATION, return_dict=False)
    write_logits(model_name, torch.tensor(tokens), output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("tiny")
    real = commands.add_parser("real")
    real.add_argument("model")
    real.add_argument("output", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "tiny":
        write_fixtures()
    else:
        write_real(arguments.model, arguments.output)


if __name__ == "__main__":
    main()
