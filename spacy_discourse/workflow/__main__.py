from pathlib import Path

import spacy
import typer

from ..cli.errors import run
from ..cli.options import Device, DeviceOption, load_pipeline
from ..corpus.gold import write_corpus
from ..errors import InputError
from ..pipeline.base import ReadyPipe
from ..training.teaching import taught
from .corpora import CORPORA
from .lessons import lessons, written_chats
from .sources import Sources
from .table import make_table

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def prepare(corpora: list[str], mirror: str = "") -> None:
    """Fetch, verify and split corpora, into corpus/NAME/SPLIT.json and .spacy."""
    sources, nlp = Sources(Path(), Path(mirror) if mirror else None), spacy.blank("en")
    for name in corpora:
        if name not in CORPORA:
            raise InputError(f"There is no corpus {name!r}. Choose from: {', '.join(CORPORA)}.")
        splits, folder = CORPORA[name](sources), Path("corpus", name)
        folder.mkdir(parents=True, exist_ok=True)
        for split, dialogues in splits.items():
            for ending in ("json", "spacy"):
                write_corpus(nlp, dialogues, folder / f"{split}.{ending}")
            units, links = sum(map(len, dialogues)), sum(len(d.relations) for d in dialogues)
            print(f"{name} {split}: {len(dialogues)} dialogues, {units} units, {links} links")


@app.command()
def teach(teachers: list[Path], device: DeviceOption = Device.auto) -> None:
    """Have an ensemble of parsers label the students' data, into corpus/taught/NAME.spacy."""
    ensemble = [load_pipeline(str(path), device) for path in teachers]
    folder = Path("corpus/taught")
    folder.mkdir(parents=True, exist_ok=True)
    for name, dialogues in lessons(ensemble, Path()).items():
        write_corpus(ensemble[0], dialogues, folder / f"{name}.spacy")
        print(f"{name}: {len(dialogues)} dialogues, {sum(map(len, dialogues))} units")


@app.command()
def teach_with_ready(teacher: Path, output: Path, device: DeviceOption = Device.auto) -> None:
    """Have a parser and the ready one together label the unlabelled chats."""
    ensemble = [load_pipeline(str(teacher), device), load_pipeline(None, device)]
    output.parent.mkdir(parents=True, exist_ok=True)
    write_corpus(ensemble[0], taught(ensemble, written_chats(Path())), output)


@app.command()
def ship(pipeline: Path, folder: Path) -> None:
    """Store a pipeline's weights as int8, in the form that the package ships."""
    from ..models.torch import ready

    for _, pipe in spacy.load(pipeline).pipeline:
        if isinstance(pipe, ReadyPipe):
            ready.save(pipe.model, pipe.cfg["labels"], folder / pipe.ready_name)


@app.command()
def table(training: Path, test: Path, output: Path, device: DeviceOption = Device.auto) -> None:
    """Score every trained system on STAC test, and write the table as Markdown."""
    markdown = make_table(training, test, device)
    output.write_text(markdown, "utf-8")
    print(markdown, end="")


if __name__ == "__main__":
    run(app)
