import gzip
import random

import pytest
from hypothesis import settings

from lifelab.core import PatternError
from lifelab.formats.reader import read_text
from tests.formats.test_reading import AS_PEOPLE_BRING_IT

PIECES = [b"\n", b"$", b"!", b"#", b"[", b"]", b",", b"-", b"9" * 25, b"0", b" ", b"x = 1, y = 1", b":T3,3",
          b"```", b"\xff",
          b"#P ", b"#R ", b"#L ", b"[M2]\n", b"p", b"y", b"\xd9\xa3", b"\xc2\x85", b"\x0c", b"#CXRLE Pos=",
          b"[code]"]  # fmt: skip


def mutated(samples, rng):
    data = bytearray(rng.choice(samples))
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(data))
        replacement = rng.choice(
            [b"", rng.randbytes(1), rng.choice(PIECES), rng.choice(PIECES), rng.choice(samples)[rng.randint(0, 20) :]]
        )
        data[at : at + rng.choice([0, 0, 1, 1, 3, 30])] = replacement
    return bytes(data)


@pytest.mark.parametrize("seed", range(4))
def test_nothing_but_a_pattern_or_a_pattern_error_comes_out(seed):
    # Hypothesis's long profile lengthens this too.
    rounds = 10 * settings().max_examples
    rng = random.Random(seed)
    samples = [text.encode() for text in (*AS_PEOPLE_BRING_IT.values(), "xq4_153", "#MCell\n#BOARD 9x9\n#L aA")]
    samples.append(gzip.compress(samples[0], mtime=0))
    opened = 0
    for _ in range(rounds):
        try:
            found = read_text(mutated(samples, rng))
        except PatternError as error:
            assert "\n" not in str(error)
        else:
            assert all(each.pattern.population or each.warnings for each in found)
            opened += 1
    assert rounds / 10 < opened < rounds
