"""Writes a database as SQL text, the search index included."""

import sqlite3


def literal(value):
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if not isinstance(value, bytes):
        return repr(value)
    if len(value) > 1000 and set(value) == {ord("a")}:
        return f"CAST(printf('%.{len(value)}c', 'a') AS BLOB)"
    return f"X'{value.hex()}'"


def statements(db):
    schema = db.execute("SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY rowid").fetchall()
    tables = {name: sql for kind, name, sql in schema if kind == "table"}
    yield "PRAGMA journal_mode = WAL"
    yield "BEGIN"
    # SQLite creates its own tables, and those behind the search index, by itself.
    yield from (sql for name, sql in tables.items() if not name.startswith(("sqlite_", "task_search_")))
    for name in sorted(tables.keys() - {"task_search"}, key=lambda name: (name == "sqlite_sequence", name)):
        if name == "sqlite_sequence":
            yield "DELETE FROM sqlite_sequence"
        columns = ", ".join(f'"{column[1]}"' for column in db.execute(f"PRAGMA table_info({name})"))
        for row in db.execute(f"SELECT {columns} FROM {name} NOT INDEXED"):
            yield f"INSERT INTO {name} VALUES ({', '.join(map(literal, row))})"
    # The triggers come after the rows, so that they do not count them again.
    yield from (sql for kind, _, sql in schema if kind != "table")
    yield "COMMIT"


def contents(db):
    schema = db.execute("SELECT type, name, sql FROM sqlite_schema ORDER BY name").fetchall()
    tables = [name for kind, name, _ in schema if kind == "table"]
    return schema, [db.execute(f"SELECT * FROM {name}").fetchall() for name in tables]


def dump(db):
    """Returns the text, having checked that it loads as the same schema and rows."""
    text = "".join(statement + ";\n" for statement in statements(db))
    loaded = sqlite3.connect(":memory:")
    loaded.executescript(text)
    assert contents(loaded) == contents(db), "the dump is not faithful"
    return text
