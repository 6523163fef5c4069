"""Finding the columns that a reader wants among those of a table."""

import re
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from lmgeom.errors import InputError

MAX_COLUMNS = 20_000
_SPACING = re.compile(r"[\s_-]")


def plain_name(name: str) -> str:
    """A column's name without the case, spaces, underscores and hyphens that people vary."""
    return _SPACING.sub("", name).casefold()


def free_name(name: str, taken: Container[str]) -> str:
    """`name`, or the first of name_2, name_3 and so on that is not taken."""
    return next(new for new in (name if n == 1 else f"{name}_{n}" for n in count(1)) if new not in taken)


def find_column(name: str, header: Sequence[str]) -> list[int]:
    """Where a name stands as it is written or, failing that, in any spelling."""
    exact = [at for at, cell in enumerate(header) if cell == name]
    return exact or [at for at, cell in enumerate(header) if plain_name(cell) == plain_name(name)]


@dataclass(frozen=True)
class ColumnSpec:
    """What a reader looks for in a table."""

    required: Sequence[Sequence[str]]  # alternatives: a table must have all the names of one of them
    optional: Sequence[str] = ()
    lists: Collection[str] = ()  # columns whose cells may be lists, which are joined by spaces
    headerless: Callable[[str], list[str] | None] | None = None  # the names, if it knows this first line
    chosen: Mapping[str, str | int] = field(default_factory=dict)  # by a user: a name, or a position from 1
    keep_others: bool = False
    remedy: str = "Name the columns so."

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for group in (*self.required, self.optional) for name in group))

    @property
    def is_positional(self) -> bool:
        """Whether the user's choices find the required columns in a file with no header."""
        by_position = {name for name, choice in self.chosen.items() if isinstance(choice, int)}
        return any(by_position.issuperset(group) for group in self.required)

    def spellings(self, header: Collection[str]) -> dict[str, str]:
        """Our name for each plain name, in a file with these plain names."""
        return {plain_name(name): name for name in self.names}

    def locate(self, header: Sequence[str]) -> list[tuple[str, int]]:
        """Each of our names with its position. The user's choices come first, and displace the rest."""
        found = [(name, at) for name, choice in self.chosen.items() for at in _places(choice, header)]
        taken = {at for _, at in found}
        plain = list(map(plain_name, header))
        ours = {key: name for key, name in self.spellings(plain).items() if name not in self.chosen}
        return found + [(ours[key], at) for at, key in enumerate(plain) if key in ours and at not in taken]

    def found_in(self, header: Sequence[str]) -> bool:
        names = {name for name, _ in self.locate(header)}
        return any(names.issuperset(group) for group in self.required)

    def check_choices(self, header: Sequence[str], source: str) -> None:
        for name, choice in self.chosen.items():
            if not _places(choice, header):
                raise InputError(
                    f"{source} has no column {choice!r} to take as {name}. "
                    f"Choose among its {len(header)}: {', '.join(header)[:300]}."
                )

    def positions(self, header: Sequence[str], source: str, *, gaps: bool = False) -> dict[str, int]:
        """Where each column to read is, by the name that it gets. With `gaps`, a chosen one may be absent."""
        if len(header) > MAX_COLUMNS:
            raise too_wide(source)
        if not gaps:
            self.check_choices(header, source)
        if not self.found_in(header):
            raise self.missing(", ".join(header), source)
        positions: dict[str, int] = {}
        for name, at in self.locate(header):
            if positions.setdefault(name, at) != at:
                raise InputError(
                    f"{source} has two columns named {self.chosen.get(name, name)}. Rename or remove one."
                )
        if self.keep_others:
            ours, used = set(map(plain_name, self.names)), set(positions.values())
            taken = {*map(str.strip, header), *self.names}
            for at, cell in enumerate(header):
                if at not in used:
                    name = cell.strip() or f"column{at + 1}"
                    if plain_name(name) in ours or name in positions:
                        name = free_name(name, taken)
                    taken.add(name)
                    positions[name] = at
        return positions

    def missing(self, found: str, source: str) -> InputError:
        needed = "; or ".join(
            ", ".join(str(self.chosen.get(name, name)) for name in group) for group in self.required
        )
        return InputError(f"{source} needs the columns {needed}. It has {found[:200]!r}. {self.remedy}")


def too_wide(source: str) -> InputError:
    return InputError(f"{source} has more than {MAX_COLUMNS:,} columns. Keep only those that you need.")


def _places(choice: str | int, header: Sequence[str]) -> list[int]:
    if isinstance(choice, str):
        return find_column(choice, header)
    return [choice - 1] if choice <= len(header) else []
