"""A webhook and a mail server on 127.0.0.1, which append what they get to a file. It also runs alone, on a lab host."""

import json
import socketserver
import sys
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


def keep(path, entry):
    with Path(path).open("a") as file:
        file.write(json.dumps(entry) + "\n")


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        keep(self.server.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()


class Mail(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 lab\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                message = message_from_bytes(b"".join(iter(self.rfile.readline, b".\r\n")), policy=policy.default)
                keep(self.server.path, {"to": message["To"], "subject": message["Subject"]})
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


def serve(handler, path, port=0):
    server = HTTPServer(("127.0.0.1", port), handler)
    server.path = path
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


if __name__ == "__main__":
    serve(Webhook, f"{sys.argv[1]}/webhook", 8099)
    serve(Mail, f"{sys.argv[1]}/mail", 8025)
    threading.Event().wait()
