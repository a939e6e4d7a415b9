"""Starts temporary servers that listen on loopback only."""

import os
import shutil
import socket
import subprocess
import tempfile
import textwrap
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

LOOPBACK = "127.0.0.1"
PASSWORD = "pa ss/w@rd"
QUOTED_PASSWORD = "pa%20ss%2Fw%40rd"


def find_free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def find_postgres_programs():
    """The directory of the server's programs, which Debian keeps off the PATH. None if missing."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, debian), os.environ["PATH"]]))
    return Path(initdb).resolve().parent if initdb else None


class PostgresServer:
    def __init__(self, directory, user):
        self.directory, self.user, self.port = directory, user, find_free_port()

    def url(self, role="admin", database="postgres"):
        return f"postgresql://{role}:{QUOTED_PASSWORD}@{LOOPBACK}:{self.port}/{database}"

    def run_program(self, program, *arguments):
        command = [find_postgres_programs() / program, "-D", self.directory / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.directory, check=True, capture_output=True)


@contextmanager
def start_postgres(replica_of=None):
    # PostgreSQL refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as directory:
        server = PostgresServer(Path(directory), user)
        if user:
            shutil.chown(directory, user)
        if replica_of:
            server.run_program("pg_basebackup", "-R", "-N", "-c", "fast", "-d", replica_of.url())
        else:
            (server.directory / "password").write_text(PASSWORD)
            # An ICU collation sorts unlike DuckDB and Spark, as most real databases do.
            locale = ["-E", "UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
            login = ["-U", "admin", "-A", "scram-sha-256", "--pwfile", "password"]
            server.run_program("initdb", "--no-sync", *locale, *login)
        settings = f"-h {LOOPBACK} -p {server.port} -c unix_socket_directories= -F"
        server.run_program("pg_ctl", "start", "-w", "-l", "log", "-o", settings)
        try:
            yield server
        finally:
            server.run_program("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def start_pgbouncer(server, pool_mode):
    """A pool of one connection to `server`, so that each client inherits the last one's state."""
    pooler = PostgresServer(server.directory, server.user)
    (server.directory / "users.txt").write_text(f'"admin" "{PASSWORD}"')
    settings = f"""
        [databases]
        * = host={LOOPBACK} port={server.port}
        [pgbouncer]
        listen_addr = {LOOPBACK}
        listen_port = {pooler.port}
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users.txt
        pool_mode = {pool_mode}
        default_pool_size = 1
    """
    (server.directory / "pgbouncer.ini").write_text(textwrap.dedent(settings))
    command = [find_pgbouncer(), "pgbouncer.ini"]
    options = {"user": server.user, "cwd": server.directory, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **options) as process:
        try:
            assert any(b"process up" in line for line in process.stderr), "PgBouncer failed"
            yield pooler
        finally:
            process.kill()


def find_pgbouncer():
    return shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))


class TcpProxy:
    """Forwards a loopback port, and can simulate a network outage."""

    def __init__(self, target_port):
        self._target = LOOPBACK, target_port
        self._listener = socket.create_server((LOOPBACK, 0))
        self._sockets, self._outage_end = [], 0
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept_clients, daemon=True).start()

    def start_outage(self, seconds):
        self._outage_end = time.monotonic() + seconds
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._sockets.append(self._listener)
        self.start_outage(0)
        for connection in self._sockets:
            connection.close()

    def _accept_clients(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                if time.monotonic() < self._outage_end:
                    client.close()
                    continue
                server = socket.create_connection(self._target)
                self._sockets += [client, server]
                for pair in ((client, server), (server, client)):
                    threading.Thread(target=self._copy_bytes, args=pair, daemon=True).start()

    def _copy_bytes(self, source, destination):
        with suppress(OSError):
            while data := source.recv(65536):
                destination.sendall(data)


@contextmanager
def start_spark(master, directory, settings=None):
    """Yields a session, and the URL of a Spark Connect server that shares its catalog."""
    import pyspark
    from pyspark.sql import SparkSession

    port = find_free_port()
    defaults = {
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.sql.warehouse.dir": str(directory / "warehouse"),
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
    }
    # Executors write their logs under SPARK_HOME, which would be inside the installed package.
    for part in ("bin", "jars", "python"):
        (directory / part).symlink_to(Path(pyspark.__file__).parent / part)
    with patch.dict(os.environ, SPARK_LOCAL_IP=LOOPBACK, SPARK_HOME=str(directory)):
        builder = SparkSession.builder.master(master).config(map=defaults | (settings or {}))
        session = builder.getOrCreate()
    gateway = session.sparkContext._gateway
    try:
        yield session, f"sc://{LOOPBACK}:{port}"
    finally:
        session.stop()
        gateway.shutdown()  # Or Py4J's finalizers would call a JVM that is gone.
        gateway.proc.stdin.close()  # The JVM outlives its session, and exits on this.
        gateway.proc.wait()
