#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/migrate/postgresql/mover.hpp"
#include "db/migrate/postgresql/rekey/integer_replacement.hpp"

namespace idmill::db::migrate::postgresql {

/// Gives PostgreSQL tables v7 or v4 keys. Each step's part is in the file of that name.
class RekeyMover final : public PostgresqlMover {
 public:
  using PostgresqlMover::PostgresqlMover;

  std::vector<Proof> preconditions(Step step) override;
  void forget_dropped_parents() override;
  void follow_schema() override;
  Strings drift() override;
  Strings damage() override;
  void add_twins() override;
  void fill_twins() override;
  Proof proof() override;
  void open_twins() override;
  void record_old_writes() override;
  OldWritesReader old_writes() override;
  void move_keys() override;
  void prepare_to_drop() override;
  void drop_old_columns() override;
  void make_way(const std::optional<Strings>& names) override;
  void publish_again() override;
  void withdraw() override;
  void undo() override;

 private:
  /// The statements that give the table its twins, and those that give it their triggers.
  Strings missing_twins(const TableName& table) const;
  Strings missing_triggers(const TableName& table);
  void forget_parent(const Parent& parent);
  void undo_links(const TableName& table);

  /// Read by the preconditions of `contract`.
  std::unique_ptr<IntegerReplacement> replacement_;
};

/// The index that `backfill` gives a twin, for a table or one of its partitions.
IndexBuild twin_index(const TableName& table, const Link& link);
/// An index like the primary key's, on the integer or on the UUID.
IndexBuild key_index(const Draft& draft, const Parent& parent, const std::string& column);
/// Moves the primary key to the UUID, or back if it has moved.
void move_key(Draft& draft, Parent& parent);

/// A foreign key between integers that have twins, and its copy between the twins.
struct KeyPair {
  SavedKey integers;
  SavedKey twins;
};

std::vector<KeyPair> key_pairs(const Catalog& catalog, const Migration& migration);
/// The foreign keys that `switch` gives the twins, and those that it gave them for an integer's key
/// that has gone since.
std::vector<SavedKey> twin_keys(const Catalog& catalog, const Migration& migration);

}  // namespace idmill::db::migrate::postgresql
