from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, Self

from lmgeom.paraphrase.method import WordMethod
from lmgeom.paraphrase.options import Cost, HiddenState

if TYPE_CHECKING:
    import numpy as np

    from lmgeom.paraphrase.batch import Pair
    from lmgeom.paraphrase.recipe import Recipe
    from lmgeom.paraphrase.terms import Terms

# The layer that the bert-score package (0.3.13) takes for each model, by the last part of its name.
_PACKAGE_LAYERS = {
    0: "bort",
    1: "byt5-small",
    2: "tiny-mbart blenderbot-400M-distill",
    4: """distilbert-base-uncased-distilled-squad prophetnet-large-uncased distilbert-base-turkish-cased
        bert-base-uncased-embedding-relative-key deberta-v3-small""",
    5: "xlnet-base-cased distilroberta-base distilbert-base-uncased distilbert-base-multilingual-cased",
    6: "xlm-mlm-en-2048 bart-base t5-small led-base-16384",
    7: """roberta-base-openai-detector xlnet-large-cased blenderbot_small-90M prophetnet-large-uncased-cnndm
        xprophetnet-large-wiki100-cased longformer-base-4096
        bert-base-uncased-embedding-relative-key-query""",
    8: """bert-base-chinese scibert_scivocab_uncased albert-xxlarge-v1 albert-xxlarge-v2 mpnet-base mt5-small
        pegasus-large spanbert-base-cased bigbird-base-trivia-itc unsup-simcse-roberta-base""",
    9: """bert-base-uncased bert-base-cased-finetuned-mrpc bert-base-multilingual-cased scibert_scivocab_cased
        scibert_basevocab_uncased albert-base-v2 xlm-roberta-base electra-small-generator bart-large-xsum
        electra-base-discriminator bertweet-base deberta-base deberta-base-mnli conv-bert-medium-small
        squeezebert-uncased squeezebert-mnli squeezebert-mnli-headless deberta-v3-base""",
    10: """roberta-base xlm-mlm-100-1280 albert-base-v1 electra-base-generator bart-large bart-large-cnn
        conv-bert-base conv-bert-small finbert deberta-v2-xlarge bigbird-roberta-base deberta-v3-xsmall
        unsup-simcse-bert-base-uncased sup-simcse-bert-base-uncased sup-simcse-roberta-base
        bert-base-turkish-cased mdeberta-v3-base""",
    11: "electra-small-discriminator bart-large-mnli t5-base pegasus-xsum t5_paraphraser mt5-base",
    12: """mbart-large-cc25 mbart-large-50 mbart-large-en-ro mbart-large-50-many-to-many-mmt deberta-v3-large
        mbart-large-50-one-to-many-mmt T5_Paraphrase_Paws""",
    13: "albert-xlarge-v2 unsup-simcse-roberta-large",
    14: """albert-large-v2 electra-large-discriminator longformer-large-4096 bigbird-roberta-large
        longformer-large-4096-finetuned-triviaqa""",
    15: "roberta-large-openai-detector pegasus_paraphrase",
    16: "albert-xlarge-v1 deberta-large sup-simcse-roberta-large",
    17: """roberta-large albert-large-v1 xlm-roberta-large spanbert-large-cased deberta-v2-xlarge-mnli
        byt5-base""",
    18: """bert-large-uncased electra-large-generator deberta-large-mnli deberta-xlarge DeBERTa-v3-large-mnli
        unsup-simcse-bert-large-uncased sup-simcse-bert-large-uncased""",
    19: "roberta-large-mnli mt5-large bert-large-uncased-whole-word-masking-embedding-relative-key-query",
    21: "deberta-v2-xxlarge",
    22: "deberta-v2-xxlarge-mnli",
    23: "t5-large",
    24: "mt5-xl",
    30: "byt5-large",
    40: "deberta-xlarge-mnli",
}
# Google's small BERTs, by depth, at widths 128, 256, 512 and 768
_MINIATURES = {
    2: (1, 1, 1, 2),
    4: (3,) * 4,
    6: (5,) * 4,
    8: (7, 7, 6, 7),
    10: (8, 8, 9, 8),
    12: (10, 11, 10, 9),
}
_LAYERS = {name: layer for layer, names in _PACKAGE_LAYERS.items() for name in names.split()} | {
    f"bert_uncased_L-{depth}_H-{width}_A-{width // 64}": layer
    for depth, layers in _MINIATURES.items()
    for width, layer in zip((128, 256, 512, 768), layers, strict=True)
}

Layer = Annotated[
    HiddenState | None, "The layer. Without one, the bert-score package's for the model, or else the last."
]
Measure = Annotated[
    Literal["f1", "precision", "recall"], "Which figure is used. The first sentence is the candidate."
]


class BERTScore(WordMethod):
    """Matches each token to its most similar one; one minus the F1 of that, unscaled (Zhang et al. 2020)."""

    baseline = 3

    state: Layer = None  # type: ignore[assignment]
    cost: Cost = "cosine"
    measure: Measure = "f1"

    def for_model(self, name: str) -> Self:
        usual: HiddenState = _LAYERS.get(name.rstrip("/").rpartition("/")[2], "last")
        return replace(self, state=usual) if self.state is None else self

    @property
    def note(self) -> str:
        layer = "the last layer" if self.state == "last" else f"layer {self.state}"
        return f"{self.measure.capitalize()} at {layer}"

    def pair_terms(self, pair: Pair) -> dict:
        import numpy as np

        similarity, figures = 1 - pair.cost, []
        for axis, weights, special in zip((1, 0), pair.weights, pair.special, strict=True):
            # As in the package, [CLS] and [SEP] can only be matched to, but a lone end mark counts.
            counted = weights * ~special if special.sum() > 1 else weights
            figures.append(np.average(similarity.max(axis=axis), weights=counted))
        precision, recall = figures[::-1] if pair.swapped else figures
        f1 = 2 * precision * recall / (precision + recall) if min(figures) > 0 else 0.0
        return {"precision": precision, "recall": recall, "f1": f1}

    def distance(self, terms: Terms, recipe: Recipe) -> np.ndarray:
        return 1 - terms[self.measure]

    def columns(self, terms: Terms, distance: np.ndarray, recipe: Recipe) -> dict[str, np.ndarray]:
        return {name: terms.get(name, distance) for name in ("precision", "recall", "f1")}
