"""Sources on S3 and HTTPS servers, which the tests start on loopback."""

import os
import ssl
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import trustme
from deltalake import write_deltalake
from moto.server import ThreadedMotoServer
from pyarrow import fs

import sqlmine
from sqlmine import InputError

LINES = pa.table({"order_id": [1, 1, 2, 2, 3], "item": ["tea", "jam", "tea", "jam", "tea"]})
COUNTS = [{"item": "tea", "count": 3}, {"item": "jam", "count": 2}]


def get_counts(result):
    return result.items.select(["item", "count"]).to_pylist()


@pytest.fixture
def s3_settings(monkeypatch):
    """The query of an address on a local S3 server that has shop/lines/ in two files."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "dummy")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"127.0.0.1:{server.get_host_and_port()[1]}"
    settings = {"endpoint_override": endpoint, "scheme": "http", "region": "us-east-1"}
    s3 = fs.S3FileSystem(allow_bucket_creation=True, **settings)
    s3.create_dir("shop")
    s3.delete_dir_contents("shop")  # All servers of a process share their objects.
    pq.write_table(LINES[:2], "shop/lines/a.parquet", filesystem=s3)
    pq.write_table(LINES[2:], "shop/lines/b.parquet", filesystem=s3)
    yield "&".join(f"{name}={value}" for name, value in settings.items())
    server.stop()


def test_an_s3_prefix_is_mined_and_read_again(s3_settings, tmp_path):
    sqlmine.mine(f"s3://shop/lines?{s3_settings}", db=tmp_path / "rules.duckdb")
    result = sqlmine.open(tmp_path / "rules.duckdb")
    assert get_counts(result) == COUNTS
    assert result.explain("jam", "tea").measures["count"] == 2
    result.export(tmp_path / "rules.csv")


def write_objects(settings, objects):
    s3, _ = fs.FileSystem.from_uri(f"s3://shop?{settings}")
    for key, text in objects.items():
        with s3.open_output_stream(f"shop/{key}") as stream:
            stream.write(text.encode())


def test_a_growing_s3_pattern_is_an_append(s3_settings, tmp_path):
    address, db = f"s3://shop/days/2026-*/*.csv?{s3_settings}", tmp_path / "rules.duckdb"
    first = "order_id,item\n1,tea\n1,jam\n2,tea\n2,jam\n"
    others = dict.fromkeys(["days/2025-12/31.csv", "days/2026-01/notes.txt"], "other,columns\n")
    write_objects(s3_settings, {"days/2026-01/31.csv": first, **others})
    sqlmine.mine(address, db=db)
    write_objects(s3_settings, {"days/2026-02/01.csv": "order_id,item\n3,tea\n"})
    result = sqlmine.mine(address, db=db)
    assert get_counts(result) == COUNTS
    assert "run 1, and added 1 new basket." in " ".join(result.run["notes"])
    with pytest.raises(InputError, match=r"There is no file s3://shop/days/\*\.json"):
        sqlmine.mine(f"s3://shop/days/*.json?{s3_settings}")


@pytest.mark.parametrize(
    ("metadata", "path"),
    [
        ("lines/_delta_log/0.json", "lines/*.parquet"),
        ("_delta_log/0.json", "lines"),
        ("metadata/v1.metadata.json", "lines/*.parquet"),
        ("lines/.hoodie/hoodie.properties", "**/*.parquet"),
    ],
)
def test_the_files_of_a_lakehouse_table_on_s3_are_refused(s3_settings, metadata, path):
    write_objects(s3_settings, {metadata: "{}"})
    with pytest.raises(InputError, match=r"^s3://shop(/lines)? holds a table in \w+ format"):
        sqlmine.mine(f"s3://shop/{path}?{s3_settings}")


def test_a_delta_table_on_s3_is_read_without_its_deleted_rows(s3_settings, tmp_path):
    write_deltalake(tmp_path / "table", LINES[:2])
    write_deltalake(tmp_path / "table", LINES, mode="overwrite")
    fs.copy_files(str(tmp_path / "table"), f"s3://shop/table?{s3_settings}")
    assert get_counts(sqlmine.mine(f"s3://shop/table/?{s3_settings}")) == COUNTS


def test_s3_credentials_are_neither_stored_nor_shown(s3_settings, tmp_path):
    db = tmp_path / "rules.duckdb"
    result = sqlmine.mine(f"s3://dummy:hunter2@shop/lines/b.parquet?{s3_settings}", db=db)
    assert result.explain("jam", "tea").measures["count"] == 1
    assert "hunter2" not in str(result.run) and b"hunter2" not in db.read_bytes()
    with pytest.raises(InputError, match=r"Cannot download s3://shop/none\.csv") as refusal:
        sqlmine.mine(f"s3://dummy:hunter2@shop/none.csv?{s3_settings}")
    assert "hunter2" not in str(refusal.value)


@pytest.fixture
def https_address(tmp_path):
    (tmp_path / "lines.csv").write_text("order_id,item\n1,tea\n1,jam\n2,tea\n2,jam\n3,tea\n")
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_signed_https_address_is_mined_and_its_signature_is_dropped(https_address, tmp_path):
    def run(name, **environment):
        command = [sys.executable, "-m", "sqlmine", "run", f"{https_address}/{name}?sig=hunter2"]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )
        assert "hunter2" not in done.stdout + done.stderr
        return done

    trusted = {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
    assert "Certificate" in run("lines.csv").stderr
    assert run("none.csv", **trusted).returncode == 2
    assert run("lines.csv", **trusted).returncode == 0
    assert get_counts(sqlmine.open(tmp_path / "mining.duckdb")) == COUNTS
    assert b"hunter2" not in (tmp_path / "mining.duckdb").read_bytes()
