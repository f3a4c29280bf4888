#include "db/schema/links.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "db/schema/link_names.hpp"
#include "db/schema/link_values.hpp"

namespace idmill::db::schema {
namespace {

constexpr std::string_view django_types = "django_content_type";

/// Django's table of types, if `type` takes its values from there.
const Table* content_types_of(const Schema& schema, const Column& type) {
  const Table* table = type.parents.empty()
                           ? schema.find({type.table->schema, std::string(django_types)})
                           : type.parents[0]->table;
  const bool usable =
      table != nullptr && type.name.ends_with("_id") &&
      std::ranges::all_of(std::array{"id", "app_label", "model"},
                          [&](const char* name) { return table->find(name) != nullptr; });
  return usable ? table : nullptr;
}

bool names_type_for(const Column& column, NameWords subject) {
  NameWords words = words_in(column.name);
  const auto take_end = [](NameWords& from, const NameWords& end) {
    const bool has =
        from.size() >= end.size() && std::equal(end.rbegin(), end.rend(), from.rbegin());
    from.resize(from.size() - (has ? end.size() : 0));
    return has;
  };
  const bool to_django = !column.parents.empty() && column.parents[0]->table->name == django_types;
  if (take_end(words, {"content", "type", "id"}) || take_end(words, {"ct", "id"}) ||
      (to_django && take_end(words, {"type", "id"}))) {
    return words == subject || (take_end(subject, {"object"}) && words == subject);
  }
  for (const NameWords& end : std::initializer_list<NameWords>{
           {"type"}, {"kind"}, {"class"}, {"model"}, {"table"}, {"table", "name"}}) {
    if (take_end(words, end)) {
      return words == subject;
    }
  }
  return false;
}

/// Frameworks call a polymorphic id by these words, with which many a table's name ends too.
bool names_a_table(const Column& id, const NameFit& fit) {
  const NameWords subject = subject_of(id);
  const bool generic = subject == NameWords{"record"} || subject == NameWords{"object"};
  return fit.close && (!generic || words_in(fit.keys.at(0)->table->name).size() == 1);
}

bool has_foreign_key(const Column& column) {
  return std::ranges::any_of(copies_of(column), [](const Column* copy) {
    return std::ranges::any_of(copy->foreign_keys, [&](const ForeignKey* key) {
      return std::ranges::count(key->columns, copy) != 0;
    });
  });
}

class LinkFinder {
 public:
  LinkFinder(Connection& connection, const Schema& schema,
             const std::vector<const Column*>& parents, const Attempt& attempt, Reading reading,
             const Wanted& wanted)
      : connection_(connection),
        schema_(schema),
        parents_(parents.begin(), parents.end()),
        attempt_(attempt),
        reading_(reading),
        wanted_(wanted),
        keys_(all_keys()) {
    for (const Counter& counter : schema.counters) {
      counted_.insert(counter.column);
    }
  }

  Links find() && {
    for (const auto& [name, table] : schema_.tables) {
      for (const Column& column : table.columns) {
        if (!column.inherited && !table.foreign && !counted_.contains(&column) &&
            !has_foreign_key(column)) {
          judge(column);
        }
      }
    }
    return std::move(links_);
  }

 private:
  /// Keys that nobody asked about compete too: a name that fits one of those better is not ours.
  std::vector<const Column*> all_keys() const {
    std::vector<const Column*> keys = single_keys(schema_);
    std::ranges::copy_if(parents_, std::back_inserter(keys), [](const Column* parent) {
      return parent->table->primary_key() != std::vector{parent};
    });
    return keys;
  }

  bool is_asked(const Column& column, const Column* key) const {
    return parents_.contains(key) && (!wanted_ || wanted_(column, *key));
  }

  bool is_any_asked(const Column& column, const auto& keys) const {
    return std::ranges::any_of(keys, [&](const Column* key) { return is_asked(column, key); });
  }

  std::vector<NameFit> candidates_for(const Column& column) const {
    std::vector<NameFit> fits = keys_.fits(column);
    // A key that is named for its own table is that table's.
    if (!fits.empty() && std::ranges::count(fits[0].keys, &column) != 0) {
      return {};
    }
    for (NameFit& fit : fits) {
      std::erase_if(fit.keys, [&](const Column* key) {
        return key == &column || !could_refer_to(column, *key);
      });
    }
    std::erase_if(fits, [](const NameFit& fit) { return fit.keys.empty(); });
    return fits;
  }

  void judge(const Column& column) {
    const std::vector<NameFit> fits = candidates_for(column);
    const Column* type = type_column_of(column);
    if (type && wanted_ && !is_any_asked(column, parents_)) {
      return;
    }
    if (type && add_pair(*type, column, !fits.empty() && names_a_table(column, fits[0]))) {
      return;
    }
    if (std::ranges::none_of(fits,
                             [&](const NameFit& fit) { return is_any_asked(column, fit.keys); })) {
      return;
    }
    std::vector<Value> values;
    attempt_(column.place(), [&] { values = sample_values(connection_, column, reading_).values; });
    for (const NameFit& fit : fits) {
      if (add_links(column, fit, values) || values.empty()) {
        return;
      }
    }
  }

  /// Returns whether the values fit any of the keys. Without a foreign key, orphans are common.
  bool add_links(const Column& column, const NameFit& fit, const std::vector<Value>& values) {
    bool fitted = false;
    for (const Column* key : fit.keys) {
      LikelyLink link{&column, key, values.size()};
      attempt_(key->place(), [&] { link.found = count_found(connection_, *key, values); });
      const bool fits = values.empty() ? fit.whole : 2 * link.found >= link.sampled;
      if (fits && is_asked(column, key)) {
        links_.likely.push_back(link);
      }
      fitted |= fits;
    }
    return fitted;
  }

  /// From each value of the type column to the name of a model.
  std::map<std::string, std::string> models_in(const Column& type, bool& all) {
    const SeenValues seen = distinct_values(connection_, type, reading_);
    std::map<std::string, std::string> models;
    for (const Value& value : seen.values) {
      models[value.text()] = value.text();
    }
    if (const Table* types = content_types_of(schema_, type)) {
      for (const Row& row : connection_.query("SELECT id, app_label, model FROM " + types->sql)) {
        if (models.contains(row[0].text())) {
          models[row[0].text()] = row[1].text() + "." + row[2].text();
        }
      }
    }
    all = seen.all;
    return models;
  }

  /// Returns false when no type names a table, and the id's own name does.
  bool add_pair(const Column& type, const Column& id, bool id_names_table) {
    PolymorphicPair pair{&type, &id};
    std::map<std::string, std::string> models;
    attempt_(type.place(), [&] { models = models_in(type, pair.complete); });
    pair.empty = models.empty();
    bool names_table = false;
    for (const auto& [value, model] : models) {
      const std::vector<NameFit> fits = keys_.fits(words_in(model), *id.table);
      if (fits.empty() || !fits[0].close) {
        pair.complete = false;
        pair.unknown_types.push_back(value);
        continue;
      }
      names_table = true;
      for (const Column* key : fits[0].keys) {
        if (is_asked(id, key)) {
          pair.targets.push_back({key, value});
        }
      }
    }
    if (!names_table && id_names_table) {
      return false;
    }
    links_.polymorphic.push_back(std::move(pair));
    return true;
  }

  Connection& connection_;
  const Schema& schema_;
  std::set<const Column*> parents_;
  const Attempt& attempt_;
  Reading reading_;
  const Wanted& wanted_;
  KeysByName keys_;
  std::set<const Column*> counted_;
  Links links_;
};

}  // namespace

Links find_links(Connection& connection, const Schema& schema,
                 const std::vector<const Column*>& parents, const Attempt& attempt, Reading reading,
                 const Wanted& wanted) {
  return LinkFinder(connection, schema, parents, attempt, reading, wanted).find();
}

const Column* type_column_of(const Column& id) {
  const NameWords subject = subject_of(id);
  if (subject.empty() || has_foreign_key(id)) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(id.table->columns, [&](const Column& column) {
    return &column != &id && names_type_for(column, subject);
  });
  return found == id.table->columns.end() ? nullptr : &*found;
}

std::vector<const Column*> single_keys(const Schema& schema) {
  std::vector<const Column*> keys;
  for (const auto& [name, table] : schema.tables) {
    if (const std::vector<const Column*> key = table.primary_key();
        key.size() == 1 && !table.is_partition) {
      keys.push_back(key[0]);
    }
  }
  return keys;
}

}  // namespace idmill::db::schema
