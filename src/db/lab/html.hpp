#pragma once

#include <string>

#include "db/lab/report.hpp"

namespace idmill::db::lab {

/// One page that loads nothing and runs no script.
std::string html_report(const Report& report);

}  // namespace idmill::db::lab
