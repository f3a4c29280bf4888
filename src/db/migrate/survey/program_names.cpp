#include "db/migrate/survey/program_names.hpp"

#include <algorithm>

#include "analysis/column_names.hpp"
#include "text/lowered.hpp"

namespace idmill::db::migrate {

bool is_any(const sql::Token& token, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view keyword) { return token.is(keyword); });
}

ProgramNames::ProgramNames(const Known& known, const Program& program, sql::Dialect dialect)
    : known_(known), tokens_(program.text, dialect) {
  for (const TableName& name : program.row_tables) {
    if (const Table* table = known.schema.find(name)) {
      qualifiers_["new"].insert(table);
      qualifiers_["old"].insert(table);
      for (const std::string& rows : program.transition_tables) {
        own_tables_.emplace(detail::lowered(rows), table);
      }
    }
  }
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    statement_of_.push_back(i == 0 ? 0 : statement_of_.back() + (tokens_[i] == ";" ? 1 : 0));
    note_table(i);
  }
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    note_variable(i);
  }
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    note_reference(i);
    note_indirect_reference(i);
  }
}

std::string ProgramNames::name_at(std::size_t i) const {
  return tokens_[i].is_name() ? detail::lowered(tokens_[i].name()) : "";
}

std::size_t ProgramNames::first_of(std::size_t last) const {
  while (tokens_[last - 1] == "." && tokens_[last - 2].is_name()) {
    last -= 2;
  }
  return last;
}

std::size_t ProgramNames::last_of(std::size_t first) const {
  while (tokens_[first + 1] == "." && tokens_[first + 2].is_name()) {
    first += 2;
  }
  return first;
}

void ProgramNames::note_table(std::size_t i) {
  const auto [begin, end] =
      (own_tables_.contains(name_at(i)) ? own_tables_ : known_.tables).equal_range(name_at(i));
  for (auto entry = begin; entry != end; ++entry) {
    named_.insert(entry->second);
    named_in_statement_[statement_of_[i]].insert(entry->second);
    qualifiers_[entry->first].insert(entry->second);
    qualifiers_[name_at(tokens_[i + 1].is("as") ? i + 2 : i + 1)].insert(entry->second);
  }
}

void ProgramNames::note_variable(std::size_t i) {
  const std::size_t type = last_of(i + 1);
  const bool like_column = tokens_[type + 1] == "%" && tokens_[type + 2].is("type");
  const auto like = like_column && tokens_[i].is_name()
                        ? changing_among(qualifiers_[name_at(type - 2)], name_at(type))
                        : std::vector<const Column*>();
  if (!like.empty()) {
    like_keys_[name_at(i)] = like[0];
  } else if (tokens_[i + 1].is("uuid") || (tokens_[i + 1].is("binary") && tokens_[i + 3] == "16")) {
    key_variables_.insert(name_at(i));
  } else if (is_any(tokens_[i + 1],
                    {"int", "integer", "int2", "int4", "int8", "tinyint", "smallint", "mediumint",
                     "bigint", "numeric", "decimal", "text", "varchar", "character", "char"})) {
    other_variables_.insert(name_at(i));
  }
}

std::vector<const Column*> ProgramNames::columns_among(const Tables& tables,
                                                       const std::string& name) {
  std::vector<const Column*> columns;
  for (const Table* table : tables) {
    for (const Column& column : table->columns) {
      if (detail::same_name(column.name, name)) {
        columns.push_back(&column);
      }
    }
  }
  return columns;
}

std::vector<const Column*> ProgramNames::changing_among(const Tables& tables,
                                                        const std::string& name) const {
  std::vector<const Column*> columns = columns_among(tables, name);
  std::erase_if(columns, [&](const Column* column) { return !known_.changing.contains(column); });
  return columns;
}

ProgramNames::Tables ProgramNames::tables_of_fields() {
  Tables tables = named_;
  tables.insert(qualifiers_["new"].begin(), qualifiers_["new"].end());
  return tables;
}

ProgramNames::Tables ProgramNames::tables_for(std::size_t i) {
  if (tokens_[i - 1] != ".") {
    return named_in_statement_[statement_of_[i]];
  }
  const Tables& qualified = qualifiers_[name_at(i - 2)];
  return qualified.empty() ? tables_of_fields() : qualified;
}

void ProgramNames::note_indirect_reference(std::size_t i) {
  const auto variable = like_keys_.find(name_at(i));
  const bool is_declared = tokens_[i + 1].is_name() && tokens_[last_of(i + 1) + 1] == "%";
  if (variable != like_keys_.end() && tokens_[i - 1] != "." && !is_declared) {
    mentions_.try_emplace(i, Mention{i, variable->second, true});
  } else if (tokens_[i].kind == sql::Token::Kind::string &&
             tokens_[i - 1].is_one_of({"->", "->>"})) {
    const std::string field(tokens_[i].text.substr(1, tokens_[i].text.size() - 2));
    for (const Column* column : changing_among(tables_of_fields(), field)) {
      mentions_.try_emplace(i, Mention{i, column, false});
    }
  }
}

void ProgramNames::note_reference(std::size_t i) {
  if (!tokens_[i].is_name() || tokens_[i + 1].is_one_of({"(", "."}) || tokens_[i - 1].is("as")) {
    return;
  }
  const Tables tables = tables_for(i);
  const std::vector<const Column*> changing = changing_among(tables, name_at(i));
  if (!changing.empty()) {
    // A variable may be qualified too, by its function's name or its block's label.
    const bool may_be_variable = other_variables_.contains(name_at(i)) &&
                                 (tokens_[i - 1] != "." || qualifiers_[name_at(i - 2)].empty());
    mentions_[i] = {
        first_of(i), changing[0],
        !may_be_variable && changing.size() == columns_among(tables, name_at(i)).size()};
  }
}

bool ProgramNames::is_key(std::size_t last) const {
  const auto found = mentions_.find(last);
  return found == mentions_.end() ? tokens_[last - 1] != "." && tokens_[last].is_name() &&
                                        key_variables_.contains(name_at(last))
                                  : found->second.is_sure;
}

std::vector<const Column*> ProgramNames::columns_in_strings() const {
  std::vector<const Column*> found;
  if (std::ranges::none_of(
          tokens_, [](const sql::Token& token) { return is_any(token, {"execute", "prepare"}); })) {
    return found;
  }
  Tables tables = named_;
  Strings words;
  for (const sql::Token& token : tokens_) {
    for (const sql::Token& word : sql::Tokens(
             token.kind == sql::Token::Kind::string ? token.text : "", sql::Dialect::option)) {
      words.push_back(detail::lowered(word.name()));
      const auto [begin, end] = known_.tables.equal_range(words.back());
      std::for_each(begin, end, [&](const auto& entry) { tables.insert(entry.second); });
    }
  }
  for (const std::string& word : words) {
    append(found, changing_among(tables, word));
  }
  return found;
}

}  // namespace idmill::db::migrate
