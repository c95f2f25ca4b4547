"""Writes a seeded checkpoint in Laya's layout. Its answers mean nothing; it tests arithmetic and speed.

    python scripts/laya_stand_in.py tiny|base FOLDER

`tiny` is two random layers. `base` is ModernBERT-base under a random head. Needs numpy,
safetensors and huggingface_hub.
"""

import json
import shutil
import sys
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

ENCODER = "answerdotai/ModernBERT-base"
HEAD_LAYERS = 2
SETTINGS = {
    "encoder": ENCODER,
    "head_layers": HEAD_LAYERS,
    "max_len": 512,
    "head_max_len": 192,
    "act_costs": {"escalate": 0.5},
    "temperature": [1.6, 1.25, 2.0],
    "temperature_by_options": {"choice:3-5": 1.75, "choice:11+": 0.1, "score:3-5": 0.8},
}
TINY = {
    "num_hidden_layers": 2,
    "hidden_size": 128,
    "num_attention_heads": 2,
    "intermediate_size": 192,
}

Shapes = dict[str, tuple[int, ...]]


def encoder_shapes(config: dict[str, Any]) -> Shapes:
    width, inner = config["hidden_size"], config["intermediate_size"]
    shapes: Shapes = {
        "embeddings.tok_embeddings": (config["vocab_size"], width),
        "embeddings.norm": (width,),
        "final_norm": (width,),
    }
    for layer in range(config["num_hidden_layers"]):
        parts: Shapes = {
            "attn_norm": (width,),
            "attn.Wqkv": (3 * width, width),
            "attn.Wo": (width, width),
            "mlp_norm": (width,),
            "mlp.Wi": (2 * inner, width),
            "mlp.Wo": (width, inner),
        }
        shapes |= {f"layers.{layer}.{name}": it for name, it in parts.items()}
    del shapes["layers.0.attn_norm"]
    return {f"encoder.{name}.weight": it for name, it in shapes.items()}


def head_shapes(width: int) -> Shapes:
    biased: Shapes = {
        "scorer.0.": (width,),
        "scorer.1.": (width, width),
        "scorer.3.": (1, width),
        "act_head.0.": (256, width + 4),
        "act_head.2.": (2, 256),
    }
    for layer in range(HEAD_LAYERS):
        parts: Shapes = {
            "norm1.": (width,),
            "self_attn.in_proj_": (3 * width, width),
            "self_attn.out_proj.": (width, width),
            "norm2.": (width,),
            "linear1.": (4 * width, width),
            "linear2.": (width, 4 * width),
        }
        biased |= {f"head.layers.{layer}.{name}": it for name, it in parts.items()}
    shapes: Shapes = {"type_emb.weight": (3, width), "temperature": (3,)}
    for prefix, shape in biased.items():
        shapes |= {f"{prefix}weight": shape, f"{prefix}bias": shape[:1]}
    return shapes


def seeded(name: str, shape: tuple[int, ...]) -> Any:
    """Large enough that a fault in any part moves the answers."""
    generator = np.random.default_rng([0, zlib.crc32(name.encode())])
    numbers = generator.standard_normal(shape, dtype=np.float32)
    if "tok_embeddings" in name:
        return numbers
    if len(shape) == 1:
        return numbers * 0.1 + (not name.endswith("bias"))
    gain = 1.5 if "Wqkv" in name else 4.0 if name == "scorer.3.weight" else 1.0
    return numbers * gain / shape[1] ** 0.5


def write(size: str, folder: Path) -> None:
    config = json.loads(Path(hf_hub_download(ENCODER, "config.json")).read_text())
    config |= {"tiny": TINY, "base": {}}[size]
    shapes = encoder_shapes(config)
    if size == "base":
        trained = load_file(hf_hub_download(ENCODER, "model.safetensors"))
        tensors = {
            name: trained[name.replace("encoder", "model", 1)] for name in shapes
        }
    else:
        tensors = {name: seeded(name, shape) for name, shape in shapes.items()}
    for name, shape in head_shapes(config["hidden_size"]).items():
        tensors[name] = seeded(name, shape)

    for part in ["encoder", "tokenizer"]:
        (folder / part).mkdir(parents=True, exist_ok=True)
    for name in ["tokenizer.json", "tokenizer_config.json"]:
        shutil.copyfile(hf_hub_download(ENCODER, name), folder / "tokenizer" / name)
    (folder / "encoder/config.json").write_text(json.dumps(config))
    (folder / "rl_agent_config.json").write_text(json.dumps(SETTINGS))
    halves = {name: it.astype(np.float16) for name, it in tensors.items()}
    save_file(halves, folder / "model.safetensors")


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]))
