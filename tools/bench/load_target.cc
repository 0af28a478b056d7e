#include "tools/bench/load_target.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/port/wall_clock.h"
#include "core/query/requests.h"
#include "core/remote/routes.h"
#include "reel/v1/record.pb.h"
#include "services/access/token.h"
#include "tools/bench/bench.h"
#include "tools/bench/free_port.h"

namespace reel::bench {
namespace {

std::vector<v1::Run> RunsIn(const Tape& tape, const Served::Piece& piece) {
  return RunsOf(std::span(tape.chunks).subspan(piece.from, piece.to - piece.from + 1));
}

class ServedByReeld final : public Served {
 public:
  ServedByReeld(const Tape& tape, std::unique_ptr<Child> server, std::optional<Key> key,
                std::vector<std::string> addresses)
      : tape_(tape), key_(std::move(key)), addresses_(std::move(addresses)) {
    server_ = std::move(server);
  }

  absl::StatusOr<size_t> JoinWriter() override {
    REEL_ASSIGN_OR_RETURN(const size_t member, JoinReader());
    crowd_.at<Grpc>(member).Open(routes::kRecord, TokenFor({Scope::kRecord}));
    records_[member] = 0;
    return member;
  }

  absl::StatusOr<size_t> JoinReader() override {
    REEL_RETURN_IF_ERROR(
        crowd_.Join(addresses_[crowd_.size() % addresses_.size()], std::make_unique<Grpc>()));
    return crowd_.size() - 1;
  }

  absl::Status Write(size_t writer, std::span<const Piece> pieces, double due) override {
    v1::RecordRequest request;
    for (const Piece& piece : pieces) {
      const auto add = [&] {
        v1::Record* record = request.add_records();
        record->set_match(piece.match);
        record->set_writer(tape_.chunks.front().envelope.writer);
        return record;
      };
      if (piece.from == 0) {
        MatchHeader header = tape_.header;
        header.id = piece.match;
        add()->mutable_claim()->set_packed_header(PackHeader(header));
      }
      for (v1::Run& run : RunsIn(tape_, piece)) *add()->mutable_chunks() = std::move(run);
      if (piece.to + 1 == tape_.chunks.size()) add()->mutable_end();
    }
    ExpectAcknowledgement(writer, records_[writer] += request.records_size(), due);
    crowd_.at<Grpc>(writer).Send(1, request.SerializeAsString(), /*last=*/false);
    return crowd_.Flush(writer);
  }

  absl::Status AskKillCam(size_t reader, const std::string& match, const Tape::Death& death,
                          double due) override {
    Grpc& grpc = crowd_.at<Grpc>(reader);
    const uint32_t call =
        grpc.Open(routes::kKillCam, TokenFor({Scope::kKillCam, match, death.kill.target}));
    grpc.Send(call,
              ToWire(KillCamRequest{match, death.kill.target, death.kill.tick, /*exact=*/true})
                  .SerializeAsString(),
              /*last=*/true);
    ExpectKillCam(reader, call, due);
    return crowd_.Flush(reader);
  }

 private:
  std::string TokenFor(Grant grant) const {
    grant.expires_ms = UnixMilliseconds() + 86'400'000;
    return key_ ? Mint(grant, *key_).value_or("") : "";
  }

  absl::Status Hear(size_t member, uint32_t call, std::string_view message) override {
    if (!records_.contains(member)) return Answered(member, call, message), absl::OkStatus();
    v1::RecordResponse response;
    ParseQuietly(message, response);
    Acknowledged(member, response.settled());
    return response.refusals().empty() ? absl::OkStatus()
                                       : DataLoss("{}", response.refusals(0).message());
  }

  const Tape& tape_;
  const std::optional<Key> key_;
  const std::vector<std::string> addresses_;
  std::map<size_t, uint64_t> records_;  // That each writer has sent.
};

// A match is a stream, and a chunk's id in it is its number. It keeps no header, index or summary.
class ServedByRedis final : public Served {
 public:
  ServedByRedis(const Tape& tape, std::unique_ptr<Child> server, std::string address)
      : tape_(tape), address_(std::move(address)) {
    server_ = std::move(server);
  }

  absl::StatusOr<size_t> JoinWriter() override { return Join(true); }
  absl::StatusOr<size_t> JoinReader() override { return Join(false); }

  absl::Status Write(size_t writer, std::span<const Piece> pieces, double due) override {
    for (const Piece& piece : pieces) {
      for (size_t i = piece.from; i <= piece.to; ++i, ++counts_[writer].asked)
        crowd_.at<Redis>(writer).Command(
            {"XADD", piece.match, IdOf(i), "c", RunOf(tape_.chunks[i]).SerializeAsString()});
    }
    ExpectAcknowledgement(writer, counts_[writer].asked, due);
    return crowd_.Flush(writer);
  }

  absl::Status AskKillCam(size_t reader, const std::string& match, const Tape::Death& death,
                          double due) override {
    crowd_.at<Redis>(reader).Command({"XRANGE", match, IdOf(death.from), IdOf(death.to)});
    ExpectKillCam(reader, ++counts_[reader].asked, due);
    return crowd_.Flush(reader);
  }

 private:
  struct Count {
    bool writes;
    uint32_t asked = 0;
    uint32_t answered = 0;
  };

  static std::string IdOf(size_t chunk) { return fmt::format("1-{}", chunk); }

  absl::StatusOr<size_t> Join(bool writes) {
    REEL_RETURN_IF_ERROR(crowd_.Join(address_, std::make_unique<Redis>()));
    counts_.push_back({writes});
    return crowd_.size() - 1;
  }

  absl::Status Hear(size_t member, uint32_t /*call*/, std::string_view message) override {
    Count& count = counts_[member];
    count.writes ? Acknowledged(member, ++count.answered)
                 : Answered(member, ++count.answered, message);
    return absl::OkStatus();
  }

  const Tape& tape_;
  const std::string address_;
  std::vector<Count> counts_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Served>> Served::StartReeld(const Tape& tape,
                                                           const std::string& directory,
                                                           bool with_tokens) {
  std::vector<std::string> arguments = {"reeld",       "--data", directory,    "--listen",
                                        "127.0.0.1:0", "--http", "127.0.0.1:0"};
  std::optional<Key> key;
  if (with_tokens) {
    REEL_ASSIGN_OR_RETURN(key, Key::LoadOrMake(directory + ".key"));
    arguments.insert(arguments.end(), {"--auth-key", directory + ".key"});
  }
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Child> server, Child::Start(std::move(arguments), "grpc="));
  std::vector<std::string> addresses = {server->address()};
  return std::make_unique<ServedByReeld>(tape, std::move(server), std::move(key),
                                         std::move(addresses));
}

absl::StatusOr<std::unique_ptr<Served>> Served::StartCluster(const Tape& tape,
                                                             const std::string& directory) {
  const ClusterFiles files{directory};
  REEL_ASSIGN_OR_RETURN(Key key, Key::LoadOrMake(directory + ".key"));
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Child> cluster,
                        Child::StartCluster(files, {"--auth-key", directory + ".key"}));
  return std::make_unique<ServedByReeld>(
      tape, std::move(cluster), std::move(key),
      std::vector{files.Grpc("a"), files.Grpc("b"), files.Grpc("c")});
}

absl::StatusOr<std::unique_ptr<Served>> Served::StartRedis(const Tape& tape,
                                                           const std::string& directory) {
  std::filesystem::create_directories(directory);
  const std::string port = std::to_string(FreePort());
  REEL_ASSIGN_OR_RETURN(
      std::unique_ptr<Child> server,
      Child::Start(
          {"redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", directory, "--save", "",
           "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"},
          "Ready to accept"));
  return std::make_unique<ServedByRedis>(tape, std::move(server), "127.0.0.1:" + port);
}

absl::Status Served::Listen() {
  absl::Status heard;
  const absl::Status status =
      crowd_.Listen([&](auto... arguments) { heard.Update(Hear(arguments...)); });
  return heard.ok() ? status : heard;
}

absl::Status Served::ListenUntil(double time) {
  while (Seconds() < time) REEL_RETURN_IF_ERROR(Listen());
  return absl::OkStatus();
}

absl::Status Served::AwaitAnswers() {
  for (const double end = Seconds() + 60; unacknowledged_count_ + asked_.size() > 0;) {
    if (Seconds() > end)
      return DeadlineExceeded("the server has left requests unanswered for a minute");
    REEL_RETURN_IF_ERROR(Listen());
  }
  return absl::OkStatus();
}

void Served::ExpectAcknowledgement(size_t writer, uint64_t count, double due) {
  unacknowledged_[writer].emplace_back(count, due);
  ++unacknowledged_count_;
}

void Served::Acknowledged(size_t writer, uint64_t count) {
  for (auto& waiting = unacknowledged_[writer]; !waiting.empty() && waiting.front().first <= count;
       waiting.pop_front()) {
    acknowledgements_ms.push_back(1000 * (Seconds() - waiting.front().second));
    --unacknowledged_count_;
  }
}

void Served::Answered(size_t reader, uint32_t call, std::string_view message) {
  const auto asked = asked_.extract({reader, call});
  if (asked.empty()) return;
  if (kill_cams_ms.size() % 100 == 0) some_kill_cams.emplace_back(message);
  kill_cams_ms.push_back(1000 * (Seconds() - asked.mapped()));
}

}  // namespace reel::bench
