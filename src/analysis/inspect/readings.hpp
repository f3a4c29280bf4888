#pragma once

// Other ways to read an id's bits than the way that they are written.

#include <optional>
#include <string_view>
#include <vector>

#include "idmill/inspect.hpp"

namespace idmill::detail {

/// " in the byte order of …", and nothing for Layout::rfc.
std::string_view layout_phrase(Layout layout) noexcept;

/// The layout that 128 bits likely are in, where they make more sense with it undone.
std::optional<Layout> likely_layout(const Decoded& decoded, Timestamp now);

/// For 128 bits, the likelier first.
std::vector<Reading> other_readings(const Decoded& decoded, Timestamp now);

/// What the bits say as they are written, for an id that is described in its likely layout.
Reading reading_as_written(const Decoded& decoded, Timestamp now);

/// Each flavor of Snowflake in which a number's time is plausible, and a TSID if `also_tsid`.
std::vector<Reading> number_readings(std::string_view digits, bool also_tsid, Timestamp now);

}  // namespace idmill::detail
