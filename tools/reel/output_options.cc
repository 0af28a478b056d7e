#include "tools/reel/output_options.h"

#include <filesystem>

#include "absl/strings/str_join.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "reel/limits.h"
#include "tools/reel/safe_file_name.h"

namespace reel {

void AudienceOption::AddTo(Command& command) {
  command.Add("--audience", "WHO", given,
              "Keep what this reader is sent: all, which is the default, team:NAME, player:ID, or "
              "server for everything");
}

std::string AudienceOption::value() const { return given.empty() ? std::string(kEveryone) : given; }

bool AudienceOption::is_private() const { return value() != kEveryone; }

AudienceOption AudienceOption::ForWholeMatch(Format format) const {
  if (given.empty() && format == Format::kReel) return AudienceOption{std::string(kServerOnly)};
  return *this;
}

void AudienceOption::WarnOfLeftOut(const std::set<std::string>& left_out) const {
  if (!given.empty() || left_out.empty()) return;
  constexpr size_t kMaxNamed = 4;
  std::vector<std::string> names;
  for (const std::string& audience : left_out) {
    if (names.size() < kMaxNamed) names.push_back(Printable(audience));
  }
  Warn(fmt::format("left out the private tracks of {}{}; --audience says whose to keep",
                   absl::StrJoin(names, ", "), left_out.size() > kMaxNamed ? " and others" : ""));
}

void KillCamLength::AddTo(Command& command) {
  command
      .Add("--before", "SECONDS", before, "How long before the death; the match's own, usually 8")
      .Between(0, kMaxKillCamSeconds);
  command.Add("--after", "SECONDS", after, "How long after it; usually 2")
      .Between(0, kMaxKillCamSeconds);
}

void KillCamLength::ApplyTo(KillCamRequest& request) const {
  if (before >= 0) request.seconds_before = before;
  if (after >= 0) request.seconds_after = after;
}

void ClipFolder::AddTo(Command& command) {
  command.Add("-o,--output", "DIR", path, "Save each as a clip in this folder");
  command.Add("--format", "EXT", extension,
              "reel, which is the default, jsonl, jsonl.zst, jsonl.gz, csv, mp4 or gif");
}

absl::Status ClipFolder::Check(const std::string& usual_extension) {
  if (path.empty() && !extension.empty()) return WrongUsage("--format needs -o DIR");
  if (path == "-") return WrongUsage("-o takes a folder, since there are several clips");
  if (extension.empty()) extension = usual_extension;
  if (!extension.starts_with('.')) extension.insert(0, ".");
  if (FormatOf(extension).ok() && extension.find('/') == std::string::npos) return absl::OkStatus();
  return WrongUsage("--format is one of reel, jsonl, jsonl.zst, jsonl.gz, csv, mp4 and gif");
}

absl::Status ClipFolder::Create() const {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return FailedPrecondition("cannot make the folder {}: {}", path, error.message());
  return absl::OkStatus();
}

std::string ClipFolder::PathOf(size_t number, size_t count, const std::string& what) const {
  const size_t digits = std::max<size_t>(2, std::to_string(count).size());
  return std::filesystem::path(path) /
         (SafeFileName(fmt::format("{:0{}} {}", number, digits, what)) + extension);
}

void OutputOptions::AddTo(Command& command) {
  audience.AddTo(command);
  command.Add("--components", "A,B", components, "For .csv: only these components' columns");
  command.Flag("--changes-only", changes_only,
               "For .csv: no row for an entity that has not changed");
  command.Add("--size", "WxH", size, "For video: 1280x720 unless given, or 640x360 for .gif");
  command.Add("--level", "FILE", level, "For video: the map's geometry, as a .glb or .bsp file");
}

absl::Status OutputOptions::Check(const Context& context, const std::string& path) const {
  if (context.json && path == "-") {
    return WrongUsage("--json and -o - cannot share standard output");
  }
  if (const absl::Status known = CheckAudience(audience.value()); !known.ok()) {
    return WrongUsage("--audience: " + Message(known));
  }
  REEL_ASSIGN_OR_RETURN(const Format format, FormatOf(path));
  if ((!components.empty() || changes_only) && format != Format::kCsv) {
    return WrongUsage("--components and --changes-only are for .csv");
  }
  if (!level.empty() && !IsVideo(format)) return WrongUsage("--level is for .mp4 and .gif");
  if (size.empty()) return absl::OkStatus();
  if (!IsVideo(format)) return WrongUsage("--size is for .mp4 and .gif");
  return Size::Parse(size).status();
}

absl::StatusOr<std::unique_ptr<VideoWriter>> OutputOptions::CreateVideo(const std::string& path,
                                                                        double seconds) const {
  REEL_ASSIGN_OR_RETURN(const std::optional<Size> pixels, Size::ParseIfGiven(size));
  return VideoWriter::Create(path, pixels, seconds, audience.is_private());
}

}  // namespace reel
