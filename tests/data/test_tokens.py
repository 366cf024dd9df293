import numpy as np
import pytest
import regex

from whyglass.data.tokens import Tokens


def words(text):
    tokens = Tokens(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \r\n\t", []),
        ("It isn't 3.5, no...", ["It", "isn't", "3.5", ",", "no", "..."]),
        ("cafe\u0301 naïve", ["cafe\u0301", "naïve"]),
        ("a👩‍👩‍👧👍🏽🇫🇷🇩🇪b1️⃣!#️⃣", ["a", "👩‍👩‍👧", "👍🏽", "🇫🇷", "🇩🇪", "b", "1️⃣", "!", "#️⃣"]),
        ("很好ok。좋은 영화", ["很", "好", "ok", "。", "좋은", "영화"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("<b>x</b>", ["<", "b", ">", "x", "<", "/", "b", ">"]),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "dropped", "expected"),
    [
        ("a b c", 1, "a c"),
        ("a b\r\nc", 1, "a \r\nc"),
        ("good,bad", 1, "good bad"),
        ("a, b", 1, "a b"),
        ("(a) b", 2, "(a b"),
        ("很好看", 1, "很看"),
    ],
)
def test_dropping_a_token_leaves_its_neighbours_as_they_were(text, dropped, expected):
    tokens = Tokens(text)
    assert tokens.keeping(np.arange(len(tokens))[None] != dropped) == [expected]


def test_any_text_is_rebuilt_exactly_and_no_character_is_split():
    rng = np.random.default_rng(0)
    alphabet = [*"ab1 ,.'<&\r\n\u0301\u200d\ufe0f\u200b好กั👩🏽🇫", "  "]
    for _ in range(300):
        text = "".join(rng.choice(alphabet, 15))
        tokens = Tokens(text)
        assert tokens.keeping(np.ones((1, len(tokens)), bool)) == [text]
        breaks = {0, *(match.end() for match in regex.finditer(r"\X", text))}
        assert {*tokens.starts, *tokens.ends} <= breaks
        assert (tokens.ends > tokens.starts).all()
