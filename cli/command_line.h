// What Reel's programs share on the command line. CLI11 does the parsing, behind this thin wrapper
// so that only one file has to compile it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace reel {

// A command's status decides the exit code: 0 if it is OK, and 1 unless it is one of these.
absl::Status WrongUsage(const std::string& message);  // 2
absl::Status DoneWithDamage();                        // 3; the damage has been reported already.

// Prints a line on standard error, after the program's name.
void Warn(const std::string& message);

class Argument {
 public:
  explicit Argument(CLI::Option* option) : option_(option) {}

  Argument& Required();
  Argument& Between(double min, double max);

 private:
  CLI::Option* option_;
};

class Command {
 public:
  explicit Command(CLI::App& app, std::function<absl::Status()>& chosen)
      : app_(app), chosen_(chosen) {}

  // `names` is as in "-o,--output", or a bare word for a positional argument. `kind` stands for the
  // value in the help, as in "FILE". `value` must last until the command has run, and what it holds
  // at first is its default.
  Argument Add(const std::string& names, const std::string& kind, std::string& value,
               const std::string& help);
  Argument Add(const std::string& names, const std::string& kind, std::vector<std::string>& values,
               const std::string& help);
  Argument Add(const std::string& names, const std::string& kind, double& value,
               const std::string& help);
  Argument Add(const std::string& names, const std::string& kind, int64_t& value,
               const std::string& help);
  void Flag(const std::string& names, bool& value, const std::string& help);

  Command Subcommand(const std::string& name, const std::string& summary);
  // The examples end the help, after the notes if there are any.
  void Examples(const std::vector<std::string>& lines, const std::string& notes = "");
  // Sets what RunProgram calls if the arguments choose this command.
  void Run(std::function<absl::Status()> run);

 private:
  CLI::App& app_;
  std::function<absl::Status()>& chosen_;
};

// Lets `define` describe the program, parses the arguments, runs what they chose, and gives the
// exit code.
int RunProgram(const std::string& name, const std::string& summary, int argc, char** argv,
               const std::function<void(Command&)>& define);

}  // namespace reel
