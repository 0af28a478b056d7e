#include <csignal>
#include <cstdio>

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "cli/temporary_directory.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "services/embedded/local_records.h"
#include "services/http/http_front.h"
#include "services/http/message.h"
#include "tools/reel/context.h"
#include "tools/reel/level_file.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct ServeFlags {
  std::vector<std::string> files;
  std::string level;
  int64_t port = 0;
};

// Records the file, and gives its match's id. That is the file's name, with a number if it is
// taken. Unless `glb` is empty, it is the level of the map that the match starts on.
absl::StatusOr<std::string> ImportForServing(Service& service, const std::string& path,
                                             const std::string& glb) {
  REEL_ASSIGN_OR_RETURN(const FileSteps steps, OpenFileSteps(path));
  MatchHeader header = steps.reader->header();
  header.id = DefaultMatchId(path);
  for (int copy = 2; service.Info(header.id).ok(); ++copy) {
    header.id = fmt::format("{}-{}", DefaultMatchId(path), copy);
  }
  if (!glb.empty()) {
    if (header.map.empty()) header.map = "level";
    REEL_RETURN_IF_ERROR(service.AddLevel({.map = header.map, .glb = glb}).status());
  }
  REEL_RETURN_IF_ERROR(RecordSteps(*steps.reader, header, service.NewSink()).status());
  for (const auto& damage : {steps.damage, steps.reader->damage()}) {
    ReportDamage(damage).IgnoreError();
  }
  return header.id;
}

// Gives the signals, which the caller must then wait for.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

bool TakePendingSignal(const sigset_t& signals) {
  const timespec no_wait{};
  return sigtimedwait(&signals, nullptr, &no_wait) > 0;
}

absl::Status Serve(const Context& context, const ServeFlags& flags) {
  const std::string& data = context.service.data;
  if (flags.files.empty() == data.empty()) {
    return WrongUsage("give the files to show, or else --data DIR");
  }
  if (!flags.level.empty() && !data.empty()) {
    return WrongUsage(R"(--level is for files; a store takes levels from "reel map add")");
  }
  REEL_ASSIGN_OR_RETURN(const std::string glb,
                        flags.level.empty() ? "" : ReadLevelFile(flags.level));
  // This comes before any thread starts, so that the temporary store is always removed.
  const sigset_t signals = BlockStopSignals();

  const TemporaryDirectory temporary;
  NodeOptions options{.create = data.empty(), .archives = false};
  if (!context.service.config.empty()) {
    REEL_ASSIGN_OR_RETURN(const Config config, LoadConfig(context.service.config));
    options.config.weights = config.weights;
    if (!data.empty()) options.config.archive = config.archive;
  }
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Node> node,
                        Node::Open(data.empty() ? temporary / "store" : data, std::move(options)));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Front> front,
                        ServeHttp(*node, {"127.0.0.1", static_cast<uint16_t>(flags.port)}));
  std::string url = "http://" + front->address().ToString() + "/";
  for (const std::string& path : flags.files) {
    REEL_ASSIGN_OR_RETURN(const std::string match,
                          ImportForServing(*NewLocalService(node), path, glb));
    if (flags.files.size() == 1) url += "#match=" + PercentEncoded(match);
    if (TakePendingSignal(signals)) return absl::OkStatus();
  }
  if (context.json) {
    PrintJson({{"url", url}});
  } else {
    fmt::print("Open {} in a browser. Ctrl-C stops it.\n", url);
  }
  std::fflush(stdout);
  int signal = 0;
  sigwait(&signals, &signal);
  return absl::OkStatus();
}

}  // namespace

void AddServe(Command& program, Context& context) {
  const auto flags = std::make_shared<ServeFlags>();
  Command verb = context.AddVerb(program, "serve", "Show files, or a store, in the web viewer");
  verb.Add("FILE", "", flags->files, ".reel files or traces");
  verb.Add("--level", "FILE", flags->level, "The geometry of their map, as a .glb or .bsp file");
  verb.Add("--port", "PORT", flags->port, "On loopback; 0 picks a free one").Between(0, UINT16_MAX);
  verb.Examples({"reel serve final-3.reel duel.jsonl.zst", "reel serve --data replays"});
  verb.Run([&context, flags] { return Serve(context, *flags); });
}

}  // namespace reel
