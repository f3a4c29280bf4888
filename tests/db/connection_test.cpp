// test_connections.py runs these once for each engine, with a database in IDMILL_TEST_URL.

#include "db/connection.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <limits>

namespace idmill::db {
namespace {

using namespace std::chrono_literals;

class Session : public testing::Test {
 protected:
  static std::string url() {
    const char* given = std::getenv("IDMILL_TEST_URL");
    return given ? given : "sqlite::memory:";
  }

  void SetUp() override {
    const bool postgresql = db->engine() == Engine::postgresql;
    db->execute("DROP TABLE IF EXISTS t");
    db->execute(std::string("CREATE TABLE t (n BIGINT UNIQUE, r DOUBLE PRECISION, s TEXT, b ") +
                (postgresql ? "bytea)" : "BLOB)"));
  }

  std::string mark(int number) const {
    return db->engine() == Engine::postgresql ? "$" + std::to_string(number) : "?";
  }

  void insert(const Parameters& values) {
    EXPECT_EQ(db->execute("INSERT INTO t VALUES (" + mark(1) + "," + mark(2) + "," + mark(3) + "," +
                              mark(4) + ")",
                          values),
              1U);
  }

  std::int64_t count() { return db->query_value("SELECT count(*) FROM t").integer(); }

  std::unique_ptr<Connection> db = connect(url());
};

TEST_F(Session, ValuesComeBackAsTheyWent) {
  constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
  const std::string text = "é'\\\"😀" + std::string(1000, 'x');
  const std::vector<std::uint8_t> bytes{0, 0xff, '\'', '\\', 0};
  insert({least, 0.125, text, bytes});
  // MySQL has one protocol for statements with parameters, and another for the rest.
  for (const Rows& rows :
       {db->query("SELECT * FROM t"), db->query("SELECT * FROM t WHERE n = " + mark(1), {least})}) {
    const Row& row = rows.at(0);
    EXPECT_EQ(row[0].integer(), least);
    EXPECT_EQ(row[1].real(), 0.125);
    EXPECT_EQ(row[2].text(), text);
    EXPECT_THAT(row[3].bytes(), testing::ElementsAreArray(bytes));
    EXPECT_FALSE(row[0].is_binary() || row[2].is_binary());
    EXPECT_TRUE(row[3].is_binary());
  }
}

TEST_F(Session, EmptyIsNotNull) {
  insert({std::monostate{}, std::monostate{}, std::string_view{}, Bytes{}});
  const Row row = db->query("SELECT * FROM t").at(0);
  EXPECT_TRUE(row[0].is_null());
  EXPECT_THROW(row[0].integer(), DatabaseError);
  EXPECT_FALSE(row[2].is_null() || row[3].is_null());
  EXPECT_EQ(row[2].text() + row[3].text(), "");
}

TEST_F(Session, QuotedTextStaysText) {
  const std::string odd = "a'b\"c`d\\'; DROP TABLE t; -- é?";
  const std::vector<std::uint8_t> bytes{0, 0xfe};
  db->execute("INSERT INTO t (s, b) VALUES (" + db->quote_text(odd) + ", " +
              db->quote_bytes(bytes) + ")");
  const std::string name = db->quote_name(odd);
  const Row row =
      db->query("SELECT " + name + ", b FROM (SELECT s AS " + name + ", b FROM t) x")[0];
  EXPECT_EQ(row[0].text(), odd);
  EXPECT_THAT(row[1].bytes(), testing::ElementsAreArray(bytes));
  EXPECT_THROW(db->execute(std::string("DELETE FROM t\0 WHERE n = 1", 26)), DatabaseError);
  EXPECT_EQ(count(), 1);
}

TEST_F(Session, ATransactionLastsOnlyIfCommitted) {
  for (const bool commit : {false, true}) {
    {
      Transaction transaction(*db);
      db->execute("INSERT INTO t (n) VALUES (1)");
      if (commit) {
        transaction.commit();
      }
    }
    EXPECT_EQ(count(), commit ? 1 : 0);
  }
}

TEST_F(Session, AnErrorSaysWhichItIs) {
  try {
    db->execute("INSERT INTO t (n) VALUES (1), (1)");
    FAIL();
  } catch (const DatabaseError& error) {
    constexpr int sqlite_constraint = 19;
    EXPECT_TRUE(db->engine() == Engine::sqlite ? error.number() == sqlite_constraint
                                               : error.sqlstate().starts_with("23"));
    EXPECT_FALSE(is_connection_failure(error));
  }
}

TEST_F(Session, ReadOnlyRefusesWrites) {
  EXPECT_THROW(connect(url(), {.read_only = true})->execute("INSERT INTO t (n) VALUES (1)"),
               DatabaseError);
  EXPECT_EQ(count(), 0);
}

TEST_F(Session, ATimeoutEndsAnEndlessStatement) {
  db->execute("INSERT INTO t (n) VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
  db->set_timeout(50ms);
  EXPECT_THROW(db->query("SELECT sum(a.n + l.n) FROM t a, t b, t c, t d, t e, t f, t g, t h, t i, "
                         "t j, t k, t l"),
               DatabaseError);
  db->set_timeout(0ms);
  EXPECT_EQ(count(), 10);
}

TEST_F(Session, ASettingReachesEveryStatement) {
  if (db->engine() != Engine::postgresql) {
    GTEST_SKIP();
  }
  const std::string read = "SELECT current_setting('work_mem')";
  db->set("work_mem", "'77kB'");
  db->set("default_transaction_isolation", "'repeatable read'");
  EXPECT_EQ(db->query_value(read).text(), "77kB");
  EXPECT_THROW(db->query("SELECT 1 / $1", {std::int64_t{0}}), DatabaseError);
  EXPECT_EQ(db->query_value("SELECT current_setting($1)", {"transaction_isolation"}).text(),
            "repeatable read");
  {
    const Transaction transaction(*db, "BEGIN; SET LOCAL work_mem = '88kB'");
    EXPECT_EQ(db->query_value(read).text(), "88kB");
  }
  const bool pooled = std::getenv("IDMILL_TEST_TRANSACTION_POOLER") != nullptr;
  ASSERT_NE(db->claim_session(), pooled);
  EXPECT_EQ(db->query_value(read).text(), "77kB");
  if (!pooled) {
    db->execute("CREATE INDEX CONCURRENTLY ON t (r)");
  }
}

}  // namespace
}  // namespace idmill::db
