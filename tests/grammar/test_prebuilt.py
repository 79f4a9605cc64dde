from chesslang.grammar import prebuilt


def test_a_recorded_value_is_found_only_under_its_own_key(tmp_path, monkeypatch, request):
    path = tmp_path / "tables"
    path.write_bytes(prebuilt.record(lambda: prebuilt.prebuilt(("rules", 1), lambda: ["old"])))
    monkeypatch.setattr(prebuilt, "PREBUILT", path)
    prebuilt._stored.cache_clear()
    request.addfinalizer(prebuilt._stored.cache_clear)
    assert prebuilt.prebuilt(("rules", 1), lambda: ["new"]) == ["old"]
    assert prebuilt.prebuilt(("rules", 2), lambda: ["new"]) == ["new"]
