"""The nodes that rows pass through."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix


def path_matrix(ends: NDArray[np.intp], parents: NDArray[np.intp]) -> csr_matrix:
    """Mark, for each row, the node where it `ends` and every node above that."""
    rows, nodes = [np.arange(len(ends))], [ends]
    while len(nodes[-1]):
        above = parents[nodes[-1]]
        rows.append(rows[-1][above >= 0])
        nodes.append(above[above >= 0])
    cells = np.concatenate(rows), np.concatenate(nodes)
    return csr_matrix((np.ones(len(cells[0]), np.intp), cells), shape=(len(ends), len(parents)))
