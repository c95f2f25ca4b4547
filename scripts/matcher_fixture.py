"""Write what transformers computes, for the tests of the matcher's encoder.

It makes a tiny BERT with random weights, and records its states and those of the
default encoder. Run it from the repository's root, with torch and transformers:

    python scripts/matcher_fixture.py [FOLDER_OF_THE_DEFAULT_ENCODER]
"""

import json
import random
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FIXTURES = Path("crates/biseo-local/tests/fixtures/matcher")
TEXTS = ["모레 지영이랑 면접", "Move the review", "모레 면접 지영이랑", "ｔｈｅ  ☃ 뷁"]
KEPT_DIMENSIONS = 8


def tiny_tokenizer() -> Tokenizer:
    rng = random.Random(1)
    pieces = [*"▁abcdefghijklmnopqrstuvwxyzM모레지영이랑면접"]
    pieces += ["▁the", "▁re", "view", "vi", "ew", "▁모레", "이랑", "영이", "▁지"]
    vocab = [("<s>", 0.0), ("</s>", 0.0), ("<unk>", 0.0)]
    vocab += [(piece, -round(rng.uniform(3, 9), 2)) for piece in pieces]
    tokenizer = Tokenizer(models.Unigram(vocab, unk_id=2))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    return tokenizer


def tiny_model(vocab_size: int) -> BertModel:
    torch.manual_seed(1)
    config = BertConfig(
        vocab_size=vocab_size,
        hidden_size=8,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=64,
    )
    model = BertModel(config, add_pooling_layer=False)
    # Fresh biases are zero and fresh norms one, which would hide a mistake in them.
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model


def record(model: BertModel, tokenizer: Tokenizer, path: Path) -> None:
    """Write the first dimensions of each token's states and of the sentence's mean."""

    def kept(vector: torch.Tensor) -> list[float]:
        return [round(value, 5) for value in vector[:KEPT_DIMENSIONS].tolist()]

    lines = []
    for text in TEXTS:
        ids = torch.tensor([tokenizer.encode(text).ids])
        with torch.no_grad():
            states = model.eval()(ids, output_hidden_states=True).hidden_states
        third = model.config.num_hidden_layers // 3
        case = {
            "text": text,
            "first_third": [kept(token) for token in states[third][0]],
            "second_third": [kept(token) for token in states[2 * third][0]],
            "sentence": kept(states[-1][0].mean(0)),
        }
        lines.append(json.dumps(case, ensure_ascii=False) + "\n")
    path.write_text("".join(lines), encoding="utf-8")


def main() -> None:
    tokenizer = tiny_tokenizer()
    model = tiny_model(tokenizer.get_vocab_size())
    model.save_pretrained(FIXTURES / "tiny-bert")
    tokenizer.save(str(FIXTURES / "tiny-bert" / "tokenizer.json"), pretty=False)
    record(model, tokenizer, FIXTURES / "tiny-bert.jsonl")

    if len(sys.argv) > 1:
        source = sys.argv[1]
        tokenizer = Tokenizer.from_file(f"{source}/tokenizer.json")
    else:
        source = DEFAULT_ENCODER
        tokenizer = Tokenizer.from_pretrained(source)
    model = BertModel.from_pretrained(source)
    record(model, tokenizer, FIXTURES / "default-encoder.jsonl")


if __name__ == "__main__":
    main()
