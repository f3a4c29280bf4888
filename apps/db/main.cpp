#include "common/command.hpp"
#include "db/interrupt.hpp"

int main(int argc, char** argv) {
  const idmill::db::InterruptWatch interrupts;
  return idmill::app::run_program("idmill db", "Measure, audit and migrate keys on a real database",
                                  idmill::app::db_commands(), argc, argv);
}
