"""Formats for text with pictures. All are read only."""

from deixis.formats.format import Format

# The scheme of a document whose lines each describe the picture afresh, in place of running text.
CAPTIONS = "captions"
# The type of a link from a trajector to its landmark; its label is the preposition.
SPATIAL = "spatial"

_LINE = r"[^\r\n]"
_BOX = r"-?[\d.]++(?:--?[\d.]++){3}"

FORMATS: tuple[Format, ...] = (
    Format("flickr30k", "pictures.flickr", (), r"[^\[{\r\n]*+\[/EN#\d"),
    Format(
        "coco",
        "pictures.coco",
        (),
        r'(?s)\{\s*"(?:info|licenses|images|annotations|categories)"\s*:(?!.*"text"\s*:)'
        r'(?=.*"file_name"\s*:)',
    ),
    Format("visen", "pictures.visen", (), rf"(?:[^\t\r\n]++\t){{9}}{_BOX}\t{_BOX}\t\d++-\d"),
    Format(
        "tell-me-more",
        "pictures.tell_me_more",
        (),
        rf"(?={_LINE}{{0,200}}image_path){_LINE}{{0,9}}seq_id",
    ),
    # VisPro's files are also `clusters`, and are read as that unless this format is named.
    Format("vispro", "pictures.vispro"),
    Format("vdref", "pictures.vdref", (), rf'\{{(?={_LINE}*"text_ref"){_LINE}*"image_ref"'),
)
