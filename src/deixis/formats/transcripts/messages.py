"""Chat messages in JSON or JSON Lines, as chat APIs take them; read only.

A file holds the messages of one conversation, or conversations that each list theirs. A message's
speaker is its `name`, or else its `role`. Its `content` is a string, or parts of which those with
`text` count. Instructions and tool results are not turns.
"""

from collections.abc import Iterator
from typing import Any

from deixis.core import Document
from deixis.formats.json_values import decode, records
from deixis.formats.source import Source
from deixis.formats.transcripts.turns import SPEAKER_FIELDS, TEXT_FIELDS, Said, conversation

_LISTS = ("messages", "conversations", "conversation", "turns", "dialogue", "utterances")
_UNSPOKEN = ("system", "developer", "tool", "function")

_Message = tuple[int, Any]


def read(source: Source) -> Iterator[Document]:
    """Yield each conversation."""
    loose: list[_Message] = []
    for line, text in records(source):
        record = decode(text, object, source, line)
        fields = _fields(record) if isinstance(record, dict) else {}
        listed = next((fields[key] for key in _LISTS if isinstance(fields.get(key), list)), None)
        if listed is None:
            loose.append((line, record))
        else:
            name = str(fields["id"]) if "id" in fields else None
            yield conversation(_turns([(line, m) for m in listed], source), source, line, name)
    if loose:
        yield conversation(_turns(loose, source), source, loose[0][0])


def _turns(messages: list[_Message], source: Source) -> Iterator[Said]:
    unspoken = []
    for number, (line, message) in enumerate(messages, 1):
        fields = _fields(message) if isinstance(message, dict) else {}
        speakers = (fields.get(key) for key in SPEAKER_FIELDS)
        speaker = next((str(s) for s in speakers if type(s) in (str, int) and str(s).strip()), None)
        text = next((fields[key] for key in TEXT_FIELDS if key in fields), None)
        if fields.get("role", fields.get("from")) in _UNSPOKEN or (
            fields.get("tool_calls") and not text
        ):
            unspoken.append(line)
            continue
        if isinstance(text, list):
            parts = (part.get("text") if isinstance(part, dict) else part for part in text)
            text = " ".join(part for part in parts if isinstance(part, str))
        if speaker is None or not isinstance(text, str):
            lacking = (
                "speaker; give it a 'role' or a 'name'"
                if speaker is None
                else "text; give it a 'content' string"
            )
            raise source.error(f"message {number} has no {lacking}", line)
        yield speaker, text
    if unspoken:
        source.leave_out(f"system and tool messages, {len(unspoken)} in all", unspoken[0])


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items()}
