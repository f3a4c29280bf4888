#pragma once

#include "db/lab/report.hpp"

namespace idmill::app {

void write_lab_text(const db::lab::Report& report);
void write_lab_json(const db::lab::Report& report);

}  // namespace idmill::app
