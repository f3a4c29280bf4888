"""Links without a foreign key are found by their names and their values together."""

SERIAL = {"postgresql": "serial PRIMARY KEY", "sqlite": "INTEGER PRIMARY KEY AUTOINCREMENT"}


def parents(database, *names):
    for name in names:
        database.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY)")
        database.insert(name, [(n,) for n in range(1, 21)])


def test_names_and_values_must_both_fit(read, database):
    parents(database, "shop_orders", "categories", "people", "addresses", "line_items", "items")
    links = {"order_id": "shop_orders", "CategoryID": "categories", "personid": "people",
             "billing_address_id": "addresses", "id_item": "items", "line_item_id": "line_items",
             "created_by": "people", "parent_id": "t"}
    columns = ", ".join(f"{database.quote(name)} INT" for name in [*links, "item_number", "items"])
    serial = SERIAL.get(database.engine, "INT AUTO_INCREMENT PRIMARY KEY")
    database.execute(
        f"CREATE TABLE t (id INTEGER PRIMARY KEY, {columns}, item_ref VARCHAR(9), "
        "vendor_order_id INT, address_id INT, person_id INT, "
        "FOREIGN KEY (person_id) REFERENCES people (id))",
        f"CREATE TABLE archive (order_id {serial})")
    database.insert("t", [(n, *[n] * 10, str(n), n + 500, None, 1) for n in range(1, 26)])
    database.insert("archive", [(1,), (2,)])
    links |= {"item_ref": "items", "address_id": "addresses"}
    assert read("links", database) == {
        "likely": {f"t.{name}": [parent] for name, parent in links.items()}, "pairs": {}}


def test_polymorphic_pairs(read, database):
    parents(database, "recipes", "blog_posts", "shop_orderline", "payments")
    database.execute(
        "CREATE TABLE attachments (record_type VARCHAR(30), record_id BIGINT)",
        "CREATE TABLE events (target_type VARCHAR(30), target_id BIGINT)",
        "CREATE TABLE refunds (payment_type VARCHAR(30), payment_id BIGINT)",
        "CREATE TABLE django_content_type (id INTEGER PRIMARY KEY, app_label TEXT, model TEXT)",
        "CREATE TABLE log (content_type_id INT, object_id TEXT, "
        "FOREIGN KEY (content_type_id) REFERENCES django_content_type (id))")
    database.insert("attachments", [("Recipe", 1), ("Blog::Post", 1)])
    database.insert("events", [("App\\Models\\Recipe", 1), ("Gone", 2)])
    database.insert("refunds", [("card", 1)])
    database.insert("django_content_type", [(7, "shop", "orderline"), (8, "blog", "post")])
    database.insert("log", [(7, "3")])
    assert read("links", database) == {"likely": {"refunds.payment_id": ["payments"]}, "pairs": {
        "attachments.record_id": ["record_type",
                                  {"Recipe": "recipes", "Blog::Post": "blog_posts"}, True],
        "events.target_id": ["target_type", {"App\\Models\\Recipe": "recipes"}, False],
        "log.object_id": ["content_type_id", {"7": "shop_orderline"}, True]}}


def test_a_thorough_reading_finds_what_a_sample_misses(read, postgresql):
    parents(postgresql, "users", "tags")
    postgresql.execute(
        "CREATE TABLE t (id int PRIMARY KEY, closed_by int, tag_ids int[], item_type text, "
        "item_id int)", "INSERT INTO t SELECT n, NULL, '{1,2}', 'Tag', 1 "
        "FROM generate_series(1, 12000) n ORDER BY n")
    postgresql.execute("DELETE FROM t WHERE id = 6000",
                       "INSERT INTO t VALUES (6000, 3, NULL, 'User', 3)")
    assert read("links", postgresql) == {
        "likely": {"t.tag_ids": ["tags"]},
        "pairs": {"t.item_id": ["item_type", {"Tag": "tags"}, False]}}
    assert read("links", postgresql, "thorough") == {
        "likely": {"t.tag_ids": ["tags"], "t.closed_by": ["users"]},
        "pairs": {"t.item_id": ["item_type", {"Tag": "tags", "User": "users"}, True]}}
