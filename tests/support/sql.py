"""sql.py ENGINE: runs a JSON list of statements from standard input in one session, and prints each one's rows and time."""

import json
import sys
import time
from typing import Callable

Query = Callable[[str], list[dict]]


def clickhouse() -> Query:
    from chdb.session import Session

    session = Session("clickhouse")
    session.query("SET output_format_json_quote_64bit_integers = 0")

    def query(sql: str) -> list[dict]:
        result = session.query(sql, "JSONEachRow")
        return [json.loads(line) for line in str(result or "").splitlines()]

    return query


def duckdb() -> Query:
    import duckdb

    connection = duckdb.connect("records.duckdb", config={"autoinstall_known_extensions": False})
    connection.execute("SET enable_progress_bar = false")

    def query(sql: str) -> list[dict]:
        cursor = connection.execute(sql)
        names = [column[0] for column in cursor.description or []]
        return [dict(zip(names, row)) for row in cursor.fetchall()]

    return query


run = {"clickhouse": clickhouse, "duckdb": duckdb}[sys.argv[1]]()
results = []
for statement in json.load(sys.stdin):
    started = time.perf_counter()
    rows = run(statement)
    results.append({"rows": rows, "seconds": time.perf_counter() - started})
json.dump(results, sys.stdout, default=str)
