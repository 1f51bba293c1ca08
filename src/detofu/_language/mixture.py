"""Find which languages a document is in, and score text under their mixture."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from detofu._language import ngrams
from detofu._values import Floats
from detofu.errors import UsageError

_MOST_LANGUAGES = 4
_LEAST_SHARE = 0.004
# Any document may quote English, or another language. The model "und" is trained on all of them.
_LEAST_SHARES = {"en": 0.02, "und": 0.004}
_HINTED_SHARE = 0.5  # the least share of a language that the user names
_FITTING_STEPS = 30
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")
_SAME_MODEL = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "sr": "sh", "ms": "id"}


def hinted(tags: Iterable[str]) -> tuple[str, ...]:
    """Turn the user's BCP 47 tags into model names. A name with no model is ignored later."""
    names: list[str] = []
    for tag in tags:
        spelt = tag.strip().lower().replace("_", "-")
        if not _TAG.fullmatch(spelt):
            raise UsageError(f"{tag!r} is not a language tag such as ja, zh-Hant or en")
        language, *details = spelt.split("-")
        if language != "zh":
            names.append(_SAME_MODEL.get(language, language))
        elif not details:
            names += ["zh-Hans", "zh-Hant"]
        else:
            names.append("zh-Hant" if details[0] in ("hant", "tw", "hk", "mo") else "zh-Hans")
    return tuple(names)


@dataclass(frozen=True)
class Mixture:
    shares: dict[str, float]

    @classmethod
    def fit(cls, samples: list[str], hints: tuple[str, ...]) -> "Mixture":
        """Estimate each language's share of the samples by expectation maximisation."""
        models = ngrams.languages()
        shares = np.full(len(models), 1 / len(models))
        if samples:
            counts = Counter(samples)
            phrases, weights = (
                ngrams.Phrases(list(counts)),
                np.divide([*counts.values()], len(samples)),
            )
            scores = np.array([model.log_probabilities(phrases) for model in models.values()])
            likelihoods = np.exp(scores - scores.max(axis=0))
            for _ in range(_FITTING_STEPS):
                shares *= likelihoods @ (weights / (shares @ likelihoods))
        ranked = sorted(zip(shares.tolist(), models, strict=True), reverse=True)[:_MOST_LANGUAGES]
        found = {tag: share for share, tag in ranked if share > _LEAST_SHARE}
        floors = _LEAST_SHARES | {tag: _HINTED_SHARE for tag in hints if tag in models}
        found |= {tag: max(floor, found.get(tag, 0)) for tag, floor in floors.items()}
        return cls({tag: share / sum(found.values()) for tag, share in found.items()})

    def log_probabilities(self, texts: list[str]) -> Floats:
        phrases, models = ngrams.Phrases(texts), ngrams.languages()
        scores = [
            models[tag].log_probabilities(phrases) + np.log(share)
            for tag, share in self.shares.items()
        ]
        mixed: Floats = np.logaddexp.reduce(scores)
        return mixed
