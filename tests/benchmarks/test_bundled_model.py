import json


def test_the_bundled_model_holds_its_floor_on_development_data(command, data):
    finished = command("evaluate", "ontogum", "--data", data, "--split", "dev", "--json")
    assert json.loads(finished.stdout)["score"] > 66
