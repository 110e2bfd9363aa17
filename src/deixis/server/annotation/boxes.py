"""Edits that draw, move, attach and erase boxes."""

from msgspec.structs import replace

from deixis.core import InputError, Mention, MentionRecord, Region
from deixis.metrics.objects import SHOWN, shown_by
from deixis.server.annotation.draft import Draft, Edit, free_id

Box = tuple[float, float, float, float]


class Draw(Edit):
    """Draw a box, and attach it to a mention if one is given."""

    image: int
    box: Box
    mention: int | None = None

    def apply(self, draft: Draft) -> None:
        id = free_id(draft.regions)
        draft.regions[id] = Region(id, self.image, _inside(draft, self.image, self.box))
        if self.mention is not None:
            _set_attached(draft, draft.mention(self.mention), id, True)


class Reshape(Edit):
    """Move or resize a box."""

    region: int
    box: Box

    def apply(self, draft: Draft) -> None:
        region = draft.region(self.region)
        draft.regions[region.id] = replace(region, box=_inside(draft, region.image, self.box))


class Attach(Edit):
    """Attach a box to a mention, or detach it if it is attached."""

    mention: int
    region: int

    def apply(self, draft: Draft) -> None:
        mention, id = draft.mention(self.mention), draft.region(self.region).id
        is_attached = id in (region.id for region in shown_by(Mention(draft.document, mention)))
        _set_attached(draft, mention, id, not is_attached)


class Erase(Edit):
    """Remove a box."""

    region: int

    def apply(self, draft: Draft) -> None:
        id = draft.region(self.region).id
        for mention in [m for m in draft.mentions.values() if id in m.regions]:
            _set_attached(draft, mention, id, False)
        del draft.regions[id]


def _set_attached(draft: Draft, mention: MentionRecord, id: int, is_attached: bool) -> None:
    """The model's runners-up stay behind the boxes that show the mention."""
    count = len(shown_by(Mention(draft.document, mention)))
    shown = [other for other in mention.regions[:count] if other != id] + [id] * is_attached
    runners_up = [other for other in mention.regions[count:] if other != id]
    attributes = {key: value for key, value in mention.attributes.items() if key != SHOWN}
    attributes |= {SHOWN: str(len(shown))} if runners_up else {}
    draft.change(mention.id, regions=(*shown, *runners_up), attributes=attributes)


def _inside(draft: Draft, image_id: int, box: Box) -> Box:
    image = next((image for image in draft.document.images if image.id == image_id), None)
    if image is None:
        raise InputError(f"there is no picture {image_id}; reload the page")
    limits = (image.width, image.height) * 2
    x0, y0, x1, y1 = (
        float(min(max(round(edge, 1), 0), limit or edge))
        for edge, limit in zip(box, limits, strict=True)
    )
    if not (0 <= x0 < x1 and 0 <= y0 < y1):
        raise InputError("that box has no area inside the picture; draw a larger one")
    return x0, y0, x1, y1
