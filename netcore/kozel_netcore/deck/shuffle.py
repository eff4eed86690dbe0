"""The Terelius-Wikström proof that one pack is another, permuted and re-encrypted.

It follows Haenni, Locher, Koenig and Dubuis, "Pseudo-Code Algorithms for Verifiable Re-Encryption Mix-Nets",
written additively. The equations were checked against `src/shuffler.rs` of sequentech/strand.

    here            there       meaning
    old, new        e, e'       new[i] is old[order[i]], re-encrypted with randomness[i]
    order           psi         the permutation
    h, hs           h, h_i      independent generators
    commitments     c           c[order[i]] = r[order[i]] G + hs[i]
    u, permuted     u, u'       a challenge for each card; u'[i] = u[order[i]]
    chain           c-hat       chain[i] = r_chain[i] G + u'[i] chain[i - 1], starting from h

The rows of `_rows` are its t1, t2, t3, t4 (two halves) and t-hat, in that order. The fourth secret has the
opposite sign here, so that its bases are G and the key themselves.
"""

from collections.abc import Sequence
from math import prod

from kozel_netcore.curve import ORDER, POINT_SIZE, G, Point
from kozel_netcore.deck import sigma
from kozel_netcore.deck.group import (
    Cipher,
    encode,
    generator,
    numbers,
    random_scalar,
    read_points,
    split,
    to_scalar,
    weighted_sum,
)
from kozel_netcore.wire import digest

_SUMS = 4  # secrets that come before the two for each card


class ShuffleClaim:
    def __init__(self, scope: bytes, key: Point, old: Sequence[Cipher], new: Sequence[Cipher]) -> None:
        self._key, self._old, self._new = key, old, new
        self._n = len(old)
        self._h, *self._hs = (generator(i) for i in range(self._n + 1))
        self._packs = digest("kozel/deck/shuffle", scope, bytes(key), encode(old), encode(new))

    def prove(self, order: Sequence[int], randomness: Sequence[int]) -> bytes:
        r = [random_scalar() for _ in order]
        column = dict(zip(order, self._hs, strict=True))
        commitments = [G.times_secret(r[j]) + column[j] for j in range(self._n)]
        u = self._challenges(commitments)
        permuted = [u[j] for j in order]

        r_chain = [random_scalar() for _ in order]
        chain, link, r_last = [], self._h, 0
        for r_link, u_link in zip(r_chain, permuted, strict=True):
            link = G.times_secret(r_link) + link.times_secret(u_link)
            r_last = (r_link + u_link * r_last) % ORDER
            chain.append(link)

        witness = [sum(r), r_last, _dot(r, u), -_dot(randomness, permuted), *r_chain, *permuted]
        points = encode(commitments + chain)
        return points + sigma.prove(self._statement(points), self._rows(chain), witness)

    def holds(self, data: bytes) -> bool:
        n = self._n
        encoded, proof = split(data, 2 * n * POINT_SIZE, sigma.proof_size(_SUMS + 2 * n))
        points = read_points(encoded, 2 * n)
        commitments, chain = points[:n], points[n:]
        u = self._challenges(commitments)
        images = [
            Point.sum(commitments) - Point.sum(self._hs),
            [self._h, *chain][-1] - self._h.times_public(prod(u)),
            weighted_sum(commitments, u),
            weighted_sum((cipher.b for cipher in self._old), u),
            weighted_sum((cipher.a for cipher in self._old), u),
            *chain,
        ]
        return sigma.holds(self._statement(encoded), self._rows(chain), images, proof)

    def _rows(self, chain: Sequence[Point]) -> list[sigma.Row]:
        r_chain = range(_SUMS, _SUMS + self._n)
        permuted = range(_SUMS + self._n, _SUMS + 2 * self._n)
        before = [self._h, *chain][:-1]
        return [
            [(0, G)],
            [(1, G)],
            [(2, G), *zip(permuted, self._hs, strict=True)],
            [(3, self._key), *zip(permuted, (cipher.b for cipher in self._new), strict=True)],
            [(3, G), *zip(permuted, (cipher.a for cipher in self._new), strict=True)],
            *([(r, G), (u, link)] for r, u, link in zip(r_chain, permuted, before, strict=True)),
        ]

    def _challenges(self, commitments: Sequence[Point]) -> list[int]:
        seed = digest("kozel/deck/permutation", self._packs, encode(commitments))
        return [to_scalar(digest("kozel/deck/u", seed, numbers(j))) for j in range(self._n)]

    def _statement(self, points: bytes) -> bytes:
        return digest("kozel/deck/chain", self._packs, points)


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(x * y for x, y in zip(left, right, strict=True)) % ORDER
