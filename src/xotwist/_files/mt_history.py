"""Runs the Mersenne Twister's recurrence backwards.

We keep a block of 624 words and a position in it. The C++ standard's state is the 624 words before
that position, and most of them belong to the block that the last twist overwrote.
"""

WORDS = 624
_MIDDLE = 397
_MATRIX = 0x9908B0DF
_TOP_BIT = 2**31


def last_words(key: list[int], pos: int) -> list[int]:
    """Return the 624 words before `key[pos]`, which as a used-up block give the same stream."""
    if pos == WORDS:
        return key
    # Word k + 624 is word k + 397 plus the twist of the top bit of word k and the rest of word
    # k + 1. So undoing two neighbouring steps gives both parts of a word.
    words = [0] * WORDS + key

    def joined(k: int) -> int:
        return _untwist(words[k + WORDS] ^ words[k + _MIDDLE])

    if pos == 0 and (joined(WORDS - 1) ^ key[0]) % _TOP_BIT:
        raise ValueError(
            "format 'libc++' cannot hold this state, as no twist leads to its first word: "
            "draw once first, or use another format"
        )
    # Once it is used, the low bits of key[0] matter no more, and seeding may have left any there.
    words[WORDS] = key[0] & _TOP_BIT | joined(WORDS - 1) % _TOP_BIT
    for k in reversed(range(pos, WORDS)):
        words[k] = joined(k) & _TOP_BIT | (joined(k - 1) % _TOP_BIT if k else 0)
    return words[pos : pos + WORDS]


def _untwist(word: int) -> int:
    # The matrix is added when a 1 is shifted out, and it alone sets the top bit.
    return (word ^ _MATRIX) << 1 | 1 if word & _TOP_BIT else word << 1
