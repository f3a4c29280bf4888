#include <algorithm>
#include <initializer_list>
#include <map>
#include <utility>

#include "idmill/detail/scalar_text.hpp"
#include "tables/lines.hpp"
#include "tables/parsers.hpp"
#include "tables/sql_cursor.hpp"

namespace idmill::tables {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> lower_starts) {
  return std::ranges::any_of(lower_starts, [&](std::string_view start) {
    return detail::starts_with_caseless(text, start);
  });
}

bool skip_any(SqlCursor& sql, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return sql.skip(word); });
}

/// Dumps start each statement on a line of its own, so all other lines are passed over.
class SqlDumpParser : public RowParser {
 public:
  SqlDumpParser(bool backslash_escapes, Schema& schema, RowSink sink)
      : RowParser(schema, std::move(sink)), backslash_escapes_(backslash_escapes) {}

  std::size_t read(std::string_view text, bool at_end) override {
    if (place_ == Place::in_values) {
      return read_tuple(text, at_end);
    }
    if (place_ == Place::outside &&
        starts_with_any(text, {"insert ", "replace ", "create ", "copy "})) {
      SqlCursor sql(text, backslash_escapes_);
      const std::optional<Head> head = read_head(sql);
      if (sql.ran_out() && !at_end) {
        return 0;
      }
      if (head) {
        enter(*head);
        return pass_over(text.substr(0, sql.taken()));
      }
    }
    const std::optional<Line> line = first_line(text, at_end);
    if (!line) {
      return 0;
    }
    return place_ == Place::in_copy ? read_copy_line(*line) : pass_over(line->raw);
  }

 private:
  enum class Place { outside, in_values, in_copy };

  /// The start of a statement that names columns, or that rows follow.
  struct Head {
    Place place;
    std::string table;
    std::vector<std::string_view> columns;
  };

  struct Table {
    std::size_t index = 0;
    std::map<std::string, std::size_t> by_name;
    /// For an INSERT that lists no columns.
    std::vector<std::size_t> in_order;
  };

  static std::optional<Head> read_head(SqlCursor& sql) {
    Place place = Place::in_values;
    if (sql.skip("create")) {
      place = Place::outside;
      skip_any(sql, {"unlogged", "temporary"});
      if (!sql.skip("table")) {
        return std::nullopt;
      }
    } else if (sql.skip("copy")) {
      place = Place::in_copy;
    }
    while (skip_any(sql, {"insert", "replace", "or", "ignore", "into", "if", "not", "exists"})) {
    }
    Head head{place, sql.name(), sql.list().value_or(std::vector<std::string_view>())};
    while (place == Place::in_values && skip_any(sql, {"overriding", "system", "value"})) {
    }
    const bool whole =
        place == Place::outside || (place == Place::in_values && sql.skip("values")) ||
        (place == Place::in_copy && sql.skip("from") && sql.skip("stdin") && sql.skip(";"));
    return whole ? std::optional(head) : std::nullopt;
  }

  void enter(const Head& head) {
    const auto [entry, is_new] = tables_.try_emplace(head.table, Table{schema().tables.size()});
    if (is_new) {
      schema().tables.push_back(head.table);
    }
    table_ = &entry->second;
    place_ = head.place;
    row().table = table_->index;
    listed_.clear();
    for (const std::string_view item : head.columns) {
      SqlCursor sql(item);
      if (place_ != Place::outside || !skip_any(sql, {"primary", "key", "unique", "constraint",
                                                      "foreign", "check", "index", "fulltext"})) {
        listed_.push_back(column_named(sql.name()));
      }
    }
  }

  std::size_t column_named(const std::string& name) {
    const auto [entry, is_new] = table_->by_name.try_emplace(name);
    return is_new ? entry->second = append_column(name) : entry->second;
  }

  std::size_t append_column(const std::string& name) {
    return table_->in_order.emplace_back(
        add_column({name, table_->in_order.size(), table_->index}));
  }

  void add_cell(std::string_view text) {
    const std::size_t position = row().cells.size();
    if (listed_.empty() && position == table_->in_order.size()) {
      append_column("");
    }
    const std::vector<std::size_t>& columns = listed_.empty() ? table_->in_order : listed_;
    if (position < columns.size()) {
      row().cells.push_back({columns[position], text});
    } else {
      row().fault = "there are more values than columns";
    }
  }

  std::size_t pass_over(std::string_view raw) {
    row().role = without_blanks(raw).empty() ? Row::Role::blank : Row::Role::other;
    emit(raw, line_feeds_in(raw));
    return raw.size();
  }

  std::size_t read_tuple(std::string_view text, bool at_end) {
    if (const std::size_t blanks = std::min(text.find_first_not_of(" \t\r\n"), text.size())) {
      return pass_over(text.substr(0, blanks));
    }
    SqlCursor sql(text, backslash_escapes_);
    const auto items = sql.list();
    const bool more = items && sql.skip(",");
    if (sql.ran_out() && !at_end) {
      return 0;
    }
    place_ = more ? Place::in_values : Place::outside;
    if (!items) {
      row().fault = "a list of values is cut short or cannot be read";
    } else {
      std::ranges::for_each(*items, [&](std::string_view item) { add_cell(sql_value_text(item)); });
    }
    const std::string_view raw = text.substr(0, std::max<std::size_t>(sql.taken(), 1));
    emit(raw, line_feeds_in(raw));
    return raw.size();
  }

  std::size_t read_copy_line(const Line& line) {
    if (line.text.empty() || line.text == "\\.") {
      place_ = line.text.empty() ? place_ : Place::outside;
      return pass_over(line.raw);
    }
    for (std::size_t start = 0; start <= line.text.size() && !failure();) {
      const std::size_t end = std::min(line.text.find('\t', start), line.text.size());
      add_cell(line.text.substr(start, end - start));
      start = end + 1;
    }
    if (line.raw.size() == line.text.size()) {
      row().fault = "the file ends within a row";
    }
    emit(line.raw, 1);
    return line.raw.size();
  }

  bool backslash_escapes_;
  Place place_ = Place::outside;
  std::map<std::string, Table> tables_;
  Table* table_ = nullptr;
  /// The columns that the current statement lists.
  std::vector<std::size_t> listed_;
};

}  // namespace

bool starts_as_sql_dump(std::string_view start) {
  const auto is_telling = [](std::string_view line) {
    return starts_with_any(line, {"insert into ", "insert [", "create table ", "-- mysql dump",
                                  "-- mariadb dump", "-- postgresql database dump"});
  };
  start = without_blanks(start);
  if (!starts_with_any(start, {"--", "/*", "insert ", "create ", "drop ", "set ", "use ", "pragma ",
                               "begin", "start ", "lock ", "\\"})) {
    return false;
  }
  for (std::size_t at = 0; at < start.size();
       at = std::min(start.find('\n', at), start.size()) + 1) {
    if (is_telling(start.substr(at))) {
      return true;
    }
  }
  return false;
}

std::unique_ptr<RowParser> sql_dump_parser(std::string_view start, Schema& schema, RowSink sink) {
  schema.format = Format::sql;
  const bool is_mysql =
      start.find("/*!") != std::string_view::npos || start.find("INTO `") != std::string_view::npos;
  return std::make_unique<SqlDumpParser>(is_mysql, schema, std::move(sink));
}

}  // namespace idmill::tables
