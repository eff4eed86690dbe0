"""Signing keys, and secrets derived from other secrets."""

import hmac
import secrets

from kozel_netcore.curve import ORDER, SCALAR_SIZE, Signer, is_signed
from kozel_netcore.wire import digest


class SigningKey:
    """A BIP-340 key. Every signature names its purpose in a tag, so none can be used for another."""

    def __init__(self, secret: bytes) -> None:
        self._signer = Signer(secret)
        self.secret = secret
        self.public = self._signer.public

    @classmethod
    def fresh(cls) -> "SigningKey":
        return cls((1 + secrets.randbelow(ORDER - 1)).to_bytes(SCALAR_SIZE))

    def sign(self, tag: str, data: bytes) -> bytes:
        return self._signer.sign(digest(tag, data))

    def __repr__(self) -> str:
        return f"SigningKey(public={self.public.hex()})"


def verify(public: bytes, tag: str, data: bytes, signature: bytes) -> bool:
    """Whether the key signed this. A key or a signature that is not one gives False."""
    return is_signed(public, digest(tag, data), signature)


def derive(secret: bytes, label: str, *parts: bytes) -> bytes:
    """32 bytes that tell nothing of the secret, nor of what other labels and parts give."""
    return hmac.digest(secret, digest(label, *parts), "sha256")
