import os
import pwd

import pytest

from whyglass import caching
from whyglass.caching import Store


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "PACKAGE", tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path = tmp_path / "source.py"
    path.write_text("one")
    return path


def store(version=1):
    return Store("things", ["*.py"], version)


def test_an_entry_serves_only_its_own_key_source_and_versions(source):
    store().write("key", b"content")
    assert store().read("key") == b"content"
    assert store().read("other") is None
    assert store(version=2).read("key") is None
    source.write_text("two")
    assert store().read("key") is None


def test_a_process_whose_source_changed_under_it_writes_nothing(source):
    running = store()
    source.write_text("two")
    running.write("key", b"of either version")
    assert not (source.parent / "cache").exists()


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-1] + b"?"])
def test_a_damaged_entry_is_a_miss(source, damage):
    store().write("key", b"content")
    [path] = store().folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert store().read("key") is None


def test_only_long_abandoned_versions_are_removed(source):
    for version in (1, 2):
        store(version).write("key", b"content")
    os.utime(store(1).folder, (0, 0))
    store(3).write("key", b"content")
    assert [store(version).read("key") for version in (1, 2, 3)] == [None, b"content", b"content"]


def test_a_user_with_no_home_gets_no_stray_folder(source, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("HOME")
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.chdir(source.parent)
    store().write("key", b"content")
    assert store().read("key") is None
    assert list(source.parent.iterdir()) == [source]
