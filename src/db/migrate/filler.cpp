#include "db/migrate/filler.hpp"

#include <algorithm>

#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {
namespace {

// Each updated row leaves a dead one. Vacuuming on the way lets later batches reuse that room, so
// the table grows by about one part in this many, and does not double.
constexpr std::int64_t vacuums_per_pass = 8;
constexpr std::int64_t least_rows_per_vacuum = 5000;

std::string vacuum(const Table& leaf) {
  // Truncating would take an exclusive lock.
  return "VACUUM (TRUNCATE false, SKIP_LOCKED) " + leaf.sql();
}

}  // namespace

std::int64_t Throttle::batch_size() const {
  const auto size = static_cast<double>(options_.batch_size);
  return static_cast<std::int64_t>(std::clamp(options_.rows_per_second.value_or(size), 1.0, size));
}

void Throttle::pace(std::int64_t rows) {
  if (options_.rows_per_second) {
    const Seconds allowed(static_cast<double>(rows) / *options_.rows_per_second);
    pause_for(allowed - (std::chrono::steady_clock::now() - last_));
    last_ = std::chrono::steady_clock::now();
  }
}

std::int64_t Filler::fill_table(const Table& leaf, Words words) {
  words["leaf"] = leaf.sql();
  words["batch_size"] = std::to_string(throttle_.batch_size());
  if (session_.rehearsing()) {
    const Words pages{{"first_page", "FIRST"}, {"end_page", "END"}};
    session_.describe("-- For each range of pages, until no row is left:\nBEGIN;\n" + settings_ +
                      ";\n" + statement("fill_batch", words + pages) + ";\nCOMMIT;");
    session_.describe("-- After each eighth of a large table:\n" + vacuum(leaf) + ";");
    return 0;
  }
  std::int64_t filled = 0;
  std::optional<Wait> stuck;
  while (true) {
    const Pass pass = run_pass(leaf, words);
    if (pass.found == 0) {
      return filled;
    }
    filled += pass.filled;
    if (pass.filled > 0 || !stuck) {
      stuck.emplace(session_.listener(), session_.options().patience);
    }
    if (pass.filled < pass.found) {
      stuck->pause(Seconds(pass.filled > 0 ? 0 : 0.2), [&] {
        return count_rows(pass.found) + " of " + leaf.shown() + " that other sessions have locked";
      });
    }
  }
}

Filler::Pass Filler::run_pass(const Table& leaf, const Words& words) {
  Connection& connection = session_.connection();
  session_.listener().progress(leaf.shown(), 0);
  session_.scan(statement("list_batches", words));
  Pass pass;
  std::int64_t visited = 0;
  std::int64_t vacuumed = 0;
  for (Rows ranges; !(ranges = connection.query("FETCH 100 FROM batches")).empty();) {
    for (const Row& range : ranges) {
      const Words pages{{"first_page", range[0].text()}, {"end_page", range[1].text()}};
      pass.found = range[3].integer();
      pass.filled += fill_pages(words + pages, range[2].integer());
      visited += range[2].integer();
      session_.listener().progress(leaf.shown(),
                                   static_cast<double>(visited) / static_cast<double>(pass.found));
      if (pass.filled - vacuumed >=
          std::max(pass.found / vacuums_per_pass, least_rows_per_vacuum)) {
        session_.run(vacuum(leaf));
        vacuumed = pass.filled;
      }
    }
  }
  connection.execute("CLOSE batches");
  return pass;
}

std::int64_t Filler::fill_pages(const Words& words, std::int64_t expected) {
  const std::string sql = statement("fill_batch", words);
  std::int64_t filled = 0;
  std::int64_t rows = 0;
  do {
    rows = static_cast<std::int64_t>(session_.update(settings_, sql));
    filled += rows;
    throttle_.pace(rows);
  } while (rows == throttle_.batch_size() && filled < expected);
  return filled;
}

}  // namespace idmill::db::migrate
