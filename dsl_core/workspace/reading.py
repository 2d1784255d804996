"""From an upload to a dataset, or to the questions that its files raise."""

from contextlib import suppress

from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import parse_maze
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.batch import Batch
from dsl_core.records.mapping import Mapping, parse_mapping
from dsl_core.records.tracking.extraction import Edits
from dsl_core.records.tracking.track import MAX_TRACKS, About, Track
from dsl_core.values import Value
from dsl_core.workspace.files import NotFoundError
from dsl_core.workspace.store import Store
from dsl_core.workspace.uploads import Questions, Upload


class Answers(Value):
    """What the user has settled. Whatever is still unclear after them is left out, with its reason."""

    mapping: Mapping | None = None
    edits: dict[int, Edits] = {}  # by a track's position


def read_upload(store: Store, upload_id: str, answers: Answers | None = None, progress: Progress = quietly) -> str:
    """Returns the address of the new dataset, or of the page that asks. Tracks are always shown for review first."""
    with suppress(NotFoundError):  # the dataset takes the upload's id, so that reading it twice cannot double it
        return f"/dataset/{store.datasets.get(upload_id).id}"
    upload, tracks = store.uploads.get(upload_id), list[About]()
    batch = _batch(store, upload, answers)

    def set_aside(track: Track) -> None:
        if len(tracks) == MAX_TRACKS:
            raise InputError(f"{track.about.title} is past the limit of {MAX_TRACKS:,} recordings at a time.")
        store.uploads.keep_track(upload, len(tracks), track)
        tracks.append(track.about)

    batch.set_aside = None if answers else set_aside
    for index, (name, content) in enumerate(store.uploads.contents(upload, lambda name: not _is_companion(name))):
        batch.add(name, content, part_of(progress, index, len(upload.names)))
    if not answers and (tracks or batch.survey):
        questions = Questions(
            survey=batch.survey, tracks=tuple(tracks), maze=batch.maze and store.mazes.id_of(batch.maze),
            mapping=batch.mapping, problems=tuple(batch.problems), files_read=batch.added,
        )  # fmt: skip
        store.uploads.ask(upload, questions)
        return f"/import/{upload.id}"
    dataset = store.datasets.add_batch(batch, upload.id)
    if batch.mapping and (batch.mapping.columns or batch.mapping.tracking):
        store.mappings.keep(title_of(upload), batch.mapping)
    store.uploads.remove(upload)
    return f"/dataset/{dataset.id}"


def title_of(upload: Upload) -> str:
    first, *others = [name for name in upload.names if not _is_companion(name)] or ["No files"]
    return f"{first} and {len(others):,} more" if others else first


def _is_companion(name: str) -> bool:
    return name.lower().endswith((".toml", ".json"))


def _batch(store: Store, upload: Upload, answers: Answers | None) -> Batch:
    """A maze file (.toml) or a mapping (.json) among the others says how to read them."""
    maze, mapping, problems = None, None, list(upload.refused)
    for name, content in store.uploads.contents(upload, _is_companion):
        if name.lower().endswith(".toml"):
            store.mazes.add(maze := parse_maze(name, content))
            continue
        try:
            mapping = parse_mapping(name, content)
        except InputError as error:
            problems.append(f"{name} was not used as a mapping. {str(error).splitlines()[0]}")
    if answers and answers.mapping:
        maze, mapping = answers.mapping.maze, answers.mapping
    batch = store.datasets.batch(upload.to, maze, mapping)
    batch.problems, batch.edits = problems, answers.edits if answers else {}
    return batch
