"""What a check of a cohort says."""

from dataclasses import dataclass

OK, NOTE, WARNING = "ok", "note", "warning"


@dataclass(frozen=True)
class Check:
    """`level` is ok, note, or warning for what should stop the reader."""

    name: str
    level: str
    value: float | None
    verdict: str


def ratio(above: float, below: float) -> float | None:
    return round(float(above / below), 3) if below else None
