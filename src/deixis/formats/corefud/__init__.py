"""CorefUD 1.x (Nedoluzhko et al. 2022): CoNLL-U with coreference in the MISC column.

`# newdoc id` starts a document. `# global.Entity` names the fields of an opening bracket, by
default `eid-etype-head-other`. In `Entity=`, `(e1-person-2` opens a mention and `e1)` closes the
latest open one; `e1[1/2]` is one part of a discontinuous mention. `head` and `minspan` count the
mention's words from 1; without `head`, the dependency tree gives it. `etype` and `identity` belong
to the entity. Other fields, and the `key:value` pairs in `other`, become the mention's attributes.

`Bridge=e1<e2:part` is a "bridging" link from the mention of e2 that starts there to the latest
mention of e1. `SplitAnte=e1<e3,e2<e3` makes e1 and e2 the members of e3.

The text follows `SpaceAfter=No` and multiword lines. Sentences are joined by a space, or by a blank
line at `# newpar`. Where the words of a multiword token do not spell it (Spanish "del"), the text
has the words. An empty node is a token with an empty span, whose parent is its first in DEPS.
A sentence in which every HEAD is 0 and every DEPREL is `_` is not parsed.

`Token.columns` keeps the ten columns less coreference, then any multiword line above the word.
"""

from deixis.formats.corefud.reader import read
from deixis.formats.corefud.writer import write

__all__ = ["read", "write"]
