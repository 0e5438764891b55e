import pytest

from tokencourse.display import factors


def test_each_step_starts_where_the_last_one_ended(monkeypatch):
    monkeypatch.setattr(factors, "finish", lambda figure, **_: figure.axes[0])
    axes = factors.factor_steps({"A": [0.5, 3, 2]}, "xyz", title="t", alt="a")
    steps = [list(line.get_xdata()) for line in axes.get_legend_handles_labels()[0]]
    assert steps == [[1, 0.5], [0.5, 1.5], [1.5, 3]]
    assert axes.texts[-1].get_text() == "×2.00 = 3.00"


@pytest.mark.parametrize("values", [[1, 2], [1, 0, 2]])
def test_there_must_be_three_positive_factors(values):
    with pytest.raises(ValueError, match="A needs three positive factors"):
        factors.factor_steps({"A": values}, "xyz", title="t", alt="a")
