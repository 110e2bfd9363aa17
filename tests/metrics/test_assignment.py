import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from deixis.metrics.assignment import best_assignment


def check_against_dense_solver(matrix):
    rows, columns = np.nonzero(matrix)
    chosen = best_assignment(rows, columns, matrix[rows, columns])
    assert len(set(rows[chosen])) == len(set(columns[chosen])) == len(chosen)
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    assert matrix[rows[chosen], columns[chosen]].sum() == pytest.approx(best)


@given(st.lists(st.sampled_from([0, 0, 1 / 3, 0.5, 1, 2, 3]), min_size=30, max_size=30))
def test_small_tables_get_the_best_total(weights):
    check_against_dense_solver(np.array(weights, float).reshape(5, 6))


def test_a_table_of_many_components_is_solved_in_batches():
    blocks = np.kron(np.eye(200), np.ones((4, 4)))
    check_against_dense_solver(blocks * np.random.default_rng(0).integers(2, 5, blocks.shape))
