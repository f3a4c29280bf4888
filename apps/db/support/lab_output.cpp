#include "db/support/lab_output.hpp"

#include <algorithm>
#include <cmath>

#include "common/json.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"

namespace idmill::app {
namespace {

namespace lab = db::lab;

std::string page_reads_bar(const lab::Report& report, const lab::Trial& trial) {
  constexpr double width = 16;
  constexpr std::array eighths{"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  constexpr std::array colours{Colour::blue, Colour::red, Colour::dim};
  const double most = full_scale(report, std::array{lab::Figure::page_reads});
  const double length = trial.figures[lab::Figure::page_reads] / most * width * 8;
  const std::size_t last = std::max<std::size_t>(static_cast<std::size_t>(length), 1) - 1;
  std::string bar;
  for (std::size_t i = 0; i < last / 8; ++i) {
    bar += eighths.back();
  }
  return paint(bar + eighths.at(last % 8),
               colours.at(static_cast<std::size_t>(behaviour_of(report, trial))));
}

/// The insert rate at every other step, against the key's own best.
std::string rate_trend(const lab::Trial& trial) {
  constexpr std::array levels{"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
  const double best =
      std::ranges::max(trial.steps, {}, &lab::Step::rows_per_second).rows_per_second();
  std::string trend;
  for (std::size_t i = 0; i < trial.steps.size(); i += 2) {
    const double share = trial.steps[i].rows_per_second() / best;
    trend += levels.at(static_cast<std::size_t>(std::lround(share * (levels.size() - 1))));
  }
  return paint(trend, Colour::dim);
}

/// A row for each key, and a column for each of `wanted` that was measured.
std::string lab_table(const lab::Report& report, std::initializer_list<lab::Figure> wanted) {
  std::vector<std::vector<std::string>> rows{{paint("Key", Colour::bold)}};
  for (const lab::Trial& trial : report.trials) {
    rows.push_back({marked_name(*trial.key)});
  }
  std::string alignment = "l";
  const auto add_column = [&](std::string_view heading, char side, const auto& cell) {
    alignment += side;
    rows.front().push_back(paint(heading, Colour::bold));
    for (std::size_t i = 0; i < report.trials.size(); ++i) {
      rows[i + 1].push_back(cell(report.trials[i]));
    }
  };
  for (const lab::FigureInfo& info : measured_figures(report)) {
    if (std::ranges::count(wanted, info.figure) == 0) {
      continue;
    }
    add_column(info.heading, 'r',
               [&](const lab::Trial& trial) { return show(trial.figures, info.figure); });
    if (info.figure == lab::Figure::page_reads) {
      add_column("", 'l', [&](const lab::Trial& trial) { return page_reads_bar(report, trial); });
    } else if (info.figure == lab::Figure::rows_per_second) {
      add_column("Over time", 'l', rate_trend);
    }
  }
  return table(rows, alignment);
}

Json figure_json(const lab::Figures& figures, const lab::FigureInfo& info) {
  const auto value = figures.find(info.figure);
  if (!value) {
    return nullptr;
  }
  const bool whole = info.unit == lab::Unit::count || info.unit == lab::Unit::bytes;
  return whole ? Json(std::llround(*value)) : Json(*value);
}

Json trial_json(const lab::Report& report, const lab::Trial& trial) {
  Json json{{"key", trial.key->name},
            {"description", trial.key->description},
            {"column_type", trial.column_type},
            {"emulated", trial.key->emulated},
            {"behaviour", name_of(behaviour_of(report, trial))}};
  for (const lab::FigureInfo& info : lab::all_figures) {
    json[std::string(info.name)] = figure_json(trial.figures, info);
  }
  for (const lab::Step& step : trial.steps) {
    json["steps"].push_back({{"rows", step.table_rows},
                             {"page_reads", std::llround(step.page_reads)},
                             {"rows_per_second", std::llround(step.rows_per_second())}});
  }
  return json;
}

}  // namespace

void write_lab_text(const db::lab::Report& report) {
  using enum lab::Figure;
  write_line(printable(conditions(report)) + "\n");
  write_line(lab_table(report, {page_reads, rows_per_second, newest_page_reads, newest_seconds}));
  write_line(lab_table(report,
                       {page_writes, table_bytes, index_bytes, leaf_fill, page_splits, wal_bytes}));
  if (any_emulated(report)) {
    write_line(lab::emulation_footnote);
  }
  for (const std::string& note : notes(report)) {
    write(wrap(note));
  }
  for (const lab::Unavailable& gap : report.setting.unavailable) {
    write(wrap(std::string(info_of(gap.figure).heading) + ": unavailable. " + gap.reason));
    write_line("  " + paint(printable(gap.remedy), Colour::cyan));
  }
  const lab::Verdict outcome = verdict(report);
  write_line("\n" + paint("Verdict: " + outcome.choice, Colour::bold));
  for (const std::string& point : outcome.points) {
    write(wrap(point, 4).replace(2, 1, "-"));
  }
}

void write_lab_json(const db::lab::Report& report) {
  const lab::Verdict outcome = verdict(report);
  Json json{{"engine", report.setting.engine},
            {"rows", report.options.rows},
            {"rate", report.options.rate},
            {"seed", report.options.seed},
            {"cache_bytes", report.setting.cache_bytes},
            {"fits_in_cache", fits_in_cache(report)},
            {"verdict", outcome.paragraph()},
            {"choice", outcome.choice},
            {"points", outcome.points},
            {"notes", notes(report)},
            {"unavailable", Json::array()}};
  for (const lab::Unavailable& gap : report.setting.unavailable) {
    json["unavailable"].push_back(
        {{"figure", info_of(gap.figure).name}, {"reason", gap.reason}, {"remedy", gap.remedy}});
  }
  for (const lab::Trial& trial : report.trials) {
    json["results"].push_back(trial_json(report, trial));
  }
  write_json(json);
}

}  // namespace idmill::app
