"""Rate limits."""


class Bucket:
    """Lets through `rate` a second on average, and `burst` at once."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._level = burst
        self._filled = float("-inf")

    def take(self, now: float, amount: float = 1) -> bool:
        self._level = min(self._burst, self._level + (now - self._filled) * self._rate)
        self._filled = now
        if amount > self._level:
            return False
        self._level -= amount
        return True
