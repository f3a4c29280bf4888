// The fixes that store ids in 16 bytes.

#include <fmt/core.h>

#include <algorithm>

#include "db/audit/fixes.hpp"
#include "families/family.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

/// Writes SQL over the text of an id, for the spellings that were seen.
class TextExpressions {
 public:
  TextExpressions(Engine engine, const Spellings& seen)
      : engine_(engine),
        ulid_(seen.has(Form::ulid)),
        wrapped_(seen.has(Form::braced) || seen.has(Form::urn)) {}

  bool of_ulids() const noexcept { return ulid_; }

  /// The column as plain text, whatever its type and collation.
  std::string text_of(const Column& column) const {
    if (engine_ == Engine::postgresql) {
      return column.holds == Holds::bytes ? "encode(" + column.sql + ", 'escape')"
                                          : "(" + column.sql + "::text COLLATE \"C\")";
    }
    return engine_ == Engine::sqlite ? column.sql : "CONVERT(" + column.sql + " USING latin1)";
  }

  std::string id_from(const std::string& text) const {
    if (ulid_) {
      return "ulid_to_uuid(" + text + ")";
    }
    if (engine_ == Engine::postgresql) {
      return "CAST(" + bare(text) + " AS uuid)";
    }
    return engine_ == Engine::sqlite ? "text_to_uuid(" + bare(text) + ")"
                                     : "UNHEX(REPLACE(" + bare(text) + ", '-', ''))";
  }

  /// Text that is the same for every spelling of one id.
  std::string digits_of(const std::string& text) const {
    return ulid_ ? "lower(" + text + ")" : "lower(replace(" + bare(text) + ", '-', ''))";
  }

  std::string is_no_id(const std::string& text) const {
    const std::string_view digit = ulid_ ? "0-9a-hjkmnp-tv-z" : "0-9a-f";
    if (engine_ == Engine::sqlite) {
      return fmt::format(
          "typeof({0}) NOT IN ('blob', 'null') AND (length({1}) <> {2} OR {1} GLOB '*[^{3}]*')",
          text, digits_of(text), ulid_ ? 26 : 32, digit);
    }
    const std::string shape = ulid_ ? fmt::format("[0-7][{}]{{25}}", digit)
                                    : fmt::format("([{0}]{{4}}-?){{7}}[{0}]{{4}}", digit);
    // MariaDB's $ also matches before a final line feed.
    return fmt::format("lower({0}) {1} '^{2}$' OR {3}({4}) <> {5}", bare(text),
                       engine_ == Engine::postgresql ? "!~" : "NOT REGEXP", shape, "char_length",
                       digits_of(text), ulid_ ? 26 : 32);
  }

 private:
  std::string bare(const std::string& text) const {
    return wrapped_
               ? "replace(replace(replace(lower(" + text + "), 'urn:uuid:', ''), '{', ''), '}', '')"
               : text;
  }

  Engine engine_;
  bool ulid_;
  bool wrapped_;
};

/// A default that is a constant must be an id. One that is computed is taken to make ids.
void check_default(Script& script, const Column& column) {
  const std::string& value = column.default_value;
  if (value.starts_with('\'') && !decode(value.substr(1, value.find('\'', 1) - 1))) {
    script.refuse(
        fmt::format("The default of {}, {}, is no id: drop it.", title_of(column), value));
  }
}

void convert_on_postgresql(Script& script, const Column& column, const TextExpressions& sql) {
  const std::string alter =
      fmt::format("ALTER TABLE ONLY {} ALTER {} ", column.table->sql, column.sql);
  if (!column.default_value.empty()) {
    script.add_first(alter + "DROP DEFAULT");
  }
  script.retype(column, "uuid");
  if (!column.default_value.empty()) {
    script.add(alter + "SET DEFAULT " + sql.id_from(column.default_value));
  }
}

void convert_on_mysql(Script& script, const Column& column, const TextExpressions& sql) {
  const std::string character_set = character_set_of(column);
  if (character_set == "ucs2" || character_set.starts_with("utf16") || character_set == "utf32") {
    script.retype(column, "VARCHAR(64) CHARACTER SET ascii", Script::Step::interim);
  }
  script.retype(column, "VARBINARY(64)", Script::Step::interim);
  script.update(column, sql.id_from(sql.text_of(column)));
  if (!column.default_value.empty() && sql.of_ulids()) {
    script.refuse(
        fmt::format("No default can call ulid_to_uuid: drop that of {}.", title_of(column)));
  }
  script.retype(column, "BINARY(16)",
                column.default_value.empty() ? "" : "(" + sql.id_from(column.default_value) + ")");
}

void convert_on_sqlite(Script& script, const Column& column, const TextExpressions& sql) {
  if (!column.default_value.empty() && column.default_value != "NULL") {
    script.refuse(
        fmt::format("The default of {} would go on writing text: make the table anew "
                    "without it.",
                    title_of(column)));
  }
  script.update(column, sql.id_from(column.sql), "typeof(" + column.sql + ") = 'text'");
}

/// MariaDB's type reads and writes text, so the application need not change.
bool suits_mariadb_uuid(const Subject& subject) {
  const ServerVersion server = subject.database.connection().version();
  const Census& census = subject.contents.census;
  return subject.database.engine() == Engine::mariadb && census.forms.size() == 1 &&
         census.forms[0].form == Form::uuid && subject.column.holds == Holds::text &&
         server.number >= 100'700 && !detail::mariadb_misorders_v7(server.text) &&
         std::ranges::all_of(census.groups, [](const IdGroup& group) {
           const int version = detail::family_of(group.kind).version;
           return group.layout == Layout::rfc && version >= 1 && version <= 7;
         });
}

void convert(Script& script, Engine engine, const Column& column, const TextExpressions& sql,
             bool native) {
  const std::string text = sql.text_of(column);
  const std::string as_native = "CAST(" + column.sql + " AS UUID)";
  check_default(script, column);
  script.forbid(
      column, sql.of_ulids() ? "a value that is no ULID" : "a value that is no UUID",
      native ? column.sql + " IS NOT NULL AND " + as_native + " IS NULL" : sql.is_no_id(text));
  script.forbid_repeats(column,
                        engine == Engine::sqlite
                            ? fmt::format("iif(typeof({0}) = 'blob', lower(hex({0})), {1})",
                                          column.sql, sql.digits_of(text))
                            : sql.digits_of(text),
                        "an id in two spellings");
  script.expect_values(column, native ? as_native : sql.id_from(text));
  if (engine == Engine::sqlite) {
    convert_on_sqlite(script, column, sql);
  } else if (engine == Engine::postgresql) {
    convert_on_postgresql(script, column, sql);
  } else if (native) {
    script.retype(column, "UUID");
  } else {
    convert_on_mysql(script, column, sql);
  }
}

}  // namespace

std::string store_as_bytes(const Subject& subject) {
  const Engine engine = subject.database.engine();
  const Spellings& seen = subject.contents.spellings;
  const TextExpressions sql(engine, seen);
  const bool native = suits_mariadb_uuid(subject);
  Script script(subject.database, columns_tied_to(subject.column));
  for (const Column* column : script.columns()) {
    convert(script, engine, *column, sql, native);
  }
  script.add_sightings(subject.column, seen.strays);
  const bool transparent = native || (engine == Engine::postgresql && !sql.of_ulids());
  std::string advice =
      transparent ? "This stores the ids as 16 bytes; they read as lower-case text with hyphens."
                  : "This stores the ids as 16 bytes, which the application must "
                    "then write and read.";
  advice += rewrite_warning;
  if (engine == Engine::sqlite) {
    advice += " Load idmill's SQLite extension first.";
  } else if (sql.of_ulids()) {
    advice += fmt::format(" Install the functions first: idmill sql {}", name_of(engine));
  }
  return script.text(advice);
}

std::string store_as_binary(const Subject& subject, std::string_view advice) {
  Script script(subject.database, columns_tied_to(subject.column));
  for (const Column* column : script.columns()) {
    const std::string& value = column->default_value;
    script.expect_values(*column, "CAST(" + column->sql + " AS BINARY(16))");
    script.retype(*column, "BINARY(16)",
                  value.empty() ? "" : "(UNHEX(REPLACE(" + value + ", '-', '')))");
  }
  return script.text(std::string(advice) + " The application must then write and read bytes." +
                     std::string(rewrite_warning));
}

std::string drop_padding(const Subject& subject) {
  Script script(subject.database, columns_tied_to(subject.column));
  for (const Column* column : script.columns()) {
    const std::string id = "LEFT(" + column->sql + ", 16)";
    script.forbid(*column, "a value of more than 16 bytes",
                  "LENGTH(TRIM(TRAILING X'00' FROM " + column->sql + ")) > 16");
    script.expect_values(*column, id);
    script.retype(*column, "VARBINARY(255)", Script::Step::interim);
    script.update(*column, id);
    script.retype(*column, "BINARY(16)",
                  column->default_value.empty() ? "" : "(LEFT(" + column->default_value + ", 16))");
  }
  return script.text("This keeps the first 16 bytes." + std::string(rewrite_warning));
}

}  // namespace idmill::db::auditing
