"""Runs scripts/fetch-zenodo against a mock of Zenodo's API on loopback."""

import email.utils
import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "fetch-zenodo"
IMAGE = bytes(range(256)) * 400


class MockZenodo(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((time.time(), self.headers.get("User-Agent")))
        if (wait := server.waits.pop(len(server.requests), None)) is not None:
            self.send_response(429)
            self.send_header("Retry-After", wait)
            self.end_headers()
            return
        if self.path == "/api/records/7500843":
            self.reply(200, json.dumps({"files": self.listing()}).encode())
            return
        data = list(server.files.values())[int(self.path.rsplit("/", 1)[1])]
        wanted = self.headers.get("Range")
        server.ranges.append(wanted)
        start = int(wanted[6:-1]) if wanted and server.resumes else 0
        body = bytes(len(data)) if server.corrupts else data[start:]
        self.reply(206 if start else 200, body, server.cuts.pop() if server.cuts else None)

    def listing(self):
        return [
            {
                "key": name,
                "size": len(data),
                "checksum": "md5:" + hashlib.md5(data).hexdigest(),
                "links": {"self": f"http://127.0.0.1:{self.server.server_port}/files/{index}"},
            }
            for index, (name, data) in enumerate(self.server.files.items())
        ]

    def reply(self, status, body, cut=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *arguments):
        pass


class FetchZenodoTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "record"
        self.server = self.enterContext(HTTPServer(("127.0.0.1", 0), MockZenodo))
        vars(self.server).update(
            files={"GC_01.tif": IMAGE},
            ranges=[],
            cuts=[],
            resumes=True,
            corrupts=False,
            requests=[],
            waits={},
        )
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.shutdown)

    def fetch(self):
        api = f"http://127.0.0.1:{self.server.server_port}/api"
        command = [sys.executable, SCRIPT, self.folder, "--api", api]
        return subprocess.run(
            command,
            capture_output=True,
            text=True,
            check=False,
            env=os.environ | {"no_proxy": "127.0.0.1"},
        )

    def test_resumes_a_broken_transfer_and_fetches_nothing_twice(self):
        self.server.cuts = [30000]
        self.assertEqual(self.fetch().returncode, 0)
        self.assertEqual(self.fetch().returncode, 0)
        self.assertEqual((self.folder / "GC_01.tif").read_bytes(), IMAGE)
        self.assertEqual(self.server.ranges, [None, "bytes=30000-"])

    def test_starts_again_where_the_server_cannot_resume(self):
        self.server.cuts, self.server.resumes = [30000], False
        self.assertEqual(self.fetch().returncode, 0)
        self.assertEqual((self.folder / "GC_01.tif").read_bytes(), IMAGE)

    def test_a_wrong_checksum_fails_and_leaves_no_file(self):
        self.server.corrupts = True
        result = self.fetch()
        self.assertEqual(result.returncode, 1)
        self.assertIn("checksum is wrong", result.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_waits_as_long_as_it_is_told_and_names_itself(self):
        until = int(time.time()) + 4
        self.server.waits = {1: "1", 3: email.utils.formatdate(until, usegmt=True)}
        self.assertEqual(self.fetch().returncode, 0)
        times, agents = zip(*self.server.requests, strict=True)
        self.assertGreaterEqual(times[1] - times[0], 1)
        self.assertGreaterEqual(times[3], until)
        self.assertEqual(set(agents), {"cdscore-fetch-zenodo"})

    def test_gives_up_on_a_wait_of_hours(self):
        self.server.waits = {2: "86400"}
        self.assertIn("again later", self.fetch().stderr)
        self.assertEqual(len(self.server.requests), 2)

    def test_backs_off_between_tries(self):
        self.server.cuts = [10, 10]
        self.assertEqual(self.fetch().returncode, 0)
        times = [at for at, _ in self.server.requests]
        self.assertGreaterEqual(times[2] - times[1], 0.5)
        self.assertGreaterEqual(times[3] - times[2], 1)

    def test_unpacks_archives(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as contents:
            contents.writestr("GC/GC_01.csv", "XMin")
        self.server.files = {"regions.zip": archive.getvalue()}
        self.assertEqual(self.fetch().returncode, 0)
        self.assertEqual((self.folder / "regions/GC/GC_01.csv").read_text(), "XMin")

    def test_refuses_a_name_outside_the_folder(self):
        self.server.files = {"../astray": IMAGE}
        self.assertEqual(self.fetch().returncode, 1)
        self.assertFalse((self.folder.parent / "astray").exists())


if __name__ == "__main__":
    unittest.main()
