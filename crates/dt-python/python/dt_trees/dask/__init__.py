"""Forests and boosting on a `dask.distributed` cluster. It needs the extra `dt_trees[dask]`.

`fit` spreads a forest's trees over the workers, and gives the forest that a local fit would.
`fit_partitions` fits either to a table that no single worker can hold. `predict` and
`predict_proba` answer for a Dask frame, partition by partition.
"""

try:
    from ._partitions import fit_partitions
    from ._predict import predict, predict_proba
    from ._shards import fit
except ModuleNotFoundError as error:
    error.add_note("dt_trees.dask needs its extra: pip install 'dask[dataframe,distributed]'")
    raise

__all__ = ["fit", "fit_partitions", "predict", "predict_proba"]
