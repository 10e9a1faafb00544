"""A stand-in for a sentence encoder, in which texts are near if they share words or the synonyms listed here."""

import re

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from ..tiny import ROOT

THESAURUS, INDEXED = ROOT / "examples/thesaurus.ttl", ROOT / "examples/indexed.jsonl"
URI = "https://example.org/subjects/"
_SYNONYMS = [("gambling", "betting", "glücksspiel"), ("whales", "cetaceans")]
_OTHERS = "organs organization community communism law diabetes mellitus type aids lemon cake butter online sports"


def save_sentence_encoder(folder):
    text = f"{THESAURUS.read_text()} {INDEXED.read_text()} {_OTHERS}".lower()
    words = sorted({*re.findall(r"[a-z]{3,}", text), *(word for group in _SYNONYMS for word in group)} - {"the", "and"})
    ids = {piece: number for number, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    BertTokenizer(vocab=ids, strip_accents=False).save_pretrained(folder)
    torch.manual_seed(0)
    model = BertModel(BertConfig(vocab_size=len(ids), hidden_size=96, num_hidden_layers=0, num_attention_heads=1))
    for table in (model.embeddings.position_embeddings, model.embeddings.token_type_embeddings):
        table.weight.data.zero_()
    vectors = model.embeddings.word_embeddings.weight.data
    vectors[:5] = 0
    for first, *others in _SYNONYMS:
        vectors[[ids[word] for word in others]] = vectors[ids[first]].clone()
    model.save_pretrained(folder)
    return str(folder)
