"""Finding the functions of an SDK that a rule is about."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from mcpguard.adapters.interface import Function, SourceIndex
from mcpguard.auditing.behavioral import terms
from mcpguard.auditing.behavioral.terms import Phrase, Query
from mcpguard.model import Location, Role, Rule, Transport


class Retriever:
    def __init__(self, index: SourceIndex) -> None:
        self.index = index
        self.lines = {path: text.split("\n") for path, text in index.files.items()}

    def locate(
        self, rule: Rule, role: Role, transport: Transport | None, hints: Iterable[str] = ()
    ) -> list[Location]:
        """The best line of the best function. Empty only if the index holds no file."""
        query = terms.query(rule, hints)
        if not self.index.functions:
            return [Location(path, 1, lines[0]) for path, lines in self.lines.items()][:1]
        scores = self._scores(query, role, transport)
        best = self.index.functions[max(range(len(scores)), key=scores.__getitem__)]
        number = max(range(best.start, best.end + 1), key=lambda line: self._fit(query, best.path, line))
        return [Location(best.path, number, self.lines[best.path][number - 1].rstrip())]

    def _fit(self, query: Query, path: str, number: int) -> float:
        line = self.lines[path][number - 1]
        found = terms.names(line)
        return sum(w for p, w in query.names.items() if any(p <= name for name in found)) + 0.2 * len(
            set(query.words) & set(terms.stems(line))
        )

    def _text(self, function: Function) -> str:
        return "\n".join(self.lines[function.path][function.start - 1 : function.end])

    @cached_property
    def _bm25(self) -> Any:
        import bm25s

        model = bm25s.BM25()
        model.index(
            [
                terms.stems(f"{f.path} {f.name} {f.name} {self._text(f)}") or ["_"]
                for f in self.index.functions
            ],
            show_progress=False,
        )
        return model

    @cached_property
    def _users(self) -> dict[Phrase, set[int]]:
        users = defaultdict(set)
        for number, function in enumerate(self.index.functions):
            for name in terms.names(self._text(function)):
                users[name].add(number)
        return users

    def _scores(self, query: Query, role: Role, transport: Transport | None) -> list[float]:
        functions = self.index.functions
        scores: list[float] = self._bm25.get_scores(query.words).tolist()
        for phrase, weight in query.names.items():
            users = set().union(*(found for name, found in self._users.items() if phrase <= name))
            for number in users:
                scores[number] += weight * math.log(1 + len(functions) / len(users))
        for number, function in enumerate(functions):
            if function.role not in (None, role):
                scores[number] *= 0.3
            if transport and ("http" if transport == "stdio" else "stdio") in function.path.lower():
                scores[number] *= 0.5
        return scores
