"""Turns cues into the numbers that a head reads."""

from collections.abc import Sequence


def one_hot(value: object, values: Sequence[object], room: int = 0) -> list[float]:
    """`room` leaves zeros for values to come, so that stored weights keep their shape."""
    return [float(value == other) for other in values] + [0.0] * (room - len(values))
