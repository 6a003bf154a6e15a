"""Time ONNX Runtime or PyTorch for the encoder benchmark.

Usage: peer.py MODEL_FOLDER THREADS [MODEL_ONNX]

Without an ONNX file, PyTorch runs the model in fp32. Each line of input is a JSON array
of texts. They are tokenised, encoded and pooled, and the seconds that took are printed.
"""

import itertools
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

# How many texts, sorted by length, go into one call. Larger calls waste work on padding, and
# which is faster depends on the model. Rounds take turns, and the benchmark keeps the best.
CALL_SIZES = (1, 4)

# An Encoder turns token ids and their mask into a state for each token.
Encoder = Callable[[np.ndarray, np.ndarray], np.ndarray]


def onnx_runtime(file: str, threads: int) -> Encoder:
    import onnxruntime as ort

    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    session = ort.InferenceSession(file, options, ["CPUExecutionProvider"])
    names = [wanted.name for wanted in session.get_inputs()]

    def encode(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        return session.run(None, {name: inputs[name] for name in names})[0]

    return encode


def pytorch(folder: Path, threads: int) -> Encoder:
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    torch.set_num_threads(threads)
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)

    @torch.inference_mode()
    def encode(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return model(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))[0].numpy()

    return encode


def embed(encode: Encoder, tokenizer: Tokenizer, first_token: bool, texts: list[str], size: int) -> None:
    rows = sorted((tokenizer.encode(text).ids for text in texts), key=len)
    for start in range(0, len(rows), size):
        batch = rows[start : start + size]
        ids = np.zeros((len(batch), len(batch[-1])), np.int64)
        mask = np.zeros_like(ids)
        for i, row in enumerate(batch):
            ids[i, : len(row)] = row
            mask[i, : len(row)] = 1
        states = encode(ids, mask)
        vectors = states[:, :1] if first_token else mask[:, None, :].astype(np.float32) @ states
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)


def main() -> None:
    folder, threads = Path(sys.argv[1]), int(sys.argv[2])
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    first_token = json.loads((folder / "1_Pooling/config.json").read_bytes())["pooling_mode_cls_token"]
    encode = onnx_runtime(sys.argv[3], threads) if len(sys.argv) > 3 else pytorch(folder, threads)
    sizes = itertools.cycle(CALL_SIZES)
    for line in sys.stdin:
        texts = json.loads(line)
        size = next(sizes) if len(texts) > 1 else 1
        start = time.perf_counter()
        embed(encode, tokenizer, first_token, texts, size)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
