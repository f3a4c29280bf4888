// In place of src/api/tables, to keep the module and the page small.

#include "api/tables/scan.hpp"
#include "api/tables/stamp.hpp"

namespace idmill::api {
namespace {

Failure reads_no_tables() {
  return {Errc::invalid_argument, "the WebAssembly module reads no tables; use the idmill command"};
}

}  // namespace

Result<Json> answer_scan(Fields& /*fields*/) { return reads_no_tables(); }

Result<Json> answer_stamp(Fields& /*fields*/) { return reads_no_tables(); }

}  // namespace idmill::api
