import csv
import json
import shutil

import pytest
from filelock import FileLock

from spacy_discourse import read
from spacy_discourse.exports import FORMAT_OF_SUFFIX, WRITERS
from spacy_discourse.jobs.shards import RECORD


@pytest.fixture
def inputs(tmp_path, write_chats):
    (folder := tmp_path / "in").mkdir()
    for name in "abc":
        write_chats(folder / f"{name}.jsonl", 4)
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def parse(cli, inputs, quick, out):
    """Six shards of two dialogues."""
    return lambda *more: cli("parse", inputs, *quick, "--shards", out, "--shard-size", 10, *more)


@pytest.fixture
def afresh(parse, tmp_path, shards_in):
    def afresh(*options):
        parse("--shards", tmp_path / "fresh", *options)
        return shards_in(tmp_path / "fresh")

    return afresh


def record(folder):
    return json.loads((folder / RECORD).read_text())


def test_shards_add_up_to_the_single_file(parse, cli, inputs, quick, out, shards_in):
    assert parse().code == 0
    whole = cli("parse", inputs, *quick, "--format", "jsonl").out
    assert b"".join(shards_in(out).values()).decode() == whole
    assert (record(out)["complete"], record(out)["shards"], len(read(out))) == (True, 6, 12)


@pytest.mark.parametrize("format", WRITERS)
def test_each_shard_is_a_file_of_its_format(format, parse, out):
    assert parse("--format", format, "--shard-size", 40).code == 0
    first, last = sorted(out.glob("part-*"))
    assert FORMAT_OF_SUFFIX[last.suffix] == format
    if format == "csv":
        rows = csv.DictReader(last.read_text().splitlines())
        assert {row["dialogue"] for row in rows} == {"8", "9", "10", "11"}


def test_a_rerun_does_only_what_is_missing(parse, out, shards_in):
    parse()
    expected, paths = shards_in(out), sorted(out.glob("part-*"))
    paths[1].unlink()
    paths[5].rename(out / f".{paths[5].name}.123.partial")
    kept = {path: path.stat().st_ino for path in out.glob("part-*")}
    assert "4 kept, 2 written" in parse().err
    assert shards_in(out) == expected and not list(out.glob(".*.partial"))
    assert {path: path.stat().st_ino for path in kept} == kept
    assert "6 kept, 0 written" in parse().err


@pytest.mark.parametrize(
    "option", [["--format", "csv"], ["--shard-size", 20], ["--device", "cpu"], ["--segment"]]
)
def test_other_options_need_permission(option, parse, out, shards_in, afresh):
    parse()
    before, refused = shards_in(out), parse(*option)
    assert refused.code == 1 and f"another {option[0]};" in refused.err
    assert shards_in(out) == before
    if option != ["--segment"]:
        assert parse(*option, "--overwrite").code == 0
        assert shards_in(out) == afresh(*option)


def test_a_model_is_known_by_its_files(parse, model, make_model, tmp_path):
    parse()
    moved = shutil.copytree(model, tmp_path / "moved")
    assert "6 kept" in parse("--model", moved).err
    shutil.copytree(make_model("Result"), moved, dirs_exist_ok=True)
    assert "another model;" in parse("--model", moved).err


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (lambda path: path.write_text(path.read_text().replace("word3", "WORD3")), 5),
        (lambda path: path.with_name("a.jsonl").rename(path.with_name("z.jsonl")), 0),
        (lambda path: path.with_name("c.jsonl").unlink(), 4),
    ],
    ids=["edited", "reordered", "removed"],
)
def test_other_input_needs_permission(change, kept, parse, inputs, out, shards_in, afresh):
    parse()
    before = shards_in(out)
    change(inputs / "b.jsonl")
    refused = parse()
    assert refused.code == 1 and "--overwrite" in refused.err and shards_in(out) == before
    assert parse("--overwrite").code == 0
    assert shards_in(out) == afresh() and len(shards_in(out).keys() & before) == kept


def test_a_bad_file_fails_every_run_until_it_is_repaired(parse, inputs, out, shards_in, afresh):
    good = (inputs / "b.jsonl").read_text()
    (inputs / "b.jsonl").write_text(good[:-9])
    for _ in range(2):
        result = parse()
        assert result.code == 1 and "b.jsonl: line 4" in result.err
        assert len(read(out)) == 8 and "b.jsonl" in record(out)["errors"][0]
    (inputs / "b.jsonl").write_text(good)
    assert parse("--overwrite").code == 0
    assert shards_in(out) == afresh() and record(out)["errors"] == []


def test_a_job_that_cannot_start_removes_nothing(parse, inputs, out, shards_in):
    parse()
    before = shards_in(out), record(out)
    assert "cannot load" in parse("--overwrite", "--model", "absent").err
    shutil.rmtree(inputs)
    assert parse("--overwrite").code == 1
    assert (shards_in(out), record(out)) == before


def test_other_files_are_left_alone(parse, out):
    out.mkdir()
    others = [out / name for name in ("part-000000.jsonl", "notes.txt", ".notes.txt.1.partial")]
    for path in others:
        path.write_text("mine")
    assert parse().code == parse("--overwrite", "--format", "csv").code == 0
    assert [path.read_text() for path in others] == ["mine"] * 3
    (out / RECORD).write_text("[]")
    assert "not the record of a job" in parse("--overwrite").err
    (out / RECORD).unlink()
    assert "that owns them" in parse("--overwrite").err


def test_one_job_at_a_time(parse, out):
    with FileLock(out / ".spacy-discourse.lock"):
        assert "another job is writing" in parse().err


def test_mistakes(parse, cli, inputs):
    for result, cause in [
        (parse("--shards", inputs / "out"), "apart from the input"),
        (cli("parse", inputs / "a.jsonl", "--shards", inputs), "apart from the input"),
        (cli("parse", "-", "--shards", inputs / "a.jsonl"), "is a file"),
        (parse("-o", "out.json"), "not both"),
        (cli("parse", inputs, "--overwrite"), "need --shards"),
        (parse("--workers", 2, "--scheduler", "unused"), "--workers or --scheduler"),
    ]:
        assert result.code == 1 and cause in result.err
    assert len(list(inputs.iterdir())) == 3
