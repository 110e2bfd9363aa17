"""Edits that draw, move, attach and erase boxes."""

from msgspec.structs import replace

from deixis.core import InputError, Region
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
            Attach(self.mention, id).apply(draft)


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
        id, old = draft.region(self.region).id, draft.mention(self.mention).regions
        new = tuple(other for other in old if other != id) if id in old else (*old, id)
        draft.change(self.mention, regions=new)


class Erase(Edit):
    """Remove a box."""

    region: int

    def apply(self, draft: Draft) -> None:
        id = draft.region(self.region).id
        for mention in [m for m in draft.mentions.values() if id in m.regions]:
            Attach(mention.id, id).apply(draft)
        del draft.regions[id]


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
