#pragma once

#include "db/migrate/postgresql/replacement.hpp"

namespace idmill::db::migrate::postgresql {

/// Exchanges the names of each column and its twin, and moves what hangs on one to the other. A
/// table without twins is rewritten instead. To do so again is to undo it.
class ColumnSwap final : public Replacement {
 public:
  ColumnSwap(const Catalog& catalog, const Migration& migration);

 private:
  void prepare(Draft& draft) const override;
  void cannot_rebuild(const std::string& what, const std::string& definition, bool may_go) override;
  bool outlasts_swap(const schema::Check& check) const override;
  std::string adapted(const std::string& definition, const Twins& twins) const override;
  Dependents adapted(Dependents dependents) const override;
  bool loses_sequence(const Column& column) const override {
    return column.identity != schema::Identity::none;
  }
  Strings exchange(Draft& draft) const override;
  Strings restore_keys(Draft& draft) const override;
  Strings drop_indexes_and_checks() const;
  /// Alters the table's columns, and makes their indexes and checks again.
  Strings rewrite(const TableName& table) const;
  /// The definitions that the swap makes again, as they are now.
  Strings definitions() const;
};

}  // namespace idmill::db::migrate::postgresql
