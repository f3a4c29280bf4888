#pragma once

#include <cstddef>
#include <vector>

#include "idmill/form.hpp"
#include "idmill/generators.hpp"
#include "idmill/kind.hpp"
#include "idmill/result.hpp"

namespace idmill::web {

/// A generator for each kind of 128 bits that the page makes, all on one clock.
class IdMaker {
 public:
  explicit IdMaker(const Clock& clock = {});

  /// A TypeID comes as its v7. Fails as the generators do.
  Result<std::vector<Uuid>> make(Kind kind, std::size_t count);

 private:
  Errc fill(Kind kind, std::vector<Uuid>& ids);

  Uuid1Generator v1_;
  Uuid4Generator v4_;
  Uuid7Generator v7_;
  UlidGenerator ulid_;
};

/// The form in which that kind is usually written.
Form usual_form(Kind kind);

}  // namespace idmill::web
