// A pooler does not say what it is, and a mark left on a session to find out could stay there. So
// this only watches which server process answers.

#include "db/postgresql_pooler.hpp"

#include "db/connection.hpp"

namespace idmill::db {
namespace {

constexpr const char* process_query = "SELECT pg_catalog.pg_backend_pid()";
constexpr int probe_rounds = 8;
constexpr std::chrono::milliseconds rival_wait{500};

std::string process_in(const PgReply& reply) { return PQgetvalue(reply.get(), 0, 0); }

}  // namespace

bool has_own_session(const PostgresqlLink& link, const Url& url) {
  const std::string process = process_in(link.ask(process_query));
  // A pooler gives its clients a number of its own making.
  if (process == std::to_string(PQbackendPID(link.handle()))) {
    return true;
  }
  const auto keeps_process = [&] { return process_in(link.ask(process_query)) == process; };
  // A pool that lends the longest idle process shows in our next answer, and one that lends the
  // latest shows in a rival client's. Rounds are for a busy pool, where either is chance.
  const PostgresqlLink rival(url, ConnectOptions{}.login_timeout());
  for (int round = 0; round < probe_rounds; ++round) {
    if (!keeps_process()) {
      return false;
    }
    rival.check_sent(PQsendQuery(rival.handle(), process_query));
    const bool answered = rival.await_result(rival_wait);
    if (!keeps_process()) {
      return false;
    }
    if (!answered && !rival.await_result(rival_wait)) {
      return true;  // We were served ahead of the queue: a full pool of sessions.
    }
    if (process_in(rival.receive()) == process) {
      return false;
    }
  }
  return true;
}

}  // namespace idmill::db
