import pytest

import groupsig
from groupsig import bench, timings
from groupsig.course import class_plot, milliseconds
from groupsig.timings.schema import IN_BROWSER


@pytest.fixture(scope="module")
def rows():
    return bench.run("bls", params="toy", operations=["sign", "verify"], runs=3, device="laptop")


def devices(figure):
    return sorted({series.split(":")[0] for series in figure.frame["series"]})


def test_each_readable_file_stands_under_its_name(rows, tmp_path):
    with pytest.raises(groupsig.TimingFileError, match="no readable"):
        class_plot(tmp_path)
    for name in ("ann.csv", "ben.CSV"):  # neither has changed the device's name
        timings.write(rows, tmp_path / name)
    (tmp_path / "cat.csv").touch()
    with pytest.warns(UserWarning, match=r"cat\.csv"):
        figure = class_plot(tmp_path)
    assert devices(figure) == ["ann", "ben"]
    assert len(figure.frame) == 4  # whole operations, and not their steps
    assert (figure.frame["low"] > 0).all()
    assert figure.draw().axes


def test_phones_keep_the_names_that_their_owners_typed(rows, tmp_path):
    for name in ("my-phone-1f.csv", "my-phone-2e.csv"):
        timings.write(rows.assign(device="My phone", purpose=IN_BROWSER), tmp_path / name)
    figure = class_plot(tmp_path, operation="sign")
    assert devices(figure) == ["My phone", "My phone (2)"]
    assert set(figure.frame["case"]) == {"bls, toy, sign"}


def test_without_a_folder_it_shows_the_other_sources_and_says_so(tmp_path):
    figure = class_plot(
        tmp_path / "class", beside=["device:iphone-7"], params=["fp254bnb"], operation="pairing"
    )
    assert figure.frame[["origin", "value"]].to_numpy().tolist() == [
        ["published", pytest.approx(3.9)]
    ]
    assert f"iPhone 7: {timings.device('iphone-7').cautions[0]}" in figure.notes
    assert "no timings yet" in figure.reading


def test_a_choice_that_leaves_nothing_is_an_error(rows, tmp_path):
    with pytest.raises(groupsig.TimingFileError, match="has the operation 'sing'"):
        class_plot(tmp_path, beside=[rows], operation="sing")
    with pytest.raises(groupsig.ParameterError, match="Did you mean 'operation'"):
        class_plot(tmp_path, beside=[rows], operations="sign")


def test_milliseconds_has_each_whole_operation_once():
    rows = bench.run("ecc-daa", params="toy", operations=["sign", "verify"], runs=3, progress=False)
    whole = rows[(rows.metric == "time") & rows.step.isna() & rows.party.isna()]
    found = {each.name: each.median for each in milliseconds(rows)}
    assert found == pytest.approx((1000 * whole.groupby("operation").value.median()).to_dict())
