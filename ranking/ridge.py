"""Ridge regression from sparse vectors to many targets at once."""

import numpy as np
from scipy.sparse import csr_array, vstack

# Targets solved at a time, which bounds memory.
BLOCK = 64


def ridge(vectors: csr_array, targets: csr_array, penalty: float, *, steps: int, least: float) -> csr_array:
    """Targets × terms, after a few steps of conjugate gradients. Weights smaller than `least` are dropped."""
    by_term, by_target = vectors.T.tocsr(), targets.T.tocsr()
    blocks = []
    for start in range(0, by_target.shape[0], BLOCK):
        residual = (by_term @ by_target[start : start + BLOCK].T).toarray().astype(np.float32)
        weights, direction, size = np.zeros_like(residual), residual.copy(), _dots(residual, residual)
        for _ in range(steps):
            moved = by_term @ (vectors @ direction) + penalty * direction
            step = size / (_dots(direction, moved) + 1e-20)
            weights += step * direction
            residual -= step * moved
            previous, size = size, _dots(residual, residual)
            direction = residual + size / (previous + 1e-20) * direction
        blocks.append(csr_array(np.where(np.abs(weights) > least, weights, 0).T))
    return vstack(blocks, format="csr")


def _dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)
