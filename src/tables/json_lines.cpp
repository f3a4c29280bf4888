#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/symbols.hpp"
#include "idmill/form.hpp"
#include "tables/lines.hpp"
#include "tables/parsers.hpp"

namespace idmill::tables {
namespace {

constexpr std::size_t longest_path = 1024;

bool starts_as_object(std::string_view line) {
  line = without_blanks(line);
  return line.starts_with('{') && without_blanks(line.substr(1)).starts_with('"');
}

bool starts_as_array(std::string_view start) {
  start = without_blanks(start);
  return start.starts_with('[') && starts_as_object(start.substr(1));
}

/// As `jq` and `mongoexport --pretty` write them.
bool starts_as_indented_object(std::string_view start) {
  start = without_blanks(start);
  return starts_as_object(start) && without_blanks(start.substr(0, find_line_end(start))) == "{";
}

/// An array's next object, or the punctuation before it. Empty when that needs more text.
std::optional<std::string_view> first_element(std::string_view text, bool at_end) {
  if (const std::size_t gap = text.find_first_not_of("[], \t\r\n"); gap != 0) {
    return text.substr(0, gap);
  }
  std::ptrdiff_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    in_string = in_string != (c == '"');
    at += in_string && c == '\\' ? 1 : 0;
    depth += in_string ? 0 : static_cast<int>(c == '{') - static_cast<int>(c == '}');
    if (!in_string && depth <= 0 && (c == '}' || c == ',')) {
      return text.substr(0, at + 1);
    }
  }
  return at_end ? std::optional(text) : std::nullopt;
}

/// The public functions after `read_object` take the JSON parser's events.
class JsonLinesParser : public RowParser {
 public:
  JsonLinesParser(bool spans_lines, Schema& schema, RowSink sink)
      : RowParser(schema, std::move(sink)), spans_lines_(spans_lines) {}

  std::size_t read(std::string_view text, bool at_end) override {
    if (!spans_lines_) {
      const std::optional<Line> line = first_line(text, at_end);
      return line ? read_object(without_blanks(line->text), line->raw, 1) : 0;
    }
    const std::string_view raw = first_element(text, at_end).value_or("");
    const bool is_gap = raw.find_first_not_of("[], \t\r\n") == std::string_view::npos;
    if (const std::size_t bracket = is_gap ? raw.find_last_of("[]") : std::string_view::npos;
        bracket != std::string_view::npos) {
      array_is_open_ = raw[bracket] == '[';
    }
    return raw.empty() ? 0 : read_object(is_gap ? "" : raw, raw, line_feeds_in(raw));
  }

  void finish() override {
    if (array_is_open_) {
      row().fault = "the file ends before its array does";
      emit({}, 0);
    }
  }

  std::size_t read_object(std::string_view object, std::string_view raw, std::uint64_t lines) {
    path_.clear();
    levels_.clear();
    values_.clear();
    error_at_ = 0;
    if (object.empty()) {
      row().role = Row::Role::blank;
    } else if (object.starts_with('{') && nlohmann::ordered_json::sax_parse(object, this)) {
      for (const auto& [column, value] : values_) {
        row().cells.push_back({column, value});
      }
    } else {
      const std::string_view rest = object.substr(std::min(error_at_, object.size()));
      row().fault = rest.starts_with("NaN") || rest.starts_with("Infinity")
                        ? "it has NaN or Infinity, which JSON does not allow"
                        : "it is not one JSON object in UTF-8";
    }
    emit(raw, lines);
    return raw.size();
  }

  bool null() { return add_value(""); }
  bool boolean(bool value) { return add_value(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add_value(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add_value(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return add_value(text); }
  bool string(std::string& value) {
    if (mongo_ == Mongo::binary) {
      const Result<Decoded> decoded = decode(value, {Form::base64});
      return add_value(decoded ? encode(decoded->id, Form::hex) : value);
    }
    return add_value(value);
  }
  static bool binary(nlohmann::ordered_json::binary_t& /*value*/) { return false; }

  bool start_object(std::size_t /*size*/) {
    if (is_index(path_)) {
      path_ = "[]";
    }
    levels_.push_back({path_.size(), mongo_});
    return levels_.size() <= longest_path || too_deep();
  }
  bool key(std::string& name) {
    const Level& level = levels_.back();
    path_.resize(level.path_size);
    mongo_ = mongo_role(name, level.mongo);
    if (levels_.size() > 1 && is_index(name)) {
      path_ += "[]";
    } else if (mongo_ == Mongo::none) {
      path_.append(path_.empty() ? "" : ".").append(name);
    }
    return path_.size() <= longest_path || too_deep();
  }
  bool end_object() { return leave(); }
  bool start_array(std::size_t size) {
    const bool entered = start_object(size);
    path_ += "[]";
    return entered;
  }
  bool end_array() { return leave(); }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const nlohmann::ordered_json::exception& /*error*/) {
    error_at_ = bytes_read - 1;
    return false;
  }

 private:
  /// What a key of MongoDB's Extended JSON says of its value.
  enum class Mongo { none, wrapped, binary, subtype };

  struct Level {
    std::size_t path_size;
    Mongo mongo;
  };

  /// pandas and PHP write a list as an object with numbers for keys.
  static bool is_index(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, detail::is_ascii_digit);
  }

  Mongo mongo_role(std::string_view name, Mongo parent) const {
    if (levels_.size() == 1) {
      return Mongo::none;
    }
    if (parent == Mongo::binary) {
      return name == "base64" ? Mongo::binary : Mongo::subtype;
    }
    if (name == "$binary" || name == "$type") {
      return name == "$binary" ? Mongo::binary : Mongo::subtype;
    }
    const bool wraps =
        name == "$oid" || name == "$uuid" || name == "$date" || name.starts_with("$number");
    return wraps ? Mongo::wrapped : Mongo::none;
  }

  bool leave() {
    path_.resize(levels_.back().path_size);
    mongo_ = Mongo::none;
    levels_.pop_back();
    return true;
  }

  bool too_deep() {
    refuse("a path of keys is longer than the limit of 1,024 bytes or levels");
    return false;
  }

  bool add_value(std::string text) {
    if (mongo_ != Mongo::subtype) {
      auto column = columns_.find(path_);
      if (column == columns_.end()) {
        column = columns_.emplace(path_, add_column({path_, columns_.size()})).first;
      }
      values_.emplace_back(column->second, std::move(text));
    }
    return !failure();
  }

  bool spans_lines_;
  bool array_is_open_ = false;
  /// Where the JSON parser gave up.
  std::size_t error_at_ = 0;
  std::map<std::string, std::size_t> columns_;
  std::string path_;
  std::vector<Level> levels_;
  Mongo mongo_ = Mongo::none;
  std::vector<std::pair<std::size_t, std::string>> values_;
};

}  // namespace

bool starts_as_json_lines(std::string_view start) {
  constexpr int lines_looked_at = 20;
  if (starts_as_array(start) || starts_as_indented_object(start)) {
    return true;
  }
  int lead = 0;
  for (int i = 0; i < lines_looked_at && !start.empty(); ++i) {
    const Line line = first_line(start, true).value_or(Line{start, start});
    if (starts_as_object(line.text)) {
      ++lead;
    } else if (!without_blanks(line.text).empty() && line.text != "{}") {
      --lead;
    }
    start.remove_prefix(line.raw.size());
    // A first line that is an object counts twice, so that one damaged line does not outvote it.
    lead += i == 0 && lead > 0 ? 1 : 0;
  }
  return lead > 0;
}

std::unique_ptr<RowParser> json_lines_parser(std::string_view start, Schema& schema, RowSink sink) {
  schema.format = Format::json_lines;
  const bool spans_lines = starts_as_array(start) || starts_as_indented_object(start);
  return std::make_unique<JsonLinesParser>(spans_lines, schema, std::move(sink));
}

}  // namespace idmill::tables
