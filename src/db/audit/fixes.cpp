#include "db/audit/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/plausible.hpp"
#include "db/audit/script.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

constexpr std::string_view rewrite_warning =
    " It rewrites the tables: stop their writers first, and mind their update triggers.";

/// An SQL expression for the 16 bytes that `text` spells.
std::string id_from_text(Engine engine, Form form, const std::string& text) {
  if (form == Form::ulid) {
    return "ulid_to_uuid(" + text + ")";
  }
  std::string bare = text;
  if (form == Form::urn || form == Form::braced) {
    bare = fmt::format("substr({}, {}, 36)", text, form == Form::urn ? 10 : 2);
  }
  if (engine == Engine::postgresql) {
    return "CAST(" + bare + " AS uuid)";
  }
  return engine == Engine::sqlite ? "text_to_uuid(" + bare + ")"
                                  : "UNHEX(REPLACE(" + bare + ", '-', ''))";
}

void convert_on_postgresql(Script& script, const Column& column, Form form) {
  const std::string alter = fmt::format("ALTER TABLE {} ALTER {} ", column.table->sql, column.sql);
  const bool has_default = !column.default_value.empty();
  if (has_default) {
    script.add(alter + "DROP DEFAULT");
  }
  script.retype(column, "uuid USING " + id_from_text(Engine::postgresql, form, column.sql));
  if (has_default) {
    script.add(alter + "SET DEFAULT " +
               id_from_text(Engine::postgresql, form, column.default_value));
  }
}

void convert_on_mysql(Script& script, const Column& column, Form form) {
  const auto id_from = [&](const std::string& text) {
    return id_from_text(Engine::mysql, form, text);
  };
  // UNHEX turns what it cannot read into NULL, and the statements here cannot be rolled back.
  script.add_check(fmt::format(
      "SELECT (SELECT 'yes' UNION ALL SELECT 'no' FROM {0} WHERE {1} IS NOT NULL AND NOT "
      "LENGTH({2}) <=> 16) AS every_value_is_an_id",
      column.table->sql, column.sql, id_from(column.sql)));
  const std::string character_set = character_set_of(column);
  if (character_set == "ucs2" || character_set.starts_with("utf16") || character_set == "utf32") {
    script.retype(column, "VARCHAR(64) CHARACTER SET ascii", {});
  }
  script.retype(column, "VARBINARY(64)", {});
  script.add(
      fmt::format("UPDATE {} SET {} = {}", column.table->sql, column.sql, id_from(column.sql)));
  const bool keeps_default = !column.default_value.empty() && form != Form::ulid;
  script.retype(column, "BINARY(16)",
                keeps_default ? "(" + id_from(column.default_value) + ")" : "");
}

/// MariaDB's type reads and writes text, so the application need not change.
bool suits_mariadb_uuid(const Subject& subject, Form form) {
  const ServerVersion version = subject.connection.version();
  return subject.connection.engine() == Engine::mariadb && form == Form::uuid &&
         version.number >= 100'700 && !detail::mariadb_misorders_v7(version.text) &&
         std::ranges::all_of(subject.contents.census.groups, [](const IdGroup& group) {
           return group.layout == Layout::rfc && group.kind >= Kind::v1 && group.kind <= Kind::v7;
         });
}

/// Writes SQL over the 16 bytes of a column, as they are stored.
class ByteExpressions {
 public:
  ByteExpressions(const Connection& connection, const Column& column)
      : connection_(connection), engine_(connection.engine()), column_(column) {}

  /// Some bytes of the id, if it is stored in `layout`.
  std::string undone(Layout layout, std::size_t from, std::size_t count) const {
    idmill::Bytes places{};
    std::ranges::generate(places, [place = std::uint8_t{0}]() mutable { return ++place; });
    places = undo_layout(Uuid(places), layout)->bytes();
    const bool concat = engine_ == Engine::mysql || engine_ == Engine::mariadb;
    std::string parts;
    int part_count = 0;
    for (std::size_t start = from, end = from; start < from + count; start = end, ++part_count) {
      ++end;
      while (end < from + count && places[end] == places[end - 1] + 1) {
        ++end;
      }
      parts += part_count == 0 ? "" : std::string(concat ? ", " : " || ");
      parts += fmt::format("substr({}, {}, {})", stored(), places[start], end - start);
    }
    if (part_count == 1) {
      return parts;
    }
    if (engine_ == Engine::sqlite) {
      return "CAST(" + parts + " AS BLOB)";
    }
    return (concat ? "CONCAT(" : "(") + parts + ")";
  }

  std::string restored(Layout layout) const {
    const std::string bytes = undone(layout, 0, sizeof(Uuid));
    const bool needs_cast = engine_ == Engine::postgresql && column_.holds == Holds::uuid;
    return needs_cast ? "encode(" + bytes + ", 'hex')::uuid" : bytes;
  }

  /// Whether it is a v7 with a plausible time, when read in `layout`.
  std::string is_v7(Layout layout, Timestamp now) const {
    const detail::TimeWindow times = detail::plausible_times(now);
    const idmill::Bytes first = ceiling_of(times.first).bytes();
    const idmill::Bytes last = ceiling_of(times.last).bytes();
    const auto between = [&](std::size_t from, Bytes least, Bytes most) {
      return fmt::format("{} BETWEEN {} AND {}", undone(layout, from, least.size()),
                         connection_.quote_bytes(least), connection_.quote_bytes(most));
    };
    using Byte = std::array<std::uint8_t, 1>;
    return between(0, Bytes(first).first(2), Bytes(last).first(2)) + "\n  AND " +
           between(6, Byte{0x70}, Byte{0x7f}) + "\n  AND " + between(8, Byte{0x80}, Byte{0xbf});
  }

 private:
  std::string stored() const {
    if (column_.holds != Holds::uuid) {
      return column_.sql;
    }
    return engine_ == Engine::postgresql ? "uuid_send(" + column_.sql + ")"
                                         : "CAST(" + column_.sql + " AS BINARY(16))";
  }

  const Connection& connection_;
  Engine engine_;
  const Column& column_;
};

std::vector<Layout> v7_layouts(const Contents& contents, std::vector<Layout> candidates) {
  std::erase_if(candidates, [&](Layout layout) { return !contents.find(Kind::v7, layout); });
  return candidates;
}

void reorder(Script& script, const ByteExpressions& bytes, const Column& column,
             const std::vector<Layout>& layouts, Timestamp now) {
  for (const Layout layout : layouts) {
    if (layout == Layout::rfc) {
      continue;
    }
    std::string otherwise;
    for (const Layout other : layouts) {
      // A swapped v7 starts with 7, and one in order with 0, so only .NET's passes for another.
      if ((other == Layout::dotnet) != (layout == Layout::dotnet)) {
        otherwise += (otherwise.empty() ? "" : "\n  OR ") + bytes.is_v7(other, now);
      }
    }
    const std::string condition = bytes.is_v7(layout, now);
    if (layout == Layout::dotnet && !otherwise.empty()) {
      script.add_check(fmt::format("SELECT * FROM {}\nWHERE {}\n  AND ({})", column.table->sql,
                                   condition, otherwise));
    }
    script.add(fmt::format("UPDATE {} SET {} =\n  {}\nWHERE {}{}", column.table->sql, column.sql,
                           bytes.restored(layout), condition,
                           otherwise.empty() ? "" : "\n  AND NOT (" + otherwise + ")"));
  }
}

/// The UPDATEs pick rows by their bytes, so they would also change the odd value of another kind.
bool holds_only_v7(const Contents& contents) {
  return std::ranges::all_of(contents.present,
                             [](const IdGroup& group) { return group.kind == Kind::v7; }) &&
         std::ranges::none_of(contents.census.groups, [](const IdGroup& group) {
           return group.kind == Kind::unknown && group.share > 0.03;
         });
}

std::string writer_advice(const Contents& contents) {
  const auto has = [&](Layout layout) {
    return std::ranges::count(contents.present, layout, &IdGroup::layout) != 0;
  };
  return std::string("Make every writer and reader use the order of the text") +
         (has(Layout::mysql_swap) ? "; call UUID_TO_BIN without the swap flag" : "") +
         (has(Layout::dotnet) ? "; in .NET, call Guid.ToByteArray(bigEndian: true)" : "") + ".";
}

}  // namespace

std::string store_as_bytes(const Subject& subject, Form form) {
  const Engine engine = subject.connection.engine();
  const bool native = suits_mariadb_uuid(subject, form);
  Script script(subject.connection, subject.column);
  for (const Column* column : script.family()) {
    if (engine == Engine::sqlite) {
      script.add(fmt::format("UPDATE {0} SET {1} = {2} WHERE typeof({1}) = 'text'",
                             column->table->sql, column->sql,
                             id_from_text(engine, form, column->sql)));
    } else if (engine == Engine::postgresql) {
      convert_on_postgresql(script, *column, form);
    } else if (native) {
      script.add_check(fmt::format(
          "SELECT (SELECT 'yes' UNION ALL SELECT 'no' FROM {0} WHERE {1} IS NOT NULL AND "
          "CAST({1} AS UUID) IS NULL) AS every_value_is_an_id",
          column->table->sql, column->sql));
      script.retype(*column, "UUID");
    } else {
      convert_on_mysql(script, *column, form);
    }
  }
  const bool transparent = native || (engine == Engine::postgresql && form == Form::uuid);
  std::string advice = transparent ? "This stores the ids as 16 bytes; they still read as text."
                                   : "This stores the ids as 16 bytes, which the application must "
                                     "then write and read.";
  advice += rewrite_warning;
  if (engine == Engine::sqlite) {
    advice += " Load idmill's SQLite extension first.";
  } else if (form == Form::ulid) {
    advice += fmt::format(" Install the functions first: idmill sql {}", name_of(engine));
  }
  return script.text(advice);
}

std::string store_as_binary(const Subject& subject, std::string_view advice) {
  Script script(subject.connection, subject.column);
  for (const Column* column : script.family()) {
    script.retype(*column, "BINARY(16)", {});
  }
  return script.text(std::string(advice) + " The application must then write and read bytes." +
                     std::string(rewrite_warning));
}

std::string restore_byte_order(const Subject& subject) {
  const Contents& contents = subject.contents;
  const std::string advice = writer_advice(contents);
  if (!contents.census.forms.empty()) {
    return comment(advice +
                   " Store the ids as 16 bytes (see id-as-text), then audit again for "
                   "the SQL that reorders them.");
  }
  const auto misplaced = std::ranges::find_if(contents.present, [](const IdGroup& group) {
    return group.layout != Layout::rfc && group.layout != Layout::sqlserver;
  });
  if (misplaced != contents.present.end() && !holds_only_v7(contents)) {
    return comment(fmt::format(
        "{} Pick out each writer's rows by another column, such as their date, and rewrite their "
        "ids with: idmill convert --from-layout {} --to hex",
        advice, name_of(misplaced->layout)));
  }
  Script script(subject.connection, subject.column);
  // In this order, no id that the first UPDATE restores can pass for one that the second must.
  const auto layouts = v7_layouts(contents, {Layout::dotnet, Layout::mysql_swap, Layout::rfc});
  for (const Column* column : script.family()) {
    reorder(script, ByteExpressions(subject.connection, *column), *column, layouts, subject.now);
  }
  const bool ambiguous = layouts.size() > 1 && layouts[0] == Layout::dotnet;
  return script.text(advice + " Then run this once." + std::string(rewrite_warning) +
                     (ambiguous
                          ? " One id in 5,000 reads well in two layouts. The SELECT lists those, "
                            "and they are left as they are: settle them by their rows' dates."
                          : ""));
}

std::string compare_bytewise(const Subject& subject) {
  const Engine engine = subject.connection.engine();
  if (engine == Engine::sqlite) {
    return comment(
        "SQLite cannot change a collation. Make the table and its indexes anew without COLLATE " +
        subject.column.collation + ", copy the rows, and rename it.");
  }
  Script script(subject.connection, subject.column);
  for (const Column* column : script.family()) {
    if (engine == Engine::postgresql) {
      script.retype(*column,
                    (column->base_type == "citext" ? "text" : column->type) + " COLLATE \"C\"");
    } else {
      script.retype(*column, fmt::format("{0} CHARACTER SET {1} COLLATE {1}_bin", column->type,
                                         character_set_of(*column)));
    }
  }
  return script.text("This rebuilds the column's indexes, and blocks writes meanwhile.");
}

std::string lengthen(const Subject& subject, std::size_t length, std::string_view advice) {
  if (subject.column.max_length == 0 || subject.column.max_length >= length) {
    return comment(advice);
  }
  Script script(subject.connection, subject.column);
  for (const Column* column : script.family()) {
    if (column->max_length != 0 && column->max_length < length) {
      script.retype(*column,
                    column->holds == Holds::bytes
                        ? fmt::format("varbinary({})", length)
                        : fmt::format("varchar({}) COLLATE {}", length, column->collation));
    }
  }
  return script.text(std::string(advice) + " This makes room for them.", true);
}

std::string list_future_ids(const Subject& subject, const IdGroup& group) {
  std::string advice = comment(
      "Check the writers' clocks, and that they stamp ids in milliseconds. Until that time comes, "
      "these rows sort after new ones, and queries by time miss them.");
  const auto& forms = subject.contents.census.forms;
  const Form form = forms.empty() ? Form::uuid : forms[0].form;
  if (group.layout != Layout::rfc || (group.kind != Kind::v7 && group.kind != Kind::ulid) ||
      form == Form::type_id) {
    return advice;
  }
  const Uuid bound = ceiling_of(detail::plausible_times(subject.now).last);
  const Storage storage = storage_of(subject.connection.engine(), subject.column.holds);
  return advice + fmt::format("SELECT * FROM {} WHERE {} > {} LIMIT 100;\n",
                              subject.column.table->sql, subject.column.sql,
                              forms.empty() ? detail::sql_literal(bound, storage)
                                            : subject.connection.quote_text(encode(bound, form)));
}

}  // namespace idmill::db::auditing
