// One live Arena match to thousands of viewers, through reeld and through NATS.
#include <atomic>
#include <thread>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/port/wall_clock.h"
#include "core/remote/routes.h"
#include "reel/client.h"
#include "reel/recorder.h"
#include "reel/v1/read.pb.h"
#include "services/access/token.h"
#include "tools/bench/bench.h"
#include "tools/bench/client_pool.h"
#include "tools/bench/encoded_match.h"
#include "tools/bench/grpc_protocol.h"
#include "tools/bench/server_process.h"
#include "tools/bench/table.h"

namespace reel::bench {
namespace {

constexpr const char* kLiveMatch = "live";
constexpr double kJoiningSeconds = 60;  // The most that the viewers may take to join.
constexpr double kDelaySeconds = 5;
// Beyond its delay, a chunk waits up to a second to be due and another for the viewer's turn.
constexpr double kBehindSeconds = 2.5;

struct SpectateFlags {
  int64_t viewers = 2000;
  int64_t delayed = 10'000;
  double seconds = 20;
  bool json = false;
};

// A server, with the means to publish a chunk to it and to make a viewer of it.
struct Broadcaster {
  std::unique_ptr<ServerProcess> server;
  std::function<absl::Status(const Chunk&)> publish;
  std::function<absl::StatusOr<std::unique_ptr<ClientProtocol>>()> viewer;
  double delay = 0;
};

absl::StatusOr<Broadcaster> OpenReeld(const EncodedMatch& encoded, const TemporaryDirectory& files,
                                      double delay) {
  REEL_ASSIGN_OR_RETURN(const Key key, Key::LoadOrMake(files / "key"));
  Broadcaster broadcaster{.delay = delay};
  REEL_ASSIGN_OR_RETURN(
      broadcaster.server,
      ServerProcess::Start({"reeld", "--data", files / fmt::format("store-{}", delay), "--auth-key",
                            files / "key", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"},
                           "grpc="));
  const int64_t expires_ms = UnixMilliseconds() + kTokenLifetimeMs;
  REEL_ASSIGN_OR_RETURN(const std::string token,
                        Mint({.scope = Scope::kRecord, .expires_ms = expires_ms}, key));
  const std::shared_ptr<ChunkSink> sink =
      Connect(broadcaster.server->address(), {.token = token})->NewSink();
  sink->Claim(encoded.header, encoded.chunks.front().envelope.writer, 0);
  REEL_RETURN_IF_ERROR(sink->Drain(0, Recorder::kPatience));
  broadcaster.publish = [sink](const Chunk& chunk) {
    sink->Write(chunk);
    return sink->status();
  };
  broadcaster.viewer = [=]() -> absl::StatusOr<std::unique_ptr<ClientProtocol>> {
    REEL_ASSIGN_OR_RETURN(const std::string own,
                          Mint({Scope::kSpectate, kLiveMatch, "", delay, expires_ms}, key));
    v1::SpectateRequest request;
    request.set_match(kLiveMatch);
    auto grpc = std::make_unique<GrpcProtocol>();
    const uint32_t call = grpc->StartCall(routes::kSpectate, own);
    grpc->Send(call, request.SerializeAsString(), /*last=*/true);
    return grpc;
  };
  return broadcaster;
}

absl::StatusOr<Broadcaster> OpenNats() {
  Broadcaster broadcaster;
  REEL_ASSIGN_OR_RETURN(broadcaster.server,
                        ServerProcess::Start({"nats-server", "-a", "127.0.0.1", "-p", "-1"},
                                             "client connections on "));
  const auto publisher = std::make_shared<ClientPool>();
  REEL_RETURN_IF_ERROR(
      publisher->Add(broadcaster.server->address(), std::make_unique<NatsProtocol>()));
  broadcaster.publish = [publisher](Chunk chunk) {
    chunk.envelope.received_ms = UnixMilliseconds();
    v1::ReadResponse response;  // Just as reeld sends it.
    *response.add_runs() = RunOf(chunk);
    publisher->at<NatsProtocol>(0).Publish(kLiveMatch, response.SerializeAsString());
    REEL_RETURN_IF_ERROR(publisher->Flush(0));
    return publisher->Poll({});
  };
  broadcaster.viewer = [] {
    auto nats = std::make_unique<NatsProtocol>();
    nats->Subscribe(kLiveMatch);
    return nats;
  };
  return broadcaster;
}

// Publishes on a thread of its own, at the pace of the match, and notes when each chunk arrives.
class SpectateTrial {
 public:
  SpectateTrial(const EncodedMatch& encoded, Broadcaster broadcaster)
      : encoded_(encoded),
        broadcaster_(std::move(broadcaster)),
        published_(encoded.chunks.size()) {}

  absl::StatusOr<Figures> Run(size_t viewers, double seconds) {
    const std::jthread publisher([this](const std::stop_token& stop) { Publish(stop); });
    REEL_RETURN_IF_ERROR(PollFor(broadcaster_.delay + 2));
    const int64_t idle_bytes = broadcaster_.server->resident_bytes();
    REEL_RETURN_IF_ERROR(ConnectViewers(viewers));
    REEL_RETURN_IF_ERROR(PollFor(kBehindSeconds));

    measuring_ = true;
    const double cpu_before = broadcaster_.server->cpu_seconds();
    REEL_RETURN_IF_ERROR(PollFor(seconds));
    const double cpu = broadcaster_.server->cpu_seconds() - cpu_before;
    if (latencies_ms_.empty()) return DataLoss("no viewer was sent anything");
    // A viewer that has stopped being sent anything is as late as the next chunk that is due.
    for (Viewer& viewer : viewers_) viewer.behind |= Lateness(viewer.next) > kBehindSeconds;
    const auto grown = static_cast<double>(broadcaster_.server->resident_bytes() - idle_bytes);
    Figures figures = {{"viewers", viewers},
                       {"cpu_us_a_delivery", 1e6 * cpu / static_cast<double>(latencies_ms_.size())},
                       {"cores", cpu / seconds},
                       {"kb_a_viewer", grown / 1000 / static_cast<double>(viewers)},
                       {"fell_behind", std::ranges::count(viewers_, true, &Viewer::behind)}};
    AddPercentiles(figures, "past_the_delay", latencies_ms_);
    return figures;
  }

 private:
  struct Viewer {
    uint64_t next = 0;  // The number of the chunk that it is due; 0 until it has had one.
    bool behind = false;
  };

  void Publish(const std::stop_token& stop) {
    const double start = Seconds();
    for (size_t i = 0; i < encoded_.chunks.size(); ++i) {
      const Chunk& chunk = encoded_.chunks[i];
      std::this_thread::sleep_for(
          std::chrono::duration<double>(start + encoded_.SendTime(i) - Seconds()));
      published_[chunk.envelope.number] = Seconds();
      if (stop.stop_requested() || !broadcaster_.publish(chunk).ok()) break;
    }
    publisher_done_ = true;
  }

  absl::Status ConnectViewers(size_t viewers) {
    constexpr size_t kAtOnce = 200;
    viewers_.resize(viewers);
    while (joined_ < viewers) {
      while (clients_.size() < std::min(viewers, joined_ + kAtOnce)) {
        REEL_ASSIGN_OR_RETURN(std::unique_ptr<ClientProtocol> protocol, broadcaster_.viewer());
        REEL_RETURN_IF_ERROR(clients_.Add(broadcaster_.server->address(), std::move(protocol)));
      }
      REEL_RETURN_IF_ERROR(PollFor(0.001));
    }
    return absl::OkStatus();
  }

  absl::Status PollFor(double seconds) {
    for (const double end = Seconds() + seconds; Seconds() < end && first_error_.ok();) {
      if (publisher_done_) return DataLoss("the match ran out, or could not be published");
      REEL_RETURN_IF_ERROR(
          clients_.Poll([&](size_t viewer, uint32_t /*call*/, std::string_view message) {
            first_error_.Update(HandleMessage(viewers_[viewer], message));
          }));
    }
    return first_error_;
  }

  absl::Status HandleMessage(Viewer& viewer, std::string_view message) {
    if (!ParseQuietly(message, response_)) return DataLoss("a message was not a ReadResponse");
    chunks_.clear();
    for (const v1::Run& run : response_.runs()) REEL_RETURN_IF_ERROR(UnpackRun(run, chunks_));
    for (const auto& [envelope, payload] : chunks_) {
      if (measuring_ && envelope.number != viewer.next) {
        return DataLoss("chunk {} came in place of {}", envelope.number, viewer.next);
      }
      if (viewer.next == 0) ++joined_;
      viewer.next = envelope.number + 1;
      if (!measuring_) continue;
      const double late = Lateness(envelope.number);
      latencies_ms_.push_back(1000 * late);
      viewer.behind |= late > kBehindSeconds;
    }
    return absl::OkStatus();
  }

  // The seconds since the chunk was published, less the delay. It is 0 if it is yet to be.
  double Lateness(uint64_t chunk) const {
    const double published = published_.at(chunk);
    return published > 0 ? Seconds() - published - broadcaster_.delay : 0;
  }

  const EncodedMatch& encoded_;
  const Broadcaster broadcaster_;
  std::vector<std::atomic<double>> published_;  // When each chunk was published.
  std::atomic<bool> publisher_done_ = false;
  ClientPool clients_;
  std::vector<Viewer> viewers_;
  size_t joined_ = 0;
  bool measuring_ = false;
  absl::Status first_error_;
  std::vector<double> latencies_ms_;
  v1::ReadResponse response_;
  std::vector<Chunk> chunks_;
};

absl::Status Spectate(const SpectateFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const EncodedMatch encoded,
                        EncodedMatch::OfArena(kJoiningSeconds + flags.seconds,
                                              EncodedMatch::KillCams::kShowEverything));
  const TemporaryDirectory files;
  Table table;
  for (const std::string name : {"nats", "reeld", "reeld_delayed"}) {
    const bool delayed = name == "reeld_delayed";
    const int64_t viewers = delayed ? flags.delayed : flags.viewers;
    if (viewers == 0) continue;
    REEL_ASSIGN_OR_RETURN(
        Broadcaster broadcaster,
        name == "nats" ? OpenNats() : OpenReeld(encoded, files, delayed ? kDelaySeconds : 0));
    REEL_ASSIGN_OR_RETURN(
        Figures figures,
        SpectateTrial(encoded, std::move(broadcaster)).Run(viewers, flags.seconds));
    table.emplace_back(name, std::move(figures));
  }
  if (table.empty()) return WrongUsage("there must be some viewers");
  Print(table, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddSpectate(Command& program) {
  const auto flags = std::make_shared<SpectateFlags>();
  Command verb = program.Subcommand("spectate", "Send one live match to thousands, beside NATS");
  verb.Add("--viewers", "N", flags->viewers, "How many watch live").Between(0, 25'000);
  verb.Add("--delayed", "N", flags->delayed, "How many watch with a delay").Between(0, 25'000);
  verb.Add("--seconds", "S", flags->seconds, "How long to measure each").Between(2, 600);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench spectate", "reel-bench spectate --viewers 500 --delayed 0"});
  verb.Run([flags] { return Spectate(*flags); });
}

}  // namespace reel::bench
