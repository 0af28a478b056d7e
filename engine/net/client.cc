#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/base/text.h"
#include "engine/net/client_clocks.h"
#include "engine/net/messages.h"
#include "engine/net/snapshot.h"
#include "engine/net_client.h"

namespace reel::engine {

class NetClient::Impl {
 public:
  Impl(Socket& socket, const Schema& schema, NetClientOptions options)
      : socket_(socket),
        empty_(schema),
        server_(std::move(options.server)),
        hello_{options.nonce, ProtocolOf(schema, options.version), std::move(options.name)} {
    if (hello_.name.size() > kMaxNameLength)
      status_ = InvalidArgument("a name may have {} bytes, and this has {}", kMaxNameLength,
                                hello_.name.size());
  }

  ~Impl() {
    for (int copy = 0; welcome_ && copy < kGoodbyeCopies; ++copy)
      socket_.Send(server_, Pack(Goodbye{welcome_->token}));
  }

  void Receive(Time now) {
    // What has been waiting is read first, so that a stall of our own is not taken for silence.
    if (!heard_) heard_ = now;
    while (const std::optional<Datagram> datagram =
               status_.ok() ? socket_.Receive() : std::nullopt) {
      std::optional<NetMessage> message =
          datagram->from == server_ ? Unpack(datagram->bytes) : std::nullopt;
      if (message) std::visit([&](auto& body) { On(body, now); }, *message);
    }
    if (status_.ok() && now - *heard_ > kSilenceLimit)
      status_ = Unavailable("the game server at {} {}", server_,
                            welcome_ ? "has gone silent" : "does not answer");
    if (clocks_) clocks_->Advance(now);
    now_ = now;
  }

  std::optional<Tick> TakeCommandFrame() {
    return clocks_ && status_.ok() ? clocks_->TakeCommandFrame() : std::nullopt;
  }

  void Add(Tick tick, Input input) {
    // Those before a skip are too late to matter.
    if (!unconfirmed_.empty() && unconfirmed_.back().tick != tick - 1) unconfirmed_.clear();
    unconfirmed_.push_back({tick, input, now_});
    sent_.reset();
  }

  void Report(Difference misprediction) {
    misprediction.what.resize(std::min(misprediction.what.size(), kMaxReportedName));
    if (reports_.size() < kSnapshotWindow) reports_.push_back(std::move(misprediction));
  }

  void Send(Time now) {
    // Inputs come every frame once play begins, so then this only keeps a stalled client alive.
    if (!status_.ok() || (sent_ && now - *sent_ < (clocks_ ? 2 : 1) * kFrame)) return;
    sent_ = now;
    if (!welcome_) return socket_.Send(server_, Pack(hello_));
    Inputs message{.token = welcome_->token,
                   .sequence = sequence_++,
                   .sent_us = now.count(),
                   .echo = echoer_.Reply(now),
                   .acknowledged = newest()};
    for (const Given& given : unconfirmed_) {
      if (given.tick <= acknowledged_) continue;
      if (message.inputs.empty()) message.first = given.tick;
      message.inputs.push_back(given.input);
    }
    std::copy_n(reports_.begin(), std::min(reports_.size(), kMaxReports),
                std::back_inserter(message.reports));
    socket_.Send(server_, Pack(std::move(message)));
  }

  NetStats stats() const {
    return {*ping_,           round_trip_.value_or(*ping_),
            clocks_->frame(), clocks_->buffer(),
            clocks_->delay(), starvations_};
  }

 private:
  friend class NetClient;

  static constexpr size_t kMostAssemblies = 8;

  struct Given {
    Tick tick;
    Input input;
    Time when;
  };

  Tick newest() const { return timeline_.empty() ? -1 : timeline_.last_tick(); }

  void On(Welcome& welcome, Time now) {
    if (welcome_ || welcome.nonce != hello_.nonce) return;
    welcome_ = std::move(welcome);
    heard_ = now;
    sent_.reset();
  }

  void On(Goodbye& goodbye, Time /*now*/) {
    if (goodbye.token != (welcome_ ? welcome_->token : hello_.nonce)) return;
    const std::string reason = Printable(goodbye.reason);
    status_ = goodbye.dismissed != 0 ? absl::AbortedError(reason)
              : clocks_
                  ? absl::CancelledError(reason)
                  : FailedPrecondition("the game server at {} turned us away: {}", server_, reason);
  }

  void On(SnapshotPart& part, Time now) {
    if (!welcome_ || part.token != welcome_->token || part.tick <= newest()) return;
    heard_ = now;
    echoer_.Hear(part.sent_us, now);
    acknowledged_ = std::max(acknowledged_, part.acknowledged);
    while (!reports_.empty() && reports_.front().tick <= part.reported) reports_.pop_front();
    if (const std::optional<Time> ping = Echoer::Ping(part.echo, now)) Smooth(ping_, *ping);
    std::optional<Frame> frame = ping_ ? Assemble(part) : std::nullopt;
    if (!frame) return;

    timeline_.Push(*std::move(frame));
    avatar_ = static_cast<EntityId>(part.avatar);
    if (!clocks_) clocks_.emplace(part.tick, *ping_, now);
    clocks_->OnSnapshot(part.tick, *ping_,
                        part.starvations - std::exchange(starvations_, part.starvations), now);
    for (; !unconfirmed_.empty() && unconfirmed_.front().tick <= part.tick;
         unconfirmed_.pop_front()) {
      if (unconfirmed_.front().tick == part.tick)
        Smooth(round_trip_, now - unconfirmed_.front().when);
    }
  }

  void On(Note& note, Time /*now*/) {
    if (!welcome_ || note.token != welcome_->token) return;
    socket_.Send(server_, Pack(Note{note.token, note.serial}));
    if (note.serial > note_.serial) note_ = std::move(note);
  }

  void On(const auto& /*for_a_server*/, Time /*now*/) {}

  // Gives the frame once its last part has come.
  std::optional<Frame> Assemble(SnapshotPart& part) {
    std::vector<std::string>& parts = assemblies_[part.tick];
    parts.resize(part.parts);
    parts[part.part] = std::move(part.bytes);
    if (std::ranges::any_of(parts, &std::string::empty)) {
      if (assemblies_.size() > kMostAssemblies) assemblies_.erase(assemblies_.begin());
      return std::nullopt;
    }
    std::string bytes;
    for (const std::string& piece : parts) bytes += piece;
    assemblies_.erase(assemblies_.begin(), assemblies_.upper_bound(part.tick));

    const Frame& baseline = part.baseline < 0 || timeline_.empty()
                                ? empty_
                                : timeline_.At(static_cast<double>(part.baseline)).frame();
    if (baseline.tick() != part.baseline) return std::nullopt;
    return DecodeSnapshot(baseline, part.tick, bytes, newest());
  }

  Socket& socket_;
  const Frame empty_;
  const std::string server_;
  const Hello hello_;
  std::optional<Welcome> welcome_;
  Note note_;
  absl::Status status_;
  Time now_{};
  std::optional<Time> heard_;
  std::optional<Time> sent_;

  int64_t sequence_ = 0;
  std::deque<Given> unconfirmed_;  // The inputs for ticks that no snapshot has reached.
  std::deque<Difference> reports_;
  Tick acknowledged_ = -1;
  int64_t starvations_ = 0;
  Echoer echoer_;
  std::optional<Time> ping_;
  std::optional<Time> round_trip_;

  std::map<Tick, std::vector<std::string>> assemblies_;
  Timeline timeline_{kSnapshotWindow};
  EntityId avatar_ = 0;
  std::optional<ClientClocks> clocks_;
};

NetClient::NetClient(Socket& socket, const Schema& schema, NetClientOptions options)
    : impl_(std::make_unique<Impl>(socket, schema, std::move(options))) {}
NetClient::~NetClient() = default;

void NetClient::Receive(Time now) { impl_->Receive(now); }
std::optional<Tick> NetClient::TakeCommandFrame() { return impl_->TakeCommandFrame(); }
void NetClient::Add(Tick tick, Input input) { impl_->Add(tick, input); }
void NetClient::Report(Difference misprediction) { impl_->Report(std::move(misprediction)); }
void NetClient::Send(Time now) { impl_->Send(now); }
const absl::Status& NetClient::status() const { return impl_->status_; }
const Timeline& NetClient::timeline() const { return impl_->timeline_; }
const std::string& NetClient::greeting() const { return impl_->welcome_->greeting; }
const std::string& NetClient::note() const { return impl_->note_.text; }
EntityId NetClient::avatar() const { return impl_->avatar_; }
double NetClient::playhead() const { return impl_->clocks_->playhead(); }
double NetClient::command_clock() const { return impl_->clocks_->commands(); }
NetStats NetClient::stats() const { return impl_->stats(); }

}  // namespace reel::engine
