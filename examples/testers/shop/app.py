"""A small shop: products and orders in SQLite, served as JSON. It mails a receipt for each order."""

import json
import smtplib
import sqlite3
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

SCHEMA = """
CREATE TABLE products (sku INTEGER PRIMARY KEY, name TEXT NOT NULL, stock INTEGER NOT NULL);
CREATE TABLE orders (sku INTEGER NOT NULL REFERENCES products, email TEXT NOT NULL);
"""


class App(ThreadingHTTPServer):
    def __init__(self, database: str, smtp: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.database, self.smtp = database, smtp

    def order(self, sku: int, email: str) -> bool:
        with closing(sqlite3.connect(self.database)) as db, db:
            if db.execute("UPDATE products SET stock = stock - 1 WHERE sku = ? AND stock > 0", [sku]).rowcount == 0:
                return False
            db.execute("INSERT INTO orders VALUES (?, ?)", [sku, email])
        if self.smtp:
            with smtplib.SMTP(self.smtp, local_hostname="localhost") as mail:
                mail.sendmail("shop@example.com", email, f"Subject: Your order\r\n\r\nProduct {sku} is on its way.")
        return True


class Handler(BaseHTTPRequestHandler):
    server: App

    def do_GET(self) -> None:
        with closing(sqlite3.connect(self.server.database)) as db:
            self.answer(200, [name for (name,) in db.execute("SELECT name FROM products WHERE stock > 0 ORDER BY name")])

    def do_POST(self) -> None:
        order = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.order(order["sku"], order["email"]):
            self.answer(201, "ordered")
        else:
            self.answer(409, "sold out")

    def answer(self, status: int, body: Any) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
