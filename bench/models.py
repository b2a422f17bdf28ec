"""Times check_model on five well-known models in bf16, and lists what it leaves uncovered.

Usage: python bench/models.py [NAME..]. It needs transformers and timm, and downloads four of the models.
"""

import sys
import time

import timm
import torch
import transformers

import conform

TOKENS = torch.arange(16)[None] * 97


def pretrained(kind, name):
    return getattr(transformers, kind).from_pretrained(name)


def small_llama():
    sizes = {"hidden_size": 256, "intermediate_size": 688, "num_attention_heads": 8, "num_key_value_heads": 2}
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(num_hidden_layers=2, **sizes))


MODELS = {
    "distilgpt2": lambda: (pretrained("AutoModelForCausalLM", "distilbert/distilgpt2"), [TOKENS], {}),
    "t5-small": lambda: (
        pretrained("AutoModelForSeq2SeqLM", "google-t5/t5-small"),
        [TOKENS],
        {"decoder_input_ids": TOKENS[:, :8]},
    ),
    "resnet18": lambda: (
        timm.create_model("resnet18.a1_in1k", pretrained=True),
        [torch.randn(1, 3, 224, 224).bfloat16()],
        {},
    ),
    "whisper-tiny": lambda: (
        pretrained("AutoModelForSpeechSeq2Seq", "openai/whisper-tiny"),
        [torch.randn(1, 80, 3000).bfloat16()],
        {"decoder_input_ids": TOKENS[:, :8]},
    ),
    "llama": lambda: (small_llama(), [TOKENS], {}),
}

for name in sys.argv[1:] or MODELS:
    model, inputs, keywords = MODELS[name]()
    began = time.monotonic()
    result = conform.check_model(model.bfloat16().eval(), *inputs, quick=True, **keywords)
    print(
        f"{name}: {time.monotonic() - began:.0f} s, {len(result.subjects)} subjects,",
        f"{len(result.covered)} covered, uncovered {result.reasons}, failing {list(result.failing)}",
        flush=True,
    )
