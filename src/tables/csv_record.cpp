#include "tables/csv_record.hpp"

#include <algorithm>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>

#include "tables/lines.hpp"
#include "tables/row.hpp"

namespace idmill::tables {
namespace {

/// RFC 4180's grammar, with any separator, and with quotes in the wrong places.
namespace csv_grammar {

using namespace tao::pegtl;

/// Matches, and takes `size` bytes, where the condition holds.
template <bool (*holds)(const Record&, std::string_view rest), std::size_t size = 0>
struct Where {
  using rule_t = Where;
  using subs_t = empty_list;

  template <apply_mode, rewind_mode, template <class...> class, template <class...> class,
            class Input>
  static bool match(Input& input, const Record& record) {
    const bool matches = holds(record, {input.current(), input.size()});
    input.bump_in_this_line(matches ? size : 0);
    return matches;
  }
};

bool at_separator(const Record& record, std::string_view rest) {
  return rest.starts_with(record.separator);
}

bool quotes_are_sound(const Record& record, std::string_view /*rest*/) {
  return record.quotes == Record::Quotes::sound;
}

struct Quote : one<'"'> {};
struct Separator : Where<at_separator, 1> {};
struct FieldEnd : at<sor<Separator, one<'\r', '\n'>, eof>> {};
struct Escaped : star<sor<not_one<'"'>, two<'"'>>> {};

struct Plain : seq<not_at<Quote>, until<FieldEnd>> {};
struct Quoted : seq<Quote, Escaped, Quote, FieldEnd> {};
struct Unclosed : seq<at<Quote, Escaped, eof>, until<FieldEnd>> {};
/// "a \"b\" c". It stays on its line, or one stray quote would swallow the rows after it.
struct LooselyQuoted
    : seq<Where<quotes_are_sound>, Quote, until<seq<Quote, FieldEnd>, not_one<'\r', '\n'>>> {};
struct Literal : until<FieldEnd> {};

struct Fields : list<sor<Plain, Quoted, Unclosed, LooselyQuoted, Literal>, Separator> {};

void add_field(Record& record, std::string_view text) {
  if (record.fields.size() <= max_columns) {
    record.fields.push_back(text);
  }
}

template <Record::Quotes quotes>
struct TakeAsItIs {
  template <class Input>
  static void apply(const Input& input, Record& record) {
    record.quotes = std::max(record.quotes, quotes);
    add_field(record, input.string_view());
  }
};

struct TakeUnquoted {
  template <class Input>
  static void apply(const Input& input, Record& record) {
    std::string_view text = input.string_view().substr(1, input.size() - 2);
    if (text.find("\"\"") == std::string_view::npos || record.fields.size() > max_columns) {
      add_field(record, text);
      return;
    }
    std::string& single = record.unescaped.emplace_back();
    for (std::size_t at = 0; (at = text.find("\"\"")) != std::string_view::npos;) {
      single += text.substr(0, at + 1);
      text.remove_prefix(at + 2);
    }
    add_field(record, single += text);
  }
};

template <class Rule>
struct Action : nothing<Rule> {};
template <>
struct Action<Plain> : TakeAsItIs<Record::Quotes::sound> {};
template <>
struct Action<Quoted> : TakeUnquoted {};
template <>
struct Action<Unclosed> : TakeAsItIs<Record::Quotes::unclosed> {};
template <>
struct Action<LooselyQuoted> : TakeUnquoted {};
template <>
struct Action<Literal> : TakeAsItIs<Record::Quotes::literal> {};

/// Returns the size of the record, without its line end.
std::size_t read_fields(std::string_view text, Record& record) {
  memory_input<tracking_mode::lazy, eol::lf_crlf, const char*> input(text.data(), text.size(), "");
  parse<Fields, Action>(input, record);
  return text.size() - input.size();
}

}  // namespace csv_grammar

}  // namespace

bool Record::read(std::string_view text, bool at_end) {
  std::optional<Line> line = first_line(text, at_end);
  if (!line) {
    return false;
  }
  fields.clear();
  unescaped.clear();
  quotes = Quotes::sound;
  lines = 1;
  // Most rows have no quote, and a search for the next separator is the faster.
  if (std::string_view rest = line->text; rest.find('"') == std::string_view::npos) {
    for (std::size_t end = 0; end != std::string_view::npos; rest.remove_prefix(end + 1)) {
      end = rest.find(separator);
      csv_grammar::add_field(*this, rest.substr(0, end));
    }
    raw = line->raw;
    return true;
  }
  const std::size_t size = csv_grammar::read_fields(text, *this);
  std::size_t taken = line->raw.size();
  for (; taken <= size && taken < text.size() && line; ++lines) {
    line = first_line(text.substr(taken), at_end);
    taken += line ? line->raw.size() : 0;
  }
  raw = text.substr(0, taken);
  return at_end || (line && taken > size && quotes != Quotes::unclosed);
}

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",;|\t\"\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string field = "\"";
  for (const char c : text) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field + '"';
}

}  // namespace idmill::tables
