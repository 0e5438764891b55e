"""The model of lesson 13 has the right gradients, and learns what can be learned."""

import numpy as np
import pytest

from tokencourse.models.small_lm import SmallModel, contexts_of

IDS = np.array([1, 2, 1, 3] * 20)  # what follows 1 depends on the token before it
CONTEXTS = contexts_of(IDS, 2, start_id=0)


def test_a_context_is_the_tokens_before_its_target():
    assert contexts_of([5, 6, 7], 2, start_id=9).tolist() == [[9, 9], [9, 5], [5, 6]]


def test_gradients_agree_with_finite_differences():
    model, random = SmallModel(5, 2), np.random.default_rng(0)
    for name in ("table", "first", "second", "output_table"):
        setattr(model, name, getattr(model, name).astype(float))
    _, gradients = model.gradients(CONTEXTS, IDS)
    for parameter, gradient in zip(model.parameters, gradients, strict=True):
        nudge = random.normal(0, 1e-7, parameter.shape)
        parameter += nudge
        above, _ = model.gradients(CONTEXTS, IDS)
        parameter -= 2 * nudge
        below, _ = model.gradients(CONTEXTS, IDS)
        parameter += nudge
        assert (above - below) / 2 == pytest.approx((gradient * nudge).sum(), rel=1e-4)


def test_it_learns_from_both_tokens_and_leaves_an_unseen_input_row_alone():
    model, start = SmallModel(5, 2, seed=1), SmallModel(5, 2, seed=1)
    model.train(CONTEXTS, IDS, steps=50)
    assert model.logits(CONTEXTS).argmax(axis=1).tolist() == IDS.tolist()
    assert (model.table != start.table).any(axis=1).tolist() == [True] * 4 + [False]
    assert (model.output_table != start.output_table).any(axis=1).all()


def test_a_blind_guess_among_four_costs_two_bits_a_token_however_long_the_text():
    model, ids = SmallModel(4, 2), np.tile(IDS, 7)
    model.output_table[:] = 0
    assert model.bits(contexts_of(ids, 2, start_id=0), ids) == pytest.approx(2 * len(ids))


def test_contexts_without_their_targets_are_refused():
    with pytest.raises(ValueError, match="80 contexts and 79 targets"):
        SmallModel(5, 2).train(CONTEXTS, IDS[1:], steps=1)
