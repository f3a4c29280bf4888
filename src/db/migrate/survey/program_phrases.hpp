#pragma once

// Judges what a program does with the name between two of its tokens.

#include <cstddef>
#include <string>
#include <vector>

#include "db/migrate/survey/program_names.hpp"

namespace idmill::db::migrate {

/// The members of ProgramUse say what the answers mean.
class ProgramPhrases {
 public:
  ProgramPhrases(const ProgramNames& names, bool is_view);

  bool keeps_meaning(std::size_t first, std::size_t last) const;
  /// Whether a view only shows the key: HAVING or ORDER BY could also use it under its alias.
  bool is_passed_on(std::size_t first, std::size_t last) const;
  bool is_selected(std::size_t first, std::size_t last) const;
  Destination destination_of(std::size_t first, std::size_t last) const;
  std::string phrase_at(std::size_t first, std::size_t last) const;
  std::size_t place_of(std::size_t i) const;

 private:
  /// The bracket that a token is in; out of range if there is none.
  std::size_t opening(std::size_t i) const;
  bool is_item(std::size_t first, std::size_t last) const;
  /// The tokens of a comparison or an assignment that starts here, or zero.
  std::size_t link_size(std::size_t i) const;
  /// Whether one key starts at `first`, and is compared with or assigned to another.
  bool pairs_keys(std::size_t first) const;
  /// The items of the list in the brackets at `open`, by their first tokens.
  std::vector<std::size_t> items_of(std::size_t open) const;
  /// Whether the item is a column of `INSERT INTO t (…) VALUES (…)` whose value is a key, or the
  /// reverse.
  bool is_inserted_pair(std::size_t first) const;
  bool is_grouped_by(std::size_t first, std::size_t last) const;

  const ProgramNames& names_;
  const sql::Tokens& tokens_;
  bool passes_keys_on_;
};

}  // namespace idmill::db::migrate
