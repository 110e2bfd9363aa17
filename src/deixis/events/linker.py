"""Links the events of many articles, batch by batch. The order of the articles does not matter."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from deixis.core import Document, Span
from deixis.events.annotation import EVENT, SCHEME, LinkedMention, annotate
from deixis.events.article import Article, Phrase
from deixis.events.batches import Batch, plan_batches
from deixis.events.model import Comparison, EventModel
from deixis.events.names import name_identities
from deixis.events.terms import Terms, find_terms
from deixis.linking.pipeline import Job, Pipeline
from deixis.runtime.interface import Floats

# Gives new chances to a batch's candidate pairs.
Rescore = Callable[[Comparison], Floats]

# Each holds a product of its own.
_MOST_THREADS = 4


@dataclass(frozen=True)
class EventLinker:
    """The models and settings for linking.

    Attributes:
        entities: Whether named entities and participants are written beside the events.
    """

    pipeline: Pipeline
    model: EventModel
    rescore: Rescore | None = None
    entities: bool = True

    def link(
        self,
        jobs: Sequence[Job],
        earlier: Sequence[Document] = (),
        progress: Callable[[int], None] | None = None,
    ) -> list[Document]:
        """Return a document for each job. The events of `earlier` keep their identities."""
        known = {document.text: document for document in sorted(earlier, key=_identities)}
        keys = [_key(job, self.rescore is not None) for job in jobs]
        results: dict[str, Document] = {}
        waiting: dict[str, Job] = {}
        for key, (document, spans) in zip(keys, jobs, strict=True):
            twin = known.get(document.text)
            if twin is not None and spans in (None, list(_events(twin))):
                results[key] = twin
            elif document.text.strip():
                waiting[key] = (document, spans)
        # Sorting by content is what makes the result the same for any order of input.
        old = [known[text] for text in sorted(known) if text.strip()]
        new = sorted(waiting)
        linked = dict(enumerate(old))
        names = dict(enumerate(new, len(old)))
        queue: list[Job] = [(document, []) for document in old] + [waiting[key] for key in new]
        for batch, comparison in self.compare(queue, linked):
            documents = self._annotate(comparison, batch, names, linked)
            # Or it would stay in memory while the next is made.
            del comparison
            linked.update(zip(batch.new, documents, strict=True))
            if progress:
                progress(sum(len(document.text) for document in documents))
        results |= {key: linked[index] for index, key in names.items()}
        return [
            _with_records(document, results.get(key))
            for key, (document, _) in zip(keys, jobs, strict=True)
        ]

    def compare(
        self, jobs: Sequence[Job], linked: dict[int, Document] | None = None
    ) -> Iterator[tuple[Batch, Comparison]]:
        """Score each batch's pairs, its new articles first and then its anchors.

        Args:
            jobs: Articles that have words, the linked ones first.
            linked: Results by index in `jobs`. Add a batch's before taking the next. Without
                them, no batch has anchors.
        """
        terms = [find_terms(document.text, self.model.vocabulary) for document, _ in jobs]
        batches = list(plan_batches(terms, [len(job[0].text) for job in jobs], len(linked or ())))
        if linked is None:
            linked, batches = {}, [Batch(batch.new, []) for batch in batches]
        articles = self.read(jobs[i][0] for batch in batches for i in batch.new + batch.anchors)

        def prepare(batch: Batch) -> tuple[list[Article], list[list[Span]]]:
            some = list(islice(articles, len(batch.new) + len(batch.anchors)))
            given = zip(some, (jobs[i][1] for i in batch.new), strict=False)
            return some, [self.model.find_triggers(a) if s is None else s for a, s in given]

        has_spare_core = self.pipeline.backend.streams > 1 and len(batches) > 1
        prepared = _one_ahead(prepare, batches) if has_spare_core else map(prepare, batches)
        for batch in batches:
            some, spans = next(prepared)
            spans += [list(_events(linked[i])) for i in batch.anchors]
            triggers = list(map(Article.triggers, some, spans, strict=True))
            own_terms = [terms[i] for i in batch.new + batch.anchors]
            yield batch, self._compare(some, own_terms, triggers)

    def _compare(
        self, articles: list[Article], terms: list[Terms], triggers: list[list[Phrase]]
    ) -> Comparison:
        threads = min(self.pipeline.backend.streams, _MOST_THREADS)
        # BLAS's own threads spin between products, on the cores that read the next batch.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
            return self.model.compare(articles, terms, triggers, pool.map)

    def read(self, documents: Iterable[Document]) -> Iterator[Article]:
        """Resolve documents, with all their noun phrases, and find their words' senses."""
        pipeline = replace(self.pipeline, scheme="gum")
        for encoding in pipeline.encode((document, None) for document in documents):
            yield self.model.with_senses(Article.of(encoding))

    def _annotate(
        self, found: Comparison, batch: Batch, keys: dict[int, str], linked: dict[int, Document]
    ) -> list[Document]:
        size = len(batch.new)
        own = [keys[i] for i in batch.new]
        events: list[list[LinkedMention]] = [[] for _ in own]
        if mentions := found.mentions:
            chances = self.rescore(found) if self.rescore else found.chances
            labels, scores = (part.tolist() for part in self.model.cluster(found, chances))
            anchored = [name for i in batch.anchors for name in _events(linked[i]).values()]
            count = len(mentions) - len(anchored)
            identities = _inherited(labels[count:], anchored)
            triggers = [trigger for some in found.triggers for trigger in some]
            for i, article in enumerate(mentions.article[:count].tolist()):
                if labels[i] not in identities:
                    identities[labels[i]] = f"event:{_digest(own[article], triggers[i].span)}"
                facts = identities[labels[i]], round(scores[i], 3), mentions.arguments[i]
                events[article].append(LinkedMention(triggers[i], *facts))
        names: dict[int, dict[int, str]] = {}
        stories = found.stories.labels
        for story in set(stories[:size].tolist()) if self.entities else ():
            members = np.flatnonzero(stories == story).tolist()
            some = [found.articles[i] for i in members]
            names.update(zip(members, name_identities(some, own[members[0]]), strict=True))
        return [annotate(found.articles[i], events[i], names.get(i), own[i]) for i in range(size)]


def _one_ahead[Result](
    work: Callable[[Batch], Result], batches: Sequence[Batch]
) -> Iterator[Result]:
    """`map`, with a thread at work on the next batch while the caller has this one."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work, batches[0])
        for batch in batches[1:]:
            result, running = running.result(), pool.submit(work, batch)
            yield result
        yield running.result()


def _inherited(labels: Sequence[int], identities: Sequence[str]) -> dict[int, str]:
    """For each cluster that has linked mentions, the commonest of their identities."""
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for label, identity in zip(labels, identities, strict=True):
        votes[label][identity] += 1
    return {label: counts.most_common(1)[0][0] for label, counts in votes.items()}


def _events(document: Document) -> dict[Span, str]:
    """The identity of each event mention, by its span, in text order."""
    events = {e.id: e.identity for e in document.entity_records if e.type == EVENT and e.identity}
    spans = {
        (mention.spans[0][0], mention.spans[-1][1]): events[mention.entity]
        for mention in document.mention_records
        if mention.entity in events
    }
    return {span: spans[span] for span in sorted(spans, key=lambda span: (span[0], -span[1]))}


def _identities(document: Document) -> list[str]:
    return [entity.identity or "" for entity in document.entity_records]


def _key(job: Job, with_pictures: bool) -> str:
    """A digest of all that the result depends on, which is not the article's id."""
    document, spans = job
    parts = [(t.start, t.end) for t in document.tokens]
    parts += [(s.start, s.end) for s in document.segments]
    return _digest(document.text, parts, spans, *document.images[:with_pictures])


def _digest(*values: object) -> str:
    return blake2b(ascii(values).encode(), digest_size=8).hexdigest()


def _with_records(document: Document, result: Document | None) -> Document:
    result = result or Document("")
    return document.replace(
        scheme=SCHEME,
        notice=result.notice,
        segments=document.segments or result.segments,
        mention_records=result.mention_records,
        entity_records=result.entity_records,
        link_records=result.link_records,
    )
