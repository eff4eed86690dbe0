"""What the machine can do with none of our code."""

import multiprocessing
import secrets
import time
from statistics import median

import zmq
from btclib_secp256k1 import ecdh

from kozel_netcore.curve import G

TRIPS = 1000


def multiplication():
    """Seconds of CPU for one constant-time multiplication by the curve library."""
    point, scalars = bytes(G.times_secret(7)), [secrets.token_bytes(32) for _ in range(500)]

    def batch():
        started = time.process_time()
        for scalar in scalars:
            ecdh.shared_point(point, scalar)
        return (time.process_time() - started) / len(scalars)

    return median(batch() for _ in range(7))


def round_trip():
    """Seconds for 300 bytes to reach another process over CURVE, and to come back."""
    public, secret = zmq.curve_keypair()
    with zmq.Context() as context, context.socket(zmq.REQ) as sock:
        sock.curve_server, sock.curve_secretkey, sock.rcvtimeo, sock.sndtimeo = True, secret, 20_000, 20_000
        port = sock.bind_to_random_port("tcp://127.0.0.1")
        echo = multiprocessing.get_context("spawn").Process(target=_echo, args=(port, public))
        echo.start()
        times = []
        for _ in range(TRIPS):
            started = time.perf_counter()
            sock.send(bytes(300))
            sock.recv()
            times.append(time.perf_counter() - started)
    echo.join()
    return median(times)


def _echo(port, server):
    with zmq.Context() as context, context.socket(zmq.REP) as sock:
        sock.curve_publickey, sock.curve_secretkey = zmq.curve_keypair()
        sock.curve_serverkey, sock.rcvtimeo, sock.linger = server, 20_000, 1000
        sock.connect(f"tcp://127.0.0.1:{port}")
        for _ in range(TRIPS):
            sock.send(sock.recv())
