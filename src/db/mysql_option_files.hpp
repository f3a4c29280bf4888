#pragma once

#include "db/url.hpp"

namespace idmill::db {

/// The settings of the client groups in my.cnf and the other option files. Connector/C's own reader
/// would put them above the URL's, take `on` for off, and skip what only MySQL has.
Url read_mysql_option_files();

}  // namespace idmill::db
