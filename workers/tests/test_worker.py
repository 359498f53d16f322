# SPDX-License-Identifier: Apache-2.0
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from boardyard_workers.settings import WorkerSettings
from boardyard_workers.worker import LeaseProcesses


def test_a_worker_that_is_stopping_claims_no_lease(tmp_path):
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.path)
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(409)

    with HTTPServer(("127.0.0.1", 0), Refusing) as backend:
        threading.Thread(target=backend.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{backend.server_port}"
        leases = LeaseProcesses(WorkerSettings(home=tmp_path, url=url, worker_token="a"))
        leases.run(1)
        leases.stop()
        leases.run(2)
        backend.shutdown()
    assert asked == ["/api/leases/1/claim"]
