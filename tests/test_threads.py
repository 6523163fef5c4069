import threading
import time

import pytest
import torch

from lmgeom.devices import map_on
from lmgeom.threads import available_threads, map_in_threads

CPU = torch.device("cpu")


def test_results_come_in_order_and_work_stays_near_its_reader():
    started = []
    for piece in map_in_threads(lambda piece: started.append(piece) or piece, range(100), 3):
        assert piece in started
        assert len(started) <= piece + 6
    assert list(map_in_threads(str, range(100), 3)) == list(map(str, range(100)))


@pytest.mark.parametrize(
    ("threads", "pieces", "workers"), [(1, 5, 1), (4, 1, 1), (4, 2, 2), (3, 9, 3), (32, 16, 8)]
)
def test_workers_share_out_the_threads(threads, pieces, workers):
    usual, together = torch.get_num_threads(), threading.Barrier(workers, timeout=60)

    def work(_):
        together.wait()
        return threading.get_ident(), torch.get_num_threads()

    shares = dict(map_on(CPU, work, range(pieces), threads))
    assert list(shares.values()) == [threads // workers] * workers
    assert torch.get_num_threads() == usual


def test_a_failure_reaches_the_caller_and_leaves_torch_as_it_was():
    usual = torch.get_num_threads()
    with pytest.raises(ZeroDivisionError):
        list(map_on(CPU, lambda piece: 1 / piece, range(-9, 9), 3))
    assert torch.get_num_threads() == usual


def test_a_worker_drops_its_inner_pieces_once_the_caller_has_failed():
    begun, done = threading.Event(), []

    def step(number):
        begun.set()
        time.sleep(0.01)
        done.append(number)

    def work(piece):
        return list(map_on(CPU, step, range(1000))) if piece else begun.wait() / 0

    with pytest.raises(ZeroDivisionError):
        list(map_on(CPU, work, [0, 1], 2))
    assert len(done) < 1000


def test_a_schedulers_limit_comes_first(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "37")
    assert available_threads() == 37
