#include "db/migrate/object_names.hpp"

#include <cctype>

#include "idmill/name_based.hpp"

namespace idmill::db::migrate {
namespace {

constexpr std::size_t longest_name = 63;

std::string digest(std::string_view text) {
  return uuid8_sha256(Uuid(), text).to_string().substr(24);
}

/// The server would cut a long name short, and so could make two names one.
std::string fit(std::string stem, const std::string& suffix = {}) {
  if (stem.size() + suffix.size() <= longest_name) {
    return stem + suffix;
  }
  const std::string ending = "_" + digest(stem) + suffix;
  std::size_t size = longest_name - ending.size();
  while ((static_cast<unsigned char>(stem[size]) & 0xc0U) == 0x80) {
    --size;
  }
  stem.resize(size);
  return stem + ending;
}

std::string function_name(const State& state, const std::string& suffix) {
  return state.parent.sibling(fit("idmill_migrate_" + state.parent.name, suffix)).sql();
}

std::string mint_trigger(const State& state) { return fit("~idmill 1 " + state.id); }
std::string relink_trigger(const State& state) { return fit("IDMILL 1 " + state.id); }
std::string sync_trigger(const Link& link) { return fit("~idmill 2 " + link.twin); }
std::string early_trigger(const Link& link) { return fit("IDMILL 2 " + link.twin); }
std::string late_trigger(const Link& link) { return fit("~idmill 3 " + link.twin); }

}  // namespace

std::string twin_name(std::string_view column, std::string_view key, std::string_view id) {
  std::string stem(column);
  std::string ending(id);
  if (stem.size() > 2 && stem.ends_with("Id")) {
    ending[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(ending[0])));
    return fit(stem.substr(0, stem.size() - 2) + ending);
  }
  for (const std::string& suffix : {std::string("_id"), "_" + std::string(key)}) {
    if (stem.size() > suffix.size() && stem.ends_with(suffix)) {
      stem.resize(stem.size() - suffix.size());
      break;
    }
  }
  return fit(ending.starts_with(stem + "_") ? ending : stem + "_" + ending);
}

Table state_table(const Table& parent) {
  return parent.sibling(fit("idmill_migrate_" + parent.name));
}

Table map_table(const State& state) {
  return state.parent.sibling(fit(state.parent.name + "_" + state.key, "_map"));
}

std::string migration_tag(const State& state) { return digest(state.parent.sql()); }

std::string scratch_prefix(const State& state) { return "idmill_" + migration_tag(state) + "_"; }

std::string scratch_name(const State& state, const Table& table, std::string_view what) {
  return scratch_prefix(state) + digest(table.sql() + std::string(what));
}

std::string uuid_index_name(const Table& table, std::string_view column) {
  return fit(table.name + "_" + std::string(column), "_idmill_idx");
}

std::string uuid_key_name(const State& state) {
  return fit(state.parent.name + "_" + state.id, "_pkey");
}

std::string uuid_foreign_key_name(const Link& link) {
  return fit(link.table.name + "_" + link.twin, "_fkey");
}

Strings parent_triggers(const State& state) {
  if (state.links.empty()) {
    return {mint_trigger(state)};
  }
  return {mint_trigger(state), relink_trigger(state)};
}

Strings link_triggers(const Link& link) {
  return {sync_trigger(link), early_trigger(link), late_trigger(link)};
}

std::string map_trigger(const State& state) { return fit("~idmill 4 " + state.id); }

Words words_of(const State& state) {
  return {{"parent", state.parent.sql()},
          {"key", quote(state.key)},
          {"id", quote(state.id)},
          {"owner", quote(state.owner)},
          {"state", state_table(state.parent).sql()},
          {"map", map_table(state).sql()},
          {"map_key", quote(fit(map_table(state).name, "_pkey"))},
          {"mint", function_name(state, "_mint")},
          {"relink", function_name(state, "_relink")},
          {"remember", function_name(state, "_remember")},
          {"mint_trigger", quote(mint_trigger(state))},
          {"relink_trigger", quote(relink_trigger(state))},
          {"remember_trigger", quote(map_trigger(state))}};
}

Words words_of(const State& state, const Link& link) {
  const std::string tag = digest(link.table.sql() + link.column);
  return words_of(state) + Words{{"child", link.table.sql()},
                                 {"old", quote(link.column)},
                                 {"twin", quote(link.twin)},
                                 {"sync", function_name(state, "_sync_" + tag)},
                                 {"settle", function_name(state, "_settle_" + tag)},
                                 {"sync_trigger", quote(sync_trigger(link))},
                                 {"early_trigger", quote(early_trigger(link))},
                                 {"late_trigger", quote(late_trigger(link))}};
}

}  // namespace idmill::db::migrate
