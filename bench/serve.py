"""Times the server with 32 clients beside `pipe`, and `deixis resolve` on growing corpora.

Run `python bench/serve.py TEXT.txt` on an idle machine; the docs use David Copperfield.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pyarrow as pa
from pyarrow import parquet as pq

import deixis

DEIXIS = [sys.executable, "-m", "deixis"]
CLIENTS = 32
WORDS = 30_000


@contextmanager
def server() -> Iterator[tuple[psutil.Process, int]]:
    """The command on a free port."""
    command = [*DEIXIS, "serve", "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, urlsplit(process.stderr.readline().split()[2]).port
        finally:
            process.terminate()


async def send(port: int, texts: list[str], clients: int) -> Counter[int]:
    """Post each text once, and count the statuses. A library's client would be the slower part."""
    bodies, statuses = (json.dumps({"text": text}).encode() for text in texts), Counter[int]()
    head = b"POST /resolve HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for body in bodies:
            writer.write(head % len(body) + body)
            answer = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(answer.split(b"content-length:")[1].split()[0]))
            statuses[int(answer.split()[1])] += 1
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return statuses


def pieces(words: list[str], size: int, total: int) -> list[str]:
    """Texts of one size."""
    return [" ".join(words[start : start + size]) for start in range(0, total, size)]


def cpu(process: psutil.Process) -> float:
    """Seconds on all cores."""
    return sum(process.cpu_times()[:2])


def throughput(words: list[str]) -> None:
    """Print the server's rate beside that of `pipe`, and what overload does."""
    resolver = deixis.Resolver()
    print("| Words a text | `pipe`, words/s | Server, words/s | Share | Share by CPU time |")
    print("|---|---|---|---|---|")
    with server() as (process, port):
        warming = pieces(words[WORDS:], 100, 3200)
        list(resolver.pipe(warming))
        asyncio.run(send(port, warming, CLIENTS))
        for size in (15, 100, 600):
            texts = pieces(words, size, WORDS)
            start, used = time.perf_counter(), time.process_time()
            list(resolver.pipe(texts))
            alone, alone_cpu = time.perf_counter() - start, time.process_time() - used
            start, used = time.perf_counter(), cpu(process)
            assert asyncio.run(send(port, texts, CLIENTS)) == {200: len(texts)}
            served, served_cpu = time.perf_counter() - start, cpu(process) - used
            rates = f"{WORDS / alone:,.0f} | {WORDS / served:,.0f}"
            print(f"| {size} | {rates} | {alone / served:.0%} | {alone_cpu / served_cpu:.0%} |")

        print("\n| Requests from 600 clients | Statuses | Server's memory |\n|---|---|---|")
        for count in (2000, 8000):
            statuses = asyncio.run(send(port, pieces(words, 40, 40 * count), 600))
            print(f"| {count:,} | {dict(statuses)} | {process.memory_info().rss / 2**20:.0f} MB |")


def corpora(words: list[str], folder: Path) -> None:
    """Print the command's peak memory. Padding makes the files large with little to resolve."""
    print("\n| Input | Peak memory |\n|---|---|")
    for count in (1500, 9000):
        records = [{"text": t, "pad": t * 800} for t in pieces(words, 5, 5 * count)]
        with (folder / "in.jsonl").open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        size = (folder / "in.jsonl").stat().st_size / 2**20
        table = pa.Table.from_pylist(records)
        pq.write_table(table, folder / "in.parquet", compression="none", write_batch_size=8)
        for kind in ("jsonl", "parquet"):
            command = [*DEIXIS, "resolve", f"in.{kind}", "-o", f"out.{kind}"]
            process, peak = psutil.Popen(command, cwd=folder), 0
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.05)
            assert process.returncode == 0
            print(f"| {size:.0f} MB, {kind} in and out | {peak / 2**20:.0f} MB |")


if __name__ == "__main__":
    book = Path(sys.argv[1]).read_text("utf-8-sig").split()
    throughput(book)
    with tempfile.TemporaryDirectory() as scratch:
        corpora(book, Path(scratch))
