#pragma once

// The views of --keep-names, which show the tables as they will be after `contract`. They read only
// the twins and the columns that stay, so they outlast it.

#include <string>
#include <string_view>
#include <vector>

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

struct NextView {
  /// A view of the migration's own shows what changes. The others pass through.
  enum class Role { own, passing, type };

  TableName name;
  /// The table, view or type of the user's that it stands for.
  TableName source;
  /// They make it, and give it the source's defaults, triggers, rules and grants.
  Strings statements;
  Role role = Role::own;
  /// Tells whether it would be made in the same way today.
  std::string digest;
};

struct NextViews {
  /// Each comes after those that it reads.
  std::vector<NextView> views;
  /// The user's tables and views that get none, each with the reason.
  Strings left_out;
};

/// As today's schema calls for them.
NextViews next_views(const Draft& draft);

/// Why the table could not have a view.
Strings view_refusals(Session& session, const TableName& table);
/// The search path for the build that uses UUIDs.
std::string next_path(const Migration& migration);
/// Whether the unchanged tables are published, and what follows from that.
std::string describe_publication(const Migration& migration);
/// The user's schema for which that one is published.
std::string source_schema(const Migration& migration, const std::string& published);

/// The {views} of the .sql files.
Bindings list_of_views(const TableNames& views);

/// With this option, the caller's own privileges and row security apply to the table.
inline constexpr std::string_view as_invoker = " WITH (security_invoker = true)";
Strings create_view(const Draft& draft, const TableName& name, std::string_view options,
                    const std::string& query);
Strings copy_defaults(const Draft& draft, const NextView& view);
/// The view has no column under the name of one of `twins`.
Strings copy_grants(const Draft& draft, const NextView& view, const Strings& twins = {});

}  // namespace idmill::db::migrate::postgresql
