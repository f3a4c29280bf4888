// The two kinds whose width is the user's choice.

#include "families/rows.hpp"
#include "idmill/alphabet.hpp"

namespace idmill::detail::rows {

constexpr Family nanoid{.kind = Kind::nanoid,
                        .title = "Nano ID",
                        .made_from = MadeFrom::random,
                        .generated = true,
                        .random_bits = 6 * default_nanoid_length,
                        .case_matters = true};

constexpr Family integer{.kind = Kind::integer,
                         .title = "integer",
                         .time_orders = {Order::bytes, Order::sqlserver, Order::mariadb,
                                         Order::java, Order::dotnet_bytes, Order::mysql_swap}};

}  // namespace idmill::detail::rows
