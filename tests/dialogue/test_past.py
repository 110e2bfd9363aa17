from deixis.dialogue.past import Past, attended, read_sitting


def past_of(memory, name, *companions):
    db, person = memory.store.db, memory.identify(name)
    sittings = [read_sitting(db, sitting) for sitting in attended(db, person, 0)]
    return Past(person, sittings, map(memory.identify, companions))


def test_the_past_holds_only_what_someone_heard(memory, talk, who):
    tom = who(talk("Ana: My brother Tom called.", present=["Ben"]), "Tom")
    talk("Ana: Hello.", "Zed: Hello.")
    assert past_of(memory, "Ben", "Ana")[tom].was_topic
    assert not past_of(memory, "Ana", "Ben")[tom].was_topic
    assert past_of(memory, "Ana", "Ben")[tom].own_interest > 0
    assert past_of(memory, "Ben", "Ana")[tom].own_interest == 0
    assert not any(past_of(memory, "Zed", "Ana")[tom])


def test_what_comes_up_depends_on_the_company(memory, talk, who):
    tom = who(talk("Ana: My brother Tom called.", present=["Ben"]), "Tom")
    talk("Ana: Hello.", "Zed: Hello.")
    assert past_of(memory, "Ana", "Ben")[tom].comes_up > 0
    assert past_of(memory, "Ana", "Zed")[tom].comes_up == 0


def test_seeding_is_not_a_sitting_that_was_attended(memory, talk, who):
    tom = who(talk("Ana: My brother Tom called."), "Tom")
    memory.add("Rosa", known_to=["Ana"])
    assert past_of(memory, "Ana")[tom].was_topic
