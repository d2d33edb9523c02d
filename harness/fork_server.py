"""A program that imports the bot once, and then forks a `pstro` process for each request.

It holds no connection, file or thread of the bot's. A fork starts, runs and exits as `python -m MODULE` does.
harness/forking.py is its client.
"""

import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import socket
import sys

import bot
from bot.delivery.uploader import emoji_names
from bot.locales import voice
from bot.locales.languages import languages, own_name


def import_everything():
    for module in pkgutil.walk_packages(bot.__path__, "bot."):
        if not module.name.startswith(("bot.__main__", "bot.demo")):
            importlib.import_module(module.name)
    for name in ("uvloop", "PIL.PngImagePlugin"):
        importlib.import_module(name)
    # Reading the catalogues and Babel's data, and drawing the emojis, would add half a second to each start.
    for language in languages():
        voice(language)
        own_name(language)
    emoji_names()
    gc.freeze()


def serve():
    """Fork for each request on standard input, until that is closed.

    A request is two descriptors: a socket to talk on, and the file for the process's output.
    """
    requests = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, 2)[1]:
        if not os.fork():
            requests.detach()
            supervise(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def supervise(line, output):
    """Read what to run and start it. Answer with its process id, and later with its exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with open(line, closefd=False) as reader:
        job = json.loads(reader.readline())
    if not (pid := os.fork()):
        os.close(line)
        become_pstro(output, **job)
    os.close(output)
    try:
        os.write(line, b"%d\n" % pid)
        os.write(line, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def become_pstro(output, module, arguments, folder, environment):
    nothing = os.open(os.devnull, os.O_RDONLY)
    for standard, descriptor in enumerate((nothing, output, output)):
        os.dup2(descriptor, standard)
    os.close(nothing)
    os.close(output)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    import_everything()
    serve()
