#include "storage/engines.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "families/family.hpp"
#include "idmill/ulid.hpp"

namespace idmill {
namespace detail {
namespace {

constexpr std::string_view mysql_auto_increment = "BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY";
constexpr std::string_view mysql_exact_text = "CHAR({}) CHARACTER SET ascii COLLATE ascii_bin";

// SQLite gets backticks, because it reads a double-quoted name that matches no column as a string.
constexpr auto engine_table = std::to_array<EngineFacts>({
    {"PostgreSQL", '"', '"', false, Storage::postgresql_uuid, Storage::postgresql_bytea,
     Storage::postgresql_text, "bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
     "varchar({}) COLLATE \"C\""},
    {"MySQL", '`', '`', true, Storage::mysql_binary, Storage::mysql_binary, Storage::mysql_text,
     mysql_auto_increment, mysql_exact_text},
    {"MariaDB", '`', '`', true, Storage::mariadb_uuid, Storage::mariadb_binary,
     Storage::mariadb_text, mysql_auto_increment, mysql_exact_text},
    {"SQLite", '`', '`', false, Storage::sqlite_blob, Storage::sqlite_blob, Storage::sqlite_text,
     "INTEGER PRIMARY KEY AUTOINCREMENT", "TEXT COLLATE BINARY"},
    {"SQL Server", '[', ']', true, Storage::sqlserver_uniqueidentifier, Storage::sqlserver_binary,
     Storage::sqlserver_text, "bigint IDENTITY(1, 1) PRIMARY KEY",
     "char({}) COLLATE Latin1_General_BIN2"},
});
static_assert(engine_table.size() == names<Engine>.size());

constexpr StorageFacts text_storage(Engine engine) {
  return {engine, Holds::text, Order::bytes, Layout::rfc, "", "'", "'"};
}

constexpr auto storage_table = std::to_array<StorageFacts>({
    {Engine::postgresql, Holds::uuid, Order::bytes, Layout::rfc, "uuid", "'", "'"},
    {Engine::postgresql, Holds::bytes, Order::bytes, Layout::rfc, "bytea", "'\\x", "'"},
    text_storage(Engine::postgresql),
    {Engine::mysql, Holds::bytes, Order::bytes, Layout::rfc, "BINARY(16)", "X'", "'"},
    {Engine::mysql, Holds::bytes, Order::mysql_swap, Layout::mysql_swap, "BINARY(16)", "X'", "'"},
    text_storage(Engine::mysql),
    {Engine::mariadb, Holds::uuid, Order::mariadb, Layout::rfc, "UUID", "'", "'"},
    {Engine::mariadb, Holds::bytes, Order::bytes, Layout::rfc, "BINARY(16)", "X'", "'"},
    text_storage(Engine::mariadb),
    {Engine::sqlite, Holds::bytes, Order::bytes, Layout::rfc, "BLOB", "X'", "'"},
    text_storage(Engine::sqlite),
    {Engine::sqlserver, Holds::uuid, Order::sqlserver, Layout::rfc, "uniqueidentifier", "'", "'"},
    {Engine::sqlserver, Holds::bytes, Order::bytes, Layout::rfc, "binary(16)", "0x", ""},
    text_storage(Engine::sqlserver),
});
static_assert(storage_table.size() == names<Storage>.size());

using MariadbRelease = std::array<int, 3>;

/// For each series with the fault (MDEV-29959, MDEV-31926), its first release without it.
constexpr auto first_sound_mariadb =
    std::to_array<MariadbRelease>({{10, 11, 6}, {11, 0, 4}, {11, 1, 3}, {11, 2, 2}});

MariadbRelease mariadb_release(std::string_view version) {
  MariadbRelease release{};
  for (int& number : release) {
    const char* end = std::from_chars(version.data(), version.data() + version.size(), number).ptr;
    version.remove_prefix(
        std::min(version.size(), static_cast<std::size_t>(end - version.data()) + 1));
  }
  return release;
}

}  // namespace

const EngineFacts& facts_of(Engine engine) noexcept {
  return engine_table[static_cast<std::size_t>(engine)];
}

const StorageFacts& facts_of(Storage storage) noexcept {
  return storage_table[static_cast<std::size_t>(storage)];
}

std::string column_type(Storage storage, std::size_t text_size) {
  const StorageFacts& facts = facts_of(storage);
  std::string type(facts.holds == Holds::text ? facts_of(facts.engine).exact_text_type
                                              : facts.type);
  if (const std::size_t at = type.find("{}"); at != std::string::npos) {
    type.replace(at, 2, std::to_string(text_size));
  }
  return type;
}

std::string sql_literal(const Uuid& id, Storage storage, Kind kind) {
  const StorageFacts& facts = facts_of(storage);
  const Bytes bytes = apply_layout(id, facts.layout)->bytes();
  std::array<char, uuid_text_size + 1> text{};
  if (facts.holds == Holds::text && family_of(kind).form == Form::ulid) {
    write_ulid(bytes, text.data());
  } else {
    write_hex(bytes, facts.holds != Holds::bytes, text.data());
  }
  return std::string(facts.literal_prefix).append(text.data()).append(facts.literal_suffix);
}

std::string quote_identifier(std::string_view name, Engine engine) {
  const EngineFacts& facts = facts_of(engine);
  std::string quoted(1, facts.open_quote);
  for (const char c : name) {
    quoted.append(c == facts.close_quote ? 2 : 1, c);
  }
  return quoted + facts.close_quote;
}

bool keeps_time_order(Storage storage, Kind kind) noexcept {
  return family_of(kind).time_orders.has(order_of(storage));
}

bool mariadb_misorders_v7(std::string_view version) {
  // Before release 11 the handshake has this in front, for the sake of old replicas.
  constexpr std::string_view handshake_prefix = "5.5.5-";
  if (version.starts_with(handshake_prefix)) {
    version.remove_prefix(handshake_prefix.size());
  }
  const MariadbRelease release = mariadb_release(version);
  for (const MariadbRelease& sound : first_sound_mariadb) {
    if (release[0] == sound[0] && release[1] == sound[1]) {
      return release < sound;
    }
  }
  constexpr MariadbRelease first_with_uuid{10, 7, 0};
  return release >= first_with_uuid && release < first_sound_mariadb.front();
}

}  // namespace detail

Engine engine_of(Storage storage) noexcept { return detail::facts_of(storage).engine; }

Order order_of(Storage storage) noexcept { return detail::facts_of(storage).order; }

}  // namespace idmill
