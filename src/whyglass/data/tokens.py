"""A text as tokens that can be dropped, each with its exact place."""

from itertools import compress, pairwise

import numpy as np
import regex

from whyglass.arrays import Bools, Ints

# Scripts written without spaces, in which each character is a token.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}]"
_LETTER = rf"(?:(?!{_UNSPACED}|.\uFE0F|.\u20E3)(?=[\p{{L}}\p{{N}}_])\X)"
# Every branch takes whole grapheme clusters, so no accent or emoji sequence is ever split.
_PIECES = regex.compile(
    rf"""
      (?P<gap>(?=[\s\p{{Cc}}\p{{Cf}}])\X)
    | (?P<word>{_LETTER}+(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTER}+)*|(?={_UNSPACED})\X)
    | (?P<sign>(?:(?!.\uFE0F|.\u20E3)(?=\p{{P}})\X)+|\X)
    """,
    regex.VERBOSE,
)


class Tokens:
    """The words, punctuation and emoji of a text.

    Attributes
    ----------
    starts, ends
        Token ``k`` is ``text[starts[k]:ends[k]]``.
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"text must be one string, not {type(text).__name__}.")
        self.text = text
        found = [match for match in _PIECES.finditer(text) if match.lastgroup != "gap"]
        self.starts: Ints = np.array([match.start() for match in found], np.int64)
        self.ends: Ints = np.array([match.end() for match in found], np.int64)

        # Each piece follows a switch: its token's presence, its token's absence, or "always".
        count, always = len(found), 2 * len(found)
        pieces, done = [], 0
        for k, match in enumerate(found):
            start, end = match.span()
            pieces.append((text[done:start], always))
            following = found[k + 1].start() if k + 1 < count else len(text)
            spaced = start == 0 or text[start - 1].isspace()
            # A word takes its space along, since some tokenizers read a doubled one.
            done = following if spaced and text[end:following] == " " else end
            pieces.append((text[start:done], k))
            if match.lastgroup == "sign" and not spaced and end == following < len(text):
                pieces.append((" ", count + k))  # "good,bad" must not become "goodbad"
        pieces.append((text[done:], always))
        self._pieces = [piece for piece, _ in pieces if piece]
        self._switches = np.array([switch for piece, switch in pieces if piece], np.intp)

    def __len__(self) -> int:
        return len(self.starts)

    def pieces(self) -> list[str]:
        """The whole text in pieces: a gap, which may be empty, then a token and a gap by turns."""
        cuts = [0, *np.column_stack([self.starts, self.ends]).ravel(), len(self.text)]
        return [self.text[start:end] for start, end in pairwise(cuts)]

    def remainder(self, present: Bools) -> tuple[str, Ints]:
        """The text with only some tokens, and where each of those starts in it."""
        if present.all():
            return self.text, self.starts
        text, starts, done = self.keeping(present[None])[0], np.zeros_like(self.starts), 0
        for k in np.flatnonzero(present):
            token = self.text[self.starts[k] : self.ends[k]]
            starts[k] = text.index(token, done)
            done = starts[k] + len(token)
        return text, starts

    def keeping(self, present: Bools) -> list[str]:
        """The text with only some tokens, once for each row of ``present``."""
        switches = np.hstack([present, ~present, np.ones((len(present), 1), bool)])
        shown = switches.take(self._switches, axis=1)
        return ["".join(compress(self._pieces, row.tobytes())) for row in shown]
