"""Counts tokens with the makers' public vocabularies."""

import base64
import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Vocabulary:
    file: str
    scale: float = 1

    def count(self, modules: Path, text: str) -> int:
        return round(self.scale * _count(modules / self.file, text))


# Only an old vocabulary of Claude's is public. Today's models count about 1.4 times as many tokens.
CLAUDE = Vocabulary("@anthropic-ai/tokenizer/claude.json", 1.4)
GPT = Vocabulary("js-tiktoken/dist/ranks/o200k_base.cjs")


@lru_cache(maxsize=4096)
def _count(file: Path, text: str) -> int:
    return len(_encoding(file).encode_ordinary(text))


@cache
def _encoding(file: Path) -> Any:
    # It is installed in the lab's folder, and the tests list the cases without it.
    from tiktoken import Encoding  # type: ignore[import-not-found]

    source = file.read_text()
    vocabulary, _ = json.JSONDecoder().raw_decode(source, source.index("{"))
    ranks: dict[bytes, int] = {}
    for _, first, *tokens in map(str.split, filter(None, vocabulary["bpe_ranks"].splitlines())):
        ranks |= {base64.b64decode(token): rank for rank, token in enumerate(tokens, int(first))}
    return Encoding(file.name, pat_str=vocabulary["pat_str"], mergeable_ranks=ranks, special_tokens={})
