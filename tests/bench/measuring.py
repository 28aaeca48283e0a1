import time
from typing import NamedTuple

import psutil


class Row(NamedTuple):
    name: str
    figures: str
    value: float
    least: float | None = None
    most: float | None = None

    @property
    def target(self):
        if self.least:
            return f">= {self.least:.3g}"
        return "" if self.most is None else f"<= {self.most:.3g}"

    @property
    def is_met(self):
        return (self.least or 0) <= self.value and (self.most is None or self.value <= self.most)


def time_call(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def read_cpu(*processes):
    """CPU seconds of these processes and of their children, running or ended."""
    total = 0
    for process in processes:
        parent = psutil.Process(process.pid)
        total += sum(parent.cpu_times()[:4])
        for child in parent.children(recursive=True):
            try:
                total += sum(child.cpu_times()[:2])
            except psutil.NoSuchProcess:
                continue
    return total
