// What every verb of `reel` shares: where the service is, and how results are shown.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "core/match/scan.h"
#include "reel/source.h"
#include "tools/cli/service_options.h"

namespace reel {

// A SOURCE on the command line: a match id, a .reel file or a trace.
struct OpenedSource {
  std::unique_ptr<Source> source;
  MatchInfo info;

  const std::string& match() const { return info.header.id; }
};

struct Context {
  // Adds a verb that takes the common options.
  Command AddVerb(Command& program, const std::string& name, const std::string& summary);
  void AddOptions(Command& command);

  absl::StatusOr<OpenedSource> OpenSource(const std::string& name,
                                          Scan scan = Scan::kIfDamaged) const;

  ServiceOptions service;
  bool json = false;
};

inline constexpr const char* kSourceHelp = "A match id, a .reel file or a trace";

// Says what was damaged or missing, and gives the status with which the verb then ends.
absl::Status ReportDamage(const std::vector<std::string>& damage);

// Each verb is in the file of its name.
void AddImport(Command& program, Context& context);
void AddList(Command& program, Context& context);
void AddInfo(Command& program, Context& context);
void AddEvents(Command& program, Context& context);
void AddKillCam(Command& program, Context& context);
void AddExport(Command& program, Context& context);
void AddVerify(Command& program, Context& context);
void AddRecover(Command& program, Context& context);

}  // namespace reel
