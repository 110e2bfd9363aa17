"""Formats for text with pictures. All are read only."""

from deixis.formats.format import Format

# The scheme of a document whose lines each describe the picture afresh, in place of running text.
CAPTIONS = "captions"
# The type of a link from a trajector to its landmark; its label is the preposition.
SPATIAL = "spatial"

_LINE = r"[^\r\n]"
# The signatures also fit a file with a title or other separators, lest it be taken for prose.
_TITLE = r"(?:[^{\r\n]{0,200}+[\r\n]++){0,5}?"
_BOX = r"-?[\d.]++(?:--?[\d.]++){3}[\t;,\"]++"

FORMATS: tuple[Format, ...] = (
    Format("flickr30k", "pictures.flickr", (), _TITLE + r"[^\[{\r\n]*+\[/EN#\d"),
    Format(
        "coco",
        "pictures.coco",
        (),
        r'(?s)\{\s*"(?:info|licenses|images|annotations|categories)"\s*:(?!.*"text"\s*:)'
        r'(?=.*"file_name"\s*:)',
    ),
    Format("visen", "pictures.visen", (), _TITLE + rf"[^{{\r\n]{{20,300}}?{_BOX * 2}\d++-\d"),
    Format(
        "tell-me-more",
        "pictures.tell_me_more",
        (),
        _TITLE + r"(?i:(?=[^{\r\n]{0,200}image_path)[^{\r\n]{0,200}\bseq_id\b)",
    ),
    # VisPro's files are also `clusters`, and are read as that unless this format is named.
    Format("vispro", "pictures.vispro"),
    Format("vdref", "pictures.vdref", (), rf'\{{(?={_LINE}*"text_ref"){_LINE}*"image_ref"'),
)
