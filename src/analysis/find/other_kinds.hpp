#pragma once

// The ids that have not 128 bits.

#include <cstddef>
#include <optional>
#include <string_view>

#include "idmill/find.hpp"

namespace idmill::detail {

/// An XID or a push id, and among the kinds that must be named a TSID.
inline constexpr std::size_t shortest_other_id = 20;
inline constexpr std::size_t shortest_named_id = 13;

/// `at` starts a token, or follows an underscore.
std::optional<FoundId> match_other_kind(std::string_view text, std::size_t at,
                                        const FindOptions& options) noexcept;

}  // namespace idmill::detail
