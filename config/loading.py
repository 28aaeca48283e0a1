import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def freeze_loaded_objects() -> Iterator[None]:
    """Exempt the objects that the block creates from garbage collection.

    Modules hold some 170,000 objects. Searching them takes a fifth of a start, and would later
    stall all requests for a tenth of a second at a time.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        # By default, Python collects after 700 new objects. A request makes more than that, and
        # frees nearly all of them without a collection.
        gc.set_threshold(20_000)
