"""Debian's servers, each in a folder of its own, on a Unix socket or loopback, as its own user."""

import os
import signal
import socket
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

from .commands import Command, Failure, Running, attempt, run

POSTGRES = "/usr/lib/postgresql/15/bin"


@dataclass(frozen=True)
class Server:
    """Its commands are lines for the shell. The two loads do a fixed amount of work."""

    package: str
    program: Path
    user: str
    create: str
    serve: str
    ready: str
    fill: str
    trained: str
    timed: str
    pid_file: Path


def postgres(home: Path) -> Server:
    bench = f"PGDATABASE=postgres {POSTGRES}/pgbench -h {home} -U postgres"
    return Server(
        "postgresql-15", Path(POSTGRES, "postgres"), "postgres",
        create=f"{POSTGRES}/initdb -D {home}/data -A trust --no-sync",
        serve=f"{POSTGRES}/postgres -D {home}/data -k {home} -h '' -F -c autovacuum=off",
        ready=f"{POSTGRES}/pg_isready -q -h {home}",
        fill=f"{bench} -i -q -s 2",
        trained=f"{bench} -n -c 2 -t 8000 -b simple-update -b select-only >/dev/null",
        timed=f"{bench} -n -c 2 -t 4000 -b tpcb-like",
        pid_file=home / "data/postmaster.pid")


def mariadb(home: Path) -> Server:
    client = f"--no-defaults -S {home}/socket -u root"
    bench = f"sysbench --mysql-socket={home}/socket --mysql-user=root --table-size=20000 --time=0"
    return Server(
        "mariadb-server-core", Path("/usr/sbin/mariadbd"), "mysql",
        create=f"mariadb-install-db --no-defaults --datadir={home}/data",
        serve=f"/usr/sbin/mariadbd --no-defaults --datadir={home}/data --socket={home}/socket "
              f"--pid-file={home}/pid --skip-networking --innodb-flush-log-at-trx-commit=0",
        ready=f"mariadb-admin {client} ping",
        fill=f"mariadb-admin {client} create sbtest; {bench} oltp_read_write prepare",
        trained=f"{bench} --threads=2 --events=4000 --rand-seed=1 oltp_read_write run >/dev/null",
        timed=f"{bench} --threads=2 --events=3000 --rand-seed=2 --rand-type=uniform "
              "--range-size=50 oltp_read_write run",
        pid_file=home / "pid")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def nginx(home: Path) -> Server:
    address = f"127.0.0.1:{free_port()}"
    temporary = " ".join(f"{kind}_temp_path {home}/{kind};"
                         for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (home / "nginx.conf").write_text(f"""
        daemon off; pid {home}/pid; events {{}}
        http {{ access_log /dev/null; open_file_cache max=100; keepalive_requests 1000000;
                {temporary} server {{ listen {address}; root {home}; }} }}""")
    return Server(
        "nginx", Path("/usr/sbin/nginx"), "www-data",
        create=f"seq 100 >{home}/short.html; seq 300 >{home}/long.html",
        serve=f"/usr/sbin/nginx -e stderr -c {home}/nginx.conf",
        ready=f"ab -q http://{address}/short.html",
        fill="true",
        trained=f"ab -q -k -c 16 -n 40000 http://{address}/short.html >/dev/null",
        timed=f"ab -q -k -c 8 -n 100000 http://{address}/long.html",
        pid_file=home / "pid")


SERVERS: dict[str, Callable[[Path], Server]] = {
    "postgres": postgres, "mariadb": mariadb, "nginx": nginx}


def as_its_user(server: Server, line: str) -> str:
    return f"setpriv --reuid={server.user} --regid={server.user} --clear-groups {line}"


def cpu_seconds(pid: int) -> float:
    """Of the process and its children, running or ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)


class Serving:
    """A server that runs for as long as a `with` block. `wrapper` goes before its command."""

    def __init__(self, server: Server, wrapper: str = "", core: Optional[int] = None) -> None:
        self.server = server
        line = f"exec {wrapper} {as_its_user(server, server.serve)}"
        self.running = Running(Command(line, time_limit=3600), core)

    def __enter__(self) -> "Serving":
        while attempt(Command(self.server.ready)).status:
            if self.running.child.poll() is not None:
                raise Failure(f"ended before it was ready: {self.server.serve}")
            time.sleep(0.1)
        self.pid = int(self.server.pid_file.read_text().split()[0])
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGTERM)
        self.running.finish()


def set_up(name: str, home: Path) -> Server:
    home.mkdir(parents=True)
    server = SERVERS[name](home)
    (home / "create").write_text(server.create)
    run(f"chown {server.user}: {home}; cd {home}; {as_its_user(server, 'sh -e create')}")
    with Serving(server):
        run(server.fill)
    return server
