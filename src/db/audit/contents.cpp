// Rows picked by an id's order resemble what they are not: of the least hashes, many start with a
// plausible time, and every v4 that starts with 11 reads as a swapped v1. So in such rows the first
// bytes are no evidence, and nor is a value that is of a kind which the column is known to hold.

#include "db/audit/contents.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "db/schema/link_values.hpp"
#include "families/family.hpp"

namespace idmill::db::auditing {
namespace {

/// Distinct values. A foreign key's repeats are not more evidence.
class Pool {
 public:
  explicit Pool(std::size_t field) : field_(field) {}

  void add(const Row& row) {
    if (const Value& value = row[field_]; !value.is_null()) {
      values_.emplace(value.text(), value.is_binary());
      ++added_;
      bytes_ += static_cast<double>(value.text().size());
    }
  }

  void add(const Rows& rows) {
    for (const Row& row : rows) {
      add(row);
    }
  }

  std::size_t size() const noexcept { return values_.size(); }
  double variety() const noexcept { return static_cast<double>(size()) / std::max(added_, 1.0); }
  double mean_size() const noexcept { return bytes_ / std::max(added_, 1.0); }

  Census census(Timestamp now) const {
    if (values_.empty()) {
      return {};
    }
    Classifier classifier(now);
    for (const auto& [data, binary] : values_) {
      if (idmill::Bytes bytes{}; binary && data.size() == bytes.size()) {
        std::ranges::copy(data, bytes.begin());
        classifier.add(Uuid(bytes));
      } else {
        classifier.add_text(data);
      }
    }
    return classifier.census();
  }

 private:
  std::size_t field_;
  std::unordered_map<std::string_view, bool> values_;
  double added_ = 0;
  double bytes_ = 0;
};

bool is_id(const IdGroup& group) {
  return group.kind != Kind::unknown && group.kind != Kind::integer && group.kind != Kind::nil &&
         group.kind != Kind::max;
}

/// Whether version bits vouch for it, rather than a likely time or an even spread of symbols.
bool is_marked(const IdGroup& group) {
  return detail::family_of(group.kind).version != 0 || group.kind == Kind::type_id;
}

bool is_ordered_by(const Stretch& stretch, const Column& column) {
  return stretch.by == &column ||
         (stretch.by != nullptr && stretch.by->primary != 0 && column.primary != 0);
}

Pool representative_pool(const Sample& sample, std::size_t field) {
  Pool pool(field);
  pool.add(sample.unbiased);
  for (const Stretch::From from : {Stretch::From::seeks, Stretch::From::end}) {
    // Seeks among time-ordered ids all land on the same few rows.
    if (!sample.unbiased.empty() || pool.size() >= fewest_telling_rows) {
      break;
    }
    for (const Stretch& stretch : sample.stretches) {
      if (stretch.from == from) {
        pool.add(stretch.rows);
      }
    }
  }
  return pool;
}

bool has_marks_of(const Uuid& stored, const IdGroup& group) {
  const auto id = undo_layout(stored, group.layout);
  return is_marked(group) && id && detail::marked_kind(*id) == group.kind;
}

/// How often other bits have the group's marks, not counting the bytes that an order picks.
double chance_of_marks(const IdGroup& group) {
  constexpr std::size_t picked_bytes = 3;
  if (group.layout == Layout::sqlserver) {
    return 1.0 / 64;
  }
  const idmill::Bytes places = stored_places(group.layout);
  const auto chance_at = [&](std::size_t byte, double chance) {
    return places[byte] < picked_bytes ? 1 : chance;
  };
  return chance_at(6, 1.0 / 16) * chance_at(8, 1.0 / 4) *
         (group.kind == Kind::v7 ? chance_at(0, 1.0 / 128) : 1);
}

/// By Chernoff's bound, chance gives the group so many of the values under once in ten million.
bool is_beyond_chance(const IdGroup& group, double values) {
  const double chance = chance_of_marks(group);
  const auto count = static_cast<double>(group.count);
  const double share = count / values;
  const double others = share < 1 ? (values - count) * std::log((1 - share) / (1 - chance)) : 0;
  return share > chance && count * std::log(share / chance) + others > std::log(1e7);
}

IdGroup* find_known(Contents& contents, const IdGroup& group) {
  const auto known = std::ranges::find_if(contents.present, [&](const IdGroup& each) {
    return each.kind == group.kind && each.layout == group.layout;
  });
  return known == contents.present.end() ? nullptr : &*known;
}

/// Adds a group, or what it adds to the one that is known.
void note_group(Contents& contents, IdGroup group) {
  if (IdGroup* known = find_known(contents, group)) {
    known->future = std::max(known->future, group.future);
    known->latest = std::max(known->latest, group.latest);
  } else if (is_marked(group)) {
    group.share = 0;
    contents.present.push_back(std::move(group));
  }
}

void note_ordered_rows(Contents& contents, const Rows& rows, std::size_t field, Timestamp now) {
  Pool all(field);
  Pool unexplained(field);
  for (const Row& row : rows) {
    all.add(row);
    const std::optional<Uuid> id = schema::id_in(row[field]);
    if (id && std::ranges::none_of(contents.present, [&](const IdGroup& known) {
          return has_marks_of(*id, known);
        })) {
      unexplained.add(row);
    }
  }
  const auto values = static_cast<double>(all.size());
  for (const IdGroup& group : all.census(now).groups) {
    // An id without marks has only its time, so the rows must be mostly of its kind.
    const bool sure = is_marked(group) ? is_beyond_chance(group, values) && group.share >= 0.4
                                       : group.share >= 0.4 && group.count >= 20;
    if (sure && find_known(contents, group)) {
      note_group(contents, group);
    }
  }
  for (const IdGroup& group : unexplained.census(now).groups) {
    if (is_marked(group) && is_beyond_chance(group, static_cast<double>(unexplained.size()))) {
      note_group(contents, group);
    }
  }
}

Contents contents_of_field(const Sample& sample, std::size_t field, Timestamp now) {
  const Pool pool = representative_pool(sample, field);
  if (!may_hold_ids(*sample.columns[field])) {
    return {.variety = pool.variety()};
  }
  Contents contents{.census = pool.census(now),
                    .unbiased = !sample.unbiased.empty(),
                    .whole = sample.whole,
                    .variety = pool.variety(),
                    .mean_size = pool.mean_size()};
  for (IdGroup group : contents.census.groups) {
    const double least_share = is_marked(group) ? 0 : 0.03;
    if (is_id(group) && group.share > (contents.unbiased ? least_share : 0.5)) {
      group.share = contents.unbiased ? group.share : 0;
      contents.present.push_back(std::move(group));
    }
  }
  Pool unordered(field);
  for (const Stretch& stretch : sample.stretches) {
    if (!is_ordered_by(stretch, *sample.columns[field])) {
      unordered.add(stretch.rows);
    }
  }
  for (const IdGroup& group : unordered.census(now).groups) {
    note_group(contents, group);
  }
  contents.spellings.add(sample.unbiased, field);
  for (const Stretch& stretch : sample.stretches) {
    contents.spellings.add(stretch.rows, field);
    if (is_ordered_by(stretch, *sample.columns[field])) {
      note_ordered_rows(contents, stretch.rows, field, now);
    }
  }
  return contents;
}

}  // namespace

idmill::Bytes stored_places(Layout layout) {
  idmill::Bytes places{};
  std::ranges::generate(places, [place = std::uint8_t{0}]() mutable { return place++; });
  return undo_layout(Uuid(places), layout)->bytes();
}

const IdGroup* Contents::majority() const noexcept {
  return !census.groups.empty() && census.groups[0].share > 0.5 ? census.groups.data() : nullptr;
}

const IdGroup* Contents::find(Kind kind, Layout layout) const noexcept {
  const auto found = std::ranges::find_if(
      present, [&](const IdGroup& group) { return group.kind == kind && group.layout == layout; });
  return found == present.end() ? nullptr : &*found;
}

std::vector<Contents> contents_of(const Sample& sample, Timestamp now) {
  std::vector<Contents> all;
  all.reserve(sample.columns.size());
  for (std::size_t field = 0; field < sample.columns.size(); ++field) {
    all.push_back(contents_of_field(sample, field, now));
  }
  return all;
}

}  // namespace idmill::db::auditing
