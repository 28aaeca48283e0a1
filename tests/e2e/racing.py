from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def race(call, count=20):
    barrier = Barrier(count)

    def run(number):
        barrier.wait()
        return call(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))
