"""MMAX2 (Müller and Strube 2006): a `.mmax` file, a words file, and a file for each level.

`common_paths.xml`, beside the `.mmax` file or one folder up, names the folders and the levels; `$`
in a level's file name stands for the document's. A markable's `span` lists word ids, as in
`word_1..word_3,word_7`.

The mentions are the markables of the level named `coref`, or else of the first that has a set
attribute: `coref_class`, `coref_set` or `mention_group`. The value `empty` makes a singleton.
`min_ids` is the minimal span, `entity_type` the entity's type, and the rest are attributes. The
first level whose name starts with `sentence`, `utterance` or `turn` gives the segments and their
`speaker`. Other levels are not read.

XML is read without its DTD, and a file that declares an entity is refused.
"""

from pathlib import Path

from deixis.formats.mmax2.project import EDITABLE_FILES, PROJECT_FILES
from deixis.formats.mmax2.reader import read
from deixis.formats.mmax2.writer import files

__all__ = ["EDITABLE_FILES", "PROJECT_FILES", "files", "parts", "read"]


def parts(mains: set[Path], paths: list[Path]) -> set[Path]:
    """The XML, DTD and style files among `paths` that lie in the projects of `mains`."""
    projects = {main.parent for main in mains}
    projects |= {
        folder.parent for folder in projects if (folder.parent / "common_paths.xml").exists()
    }
    return {
        path
        for path in paths
        if path.suffix.lower() in (".xml", ".dtd", ".xsl") and not projects.isdisjoint(path.parents)
    }
