"""The workers of a boosting run, each an actor that holds the bins of some partitions."""

import copy
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from dask.delayed import delayed
from distributed import get_worker
from numpy.typing import NDArray

from .. import _native
from ._table import Part, Summary

# The seconds between looks at whether a worker is lost or the fit is cancelled.
POLL = 0.2
# How often in a row a holder is made again before a cluster that keeps losing it is given up on.
_ATTEMPTS = 5


class Holder:
    """The actor."""

    def __init__(
        self, coding: bytes, pieces: list[Any], firsts: list[int], rows: int, threads: int | None
    ) -> None:
        placed = list(zip(pieces, firsts, strict=True))
        self._worker = _native.Worker(coding, placed, rows, threads or get_worker().state.nthreads)

    def obey(self, orders: bytes) -> bytes:
        """Return the answer to some orders."""
        return self._worker.obey(orders, False)

    def catch_up(self, log: list[bytes]) -> None:
        """Come to where the holder was that has been lost."""
        for orders in log:
            self._worker.obey(orders, True)


@dataclass
class _Share:
    """The pieces of one holder, by their positions, and the holder."""

    pieces: list[int]
    task: Any = None
    actor: Any = None
    address: str | None = None


class _LostError(Exception):
    """A holder's worker is gone."""


class Actors:
    """What the extension module calls as its `cluster`.

    Each of the `parts` comes with the number of rows before it that have weight.
    """

    def __init__(
        self,
        client: Any,
        parts: list[tuple[Part, int]],
        whole: Any,
        censuses: list[bytes],
        threads: int | None,
    ) -> None:
        self.censuses = censuses
        self._client, self._parts, self._whole, self._threads = client, parts, whole, threads
        self._is_closed = False
        self._shares: list[_Share] = []
        self._log: list[bytes] = []

    def load(self, coding: bytes) -> int:
        """Have the workers code their rows for a new run, and return how many those are."""
        self._release()
        self._coding, self._log, shared = coding, [], delayed(coding)
        self._pieces = [delayed(_code)(*it, self._whole, shared) for it in self._parts]
        coded = self._client.compute(self._pieces)
        sizes = self._results(self._client.map(_native.Piece.rows, coded, pure=False))
        *self._firsts, self._rows = accumulate(sizes, initial=0)
        places = self._client.who_has(coded)
        homes = [next(iter(places.get(piece.key, ())), None) for piece in coded]
        for address, pieces in _share_out(sizes, homes, list(self._client.nthreads())).items():
            self._shares.append(share := _Share(pieces))
            self._submit(share, address)
        for share in self._shares:
            self._connect(share)
        return self._rows

    def ask(self, orders: bytes) -> list[bytes]:
        """Return each holder's answer."""
        calls = [_call(share, "obey", orders) for share in self._shares]
        answers = [self._answer(*it, orders) for it in zip(self._shares, calls, strict=True)]
        self._log.append(orders)
        return answers

    def tally(self, tally: bytes) -> list[float]:
        """Return its sums over all parts."""
        self._release()
        shared = delayed(tally)
        tasks = [delayed(_tally)(part, self._whole, shared) for part, _ in self._parts]
        sums: list[float] = np.sum(self._results(self._client.compute(tasks)), axis=0).tolist()
        return sums

    def close(self) -> None:
        """Free the workers, and end any call that waits for them."""
        self._is_closed = True
        self._release()

    def _release(self) -> None:
        shares, self._shares = self._shares, []
        self._client.cancel([share.task for share in shares if share.task])

    def _submit(self, share: _Share, address: str | None) -> None:
        pieces = self._client.compute([self._pieces[at] for at in share.pieces])
        firsts = [self._firsts[at] for at in share.pieces]
        arguments = self._coding, pieces, firsts, self._rows, self._threads
        place = {"workers": [address], "allow_other_workers": True} if address else {}
        share.task = self._client.submit(Holder, *arguments, actor=True, pure=False, **place)
        share.address = address

    def _connect(self, share: _Share) -> None:
        # An actor speaks through the client that is current when it is made.
        with self._client.as_current():
            share.actor = copy.copy(*self._results([share.task]))

    def _answer(self, share: _Share, call: Any, orders: bytes) -> bytes:
        for attempt in range(_ATTEMPTS):
            try:
                if attempt:
                    self._replace(share)
                    call = _call(share, "obey", orders)
                answer: bytes = self._outcome(share, call)
                return answer
            except _LostError:
                continue
        raise RuntimeError(f"the workers lost the same rows {_ATTEMPTS} times in a row")

    def _replace(self, share: _Share) -> None:
        self._client.cancel([share.task])
        taken = [other.address for other in self._shares]
        self._submit(share, min(self._client.nthreads(), key=taken.count, default=None))
        self._connect(share)
        self._outcome(share, _call(share, "catch_up", self._log))

    def _outcome(self, share: _Share, call: Any) -> Any:
        while call is not None and share.task.status == "finished":
            self._check()
            try:
                return call.result(POLL)
            except TimeoutError:
                continue
            except (ValueError, MemoryError):  # These are the fit's own.
                raise
            except Exception:  # Dask has many words for a worker that is gone.
                break
        self._check()
        raise _LostError

    def _results(self, tasks: list[Any]) -> list[Any]:
        try:
            return [self._result(task) for task in tasks]
        except BaseException:
            self._client.cancel(tasks)
            raise

    def _result(self, task: Any) -> Any:
        while True:
            self._check()
            # A limit on `result` would also cut short the fetching of a large one.
            with suppress(TimeoutError):
                task.exception(POLL)
                break
        return task.result()

    def _check(self) -> None:
        if self._is_closed:
            raise CancelledError


def _call(share: _Share, method: str, argument: Any) -> Any:
    """Start a call, unless the holder is known to be lost."""
    try:
        return getattr(share.actor, method)(argument)
    except RuntimeError:
        return None


def _share_out(sizes: list[int], homes: list[Any], workers: list[Any]) -> dict[Any, list[int]]:
    """Give the workers about equally many rows. A piece stays at its home while there is room."""
    loads: dict[Any, int] = dict.fromkeys(workers or [None], 0)
    shares: dict[Any, list[int]] = {}
    due = sum(sizes) / len(loads)
    for at in sorted(range(len(sizes)), key=lambda at: -sizes[at]):
        home = homes[at]
        if home not in loads or loads[home] + sizes[at] / 2 > due:
            home = min(loads, key=loads.__getitem__)
        loads[home] += sizes[at]
        shares.setdefault(home, []).append(at)
    return shares


def _code(part: Part, first: int, whole: Summary, coding: bytes) -> _native.Piece:
    return _native.Piece.coded(coding, whole.read_with_offset(part), first)


def _tally(part: Part, whole: Summary, tally: bytes) -> NDArray[np.float64]:
    return np.array(_native.tally(tally, whole.read_with_offset(part)))
