// The SQLite extension in a host that the sanitizers can watch: its caches, errors and unloading.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <memory>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace {

using testing::HasSubstr;

class Connection {
 public:
  Connection() {
    sqlite3* opened = nullptr;
    EXPECT_EQ(sqlite3_open(":memory:", &opened), SQLITE_OK);
    database_.reset(opened);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 1, nullptr);
    EXPECT_EQ(sqlite3_load_extension(opened, IDMILL_SQLITE_MODULE, nullptr, nullptr), SQLITE_OK);
  }

  /// The last row's first value, or the error's message.
  std::string value(const std::string& sql) const {
    std::string last;
    const auto keep = [](void* out, int, char** values, char**) {
      *static_cast<std::string*>(out) = values[0] ? values[0] : "NULL";
      return 0;
    };
    const int status = sqlite3_exec(database_.get(), sql.c_str(), keep, &last, nullptr);
    return status == SQLITE_OK ? last : sqlite3_errmsg(database_.get());
  }

 private:
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
};

std::string over_rows(const std::string& expression) {
  return "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 50) SELECT " +
         expression + " FROM s";
}

TEST(SqliteModule, KeepsAndDropsItsCachedObjects) {
  const Connection connection;
  for (const std::string arguments : {"printf('%064d', 1)", "printf('%064d', n)",
                                      "printf('%064d', 1), n / 3", "printf('%064d', n), 'x'"}) {
    std::string round_trip = "sum(id_unmask_integer(id_mask(n, ";
    round_trip.append(arguments).append("), ").append(arguments).append("))");
    EXPECT_EQ(connection.value(over_rows(round_trip)), "1275") << arguments;
  }
  EXPECT_EQ(connection.value(over_rows("sum(length(nanoid(n, 'äö')))")), "1275");
  EXPECT_EQ(connection.value(over_rows("sum(length(nanoid(n, 'x' || (n % 10))))")), "1275");
}

TEST(SqliteModule, AnErrorPartWayThroughLeavesTheConnectionUsable) {
  const Connection connection;
  EXPECT_THAT(connection.value(over_rows("id_mask(20 - n, printf('%064d', 1))")),
              HasSubstr("negative"));
  EXPECT_THAT(connection.value(over_rows("nanoid(5, 'x' || n)")), HasSubstr("repeats '1'"));
  EXPECT_EQ(connection.value("SELECT length(uuid7())"), "16");
}

TEST(SqliteModule, EveryFunctionSurvivesEveryKindOfArgument) {
  const Connection connection;
  for (const std::string call :
       {"uuid7_at(v)", "nanoid(v)", "nanoid(3, v)", "ulid_to_uuid(v)", "uuid_to_ulid(v)",
        "text_to_uuid(v)", "uuid_to_text(v)", "uuid7_time(v)", "ulid_time(v)", "uuid7_floor(v)",
        "ulid_floor(v)", "id_mask(1, v)", "id_unmask(v, printf('%064d', 1))"}) {
    for (const char* value : {"''", "x''", "zeroblob(17)", "1e999", "-9223372036854775808",
                              "CAST(x'ff00c3' AS TEXT)", "printf('%.99999c', '9')"}) {
      const std::string sql = "SELECT 'took', " + call + " FROM (SELECT " + value + " AS v)";
      // A number is an alphabet too, if its digits are distinct.
      const bool is_taken = call == "nanoid(3, v)" && value == std::string("1e999");
      EXPECT_EQ(connection.value(sql) == "took", is_taken) << sql;
    }
  }
}

TEST(SqliteModule, ThreadsAndForksOutliveTheConnectionsThatLoadedIt) {
  std::vector<std::string> ids(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(ids.size());
    for (std::string& id : ids) {
      threads.emplace_back([&id] { id = Connection().value(over_rows("hex(uuid7())")); });
    }
  }
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), ids.size());

  const pid_t child = fork();
  if (child == 0) {
    _exit(Connection().value("SELECT length(uuid4())") == "16" ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
