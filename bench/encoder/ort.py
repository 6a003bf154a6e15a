"""Time ONNX Runtime for the encoder benchmark.

Usage: ort.py TOKENIZER_JSON MODEL_ONNX THREADS

Each line of input is a JSON array of texts. They are tokenised, encoded and pooled,
and the seconds that took are printed.
"""

import json
import sys
import time

import numpy as np
import onnxruntime as ort
from tokenizers import Tokenizer

# Texts are sorted by length and batched in eights, so that little is spent on padding.
BATCH = 8


def embed(session: ort.InferenceSession, tokenizer: Tokenizer, texts: list[str]) -> None:
    rows = sorted((tokenizer.encode(text).ids for text in texts), key=len)
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        ids = np.zeros((len(batch), len(batch[-1])), np.int64)
        for i, row in enumerate(batch):
            ids[i, : len(row)] = row
        mask = (ids != 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        sums = mask[:, None, :].astype(np.float32) @ session.run(None, inputs)[0]
        sums /= np.linalg.norm(sums, axis=2, keepdims=True)


def main() -> None:
    tokenizer = Tokenizer.from_file(sys.argv[1])
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = ort.SessionOptions()
    options.intra_op_num_threads = int(sys.argv[3])
    session = ort.InferenceSession(sys.argv[2], options, ["CPUExecutionProvider"])
    for line in sys.stdin:
        texts = json.loads(line)
        start = time.perf_counter()
        embed(session, tokenizer, texts)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
