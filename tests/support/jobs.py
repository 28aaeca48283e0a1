"""Jobs for a thinking process, which imports them without Django."""

import os


def tell_pid(out_of_time):
    return os.getpid()


def die(out_of_time):
    os._exit(1)
