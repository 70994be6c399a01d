"""The peer of speed.py: what a user would write with transformers alone.

python benchmarks/speed_peer.py PAIRS.json LABELS.json
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
BATCH = 16


@torch.inference_mode()
def judge(pairs: list[list[str]]) -> list[str]:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(MODEL, dtype=torch.float32).eval()
    order = sorted(range(len(pairs)), key=lambda i: len(tokenizer(*pairs[i])["input_ids"]))
    labels = [""] * len(pairs)
    for at in range(0, len(order), BATCH):
        batch = order[at : at + BATCH]
        inputs = tokenizer(
            [pairs[i][0] for i in batch], [pairs[i][1] for i in batch], padding=True, return_tensors="pt"
        )
        for i, label in zip(batch, model(**inputs).logits.argmax(-1).tolist(), strict=True):
            labels[i] = model.config.id2label[label]
    return labels


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(judge(json.loads(Path(sys.argv[1]).read_text()))))
