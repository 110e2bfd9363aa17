"""What `Document.rewrite` calls."""

from msgspec.structs import replace

from deixis.core import Document, Token
from deixis.core.rewriting import OffsetMap, RewriteOptions


def rewrite_document(document: Document, options: RewriteOptions) -> tuple[str, OffsetMap]:
    """Rewrite by the document's own chains, wherever they came from."""
    from deixis.linking.rewriting import rewrite

    if not document.chains:
        return document.text, OffsetMap()
    is_analysed = all(mention.kind and mention.head for mention in document.mention_records)
    if not (is_analysed and document.segments and any(token.tag for token in document.tokens)):
        document = _with_grammar(document)
    return rewrite(document, options)


def _with_grammar(document: Document) -> Document:
    """Have the bundled model supply the tags, heads and kinds that the document lacks."""
    from deixis.api.resolver import resolve

    spoken = [m for m in document.mention_records if m.spans[0][0] < m.spans[0][1]]
    # A file's own tags may be of any tag set.
    bare = document.replace(tokens=tuple(Token(t.start, t.end) for t in document.tokens))
    analysed = resolve(bare, mentions=[mention.spans[0] for mention in spoken])
    found = {mention.spans[0]: mention for mention in analysed.mention_records}
    return analysed.replace(
        mention_records=tuple(
            replace(m, head=found[m.spans[0]].head, kind=found[m.spans[0]].kind) for m in spoken
        ),
        entity_records=document.entity_records,
    )
