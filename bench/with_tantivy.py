"""Tantivy, as a peer for recall by words. words.go runs this, with a corpus and a folder for the index.

Each line of input is the words of a question. Each line of output is the ten best texts, and the time that they took.
"""

import json
import sys
import time
from pathlib import Path

import tantivy


def build(corpus: Path, folder: Path) -> None:
    """Index the corpus into one segment, which is the quickest to search."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", stored=True, tokenizer_name="en_stem", index_option="freq")
    folder.mkdir()
    writer = tantivy.Index(schema.build(), path=str(folder)).writer(heap_size=2_000_000_000, num_threads=1)
    with corpus.open() as lines:
        for line in lines:
            writer.add_document(tantivy.Document(text=json.loads(line)["text"]))
    writer.commit()
    writer.wait_merging_threads()


def main() -> None:
    corpus, folder = Path(sys.argv[1]), Path(sys.argv[2])
    if not folder.exists():
        build(corpus, folder)
    index = tantivy.Index.open(str(folder))
    searcher = index.searcher()
    for words in sys.stdin:
        began = time.perf_counter_ns()
        # Counting the matches would keep Tantivy from skipping postings.
        hits = searcher.search(index.parse_query(words, ["text"]), 10, count=False).hits
        texts = [searcher.doc(address).get_first("text") for _, address in hits]
        took = time.perf_counter_ns() - began
        print(json.dumps({"time": took, "texts": texts}), flush=True)


if __name__ == "__main__":
    main()
