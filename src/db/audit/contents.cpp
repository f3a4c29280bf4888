// Rows picked by an id's order resemble what they are not: of the least hashes, many start with a
// plausible time, and one in 64 of those passes for a v7. So each sort of sample is believed only
// as far as it can be.

#include "db/audit/contents.hpp"

#include <algorithm>
#include <unordered_map>

namespace idmill::db::auditing {
namespace {

/// Distinct values. A foreign key's repeats are not more evidence.
class Pool {
 public:
  explicit Pool(std::size_t field) : field_(field) {}

  void add(const Rows& rows) {
    for (const Row& row : rows) {
      if (const Value& value = row[field_]; !value.is_null()) {
        values_.emplace(value.text(), value.is_binary());
        ++added_;
        bytes_ += static_cast<double>(value.text().size());
      }
    }
  }

  std::size_t size() const noexcept { return values_.size(); }
  double variety() const noexcept { return static_cast<double>(size()) / std::max(added_, 1.0); }
  double mean_size() const noexcept { return bytes_ / std::max(added_, 1.0); }

  Census census(Timestamp now) const {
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
  return is_id(group) && group.kind != Kind::ulid && group.kind != Kind::nanoid;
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

/// Adds a stretch's groups, or what they add to those that are known.
void note_groups(Contents& contents, const Census& census, bool ordered_by_id) {
  for (IdGroup group : census.groups) {
    const auto known = std::ranges::find_if(contents.present, [&](const IdGroup& each) {
      return each.kind == group.kind && each.layout == group.layout;
    });
    // Other layouts keep the time's high bytes where the order does not pick them.
    const bool time_is_evidence = group.kind == Kind::v7 && group.layout != Layout::rfc;
    const bool beyond_chance = !ordered_by_id || (time_is_evidence && group.count >= 8) ||
                               (group.share >= 0.4 && group.count >= 20);
    if (known != contents.present.end() && beyond_chance) {
      known->future = std::max(known->future, group.future);
      known->latest = std::max(known->latest, group.latest);
    } else if (is_marked(group) && beyond_chance) {
      group.share = 0;
      contents.present.push_back(std::move(group));
    }
  }
}

Contents contents_of_field(const Sample& sample, std::size_t field, Timestamp now) {
  const Pool pool = representative_pool(sample, field);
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
    if (is_ordered_by(stretch, *sample.columns[field])) {
      Pool ordered(field);
      ordered.add(stretch.rows);
      note_groups(contents, ordered.census(now), true);
    } else {
      unordered.add(stretch.rows);
    }
  }
  if (unordered.size() > 0) {
    note_groups(contents, unordered.census(now), false);
  }
  return contents;
}

}  // namespace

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
