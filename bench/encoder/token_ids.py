"""Write the token ids that Hugging Face's tokenizers library gives to test texts.

The texts are the 200 varied ones, and seeded random strings. It needs tokenizers<1, because
version 1 has no Tokenizer.encode. From the repository's root:

    python bench/encoder/token_ids.py MODEL_FOLDER /tmp/ids.json
    LOAM_TEST_BPE=MODEL_FOLDER LOAM_TEST_BPE_IDS=/tmp/ids.json go test ./internal/encoder/bpe
"""

import argparse
import json
import random
from pathlib import Path

from tokenizers import Tokenizer

FRAGMENTS = [
    *"aAzZ09 \t\r\n/'.,_-\x00\x1c\x85\xa0\u2028\u3000\u200d\u0301\u0323\u0338\u017fǅʰ中éİß²Ⅷ\u212b",
    *["'s", "'S", "'re", "'LL", "'d", "  ", " " * 30, "\r\n", "the", "The", "HTTP", "12345", "\u0301\u0323" * 20],
]
BLOCKS = [
    (0, 0x80),
    (0x80, 0x700),
    (0x300, 0x370),
    (0x900, 0x1200),
    (0x1E00, 0x3100),
    (0xAC00, 0xD800),
    (0xE000, 0x20000),
]


def random_text(rng: random.Random, added: list[str]) -> str:
    parts = []
    for _ in range(rng.randrange(1, 30)):
        kind = rng.random()
        if kind < 0.6:
            parts.append(rng.choice(FRAGMENTS))
        elif kind < 0.67:
            parts.append(rng.choice(added))
        else:
            block = rng.choice(BLOCKS)
            parts.extend(chr(rng.randrange(*block)) for _ in range(rng.randrange(1, 4)))
    return "".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder with a tokenizer.json")
    parser.add_argument("out", type=Path)
    parser.add_argument("--random", type=int, default=5000, help="how many random strings")
    args = parser.parse_args()

    path = args.model / "tokenizer.json"
    added = [token["content"] for token in json.loads(path.read_bytes())["added_tokens"]]
    texts = json.loads(Path("internal/encoder/wordpiece/testdata/texts.json").read_bytes())
    rng = random.Random(1)
    texts += [random_text(rng, added) for _ in range(args.random)]
    tokenizer = Tokenizer.from_file(str(path))
    cases = [{"text": text, "ids": list(tokenizer.encode(text).ids)} for text in texts]
    args.out.write_text(json.dumps(cases))


if __name__ == "__main__":
    main()
