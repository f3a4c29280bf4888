#pragma once

// The expressions that make and convert ids, and statements for the triggers that use them.

#include <string>
#include <string_view>

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// The creation time of `row`, an alias or NEW, as a timestamptz.
std::string creation_time(const Parent& parent, std::string_view row);
/// An id that carries the present time, or a v4.
std::string fresh_id(Target kind);
/// The millisecond and the id of a row that was there before `expand`.
std::string old_millisecond(const State& state, const Parent& parent, std::string_view row);
std::string old_id(const State& state, const Parent& parent, std::string_view row);

/// The greatest value of an integer type, and empty for another type.
std::string largest_of(const std::string& type);
/// The words of migrate_conversions.sql, for the columns of `row`.
Words conversion_words(Target kind, const Conversion& conversion, std::string_view row);

/// While the order is being kept, an UPDATE gives an old row its id only once `order_is_ready`.
std::string mint_function(const Draft& draft, const Parent& parent, bool order_is_ready = false);
/// Replaces the functions whose text depends on the state. This locks no table.
Strings trigger_functions(const Draft& draft, const Parent& parent);
std::string convert_function(const Draft& draft, const Conversion& conversion);

Strings create_mint_trigger(const Draft& draft, const Parent& parent);
Strings create_link_triggers(const Draft& draft, const Parent& parent, const Link& link);
Strings replace_relink_trigger(const Draft& draft, const Parent& parent);
/// The map's table, and the trigger that adds rows written from now on.
Strings create_map(const Draft& draft, const Parent& parent);

/// Drops functions of `words_of`, such as "mint", and their triggers.
Strings drop_functions(const Words& words, const Strings& functions);

}  // namespace idmill::db::migrate::postgresql
