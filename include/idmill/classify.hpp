#pragma once

// What a column holds. One value can be ambiguous: a ULID in 64 passes for a v7, and a hash in 64
// for a v4. So values are judged together, and a kind is reported only when chance cannot explain
// it.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/any_id.hpp"
#include "idmill/export.h"
#include "idmill/form.hpp"
#include "idmill/kind.hpp"
#include "idmill/layout.hpp"
#include "idmill/timestamp.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

/// The length and alphabet of Nano IDs, as estimated from the values.
struct NanoidShape {
  std::size_t length = 0;
  std::size_t alphabet_size = 0;
  /// Random bits in one id. A prefix that all share counts for nothing.
  double bits = 0;
  /// Letters of both cases occur, so a case-insensitive comparison confuses ids.
  bool mixed_case = false;
};

/// A kind of which a group's numbers may be, since each would have a plausible time.
struct NumberReading {
  Kind kind = Kind::snowflake;
  std::optional<Flavor> flavor;
  Timestamp earliest;
  Timestamp latest;
};

/// The values of one kind in one layout.
struct IdGroup {
  /// The kind once `layout` is undone. Kind::sqlserver comes with Layout::sqlserver. Hashes, slugs
  /// and all else are Kind::unknown; 16 bytes with a time and no version are Kind::ulid.
  Kind kind = Kind::unknown;
  Layout layout = Layout::rfc;
  std::uint64_t count = 0;
  /// `count` over the number of values, from 0 to 1.
  double share = 0;
  /// Empty for a kind that holds no time.
  std::optional<Timestamp> earliest;
  std::optional<Timestamp> latest;
  /// How many are stamped more than a day after "now".
  std::uint64_t future = 0;
  /// One of the values as it was given, 16 bytes being written as a UUID. May be cut short.
  std::string example;
  /// For Kind::nanoid, which has a group for each length.
  std::optional<NanoidShape> nanoid;
  /// For Kind::integer.
  std::vector<NumberReading> readings{};
};

struct FormCount {
  Form form = Form::uuid;
  std::uint64_t count = 0;
};

struct Census {
  std::uint64_t total = 0;
  /// Largest first. The counts add up to `total`.
  std::vector<IdGroup> groups;
  /// How the text values that hold 128 bits were written, commonest first.
  std::vector<FormCount> forms;
};

/// Takes any number of values, in any order, in bounded memory.
class IDMILL_API Classifier {
 public:
  explicit Classifier(Timestamp now);
  /// Text that spells this kind is taken for it, whatever its time. That is the way to Snowflakes,
  /// and to CUID2s of another length. Throws Errc::invalid_argument for a flavor or epoch that the
  /// kind does not take.
  Classifier(Timestamp now, const KindSpec& kind);
  Classifier(Classifier&&) noexcept;
  Classifier& operator=(Classifier&&) noexcept;
  ~Classifier();

  /// A binary or native UUID column's 16 bytes, in the order stored.
  void add(const Uuid& stored);
  /// 128 bits that were read from text.
  void add(const Uuid& stored, Form form);
  /// Any text: an id in a form that `decode` recognises, one of another width, or none.
  void add_text(std::string_view text);

  Census census() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace idmill
