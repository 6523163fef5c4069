"""`client.py ADDRESS COMMAND...` has the server run a job, and stands in for it until it ends.

A command that the server does not take is run as it is. Each import here would slow every job.
"""

import marshal
import os
import socket
import sys


def main(address: str, *command: str) -> None:
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(address)
            socket.send_fds(server, [b"?"], [0, 1, 2])
            server.sendall(marshal.dumps((command, os.getcwd(), dict(os.environ))))
            taken = server.recv(1)
        except OSError:
            taken = b""
        if not taken:
            os.execvp(command[0], command)
        status = server.recv(1)
    sys.exit(status[0] if status else 137)  # as a shell reports a killed process


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
