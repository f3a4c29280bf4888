#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "db/audit/rule.hpp"
#include "idmill/db/audit.hpp"

namespace idmill::db::auditing {

/// The rules that need no sample. Their names never change.
namespace rule {
inline constexpr std::string_view sequence_exhaustion = "sequence-exhaustion";
inline constexpr std::string_view sequence_behind = "sequence-behind";
inline constexpr std::string_view key_near_limit = "key-near-limit";
inline constexpr std::string_view narrow_link = "narrow-link";
inline constexpr std::string_view wrong_id_type = "wrong-id-type";
inline constexpr std::string_view no_primary_key = "no-primary-key";
inline constexpr std::string_view unindexed_foreign_key = "unindexed-foreign-key";
}  // namespace rule

/// What the user asked not to hear of.
class Ignored {
 public:
  /// Throws Error for a name without * that is neither a rule nor in the schema.
  Ignored(const std::vector<std::string>& patterns, const Schema& schema);

  /// An empty `rule` asks whether the place is ignored for every rule.
  bool covers(std::string_view rule, const Place& place) const;

 private:
  /// Each is empty for all.
  struct Pattern {
    std::string rule;
    std::string place;
  };

  std::vector<Pattern> patterns_;
};

/// Keeps one finding for each rule and place: the most severe.
class Findings {
 public:
  explicit Findings(const Ignored& ignored) : ignored_(ignored) {}

  void add(std::string_view rule, const Place& place, const MaybeVerdict& verdict);
  void add(std::string_view rule, const Column& column, const MaybeVerdict& verdict);

  /// The most severe first.
  std::vector<AuditFinding> sorted() &&;

 private:
  using Key = std::tuple<std::string, std::string, std::string, std::string_view>;

  bool is_news(std::string_view rule, const Place& place, const MaybeVerdict& verdict) const;
  void keep(std::string_view rule, const Place& place, const Verdict& verdict, std::string fix);

  const Ignored& ignored_;
  std::map<Key, AuditFinding> findings_;
  /// For a column and a shared fix, the comment that says where that fix stands.
  std::map<std::pair<const Column*, std::string_view>, std::string> pointers_;
};

}  // namespace idmill::db::auditing
