"""The model that the audit and the migration share, as each engine's reader fills it."""

NO_ACTION, RESTRICT, CASCADE, SET_NULL, SET_DEFAULT = range(5)
NEVER, IMMEDIATE, DEFERRABLE, DEFERRED = range(4)


def test_every_engine_gives_the_same_keys_and_links(read, database):
    database.execute(
        "CREATE TABLE parent (a INT NOT NULL, b INT NOT NULL, code VARCHAR(9) DEFAULT 'x' UNIQUE, "
        "PRIMARY KEY (b, a))",
        "CREATE TABLE child (x INT, y INT, note TEXT, FOREIGN KEY (y, x) REFERENCES parent (b, a) "
        "ON DELETE SET NULL ON UPDATE CASCADE)",
        "CREATE INDEX by_x ON child (x, y)")
    parent, child = map(read("model", database).get, ["parent", "child"])
    assert {name: (c["primary"], c["unique"], c["nullable"], c["ordered"])
            for name, c in parent["columns"].items()} == {
        "a": (2, False, False, False), "b": (1, False, False, True), "code": (0, True, True, True)}
    assert parent["columns"]["code"]["default"].startswith("'x'")
    assert child["foreign_keys"] == [{
        "columns": ["y", "x"], "parent": "parent", "parent_columns": ["b", "a"], "valid": True,
        "on_delete": SET_NULL, "on_update": CASCADE, "timing": IMMEDIATE}]
    assert child["indexes"]["by_x"]["columns"] == ["x", "y"]
    assert [child["columns"][name]["parents"] for name in ("x", "y", "note")] == [["a"], ["b"], []]


def test_postgresql_in_full(read, postgresql):
    owner = postgresql.owner()
    owner.execute(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (START 7) PRIMARY KEY DEFERRABLE, "
        "a int NOT NULL UNIQUE, b text, c int)", "COMMENT ON COLUMN t.b IS 'it''s b'",
        "ALTER TABLE t ADD CONSTRAINT sane CHECK (a > c) NOT VALID",
        "ALTER TABLE t REPLICA IDENTITY USING INDEX t_a_key",
        "CREATE UNIQUE INDEX odd ON t (c, lower(b)) INCLUDE (id) WHERE a > 0",
        "CREATE TABLE parted (n int PRIMARY KEY, t_a int) PARTITION BY HASH (n)",
        "CREATE TABLE part PARTITION OF parted FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
        "ALTER TABLE part ADD FOREIGN KEY (t_a) REFERENCES t (a) INITIALLY DEFERRED NOT VALID",
        "CREATE TRIGGER quiet BEFORE UPDATE OF t_a ON parted FOR EACH ROW "
        "EXECUTE FUNCTION suppress_redundant_updates_trigger()",
        "ALTER TABLE part DISABLE TRIGGER quiet", "CREATE TABLE apart (id serial)")
    assert read("model", postgresql)["apart"]["next"] == 1
    tables = read("model", postgresql, "public", "t")
    assert set(tables) == {"t", "parted", "part"}
    t, part = tables["t"], tables["part"]
    assert (t["owner"], t["next"], t["columns"]["id"]["identity"]) == (owner.user, 7, 2)
    assert t["columns"]["b"]["comment"] == "it's b"
    assert t["checks"] == {
        "sane": {"definition": "CHECK ((a > c))", "uses": ["a", "c"], "valid": False}}
    odd, key = t["indexes"]["odd"], t["indexes"]["t_pkey"]
    assert (odd["columns"], sorted(odd["uses"])) == (["c", None], ["a", "b", "c", "id"])
    assert (key["constraint"], key["timing"]) == ("PRIMARY KEY (id) DEFERRABLE", DEFERRABLE)
    assert t["indexes"]["t_a_key"]["replica_identity"] and t["triggers"] == {}
    assert tables["parted"]["below"] == ["part"] and part["indexes"]["part_pkey"]["attached"]
    assert [(k["timing"], k["valid"]) for k in part["foreign_keys"]] == [(DEFERRED, False)]
    assert (part["columns"]["t_a"]["inherited"], part["columns"]["t_a"]["copies"]) == (True, 2)
    quiet = part["triggers"]["quiet"]
    assert (quiet["update_of"], quiet["firing"], quiet["inherited"]) == (["t_a"], 1, True)


def test_mysql_in_full(read, mysql):
    mysql.execute(
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, "
        "a VARCHAR(9) COMMENT ' CHECK (\\\\'')' CHECK (a <> ')'), "
        "at TIMESTAMP(3) DEFAULT NOW(3) ON UPDATE NOW(3), CONSTRAINT `a``b` CHECK (at > 0)) "
        "AUTO_INCREMENT = 7",
        "CREATE TRIGGER stamp BEFORE UPDATE ON t FOR EACH ROW SET NEW.a = 'x'")
    t = read("model", mysql)["t"]
    assert (t["next"], t["columns"]["a"]["comment"]) == (7, " CHECK (\\')")
    assert t["columns"]["a"]["check"] == ("`a` <> ')'" if mysql.engine == "mariadb" else "")
    assert t["columns"]["at"]["on_update"].lower() == "current_timestamp(3)"
    assert t["checks"]["a`b"]["uses"] == ["at"]
    assert t["triggers"]["stamp"]["before"] and t["triggers"]["stamp"]["on_update"]
