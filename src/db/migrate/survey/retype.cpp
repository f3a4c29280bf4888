#include <algorithm>

#include "db/migrate/survey/loose_links.hpp"
#include "db/migrate/survey/twin_chooser.hpp"

namespace idmill::db::migrate {
namespace {

class RetypeChooser final : public TwinChooser {
 public:
  RetypeChooser(const LiveSchema& catalog, const Surveyor& engine, Migration& migration)
      : catalog_(catalog), engine_(engine), migration_(migration) {}

  Strings add_key(const Column& key) override { return engine_.add_conversion(migration_, key); }

  /// Those that their parents have left behind. --all comes to them from the parents.
  std::vector<const Column*> own_links(const TableName& name) const override {
    const Table* table = catalog_.schema.find(name);
    std::vector<const Column*> links;
    if (table == nullptr || catalog_.options.all || catalog_.options.column) {
      return links;
    }
    for (const Column& column : table->columns) {
      if (!column.parents.empty() && parent_to_change(column) == nullptr &&
          can_change(migration_, column) && !is_finished(migration_, column) &&
          &column != key_of(catalog_, name)) {
        links.push_back(&column);
      }
    }
    return links;
  }

  bool has_references_to_change() const override { return !references_to_change().empty(); }

  Strings add_own_link(const Column& link) override {
    if (const Column* parent = parent_to_change(link)) {
      const TableName table = parent->table->table_name();
      return {shown(link.table->table_name(), link.name) + " refers to " +
              shown(table, parent->name) + ", which is " + parent->type + ": migrate " +
              shown(table) + ", and its links change with it"};
    }
    return add_key(link);
  }

  Strings add_child(const Edge& edge) override {
    return add_key(catalog_.column(edge.child.table, edge.child.column));
  }

  /// A retype keeps every value, so it does not matter which table a link refers to.
  Strings add_references() override {
    Strings reasons;
    for (const Column* column :
         migration_.chosen.empty() ? std::vector<const Column*>() : references_to_change()) {
      append(reasons, add_key(*column));
    }
    return reasons;
  }

 private:
  /// A column that the link's foreign keys refer to, and that lacks the new type. Null if none.
  const Column* parent_to_change(const Column& link) const {
    const auto found = std::ranges::find_if(
        link.parents, [&](const Column* parent) { return !is_finished(migration_, *parent); });
    return found == link.parents.end() ? nullptr : *found;
  }

  std::vector<const Column*> references_to_change() const {
    std::vector<const Column*> columns;
    for (const std::string& spelling : catalog_.options.references) {
      const ColumnName name = catalog_.find_column("--references", link_spelling(spelling));
      const Column& column = catalog_.column(name.table, name.column);
      if (!migration_.has_twin(name) && !is_finished(migration_, column)) {
        add_once(columns, &column);
      }
    }
    return columns;
  }

  const LiveSchema& catalog_;
  const Surveyor& engine_;
  Migration& migration_;
};

}  // namespace

std::unique_ptr<TwinChooser> retype_chooser(const LiveSchema& catalog, const Surveyor& engine,
                                            Migration& migration) {
  return std::make_unique<RetypeChooser>(catalog, engine, migration);
}

}  // namespace idmill::db::migrate
