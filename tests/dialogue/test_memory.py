import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest

import deixis
from deixis.dialogue import Memory, rows

TALKER = """
import itertools, sys, deixis
with deixis.Conversation(sys.argv[1], resolver=deixis.Resolver(threads=1)) as chat:
    for number in itertools.islice(itertools.count(), int(sys.argv[3])):
        chat.add("Ana", f"My brother Tom has {number} books from {sys.argv[2]}.")
        print(number, flush=True)
"""


def talker(path, place, turns):
    command = [sys.executable, "-c", TALKER, path, place, str(turns)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def on_disk(memory):
    return b"".join(path.read_bytes() for path in memory.path.parent.iterdir()).lower()


def test_a_profile_holds_what_was_said(memory, resolver):
    for day, text in enumerate(
        ["My big sister Rachel called.", "Rach is ill.", "Rachel says she is better."], 1
    ):
        assert not memory.entities(circle="inner")
        chat = deixis.Conversation(memory, present="Ben", resolver=resolver)
        chat.add("Noor", text, time=datetime(2026, 3, day, tzinfo=UTC))
    rachel = memory.get("Noor's sister")
    assert (rachel.names, rachel.gender, rachel.number) == (
        ("Rachel", "Rach"),
        "female",
        "singular",
    )
    assert [relation.text for relation in rachel.relations] == ["Noor's big sister"]
    assert (rachel.mentions, rachel.conversations, rachel.circle) == (5, 3, "inner")
    assert (rachel.first[:10], rachel.last[:10]) == ("2026-03-01", "2026-03-03")
    assert rachel.heard_by == ("Ben", "Noor")


def test_seeding_a_name_that_has_come_up_adds_to_its_entity(memory, talk, who):
    tom = who(talk("Ana: My brother Tom called."), "Tom")
    assert memory.add("Tom", nicknames=["Ziggy"], gender="female") == tom
    assert (memory.get("Ziggy").identity, memory.get(tom).gender) == (tom, "female")


def test_circles_are_each_listeners_own(memory, talk):
    for present in (["Ben", "Zed"], ["Ben"], ["Ben"]):
        talk("Ana: Tom called.", present=present)
    circles = {
        who: {p.name: p.circle for p in memory.entities(known_to=who)} for who in ("Ben", "Zed")
    }
    assert (circles["Ben"]["Tom"], circles["Zed"]["Tom"]) == ("inner", "outer")


def test_the_index_of_knowledge_follows_from_the_cues(memory, resolver, talk):
    talk("Ana: My brother Tom called.", "Ben: How is he?", "Cleo: I met Tom's wife. She is kind.")
    talk("Ben: Hello.", "Ana: Tom sold the car.", "Ben: Your brother is brave.")
    with memory.store.transaction() as db:
        query = "SELECT entity, listener, key, sittings FROM knows"
        kept = db.execute(query).fetchall()
        rows.relearn(db, rows.column(db, "SELECT identity FROM entities"))
        assert db.execute(query).fetchall() == kept


def test_merging_joins_names_relations_and_what_was_heard(memory, talk, who):
    tom = who(talk("Ana: My brother Tom called."), "Tom")
    talk("Annie: Ziggy is my friend. Ziggy's wife Mia is here.")
    old = memory.identify("Ziggy")
    assert memory.merge("Tom", "Ziggy") == tom == memory.identify(old)
    memory.merge("Ana", "Annie")
    turn = talk("Annie: My brother called. Tom's wife is ill.")
    assert (who(turn, "My brother"), who(turn, "Tom's wife")) == (tom, memory.identify("Mia"))


def test_forgetting_leaves_no_trace_on_disk(memory, talk, who):
    talk(
        "Ana: My brother Quentin called. His parrot bites.",
        "Ben: Is he in Zanzibar?",
        "Ana: Mia is well.",
    )
    talk("Ana: Hello.", "Quentin: The password is swordfish.", "Ana: That was so #quentin.")
    identity = memory.identify("Quentin")
    secrets = [b"quentin", b"swordfish", b"parrot", b"is he in", identity.encode()]
    assert all(secret in on_disk(memory) for secret in secrets)
    memory.forget("Quentin")
    assert [secret for secret in secrets if secret in on_disk(memory)] == []
    assert [turn.text for turn in memory.turns("Mia")] == ["Mia is well."]
    assert who(talk("Ana: My brother called."), "My brother") != identity


def test_forgetting_spares_a_namesake(memory, talk, who):
    brother = who(talk("Ana: My brother Tom called."), "Tom")
    talk("Zed: My boss Tom called.")
    with pytest.raises(deixis.InputError, match=r"fits 2 entities.*Zed's boss"):
        memory.forget("Tom")
    memory.forget(brother)
    assert [turn.text for turn in memory.turns()] == ["My boss Tom called."]


def test_a_conversation_or_everything_can_be_forgotten(memory, talk):
    talk("Ana: My brother Tom called.")
    talk("Ana: Tom married Philippa.")
    memory.forget_conversation(2)
    assert b"philippa" not in on_disk(memory)
    assert memory.get("Tom").mentions == 2
    memory.forget_everything()
    assert b"brother" not in on_disk(memory)
    assert memory.export() == {"format": "deixis-memory", "version": 1, "entities": [], "turns": []}


@pytest.mark.parametrize("forgotten", ["Quentin", "Ana"])
def test_an_open_conversation_does_not_bring_back_what_was_forgotten(memory, resolver, forgotten):
    chat = deixis.Conversation(memory, present="Ben", resolver=resolver)
    chat.add("Ana", "My brother Quentin called.")
    identity = memory.identify(forgotten)
    with Memory(memory.path) as other:
        other.forget(identity)
    turn = chat.add("Ana", "He is moving, and I am glad.")
    assert identity not in str(turn.to_dict())
    assert identity.encode() not in on_disk(memory)


def test_a_turn_that_cannot_be_stored_leaves_nothing_behind(memory, resolver, who):
    chat = deixis.Conversation(memory, resolver=resolver)
    tom = who(chat.add("Ana", "My brother Tom called."), "Tom")
    memory.store.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(deixis.FormatError, match="full"):
        chat.add("Ben", "My sister Mia called. " + "Yes. " * 1500)
    memory.store.db.execute("PRAGMA max_page_count = 100000")
    assert who(chat.add("Ana", "Tom is moving."), "Tom") == tom
    assert chat.document.text.splitlines() == [turn.text for turn in memory.turns()]


def test_the_files_are_private(memory, talk, tmp_path):
    talk("Ana: Hello.")
    (tmp_path / "touched.db").touch(0o666)
    Memory(tmp_path / "touched.db").close()
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


def scribble(path):
    with path.open("r+b") as file:
        file.seek(4096 * 3)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("Dear diary, " * 50), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "damaged"),
        (scribble, "damaged"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), "is not one"),
        (lambda path: execute(path, "PRAGMA user_version = 2"), "newer Deixis"),
    ],
)
def test_a_bad_file_is_refused_untouched(tmp_path, spoil, cause):
    path = tmp_path / "family.db"
    with Memory(path) as memory:
        memory.add("Tom")
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(deixis.FormatError, match=cause):
        deixis.Conversation(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_a_missing_folder_and_a_closed_memory_say_so(tmp_path):
    with pytest.raises(deixis.FormatError, match="folder does not exist"):
        Memory(tmp_path / "nowhere/family.db")
    with deixis.Conversation(tmp_path / "family.db") as chat:
        pass
    with pytest.raises(deixis.InputError, match="closed"):
        chat.add("Ana", "Hello.")


@pytest.mark.parametrize("turns", [1, 17, 150])
def test_killing_the_process_loses_no_returned_turn(tmp_path, turns):
    with talker(tmp_path / "family.db", "Oslo", 10**6) as process:
        returned = [process.stdout.readline() for _ in range(turns)]
        process.kill()
        returned += process.stdout.readlines()
    with Memory(tmp_path / "family.db") as memory:
        assert len(returned) <= len(memory.turns("Tom")) == len(memory.turns())


def test_two_processes_share_a_new_memory(tmp_path):
    processes = [talker(tmp_path / "family.db", place, 60) for place in ("Oslo", "Lima")]
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0]
    with Memory(tmp_path / "family.db") as memory:
        assert len(memory.turns("Tom")) == 120
        assert memory.get("Ana").conversations == 2


def test_a_memory_without_the_later_indexes_is_read_untouched_and_gains_them(tmp_path, resolver):
    path, later = tmp_path / "old.db", {"presence_by_person", "turns_by_sitting", "talk_by_turn"}
    with deixis.Conversation(path, resolver=resolver) as chat:
        tom = chat.add("Ana", "My brother Tom called.").mentions[0].entity.identity
    with Memory(path) as memory:
        exported = memory.export()
        memory.store.db.executescript("".join(f"DROP INDEX {index};" for index in later))
    before = path.read_bytes()
    with Memory(path) as memory:
        assert memory.export() == exported
    assert path.read_bytes() == before
    with Memory(path) as memory:
        turn = deixis.Conversation(memory, resolver=resolver).add("Ana", "My brother is late.")
        assert turn.mentions[0].entity.identity == tom
        assert later <= set(rows.column(memory.store.db, "SELECT name FROM sqlite_schema"))


def test_the_work_of_a_turn_does_not_grow_with_the_conversations(resolver):
    def steps(conversations):
        memory = Memory()
        for _ in range(conversations):
            deixis.Conversation(memory, resolver=resolver).add("Ana", "Tom called.")
        counted = []
        memory.store.db.set_progress_handler(lambda: counted.append(1), 10)
        deixis.Conversation(memory, resolver=resolver).add("Ana", "Is he late?")
        return len(counted)

    assert steps(600) < 1.1 * steps(300)


def test_the_work_of_a_turn_does_not_grow_with_the_memory(resolver):
    def steps(entities):
        memory = Memory()
        for number in range(entities):
            memory.add(f"Tom Family{number}", relations={"Ana": "friend"})
        counted = []
        memory.store.db.set_progress_handler(lambda: counted.append(1), 10)
        chat = deixis.Conversation(memory, resolver=resolver)
        chat.add("Ana", "Tommy says that my friend is late. He sold the car.")
        chat.add("Ben", "Is Tom your friend?")
        return len(counted)

    assert steps(1000) < 1.1 * steps(50)
