"""What a caller may ask for, and the defaults."""

from dataclasses import dataclass

from detofu.errors import UsageError

MIN_CONFIDENCE = 0.25  # by default, a recovered glyph that is less sure stays unread
MEGABYTE = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A PDF that is past one of these is refused with a `LimitError`."""

    file_mb: int = 2048
    stream_mb: int = 256
    """Of one stream, once it is inflated."""
    nesting: int = 64
    """Of forms within forms."""
    glyphs: int = 500_000
    """Distinct ones, in all fonts."""
    characters: int = 30_000_000
    """Places where a glyph is shown."""

    def __post_init__(self) -> None:
        if min(vars(self).values()) < 1:
            raise UsageError(f"each limit must be at least 1: {self}")


@dataclass(frozen=True)
class Settings:
    """What the deciding stage is asked."""

    languages: tuple[str, ...] = ()
    trust_maps: bool = False
    min_confidence: float = MIN_CONFIDENCE
