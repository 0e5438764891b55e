import numpy as np

from tokencourse.display import scoring


def test_attention_weights_come_from_the_chosen_query_and_scaled_scores():
    queries = np.array([[1.0, 1, 1, 1], [2 * np.log(3), 0, 0, 0]])
    picture = scoring.attention_steps(["a", "b"], queries, np.eye(2, 4), np.eye(2, 4), at=1)
    assert "weights a 0.75, b 0.25" in picture.alt


def test_probabilities_are_shares_of_the_whole_table_and_not_of_the_rows_shown():
    table = np.log([[1.0], [5], [3], [1]])
    assert scoring.logit_steps("abcd", np.ones(1), table, count=2).alt.endswith("b 0.50, c 0.30.")
