#include "storage/engines.hpp"

#include <gtest/gtest.h>

namespace idmill::detail {
namespace {

TEST(Engines, RowsAreInTheOrderOfTheirNames) {
  for (const std::string_view name : names<Storage>) {
    const Storage storage = from_name<Storage>(name).value_or(Storage{});
    const std::string engine(name_of(engine_of(storage)));
    EXPECT_TRUE(name.starts_with(engine + ":")) << name;
    EXPECT_EQ(facts_of(storage).holds == Holds::text, name.ends_with(":text")) << name;
    const EngineFacts& facts = facts_of(engine_of(storage));
    for (const Storage own : {facts.native, facts.binary, facts.text}) {
      EXPECT_EQ(engine_of(own), engine_of(storage)) << name;
    }
  }
}

TEST(Engines, LiteralsFollowTheStorage) {
  const Uuid id = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid;
  EXPECT_EQ(sql_literal(id, Storage::mysql_binary_swap), "X'7cc379b0017f22e298c4dc0c0c07398f'");
  EXPECT_EQ(sql_literal(id, Storage::sqlserver_binary), "0x017f22e279b07cc398c4dc0c0c07398f");
  EXPECT_EQ(sql_literal(id, Storage::sqlserver_text, Kind::ulid), "'01FWHE4YDGFK1SHH6W1G60EECF'");
  EXPECT_EQ(quote_identifier("a]b[", Engine::sqlserver), "[a]]b[]");
}

TEST(Engines, KnowsWhichMariadbMisordersV7) {
  for (const char* version :
       {"10.7.1", "10.10.7-MariaDB", "5.5.5-10.11.5-MariaDB-log", "11.0.3", "11.1.2", "11.2.1"}) {
    EXPECT_TRUE(mariadb_misorders_v7(version)) << version;
  }
  for (const char* version : {"10.6.20", "10.11.6", "10.11.19-MariaDB-0+deb12u1", "11.0.4",
                              "11.1.3", "11.2.2", "11.4.0", "12.0.1", "", "unknown"}) {
    EXPECT_FALSE(mariadb_misorders_v7(version)) << version;
  }
}

TEST(Engines, ReadsLocalesAsWellAsCollations) {
  for (const char* locale : {"da_DK.UTF-8", "en-u-kn", "en-u-kn-true", "en@colNumeric=yes"}) {
    EXPECT_TRUE(collation_misorders(locale, Kind::v7)) << locale;
  }
  for (const char* locale : {"", "C", "en_US.UTF-8", "kn_IN", "en-u-kn-false", "es_ES", "BINARY"}) {
    EXPECT_FALSE(collation_misorders(locale, Kind::ulid)) << locale;
  }
  EXPECT_TRUE(collation_misorders("cs_CZ.utf8", Kind::ulid));
  EXPECT_FALSE(collation_misorders("cs_CZ.utf8", Kind::v7));
  EXPECT_TRUE(collation_ignores_case("NOCASE"));
  EXPECT_TRUE(collation_ignores_case("und-u-ks-level2"));
  EXPECT_FALSE(collation_ignores_case("fr_CI.utf8"));
}

}  // namespace
}  // namespace idmill::detail
