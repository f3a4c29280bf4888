#include "api/call.hpp"

#include <cstdlib>
#include <cstring>

#include "c/boundary.hpp"

namespace {

idmill::api::Reply reply_to_call(const char* operation, const char* request, size_t size) {
  using namespace idmill::detail::c;
  try {
    return idmill::api::call(&required(operation), text_of(request, size));
  } catch (const idmill::Error& error) {
    return idmill::api::failure_reply({error.code(), error.what()});
  }
}

}  // namespace

idmill_status idmill_call(const char* operation, const char* request, size_t size, char** reply) {
  return idmill::detail::c::guarded([&] {
    idmill::detail::c::required(reply) = nullptr;
    const idmill::api::Reply answered = reply_to_call(operation, request, size);
    *reply = strdup(answered.json.c_str());
    return *reply == nullptr ? IDMILL_OUT_OF_MEMORY : static_cast<idmill_status>(answered.code);
  });
}

void idmill_free(char* reply) { std::free(reply); }
