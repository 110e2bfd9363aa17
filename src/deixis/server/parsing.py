"""HTTP through httptools, which is far cheaper than h11, with the care that only h11 takes."""

import asyncio
import re
from collections import deque

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MAX_HEADER_BYTES = 2**16
MAX_PIPELINED = 100

_UPGRADE = re.compile(rb"(?i)\nupgrade:")


class Protocol(HttpToolsProtocol):
    """One connection. httptools alone would hold any amount of headers and of waiting requests."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # uvicorn would count finished tasks too, and refuse a connection that it had admitted.
        if self.limit_concurrency and len(self.connections) < self.limit_concurrency:
            self.limit_concurrency = None
        self._header_bytes = 0
        self._unanswered: deque[RequestResponseCycle] = deque()

    def connection_lost(self, exc: Exception | None) -> None:
        # uvicorn tells only the last of several pipelined requests.
        for cycle in self._unanswered:
            cycle.disconnected = True
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        if self.scope is None and _UPGRADE.search(data):
            self._hand_to_h11(bytes(data))
            return
        self._header_bytes += len(data)
        super().data_received(data)
        if self.transport.is_closing():
            return
        if self._header_bytes > MAX_HEADER_BYTES:
            self.send_400_response(f"The headers have more than {MAX_HEADER_BYTES:,} bytes.")
        elif len(self._unanswered) > MAX_PIPELINED:
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        super().on_headers_complete()
        self._unanswered.append(self.cycle)

    def on_response_complete(self) -> None:
        self._unanswered.popleft()
        super().on_response_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def _hand_to_h11(self, data: bytes) -> None:
        """Java's client opens by offering HTTP/2, and httptools would drop that request's body."""
        self.connections.discard(self)
        protocol = H11Protocol(self.config, self.server_state, self.app_state, self.loop)
        protocol.connection_made(self.transport)
        self.transport.set_protocol(protocol)
        protocol.data_received(data)
