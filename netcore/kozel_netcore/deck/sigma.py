"""The one zero-knowledge proof of which all the deck's proofs are instances.

It shows knowledge of scalars w such that, for each row, image = sum of w[i] * base over the row's terms.
The prover commits to t = sum of nonce[i] * base for each row, hashes the challenge c, and sends c with
s[i] = nonce[i] + c * w[i]. The verifier finds t = sum of s[i] * base - c * image, and hashes again.

`statement` must be a hash of everything that the rows and the images are computed from.
"""

from collections.abc import Sequence

from kozel_netcore.curve import SCALAR_SIZE, Point
from kozel_netcore.deck.group import encode, encode_scalars, random_scalar, read_scalars, to_scalar
from kozel_netcore.wire import digest

Row = Sequence[tuple[int, Point]]
"""The terms of one equation: the index of a secret, and the base that it multiplies."""


def proof_size(secrets: int) -> int:
    return (1 + secrets) * SCALAR_SIZE


def prove(statement: bytes, rows: Sequence[Row], witness: Sequence[int]) -> bytes:
    nonces = [random_scalar() for _ in witness]
    t = [Point.sum(base.times_secret(nonces[i]) for i, base in row) for row in rows]
    c = _challenge(statement, t)
    return encode_scalars([c, *(nonce + c * w for nonce, w in zip(nonces, witness, strict=True))])


def holds(statement: bytes, rows: Sequence[Row], images: Sequence[Point], proof: bytes) -> bool:
    secrets = 1 + max(i for row in rows for i, _ in row)
    c, *s = read_scalars(proof, 1 + secrets)
    t = [
        Point.sum([image.times_public(-c), *(base.times_public(s[i]) for i, base in row)])
        for row, image in zip(rows, images, strict=True)
    ]
    return c == _challenge(statement, t)


def _challenge(statement: bytes, t: Sequence[Point]) -> int:
    return to_scalar(digest("kozel/deck/challenge", statement, encode(t)))
