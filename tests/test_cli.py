import pytest

from whyglass.cli import main


def test_the_course_is_copied_and_nothing_is_overwritten(tmp_path, capsys):
    main(["course", str(tmp_path / "new" / "class")])
    first, second, *others = sorted((tmp_path / "new" / "class").iterdir())
    assert len(others) == 6
    original = second.read_bytes()
    first.write_text("a student's answers")
    second.unlink()

    main(["course", str(first.parent)])
    assert first.read_text() == "a student's answers"
    assert second.read_bytes() == original
    assert f"Kept your {first}" in capsys.readouterr().out


def test_a_course_folder_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match="Cannot write the course"):
        main(["course", str(tmp_path / "notes")])
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_missing_notebook_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["serve", str(tmp_path / "absent.ipynb")])
    assert "there is no notebook at" in capsys.readouterr().err
