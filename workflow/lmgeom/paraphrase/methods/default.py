from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from lmgeom.paraphrase.methods.anchored import Anchored
from lmgeom.paraphrase.names import is_published_model
from lmgeom.paraphrase.options import Alphas, Context, MaxHeads, Skip
from lmgeom.paraphrase.shipped import shipped_default

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.encode.model import Model
    from lmgeom.paraphrase.fitting.dev import Dev
    from lmgeom.paraphrase.recipe import Recipe


class Default(Anchored):
    """The anchored distance with shipped settings, so that it needs no fit: layer 1 only."""

    title = "Anchored, no fit"
    baseline = 6
    section = None  # its shipped heads and α hold for these options alone
    plain_typography = True
    fits_several = True

    context: Context = None
    skip: Skip = ("special",)
    alphas: Alphas = tuple(step / 20 for step in range(1, 20))
    max_heads: MaxHeads = 3

    def describe(self, model: Model | None) -> str:
        return "anchored" + super().describe(model).removeprefix(self.name)

    def usual_choice(self, model: Model) -> tuple[Sequence[str], float, str]:
        heads, [alpha, *_], origin = (shipped_default()[key] for key in ("heads", "alphas", "origin"))
        return heads if is_published_model(model.name) else (), alpha, f"the shipped heads and α, {origin}"

    def fit(self, draft: Recipe, dev_sets: Sequence[Dev]) -> Recipe:
        """The heads and the one α with the best mean metric over the data sets."""
        import numpy as np

        from lmgeom.paraphrase.fitting.selection import add_heads, rate, total

        grids = [(self.grid(dev.terms, self.alphas), dev.gold) for dev in dev_sets]

        def merit(alpha: int, chosen: Sequence[tuple[int, int]]) -> np.ndarray:
            return np.mean([rate(grid[:, [alpha]], gold, chosen) for grid, gold in grids], axis=0)

        options = []
        for alpha in range(len(self.alphas)):
            heads = add_heads((len(draft.heads), 1), self.max_heads, partial(merit, alpha))
            chosen = [(head, alpha) for head, _ in heads]
            options.append(([gold.judge(total(grid, chosen)).item() for grid, gold in grids], chosen))
        metrics, chosen = max(options, key=lambda option: sum(option[0]))
        recipe = dev_sets[0].judged(
            self.with_choices(draft, chosen), total(grids[0][0], chosen) / len(chosen)
        )
        figures = {dev.name: round(value, 4) for dev, value in zip(dev_sets, metrics, strict=True)}
        origin = f"chosen on the dev sets of {' and '.join(figures)}"
        return replace(recipe, dev=recipe.dev | {"on_each": figures}, origin=origin)
