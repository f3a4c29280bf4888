#include "db/audit/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/utf8.hpp"
#include "db/audit/fixes.hpp"
#include "db/audit/rule.hpp"
#include "db/schema/link_values.hpp"
#include "families/family.hpp"
#include "text/symbols.hpp"

namespace idmill::db::auditing {
namespace {

constexpr std::size_t strays_kept = 3;

bool has_uuid_marks(const Uuid& id) {
  const Kind kind = detail::marked_kind(id);
  return kind == Kind::v1 || kind == Kind::v4 || kind == Kind::v5 || kind == Kind::v7;
}

Uuid first_bytes_of(const std::string& data) {
  idmill::Bytes bytes{};
  std::copy_n(data.begin(), bytes.size(), bytes.begin());
  return Uuid(bytes);
}

std::string_view form_words(Form form) {
  static const std::map<Form, std::string_view> words{{Form::uuid, "hex with hyphens"},
                                                      {Form::hex, "hex without hyphens"},
                                                      {Form::braced, "hex in braces"},
                                                      {Form::urn, "urn:uuid:…"},
                                                      {Form::ulid, "ULID text"}};
  return words.at(form);
}

std::string size_text(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  // From 999.5, three digits would round to a thousand.
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) {
    bytes /= 1000;
  }
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string in_words(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) {
    text += (text.empty() ? "as " : ", and as ") + item;
  }
  return text;
}

}  // namespace

void Spellings::add(const Rows& rows, std::size_t field) {
  for (const Row& row : rows) {
    if (!row[field].is_null()) {
      add(row[field]);
    }
  }
}

void Spellings::add_id(std::string_view text, const Decoded& decoded) {
  const std::string_view digits = text.substr(decoded.form == Form::urn ? 9 : 0);
  const bool upper = std::ranges::any_of(digits, [](char c) { return c >= 'A' && c <= 'Z'; });
  const bool lower = std::ranges::any_of(digits, [](char c) { return c >= 'a' && c <= 'z'; });
  if (upper || lower) {
    const Letters one_case = upper ? Letters::upper : Letters::lower;
    Tally& tally = texts_[{decoded.form, upper && lower ? Letters::both : one_case}];
    ++tally.count;
    tally.marked += has_uuid_marks(decoded.id) ? 1U : 0U;
  }
}

void Spellings::add(const Value& value) {
  const std::string& text = value.text();
  ++values;
  if (std::ranges::all_of(text, detail::is_url_symbol)) {
    std::bitset<128>& symbols = symbols_[text.size()];
    std::ranges::for_each(text, [&](char c) { symbols.set(static_cast<std::size_t>(c)); });
  }
  longest = std::max(longest, value.is_binary() ? text.size() : detail::count_code_points(text));
  if (const auto decoded = decode(text); decoded && decoded->form != Form::type_id) {
    add_id(text, *decoded);
  } else if (schema::is_cut_uuid(text)) {
    ++cut[text.size()];
  } else if (value.is_binary() && text.size() == sizeof(Uuid)) {
    ++bytes_.count;
    bytes_.marked += has_uuid_marks(first_bytes_of(text)) ? 1U : 0U;
  } else if (value.is_binary() && text.size() > sizeof(Uuid) &&
             text.find_first_not_of('\0', sizeof(Uuid)) == std::string::npos) {
    padded += has_uuid_marks(first_bytes_of(text)) ? 1U : 0U;
  } else if (strays.size() < strays_kept && std::ranges::count(strays, text, &Value::text) == 0) {
    strays.push_back(value);
  }
}

std::string Spellings::symbols_at(std::size_t length) const {
  std::string symbols;
  const auto found = symbols_.find(length);
  for (std::size_t code = 0; found != symbols_.end() && code < found->second.size(); ++code) {
    symbols.append(found->second[code] ? 1 : 0, static_cast<char>(code));
  }
  return symbols;
}

bool Spellings::has(Form form) const {
  return std::ranges::any_of(texts_, [&](const auto& each) { return each.first.first == form; });
}

std::vector<std::string> Spellings::names(bool ignoring_case) const {
  constexpr std::array cases{"lower-case ", "upper-case ", "mixed-case "};
  std::set<std::string> of_uuids;
  std::set<std::string> of_ulids;
  std::size_t ids = 0;
  if (bytes_.is_of_uuids()) {
    of_uuids.insert("16 bytes");
    ids += bytes_.count;
  }
  for (const auto& [spelling, tally] : texts_) {
    const auto [form, letters] = spelling;
    // Hex without a UUID's marks is a hash, and such a ULID is an id of its own.
    if (form != Form::hex || tally.is_of_uuids()) {
      (form == Form::ulid && !tally.is_of_uuids() ? of_ulids : of_uuids)
          .insert(fmt::format("{}{}", ignoring_case ? "" : cases[static_cast<std::size_t>(letters)],
                              form_words(form)));
      ids += tally.count;
    }
  }
  const std::set<std::string>& most = of_ulids.size() > of_uuids.size() ? of_ulids : of_uuids;
  return ids * 2 > values ? std::vector(most.begin(), most.end()) : std::vector<std::string>();
}

MaybeVerdict judge_text(const Subject& s) {
  const Census& census = s.contents.census;
  std::uint64_t spelled = 0;
  for (const FormCount& each : census.forms) {
    // A TypeID's prefix is there on purpose.
    spelled += each.form == Form::type_id ? 0 : each.count;
  }
  if (spelled == 0 || spelled * 10 < census.total * 9) {
    return std::nullopt;
  }
  const Form form = census.forms[0].form;
  // 32 hex digits with no sign of a UUID are a hash.
  if (form == Form::hex && census.groups[0].kind == Kind::unknown) {
    return std::nullopt;
  }
  const double waste = s.contents.mean_size - sizeof(Uuid);
  return Verdict{
      .evidence = fmt::format(
          "{} text takes {:.0f} bytes where 16 would do: over {}, that wastes {} in the table, and "
          "as much in each index that holds the column",
          form == Form::ulid ? "ULID" : "UUID", s.contents.mean_size, s.size.text,
          size_text(waste * s.size.rows)),
      .fix = [&s] { return store_as_bytes(s); },
      .shared_fix = "bytes",
      .command = migration_command(s.database, s.column, "uuid"),
  };
}

MaybeVerdict judge_spellings(const Subject& s) {
  const std::vector<std::string> own = s.contents.spellings.names(s.column.ignores_case);
  const std::vector<std::string> parents =
      s.parent_contents ? s.parent_contents->spellings.names(s.column.ignores_case) : own;
  std::string evidence = "ids are written " + in_words(own);
  if (own.size() == 1 && parents.size() == 1 && own != parents) {
    evidence += fmt::format(", but in {} {}", title_of(*s.column.parents[0]), in_words(parents));
  } else if (own.size() < 2) {
    return std::nullopt;
  }
  const bool identifies = s.column.primary != 0 || !s.column.foreign_keys.empty();
  return Verdict{
      .severity = identifies ? Severity::error : Severity::warning,
      .evidence = evidence +
                  ": a lookup or a link in another spelling misses its row, and one id "
                  "can be stored twice",
      .fix = [&s] { return store_as_bytes(s); },
      .shared_fix = "bytes",
  };
}

MaybeVerdict judge_width(const Subject& s) {
  constexpr std::size_t uuid_length = 36;
  const Spellings& spellings = s.contents.spellings;
  if (spellings.cut.contains(s.column.max_length)) {
    return Verdict{
        .severity = Severity::error,
        .evidence = fmt::format("UUID text has {} characters, and {} has kept only the first {}",
                                uuid_length, typed_title_of(s.column), s.column.max_length),
        .fix =
            [&s] {
              return lengthen(s.database, columns_tied_to(s.column), uuid_length,
                              "The ids that were cut stay so: restore them from another copy. New "
                              "ones need 36 characters.");
            },
        .shared_fix = "length",
    };
  }
  if (s.column.base_type == "binary" && spellings.padded * 2 > spellings.values) {
    return Verdict{
        .evidence = fmt::format("{} fills up the 16 bytes of each id with zeros, so a lookup by "
                                "those 16 finds no row",
                                typed_title_of(s.column)),
        .fix = [&s] { return drop_padding(s); },
        .shared_fix = "padding",
    };
  }
  return std::nullopt;
}

}  // namespace idmill::db::auditing
