"""Where requests wait, and how many may. Call all of this from the event loop."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from deixis.api.resolver import Resolver
from deixis.core import Document

_Waiting = tuple[str, asyncio.Future[Document]]

# How many texts must wait for a first batch to start, and for a second beside it. The second keeps
# the encoder busy while the first is linked. A third gains nothing on two cores.
_TEXTS_TO_START = (1, 2)


class Room:
    """A number of places or of bytes. Whatever does not fit is refused at once."""

    def __init__(self, size: int) -> None:
        self._free = size

    @contextmanager
    def take(self, size: int = 1) -> Iterator[None]:
        if size > self._free:
            raise HTTPException(429, "the queue is full; try again shortly", {"retry-after": "1"})
        self._free -= size
        try:
            yield
        finally:
            self._free += size


class Lane:
    """Runs calls one at a time, in order, off the event loop."""

    def __init__(self, places: int) -> None:
        self._room, self._turn = Room(places), asyncio.Lock()
        self._thread = ThreadPoolExecutor(1)

    async def run[Result](
        self, work: Callable[[], Result], has_left: Callable[[], Awaitable[bool]]
    ) -> Result:
        """Return what `work` does, unless the client has left by the time that its turn comes."""
        with self._room.take():
            async with self._turn:
                if await has_left():
                    raise ClientDisconnect
                return await asyncio.wrap_future(self._thread.submit(work))


class Batcher:
    """Resolves together whatever texts are waiting. A lone text waits for no others."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._waiting: deque[_Waiting] = deque()
        self._threads = ThreadPoolExecutor(len(_TEXTS_TO_START))
        self._running = 0

    async def resolve(self, text: str) -> Document:
        future: asyncio.Future[Document] = asyncio.Future()
        self._waiting.append((text, future))
        self._start()
        return await future

    def _start(self) -> None:
        if (
            self._running < len(_TEXTS_TO_START)
            and len(self._waiting) >= _TEXTS_TO_START[self._running]
        ):
            self._running += 1
            asyncio.wrap_future(self._threads.submit(self._drain)).add_done_callback(self._end)

    def _end(self, _: object) -> None:
        self._running -= 1
        self._start()

    def _drain(self) -> None:
        taken: deque[_Waiting] = deque()
        # One text's failure must not fail the others, so they are then resolved one by one.
        with suppress(Exception):
            for result in self._resolver.pipe(self._take(taken), sharers=self._running):
                _hand_back(taken.popleft()[1], result)
        for text, future in taken:
            try:
                _hand_back(future, self._resolver.resolve(text))
            except Exception as error:
                _hand_back(future, error)

    def _take(self, taken: deque[_Waiting]) -> Iterator[str]:
        with suppress(IndexError):
            while True:
                taken.append(self._waiting.popleft())
                yield taken[-1][0]


def _hand_back(future: asyncio.Future[Document], outcome: Document | Exception) -> None:
    """Settle a future from another thread. A thread-safe future would cost a lock for each text."""

    def settle() -> None:
        if future.cancelled():
            return
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

    future.get_loop().call_soon_threadsafe(settle)
