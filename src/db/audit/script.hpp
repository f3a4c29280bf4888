#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "db/audit/model.hpp"

namespace idmill::db::auditing {

/// Text as SQL comment lines, which nothing in it can end.
std::string comment(std::string_view text);

/// SQL that changes a column's family, in one transaction where the engine has them.
class Script {
 public:
  Script(const Connection& connection, const Column& column)
      : connection_(connection), family_(family_of(column)) {}

  const std::vector<const Column*>& family() const noexcept { return family_; }

  /// Runs before anything is changed.
  void add_check(const std::string& statement) { checks_ += statement + ";\n"; }
  void add(const std::string& statement) { steps_ += statement + ";\n"; }

  /// Changes a column's type, and keeps the rest of its definition.
  void retype(const Column& column, const std::string& type);
  void retype(const Column& column, const std::string& type, const std::string& default_value);

  /// The advice as a comment, then the statements. Foreign keys are dropped before them and added
  /// after, unless the engine lets such a change through and `keys_may_stay`.
  std::string text(std::string_view advice, bool keys_may_stay = false) const;

 private:
  const Connection& connection_;
  std::vector<const Column*> family_;
  /// Why there is no SQL to give, or empty.
  std::string obstacle_;
  std::string checks_;
  std::string steps_;
};

}  // namespace idmill::db::auditing
