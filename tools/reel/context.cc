#include "tools/reel/context.h"

#include <filesystem>

#include "core/match/status.h"
#include "tools/reel/files.h"

namespace reel {

Command Context::AddVerb(Command& program, const std::string& name, const std::string& summary) {
  Command verb = program.Subcommand(name, summary);
  AddOptions(verb);
  return verb;
}

void Context::AddOptions(Command& command) {
  service.AddTo(command);
  command.Flag("--json", json, "Print one JSON value");
}

absl::StatusOr<OpenedSource> Context::OpenSource(const std::string& name, Scan scan) const {
  std::error_code ignored;
  const bool is_file =
      std::filesystem::exists(name, ignored) && !std::filesystem::is_directory(name, ignored);
  OpenedSource opened;
  if (is_file) {
    REEL_ASSIGN_OR_RETURN(opened.source, OpenFileSource(name, scan));
  } else if (absl::StatusOr<std::unique_ptr<Service>> reached = service.Open(); reached.ok()) {
    opened.source = *std::move(reached);
  } else if (!FormatOf(name).ok()) {
    return reached.status();
  }
  absl::StatusOr<MatchInfo> info =
      opened.source != nullptr ? opened.source->Info(name) : absl::NotFoundError("");
  // A match's id may look like a file's name, but a mistyped path is the likelier story.
  if (!info.ok() && !is_file && FormatOf(name).ok())
    return NotFound("cannot read {}: there is no such file", name);
  REEL_ASSIGN_OR_RETURN(opened.info, std::move(info));
  return opened;
}

absl::Status ReportDamage(const std::vector<std::string>& damage) {
  for (const std::string& line : damage) Warn(line);
  return damage.empty() ? absl::OkStatus() : DoneWithDamage();
}

}  // namespace reel
