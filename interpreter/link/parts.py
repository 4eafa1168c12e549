"""Where a game's parts are kept while it is linked, and how one is rewritten."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ..errors import Source
from ..syntax import model

Parts = dict[model.Key, model.Part]
NodeT = TypeVar("NodeT", bound=model.Node)
# The lines to put in place of one, or None to keep it.
Edit = Callable[[model.Node], tuple[model.Node, ...] | None]


@dataclass(frozen=True)
class Registry:
    """A game's own parts, and those of each library."""

    parts: Parts
    libraries: dict[Source, Parts]

    def find(self, key: model.Key, seen_from: Source | None = None) -> model.Part | None:
        own = self.libraries.get(seen_from, {}) if seen_from else {}
        for parts in (own, self.parts, *self.libraries.values()):
            if key in parts:
                return parts[key]
        return None

    def __iter__(self) -> Iterator[model.Part]:
        for parts in (self.parts, *self.libraries.values()):
            yield from parts.values()

    def rewrite(self, part: model.Part, edit: Edit) -> None:
        for parts in (self.parts, *self.libraries.values()):
            if parts.get(part.key) is part:
                parts[part.key] = rewritten(part, edit)


def rewritten(node: NodeT, edit: Edit) -> NodeT:
    """A copy with the edit made to the lines at every depth, but not to those that it puts in."""
    if isinstance(node, model.Expr):
        return node
    update: dict[str, object] = {}
    for name, value in node:
        if isinstance(value, tuple):
            lines: list[object] = []
            for old in value:
                if not isinstance(old, model.Node):
                    lines.append(old)
                elif (new := edit(old)) is None:
                    lines.append(rewritten(old, edit))
                else:
                    lines += new
            update[name] = tuple(lines)
    return node.model_copy(update=update)
