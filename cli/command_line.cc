#include "cli/command_line.h"

#include <cstdio>

#include "CLI/CLI.hpp"
#include "absl/strings/cord.h"

#include "core/base/status.h"
#include "core/base/text.h"

namespace reel {
namespace {

constexpr const char* kExitCodePayload = "reel/exit-code";
constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;
constexpr int kDamaged = 3;

std::string& ProgramName() {
  static std::string name;
  return name;
}

absl::Status WithExitCode(const std::string& message, int code) {
  absl::Status status = absl::UnknownError(message);
  status.SetPayload(kExitCodePayload, absl::Cord(std::to_string(code)));
  return status;
}

// Prints the error, if there is one, and gives the exit code.
int Report(const absl::Status& status) {
  if (status.ok()) return 0;
  if (!status.message().empty()) Warn(Message(status));
  const auto code = status.GetPayload(kExitCodePayload);
  return code ? std::stoi(std::string(*code)) : kFailed;
}

Argument AddNumber(CLI::App& app, const std::string& names, const std::string& kind, auto& value,
                   const std::string& help) {
  CLI::Option* option = app.add_option(names, value, help)->type_name(kind);
  // A value that is not positive stands for "not given", so the help does not show it.
  if (value > 0) option->capture_default_str();
  return Argument(option);
}

}  // namespace

absl::Status WrongUsage(const std::string& message) { return WithExitCode(message, kWrongUsage); }
absl::Status DoneWithDamage() { return WithExitCode("", kDamaged); }

void Warn(const std::string& message) {
  fmt::print(stderr, "{}: {}\n", ProgramName(), Printable(message));
}

Argument& Argument::Required() {
  option_->required();
  return *this;
}

Argument& Argument::Between(double min, double max) {
  option_->check([=](const std::string& text) {
    double value = 0;
    const bool is_number = CLI::detail::lexical_cast(text, value);
    if (is_number && value >= min && value <= max) return std::string();
    return fmt::format("{} is not a number from {} to {}", Quoted(text), min, max);
  });
  return *this;
}

Argument Command::Add(const std::string& names, const std::string& kind, std::string& value,
                      const std::string& help) {
  return Argument(app_.add_option(names, value, help)->type_name(kind)->capture_default_str());
}

Argument Command::Add(const std::string& names, const std::string& kind,
                      std::vector<std::string>& values, const std::string& help) {
  // An option takes one value each time it is given, or it would swallow the arguments after it.
  return Argument(app_.add_option(names, values, help)
                      ->type_name(kind)
                      ->allow_extra_args(!names.starts_with('-')));
}

Argument Command::Add(const std::string& names, const std::string& kind, double& value,
                      const std::string& help) {
  return AddNumber(app_, names, kind, value, help);
}

Argument Command::Add(const std::string& names, const std::string& kind, int64_t& value,
                      const std::string& help) {
  return AddNumber(app_, names, kind, value, help);
}

void Command::Flag(const std::string& names, bool& value, const std::string& help) {
  app_.add_flag(names, value, help);
}

Command Command::Subcommand(const std::string& name, const std::string& summary) {
  app_.require_subcommand(0, 1);
  return Command(*app_.add_subcommand(name, summary)->footer(""), chosen_);
}

void Command::Examples(const std::vector<std::string>& lines, const std::string& notes) {
  std::string footer = notes + (notes.empty() ? "" : "\n\n") + "Examples:";
  for (const std::string& line : lines) footer += "\n  " + line;
  app_.footer(footer);
}

void Command::Run(std::function<absl::Status()> run) {
  // A subcommand's callback comes before its parent's.
  app_.callback([&chosen = chosen_, run = std::move(run)] {
    if (chosen == nullptr) chosen = run;
  });
}

int RunProgram(const std::string& name, const std::string& summary, int argc, char** argv,
               const std::function<void(Command&)>& define) {
  ProgramName() = name;
  CLI::App app(summary, name);
  app.set_version_flag("--version", name + " " REEL_VERSION);
  std::function<absl::Status()> chosen;
  Command program(app, chosen);
  define(program);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    std::string verb;
    for (const CLI::App* parent = &app; !parent->get_subcommands().empty();) {
      parent = parent->get_subcommands().front();
      verb += " " + parent->get_name();
    }
    return Report(WrongUsage(fmt::format("{}; see \"{}{} --help\"", error.what(), name, verb)));
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "{}", app.help());
    return kWrongUsage;
  }
  try {
    const int code = Report(chosen());
    if (std::fflush(stdout) == 0) return code;
    return Report(
        Unavailable("cannot write standard output: {}", std::generic_category().message(errno)));
  } catch (const std::exception& failure) {
    return Report(absl::InternalError(failure.what()));
  }
}

}  // namespace reel
