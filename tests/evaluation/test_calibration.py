import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_discourse.evaluation.calibration import calibration_error


@pytest.mark.parametrize(
    ("scores", "is_right", "error"),
    [
        ([], [], None),
        ([0.75] * 4, [True, True, True, False], 0),
        ([0.9, 1.0, 0.4], [True, False, True], (0.9 + 0.6) / 3),  # 0.9 and 1 share a bin
        ([0.29, 0.3], [True, False], (0.71 + 0.3) / 2),  # 0.3 opens the next
    ],
)
def test_errors_worked_out_by_hand(scores, is_right, error):
    assert calibration_error(scores, is_right) == pytest.approx(error)


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), min_size=1))
def test_it_lies_between_the_gap_of_the_means_and_the_mean_gap(links):
    scores, is_right = zip(*links, strict=True)
    gaps = np.subtract(scores, is_right)
    error = calibration_error(scores, is_right)
    assert abs(gaps.mean()) - 1e-9 <= error <= abs(gaps).mean() + 1e-9


def test_true_probabilities_have_almost_none():
    scores, draws = np.random.default_rng(0).random((2, 20_000))
    assert calibration_error(scores, draws < scores) < 0.02
    assert calibration_error(scores, draws < scores / 2) == pytest.approx(0.25, abs=0.02)
