"""Write the vectors that sentence-transformers gives the test texts.

From the repository's root, with sentence-transformers installed:

    python bench/encoder/reference.py sentence-transformers/all-MiniLM-L6-v2 \
        embedding/local/testdata/all-MiniLM-L6-v2.int8

Each vector is scaled to fill signed bytes, which moves a cosine by about 1e-4.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a name or a folder")
    parser.add_argument("out", type=Path)
    parser.add_argument("--prefix", default="", help="'passage: ' for e5")
    parser.add_argument("--max-tokens", type=int, help="512 for ModernBERT, of which Loam reads no more")
    args = parser.parse_args()

    texts = json.loads(Path("internal/encoder/wordpiece/testdata/texts.json").read_bytes())
    model = SentenceTransformer(args.model, device="cpu").float()
    model.max_seq_length = args.max_tokens or model.max_seq_length
    vectors = model.encode([args.prefix + text for text in texts], batch_size=8)
    scaled = vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)
    args.out.write_bytes(np.rint(scaled).astype(np.int8).tobytes())


if __name__ == "__main__":
    main()
