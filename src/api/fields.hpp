#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/values.hpp"
#include "idmill/names.hpp"
#include "idmill/result.hpp"

namespace idmill::api {

/// A request as the user wrote it: named texts, from a command line or a JSON object. The field
/// `from_layout` is the option --from-layout. Each operation reads its typed request from these, so
/// every front end has the same defaults and refusals.
///
/// Reading goes on after a bad value, as if it were missing. Check `failed` at the end.
class Fields {
 public:
  /// How messages spell a field's name. An empty one leaves the name as it is.
  using Labels = std::function<std::string(std::string_view)>;

  explicit Fields(Labels labels = {}) : labels_(std::move(labels)) {}

  /// A flag that is set has the value "true".
  void add(std::string name, std::vector<std::string> values);

  bool has(std::string_view name) const { return fields_.contains(name); }
  std::string label(std::string_view name) const;

  const std::vector<std::string>& list(std::string_view name);
  std::optional<std::string_view> text(std::string_view name);
  /// Fails when it is missing.
  std::string_view required(std::string_view name);
  bool flag(std::string_view name);
  /// One of `words`, in any spelling that `read_word` takes.
  std::optional<std::string_view> word(std::string_view name,
                                       std::span<const std::string_view> words);
  std::optional<std::uint64_t> count(std::string_view name, std::uint64_t least = 0,
                                     std::uint64_t most = any_count);
  std::optional<PreciseTime> time(std::string_view name);

  template <class Enum>
  std::optional<Enum> choice(std::string_view name,
                             std::span<const std::string_view> words = names<Enum>) {
    return from_name<Enum>(word(name, words).value_or(""));
  }

  /// The result's value. Its failure is laid to the field, as "LABEL: REASON".
  template <class T>
  std::optional<T> take(std::string_view name, Result<T> result) {
    if (!result) {
      fail(name, label(name) + ": " + result.error().reason, result.error().code);
      return std::nullopt;
    }
    return *std::move(result);
  }

  /// The field's text as `reader`, such as `read_rate`, understands it.
  template <class T>
  std::optional<T> read(std::string_view name, Result<T> (*reader)(std::string_view)) {
    const auto given = text(name);
    return given ? take(name, reader(*given)) : std::nullopt;
  }

  /// Only the first failure is kept. `name` may be empty.
  void fail(std::string_view name, std::string reason, Errc code = Errc::invalid_argument);
  /// Fails with "LABEL WHY" for the first of these fields that was given.
  void refuse(std::initializer_list<std::string_view> refused, std::string_view why);
  /// Fails for a field that nothing has read, such as a misspelt one. True when nothing has failed.
  bool finish();

  /// Notes a value that is valid, but probably not what was meant.
  void warn(std::string_view name, std::string_view doubt);

  bool failed() const noexcept { return failure_.code != Errc::ok; }
  const Failure& failure() const noexcept { return failure_; }
  const std::string& failed_field() const noexcept { return failed_field_; }
  const std::vector<std::string>& warnings() const noexcept { return warnings_; }

 private:
  struct Field {
    std::vector<std::string> values;
    bool was_read = false;
  };

  Labels labels_;
  std::map<std::string, Field, std::less<>> fields_;
  Failure failure_;
  std::string failed_field_;
  std::vector<std::string> warnings_;
};

/// "from_layout" for "--from-layout".
std::string field_of_option(std::string_view option);

/// A JSON object whose values are texts, numbers, booleans, or arrays of texts and numbers. A null
/// or a false is as good as missing. A failure has the offset in `json`, where that is known.
Result<Fields> fields_from_json(std::string_view json);

}  // namespace idmill::api
