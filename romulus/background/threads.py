"""One numeric thread per process: servers and workers scale by processes, which BLAS threads would only fight."""

import os


def limit_numeric_threads() -> None:
    """Has its effect only before NumPy is first imported."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
