"""mem0, in its best-ranking local configuration and in a lighter one."""

import hashlib
import uuid
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mem0
import minilm
from data import Memory, spoken
from fastembed import SparseTextEmbedding
from mem0.utils.lemmatization import lemmatize_for_bm25
from systems import K, Store

HYBRID = (
    "Embedded Qdrant. Hybrid search is active: BM25 over spaCy's en_core_web_sm lemmas,"
    " with spaCy's stop words in place of the list that fastembed would download."
    " Entity boosts have nothing to act on, as infer=False links no entities."
    " A Qdrant server is not measured."
)
DENSE = "FAISS, without spaCy. Vectors only: mem0 has no keyword search on FAISS."


class Adapter(Store):
    def __init__(self, name: str, folder: Path, scope: str) -> None:
        self.scope, self.hybrid = scope, name == "mem0"
        store: dict[str, Any] = {
            "path": str(folder / "vectors"),
            "embedding_model_dims": minilm.DIMS,
        }
        if not self.hybrid:
            store["distance_strategy"] = "cosine"
        provider = "qdrant" if self.hybrid else "faiss"
        self.memory = mem0.Memory.from_config(
            {
                "vector_store": {"provider": provider, "config": store},
                "embedder": {"provider": "fastembed", "config": {"model": minilm.NAME}},
                # A client is always built, but infer=False never calls it.
                "llm": {"provider": "openai", "config": {"api_key": "unused"}},
                "history_db_path": str(folder / "history.db"),
            }
        )
        self.model = minilm.tune(self.memory.embedding_model.dense_model)
        if self.hybrid:
            from spacy.lang.en.stop_words import STOP_WORDS

            # BM25 has no weights: its download is only lists of stop words.
            self.memory.vector_store._bm25_encoder = SparseTextEmbedding(
                "Qdrant/bm25", specific_model_path=str(folder), stopwords=STOP_WORDS
            )
        self.version = version("mem0ai")
        self.configuration = (
            f"In process; infer=False, threshold=0, a user_id for each scope;"
            f" {minilm.DESCRIPTION}. {HYBRID if self.hybrid else DENSE} Untimed writes"
            " are batch inserts into its vector store, with precomputed vectors and"
            " the payload that add() makes."
        )

    def add(self, memory: Memory) -> None:
        metadata = {"ref": memory["ref"]}
        self.memory.add(spoken(memory), user_id=self.scope, metadata=metadata, infer=False)

    def fill(self, memories: list[Memory]) -> None:
        texts = [spoken(memory) for memory in memories]
        now = datetime.now(UTC).isoformat()
        payloads = [
            {
                "ref": memory["ref"],
                "user_id": self.scope,
                "role": "user",
                "data": text,
                "hash": hashlib.md5(text.encode()).hexdigest(),
                "created_at": now,
                "updated_at": now,
                "text_lemmatized": lemmatize_for_bm25(text),
            }
            for memory, text in zip(memories, texts, strict=True)
        ]
        self.memory.vector_store.insert(
            vectors=minilm.precomputed(self.model, texts),
            payloads=payloads,
            ids=[str(uuid.uuid4()) for _ in texts],
        )
        # mem0 falls back silently when either half of its keyword search is missing.
        if self.hybrid and not (
            lemmatize_for_bm25("memories") == "memory" and self.memory.vector_store.keyword_search(" ".join(texts[:10]))
        ):
            raise RuntimeError("mem0's hybrid search is not active")

    def search(self, query: str) -> list[str]:
        found = self.memory.search(query, top_k=K, filters={"user_id": self.scope}, threshold=0)
        return [result["metadata"]["ref"] for result in found["results"]]

    def close(self) -> None:
        if self.hybrid:
            self.memory.vector_store.client.close()
