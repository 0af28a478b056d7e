// What every verb of `reel` shares: where the service is, and how results are shown.
#pragma once

#include <string>

#include "cli/sources/opened_source.h"

namespace reel {

struct Context {
  // Adds a verb that takes the common options.
  Command AddVerb(Command& program, const std::string& name, const std::string& summary) {
    Command verb = program.Subcommand(name, summary);
    AddOptions(verb);
    return verb;
  }

  void AddOptions(Command& command) {
    service.AddTo(command);
    command.Flag("--json", json, "Print one JSON value");
  }

  absl::StatusOr<OpenedSource> OpenSource(const std::string& name,
                                          Scan scan = Scan::kIfDamaged) const {
    return OpenedSource::Open(service, name, scan);
  }

  ServiceOptions service;
  bool json = false;
};

// Each verb is in the file of its name. A pair, such as pin and unpin, shares a file.
void AddImport(Command& program, Context& context);
void AddRecord(Command& program, Context& context);
void AddList(Command& program, Context& context);
void AddInfo(Command& program, Context& context);
void AddEvents(Command& program, Context& context);
void AddKillCam(Command& program, Context& context);
void AddHighlights(Command& program, Context& context);
void AddExport(Command& program, Context& context);
void AddClips(Command& program, Context& context);
void AddWatch(Command& program, Context& context);
void AddToken(Command& program, Context& context);
void AddVerify(Command& program, Context& context);
void AddRecover(Command& program, Context& context);
void AddPins(Command& program, Context& context);
void AddPublish(Command& program, Context& context);
void AddServe(Command& program, Context& context);
void AddDelete(Command& program, Context& context);
void AddBackups(Command& program, Context& context);
void AddReindex(Command& program, Context& context);
void AddKills(Command& program, Context& context);
void AddChanges(Command& program, Context& context);
void AddTag(Command& program, Context& context);
void AddLinks(Command& program, Context& context);
void AddMap(Command& program, Context& context);
void AddErase(Command& program, Context& context);

}  // namespace reel
