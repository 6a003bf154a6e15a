"""The peers' model: all-MiniLM-L6-v2 on ONNX Runtime. Run this to download it."""

import sqlite3
from contextlib import closing
from typing import Any

import numpy as np
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

NAME = "Xenova/all-MiniLM-L6-v2"
DIMS = 384
TOKENS = 256
DESCRIPTION = f"{NAME} (fp32 ONNX, the first {TOKENS} tokens) through fastembed"

TextEmbedding.add_custom_model(NAME, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=NAME), dim=DIMS)


def tune(model: Any) -> Any:
    """Read as many tokens as sentence-transformers does, and pad no more than needed."""
    model.model.tokenizer.enable_truncation(TOKENS)
    model.model.tokenizer.enable_padding()
    return model


def load() -> Any:
    return tune(TextEmbedding(NAME))


def precomputed(model: Any, texts: list[str]) -> list[list[float]]:
    """Embed each text once for all the peers. Nothing that is timed uses this."""
    with closing(sqlite3.connect("vectors.db", timeout=60)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector)")
        known = dict(db.execute("SELECT text, vector FROM vectors"))
        missing = sorted(set(texts) - known.keys(), key=len)
        vectors = model.embed(missing, batch_size=8) if missing else []
        new = {text: vector.astype(np.float32).tobytes() for text, vector in zip(missing, vectors, strict=True)}
        with db:
            db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
    known |= new
    return [np.frombuffer(known[text], np.float32).tolist() for text in texts]


if __name__ == "__main__":
    load()
