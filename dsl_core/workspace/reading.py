"""From an upload to a dataset."""

from dsl_core.mazes.catalogue import parse_maze
from dsl_core.mazes.maze import Maze
from dsl_core.workspace.datasets import Dataset
from dsl_core.workspace.store import Store


def read_upload(store: Store, upload_id: str, maze: Maze | None = None) -> Dataset:
    """Make a dataset of an upload. A maze file among the others says which maze they are from."""
    upload = store.uploads.get(upload_id)
    for name, content in store.uploads.contents(upload):
        if name.lower().endswith(".toml") and not upload.to:
            maze = parse_maze(name, content)
            store.mazes.add(maze)
    files = (file for file in store.uploads.contents(upload) if not file[0].lower().endswith(".toml"))
    dataset = store.datasets.add_files(files, upload.to, upload.refused, maze)
    store.uploads.remove(upload)
    return dataset
