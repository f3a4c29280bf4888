#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/plausible.hpp"
#include "db/audit/fixes.hpp"
#include "db/audit/script.hpp"

namespace idmill::db::auditing {
namespace {

/// Writes SQL over the 16 bytes of a column, as they are stored.
class ByteExpressions {
 public:
  ByteExpressions(const Connection& connection, const Column& column)
      : connection_(connection), engine_(connection.engine()), column_(column) {}

  /// Some bytes of the id, if it is stored in `layout`.
  std::string undone(Layout layout, std::size_t from, std::size_t count) const {
    const idmill::Bytes places = stored_places(layout);
    const bool concat = engine_ == Engine::mysql || engine_ == Engine::mariadb;
    std::string parts;
    int part_count = 0;
    for (std::size_t start = from, end = from; start < from + count; start = end, ++part_count) {
      ++end;
      while (end < from + count && places[end] == places[end - 1] + 1) {
        ++end;
      }
      parts += part_count == 0 ? "" : std::string(concat ? ", " : " || ");
      parts += fmt::format("substr({}, {}, {})", stored(), places[start] + 1, end - start);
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
  std::string cases;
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
      script.add_query(fmt::format("SELECT * FROM {}\nWHERE {}\n  AND ({})", column.table->sql,
                                   condition, otherwise));
    }
    const std::string picked =
        otherwise.empty() ? condition : fmt::format("{}\n  AND NOT ({})", condition, otherwise);
    script.update(column, bytes.restored(layout), picked);
    cases += fmt::format(" WHEN {} THEN {}", picked, bytes.restored(layout));
  }
  const std::string restored = fmt::format("CASE{} ELSE {} END", cases, column.sql);
  script.expect_reordering(column, restored);
  if (layouts.size() > 1) {
    script.forbid_repeats(column, restored, "an id in two layouts");
  }
}

/// The UPDATEs pick rows by their bytes, so they would also change the odd value of another kind.
bool holds_only_v7(const Contents& contents) {
  const bool java_among_others =
      contents.present.size() > 1 && contents.find(Kind::v7, Layout::java_legacy) != nullptr;
  return !java_among_others && std::ranges::all_of(contents.present, [](const IdGroup& group) {
    return group.kind == Kind::v7;
  }) && std::ranges::none_of(contents.census.groups, [](const IdGroup& group) {
    return group.kind == Kind::unknown && group.share > 0.03;
  });
}

std::string writer_advice(const Contents& contents) {
  const auto has = [&](Layout layout) {
    return std::ranges::count(contents.present, layout, &IdGroup::layout) != 0;
  };
  return std::string("Make every writer and reader use the order of the text") +
         (has(Layout::mysql_swap) ? "; call UUID_TO_BIN without the swap flag" : "") +
         (has(Layout::dotnet) ? "; in .NET, call Guid.ToByteArray(bigEndian: true)" : "") +
         (has(Layout::java_legacy) ? "; in Java, write each half big-endian" : "") + ".";
}

}  // namespace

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
  Script script(subject.database, columns_tied_to(subject.column));
  // In this order, no id that the first UPDATE restores can pass for one that the second must.
  const auto layouts =
      v7_layouts(contents, {Layout::dotnet, Layout::mysql_swap, Layout::java_legacy, Layout::rfc});
  for (const Column* column : script.columns()) {
    reorder(script, ByteExpressions(subject.database.connection(), *column), *column, layouts,
            subject.database.now());
  }
  const bool ambiguous = layouts.size() > 1 && layouts[0] == Layout::dotnet;
  return script.text(advice + " Then run this once." + std::string(rewrite_warning) +
                     (ambiguous
                          ? " One id in 5,000 reads well in two layouts. The SELECT lists those, "
                            "and they are left as they are: settle them by their rows' dates."
                          : ""));
}

}  // namespace idmill::db::auditing
