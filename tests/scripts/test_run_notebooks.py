import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook


@pytest.fixture
def script(load_script, tmp_path):
    module = load_script("notebooks")
    module.FOLDER = tmp_path
    return module


def save(folder, *sources):
    path = folder / "trial.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


def test_writing_keeps_results_and_drops_the_rest(script, tmp_path):
    path = save(
        tmp_path,
        "from tqdm import tqdm\nopen('key.json', 'w').close()\nsum(tqdm(range(10)))",
    )
    assert script.main(["--write", "trial"]) == 0
    cell = nbformat.read(path, as_version=4).cells[-1]
    assert [output.data["text/plain"] for output in cell.outputs] == ["45"]
    assert cell.metadata == {}
    assert list(tmp_path.iterdir()) == [path]  # it ran on a copy


def test_the_bar_of_a_measurement_is_not_red_and_is_not_stored(script, tmp_path):
    source = """
import time
from groupsig.bench import progress_bar
with progress_bar(True) as advance:
    time.sleep(1.1)
    advance(1, 2)
"""
    notebook = nbformat.read(save(tmp_path, source, source + "print('done')"), as_version=4)
    script.execute(notebook, tmp_path)
    assert {output.name for cell in notebook.cells for output in cell.outputs} == {"stdout"}
    script.tidy(notebook)
    assert [[output.text for output in cell.outputs] for cell in notebook.cells] == [[], ["done\n"]]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [("1 / 0", "ZeroDivisionError"), ("import os; os.getcwd()", "a path of this machine")],
)
def test_a_bad_notebook_fails_and_is_not_written(script, tmp_path, capsys, source, complaint):
    path = save(tmp_path, source)
    before = path.read_bytes()
    assert script.main(["--write"]) == 1
    assert complaint in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_name_that_matches_nothing_is_an_error(script):
    with pytest.raises(SystemExit, match="2"):
        script.main(["absent"])
