"""The choices that change a score, their defaults, and the signature that records them."""

from dataclasses import dataclass, fields
from functools import cache
from importlib.metadata import version
from typing import Any, Literal, Self, TypedDict, get_args

from deixis.core import InputError

Reference = Literal["conll", "corefud", "ua"]
Match = Literal["exact", "head", "partial", "min"]
Zeros = Literal["position", "dependency", "drop"]

_DEFAULTS: dict[str, dict[str, Any]] = {
    "corefud": {"singletons": False, "match": "head", "zeros": "dependency"},
    "ua": {"split_antecedents": True},
}


class Options(TypedDict, total=False):
    """The fields of `Settings` as keywords. One left out, or None, follows the reference."""

    reference: Reference | None
    singletons: bool | None
    match: Match | None
    zeros: Zeros | None
    split_antecedents: bool | None
    cross_document: bool | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a response is scored.

    Attributes:
        reference: The official scorer that sets the defaults and settles disputed cases.
        singletons: Score entities that have one mention.
        match: When a response mention counts as a key mention.
        zeros: How mentions of unspoken words are matched, or that they are left out.
        split_antecedents: Score the members of plural entities.
        cross_document: Pool the documents, joining entities that have the same identity.
    """

    reference: Reference = "conll"
    singletons: bool = True
    match: Match = "exact"
    zeros: Zeros = "position"
    split_antecedents: bool = False
    cross_document: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            value, allowed = getattr(self, field.name), get_args(field.type) or (True, False)
            if value not in allowed:
                choices = ", ".join(map(str, allowed))
                raise InputError(f"{field.name} is {value!r}; choose from {choices}")
        if self.split_antecedents and not self.singletons:
            raise InputError(
                "split antecedents are often singletons; keep singletons to score them"
            )

    @classmethod
    def from_options(cls, options: Options) -> Self:
        """Fill what was not chosen with the defaults of the reference scorer."""
        chosen: dict[str, Any] = {k: value for k, value in options.items() if value is not None}
        defaults = dict(_DEFAULTS.get(chosen.get("reference", cls.reference), {}))
        if chosen.get("split_antecedents"):
            defaults["singletons"] = True
        if not chosen.get("singletons", True):
            defaults["split_antecedents"] = False
        return cls(**defaults | chosen)

    @property
    def signature(self) -> str:
        """Every setting and the version of Deixis, to be quoted beside a score."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        words = {True: "yes", False: "no"}
        parts = [f"{name}:{words.get(value, value)}" for name, value in values.items()]
        return "|".join([*parts, f"deixis:{_version()}"])


@cache
def _version() -> str:
    return version("deixis")
