#include "tools/bench/load_target.h"

#include <fstream>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/wall_clock.h"
#include "core/query/requests.h"
#include "core/remote/routes.h"
#include "reel/v1/record.pb.h"
#include "services/access/token.h"
#include "tools/bench/bench.h"
#include "tools/bench/free_port.h"
#include "tools/bench/grpc_protocol.h"
#include "tools/bench/http_protocol.h"

namespace reel::bench {
namespace {

// What is the same over both fronts.
class ReeldTarget : public LoadTarget {
 public:
  ReeldTarget(const EncodedMatch& encoded, std::unique_ptr<ServerProcess> server,
              std::optional<Key> key, std::vector<std::string> addresses)
      : encoded_(encoded), key_(std::move(key)), addresses_(std::move(addresses)) {
    server_ = std::move(server);
  }

  absl::StatusOr<size_t> AddWriter() override {
    REEL_ASSIGN_OR_RETURN(const size_t client, AddReader());
    StartRecording(client, TokenFor({Scope::kRecord}));
    records_[client] = 0;
    return client;
  }

  absl::StatusOr<size_t> AddReader() override {
    REEL_RETURN_IF_ERROR(
        clients_.Add(addresses_[clients_.size() % addresses_.size()], NewProtocol()));
    return clients_.size() - 1;
  }

  absl::Status Write(size_t writer, std::span<const RecordRange> ranges, double due) override {
    v1::RecordRequest request;
    for (const RecordRange& range : ranges) {
      const auto add = [&] {
        v1::Record* record = request.add_records();
        record->set_match(range.match);
        record->set_writer(encoded_.chunks.front().envelope.writer);
        return record;
      };
      if (range.from == 0) {
        MatchHeader header = encoded_.header;
        header.id = range.match;
        v1::Record::Claim& claim = *add()->mutable_claim();
        claim.set_packed_header(PackHeader(header));
        claim.set_cuts_kill_cams(true);
      }
      for (size_t i = range.from; i <= range.to; ++i) add()->MergeFrom(encoded_.records[i].record);
      if (range.to + 1 == encoded_.records.size()) add()->mutable_end();
    }
    records_[writer] += request.records_size();
    ExpectAcknowledgement(writer, records_[writer], due);
    const std::string bytes = request.SerializeAsString();
    record_bytes += bytes.size();
    SendRecords(writer, bytes);
    return clients_.Flush(writer);
  }

  absl::Status RequestKillCam(size_t reader, const std::string& match,
                              const EncodedMatch::Death& death, double due) override {
    const KillCamRequest request{match, death.kill.target, death.kill.tick, /*exact=*/true};
    const std::string token = TokenFor({Scope::kKillCam, match, death.kill.target});
    ExpectKillCam(reader, StartKillCam(reader, token, ToWire(request).SerializeAsString()), due);
    return clients_.Flush(reader);
  }

 private:
  virtual std::unique_ptr<ClientProtocol> NewProtocol() = 0;
  virtual void StartRecording(size_t writer, const std::string& token) = 0;
  virtual void SendRecords(size_t writer, const std::string& request) = 0;
  // How many of the writer's records are settled in all, now that this response has come.
  virtual uint64_t CountSettled(size_t writer, const v1::RecordResponse& response) = 0;
  // Gives the call's id.
  virtual uint32_t StartKillCam(size_t reader, const std::string& token,
                                const std::string& request) = 0;

  std::string TokenFor(Grant grant) const {
    grant.expires_ms = UnixMilliseconds() + kTokenLifetimeMs;
    return key_ ? Mint(grant, *key_).value_or("") : "";
  }

  absl::Status HandleMessage(size_t client, uint32_t call, std::string_view message) override {
    const bool is_writer = records_.contains(client);
    if (!is_writer) {
      HandleKillCam(client, call, message);
      return absl::OkStatus();
    }
    v1::RecordResponse response;
    ParseQuietly(message, response);
    HandleAcknowledgement(client, CountSettled(client, response));
    if (!response.refusals().empty()) return DataLoss("{}", response.refusals(0).message());
    return absl::OkStatus();
  }

  const EncodedMatch& encoded_;
  const std::optional<Key> key_;
  const std::vector<std::string> addresses_;
  std::map<size_t, uint64_t> records_;  // How many each writer has sent.
};

class GrpcTarget final : public ReeldTarget {
 public:
  using ReeldTarget::ReeldTarget;

 private:
  std::unique_ptr<ClientProtocol> NewProtocol() override {
    return std::make_unique<GrpcProtocol>();
  }

  void StartRecording(size_t writer, const std::string& token) override {
    clients_.at<GrpcProtocol>(writer).StartCall(routes::kRecord, token);
  }
  void SendRecords(size_t writer, const std::string& request) override {
    clients_.at<GrpcProtocol>(writer).Send(GrpcProtocol::kFirstCall, request, /*last=*/false);
  }
  uint64_t CountSettled(size_t /*writer*/, const v1::RecordResponse& response) override {
    return response.settled();
  }

  uint32_t StartKillCam(size_t reader, const std::string& token,
                        const std::string& request) override {
    GrpcProtocol& grpc = clients_.at<GrpcProtocol>(reader);
    const uint32_t call = grpc.StartCall(routes::kKillCam, token);
    grpc.Send(call, request, /*last=*/true);
    return call;
  }
};

// A connection carries one call at a time, so this suits kill cams whose ticks are all recorded.
class HttpTarget final : public ReeldTarget {
 public:
  using ReeldTarget::ReeldTarget;

 private:
  struct Writer {
    std::string token;
    uint64_t settled = 0;
  };

  std::unique_ptr<ClientProtocol> NewProtocol() override {
    return std::make_unique<HttpProtocol>();
  }

  void StartRecording(size_t writer, const std::string& token) override {
    writers_[writer] = {token};
  }
  void SendRecords(size_t writer, const std::string& request) override {
    clients_.at<HttpProtocol>(writer).Call(routes::kRecord, writers_[writer].token, request);
  }
  uint64_t CountSettled(size_t writer, const v1::RecordResponse& response) override {
    writers_[writer].settled += response.settled();
    return writers_[writer].settled;
  }

  uint32_t StartKillCam(size_t reader, const std::string& token,
                        const std::string& request) override {
    return clients_.at<HttpProtocol>(reader).Call(routes::kKillCam, token, request);
  }

  std::map<size_t, Writer> writers_;
};

// A match is a stream, and so is each kill cam that is cut. A chunk's or a piece's id is its
// number. It keeps no header, index or summary.
class RedisTarget final : public LoadTarget {
 public:
  RedisTarget(const EncodedMatch& encoded, std::unique_ptr<ServerProcess> server,
              std::string address)
      : encoded_(encoded), address_(std::move(address)) {
    server_ = std::move(server);
  }

  absl::StatusOr<size_t> AddWriter() override { return Connect(/*writes=*/true); }
  absl::StatusOr<size_t> AddReader() override { return Connect(/*writes=*/false); }

  absl::Status Write(size_t writer, std::span<const RecordRange> ranges, double due) override {
    for (const RecordRange& range : ranges) {
      for (size_t i = range.from; i <= range.to; ++i) {
        AddRecord(writer, range.match, encoded_.records[i].record);
        ++counts_[writer].asked;
      }
    }
    ExpectAcknowledgement(writer, counts_[writer].asked, due);
    return clients_.Flush(writer);
  }

  absl::Status RequestKillCam(size_t reader, const std::string& match,
                              const EncodedMatch::Death& death, double due) override {
    RedisProtocol& redis = clients_.at<RedisProtocol>(reader);
    if (encoded_.header.kill_cams.show_everything) {
      redis.Command({"XRANGE", match, IdOf(death.from), IdOf(death.to)});
    } else {
      redis.Command({"XRANGE", KeyOfCut(match, death.kill.tick, death.kill.target), "-", "+"});
    }
    ++counts_[reader].asked;
    ExpectKillCam(reader, counts_[reader].asked, due);
    return clients_.Flush(reader);
  }

 private:
  // Redis replies in order, so a command's number on its connection serves as its id.
  struct Count {
    bool writes;
    uint32_t asked = 0;
    uint32_t answered = 0;
  };

  static std::string IdOf(size_t number) { return fmt::format("1-{}", number); }
  static std::string KeyOfCut(const std::string& match, Tick death, const std::string& victim) {
    return fmt::format("{}/{}/{}", match, death, victim);
  }

  void AddRecord(size_t writer, const std::string& match, const v1::Record& record) {
    const auto add = [&](const std::string& key, size_t number, const std::string& bytes) {
      record_bytes += key.size() + bytes.size();
      clients_.at<RedisProtocol>(writer).Command({"XADD", key, IdOf(number), "c", bytes});
    };
    if (record.has_chunks()) {
      add(match, record.chunks().first_number(), record.chunks().SerializeAsString());
    } else {
      const v1::KillCamPiece& piece = record.kill_cam();
      add(KeyOfCut(match, piece.death_tick(), piece.victim()), piece.number(),
          piece.SerializeAsString());
    }
  }

  absl::StatusOr<size_t> Connect(bool writes) {
    REEL_RETURN_IF_ERROR(clients_.Add(address_, std::make_unique<RedisProtocol>()));
    counts_.push_back({writes});
    return clients_.size() - 1;
  }

  absl::Status HandleMessage(size_t client, uint32_t /*call*/, std::string_view message) override {
    Count& count = counts_[client];
    ++count.answered;
    if (count.writes) {
      HandleAcknowledgement(client, count.answered);
    } else {
      HandleKillCam(client, count.answered, message);
    }
    return absl::OkStatus();
  }

  const EncodedMatch& encoded_;
  const std::string address_;
  std::vector<Count> counts_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LoadTarget>> LoadTarget::StartReeld(const EncodedMatch& encoded,
                                                                   const std::string& directory,
                                                                   const ReeldOptions& options) {
  const auto& [with_tokens, front, config] = options;
  std::vector<std::string> arguments = {"reeld",       "--data", directory,    "--listen",
                                        "127.0.0.1:0", "--http", "127.0.0.1:0"};
  if (!config.empty()) {
    std::ofstream(directory + ".toml") << config;
    arguments.insert(arguments.end(), {"--config", directory + ".toml"});
  }
  std::optional<Key> key;
  if (with_tokens) {
    REEL_ASSIGN_OR_RETURN(key, Key::LoadOrMake(directory + ".key"));
    arguments.insert(arguments.end(), {"--auth-key", directory + ".key"});
  }
  REEL_ASSIGN_OR_RETURN(
      std::unique_ptr<ServerProcess> server,
      ServerProcess::Start(std::move(arguments), front == Front::kHttp ? "http=" : "grpc="));
  std::vector<std::string> addresses = {server->address()};
  if (front == Front::kHttp) {
    return std::make_unique<HttpTarget>(encoded, std::move(server), std::move(key),
                                        std::move(addresses));
  }
  return std::make_unique<GrpcTarget>(encoded, std::move(server), std::move(key),
                                      std::move(addresses));
}

absl::StatusOr<std::unique_ptr<LoadTarget>> LoadTarget::StartCluster(const EncodedMatch& encoded,
                                                                     const std::string& directory) {
  const ClusterFiles files{directory};
  REEL_ASSIGN_OR_RETURN(Key key, Key::LoadOrMake(directory + ".key"));
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<ServerProcess> cluster,
                        ServerProcess::StartCluster(files, {"--auth-key", directory + ".key"}));
  return std::make_unique<GrpcTarget>(
      encoded, std::move(cluster), std::move(key),
      std::vector{files.Grpc("a"), files.Grpc("b"), files.Grpc("c")});
}

absl::StatusOr<std::unique_ptr<LoadTarget>> LoadTarget::StartRedis(const EncodedMatch& encoded,
                                                                   const std::string& directory) {
  std::filesystem::create_directories(directory);
  const std::string port = std::to_string(FreePort());
  REEL_ASSIGN_OR_RETURN(
      std::unique_ptr<ServerProcess> server,
      ServerProcess::Start(
          {"redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", directory, "--save", "",
           "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"},
          "Ready to accept"));
  return std::make_unique<RedisTarget>(encoded, std::move(server), "127.0.0.1:" + port);
}

absl::Status LoadTarget::Poll() {
  absl::Status first_error;
  const absl::Status polled =
      clients_.Poll([&](size_t client, uint32_t call, std::string_view message) {
        first_error.Update(HandleMessage(client, call, message));
      });
  first_error.Update(polled);
  return first_error;
}

absl::Status LoadTarget::PollUntil(double time) {
  while (Seconds() < time) REEL_RETURN_IF_ERROR(Poll());
  return absl::OkStatus();
}

absl::Status LoadTarget::WaitForResponses() {
  const double deadline = Seconds() + 60;
  while (unacknowledged_count_ > 0 || !pending_kill_cams_.empty()) {
    if (Seconds() > deadline) {
      return DeadlineExceeded("the server has left requests unanswered for a minute");
    }
    REEL_RETURN_IF_ERROR(Poll());
  }
  return absl::OkStatus();
}

void LoadTarget::ExpectAcknowledgement(size_t writer, uint64_t count, double due) {
  unacknowledged_[writer].push_back({count, due});
  ++unacknowledged_count_;
}

void LoadTarget::HandleAcknowledgement(size_t writer, uint64_t count) {
  std::deque<PendingWrite>& waiting = unacknowledged_[writer];
  while (!waiting.empty() && waiting.front().count <= count) {
    acknowledgements_ms.push_back(1000 * (Seconds() - waiting.front().due));
    waiting.pop_front();
    --unacknowledged_count_;
  }
}

void LoadTarget::HandleKillCam(size_t reader, uint32_t call, std::string_view message) {
  kill_cam_bytes += message.size();
  const auto asked = pending_kill_cams_.extract({reader, call});
  if (asked.empty()) return;  // Only a kill cam's first response is timed.
  if (kill_cams_ms.size() % 100 == 0) sampled_kill_cams.emplace_back(message);
  kill_cams_ms.push_back(1000 * (Seconds() - asked.mapped()));
}

}  // namespace reel::bench
