"""The tester Shop. Each instance has a SQLite database of its own, which it seeds and queries behind the app."""

import inspect
import json
import os
import sqlite3
import sys
import tempfile
import threading
from typing import Any

from app import SCHEMA, App

Json = dict[str, Any]


def passed(*values: Any) -> Json:
    return {"outcome": "passed", "values": values}


class Shop:
    """The shop's app, on an empty database."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.path = os.path.join(self.folder.name, "shop.db")
        self.db = sqlite3.connect(self.path, isolation_level=None)
        self.db.executescript(SCHEMA)
        self.apps: list[App] = []

    def close(self) -> None:
        for app in self.apps:
            app.shutdown()
            app.server_close()
        self.db.close()
        self.folder.cleanup()

    def Serve(self, smtp: str = "") -> Json:
        """Starts the app, and gives its URL. smtp is the host:port to which it mails receipts."""
        app = App(self.path, smtp)
        self.apps.append(app)
        threading.Thread(target=app.serve_forever, args=[0.01], daemon=True).start()
        return passed(f"http://127.0.0.1:{app.server_port}")

    def AddProduct(self, name: str, stock: int = 1) -> Json:
        """Adds a product, and gives its SKU."""
        return passed(self.db.execute("INSERT INTO products (name, stock) VALUES (?, ?)", [name, stock]).lastrowid)

    def Buyers(self, sku: int) -> Json:
        """Gives the address of each order for a product."""
        return passed(*(email for (email,) in self.db.execute("SELECT email FROM orders WHERE sku = ?", [sku])))

    def CheckStock(self, sku: int, left: int) -> Json:
        """Fails unless that many are left."""
        (stock,) = self.db.execute("SELECT stock FROM products WHERE sku = ?", [sku]).fetchone()
        return passed() if stock == left else {"outcome": "failed", "message": f"{stock} are left, not {left}"}


def describe_param(param: inspect.Parameter) -> Json:
    default = {} if param.default is param.empty else {"default": param.default}
    return {"name": param.name, "type": {str: "string", int: "integer"}[param.annotation], **default}


def describe_action(name: str) -> Json:
    method = getattr(Shop, name)
    _self, *params = inspect.signature(method).parameters.values()
    return {"name": name, "doc": method.__doc__, "params": [describe_param(param) for param in params]}


shops: dict[str, Shop] = {}


def handle(method: str, params: Json) -> Json | None:
    if method == "describe":
        actions = [describe_action(name) for name in vars(Shop) if name[0].isupper()]
        return {"protocol": 1, "testers": [{"name": "Shop", "doc": Shop.__doc__, "actions": actions}]}
    if method == "create":
        shops[params["instance"]] = Shop()
        return {}
    if method == "release":
        shops.pop(params["instance"]).close()
        return None
    try:
        return getattr(shops[params["instance"]], params["action"])(**params["args"])
    except Exception as error:  # noqa: BLE001 - any fault of an action is its outcome
        return {"outcome": "errored", "message": repr(error)}


for line in sys.stdin.buffer:
    request = json.loads(line)
    result = handle(request["method"], request["params"])
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
