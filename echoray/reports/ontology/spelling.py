"""Repairs a typo when it is one slip away from exactly one term's word."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache

_SHORTEST = 5
_LONGEST = 30


def _with_a_letter_less(word: str) -> set[str]:
    return {word, *(word[:index] + word[index + 1 :] for index in range(1, len(word)))}


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = [word for word in words if len(word) >= _SHORTEST - 1 and word.isalpha()]
        self._near = cache(self._index)

    def _index(self, initial: str) -> dict[str, set[str]]:
        near: dict[str, set[str]] = defaultdict(set)
        for word in self._words:
            for shorter in _with_a_letter_less(word) if word[0] == initial else ():
                near[shorter].add(word)
        return near

    def correct(self, word: str) -> str | None:
        """The word that was meant. The first letter is trusted: it tells increased from decreased."""
        if not _SHORTEST - 1 <= len(word) <= _LONGEST:
            return None
        near = {known for key in _with_a_letter_less(word) for known in self._near(word[0]).get(key, ())}
        # Among short words a wrong letter usually makes another real word.
        near = {
            known
            for known in near
            if sorted(known) == sorted(word)
            or min(len(word), len(known)) > _SHORTEST
            or (len(word) != len(known) and min(len(word), len(known)) >= _SHORTEST)
            or (len(known) >= _SHORTEST and set(known) == set(word))
        }
        if {"hype", "hypo"} <= {known[:4] for known in near}:
            return None
        ranked = sorted((-SequenceMatcher(None, word, known).ratio(), known) for known in near)
        if len(ranked) > 1 and ranked[0][0] == ranked[1][0] and ranked[0][1][:5] != ranked[1][1][:5]:
            return None
        return ranked[0][1] if ranked else None
