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
    if (hello_.name.size() > kMaxNameLength) {
      status_ = InvalidArgument("a name may have {} bytes, and this has {}", kMaxNameLength,
                                hello_.name.size());
    }
  }

  ~Impl() {
    if (!welcome_) return;
    for (int copy = 0; copy < kGoodbyeCopies; ++copy) {
      socket_.Send(server_, Pack(Goodbye{welcome_->token}));
    }
  }

  void Receive(Time now) {
    if (!last_received_) last_received_ = now;
    // Waiting datagrams are read first, so that a stall of our own is not taken for silence.
    while (status_.ok()) {
      const std::optional<Datagram> datagram = socket_.Receive();
      if (!datagram) break;
      if (datagram->from != server_) continue;
      std::optional<NetMessage> message = Unpack(datagram->bytes);
      if (message) std::visit([&](auto& body) { On(body, now); }, *message);
    }
    if (status_.ok() && now - *last_received_ > kConnectionTimeout) {
      status_ = Unavailable("the game server at {} {}", server_,
                            welcome_ ? "has gone silent" : "does not answer");
    }
    if (clocks_) clocks_->Advance(now);
    now_ = now;
  }

  std::optional<Tick> TakeCommandFrame() {
    if (!clocks_ || !status_.ok()) return std::nullopt;
    return clocks_->TakeCommandFrame();
  }

  void Add(Tick tick, Input input) {
    // If ticks have been skipped, the inputs before them are too late to matter.
    if (!unconfirmed_.empty() && unconfirmed_.back().tick != tick - 1) unconfirmed_.clear();
    unconfirmed_.push_back({tick, input, now_});
    last_sent_.reset();
  }

  void Report(Difference misprediction) {
    misprediction.what.resize(std::min(misprediction.what.size(), kMaxReportedName));
    if (reports_.size() < kSnapshotWindow) reports_.push_back(std::move(misprediction));
  }

  void Send(Time now) {
    if (!status_.ok()) return;
    // Once play begins, every new input is sent at once, so this only keeps a stalled client alive.
    const Time resend_interval = clocks_ ? 2 * kFrame : kFrame;
    if (last_sent_ && now - *last_sent_ < resend_interval) return;
    last_sent_ = now;
    if (welcome_) {
      SendInputs(now);
    } else {
      socket_.Send(server_, Pack(hello_));
    }
  }

  NetStats stats() const {
    return {.ping = *ping_,
            .round_trip = round_trip_.value_or(*ping_),
            .frame = clocks_->frame(),
            .buffer = clocks_->buffer(),
            .delay = clocks_->delay(),
            .starvations = starvations_};
  }

 private:
  friend class NetClient;

  static constexpr size_t kMaxPartialSnapshots = 8;

  struct PendingInput {
    Tick tick;
    Input input;
    Time added;
  };

  Tick newest() const { return timeline_.empty() ? -1 : timeline_.last_tick(); }

  void SendInputs(Time now) {
    Inputs message{.token = welcome_->token,
                   .sequence = sequence_,
                   .sent_us = now.count(),
                   .echo = ping_meter_.MakeEcho(now),
                   .acknowledged = newest()};
    ++sequence_;
    for (const PendingInput& pending : unconfirmed_) {
      if (pending.tick <= acknowledged_) continue;
      if (message.inputs.empty()) message.first = pending.tick;
      message.inputs.push_back(pending.input);
    }
    std::copy_n(reports_.begin(), std::min(reports_.size(), kMaxReports),
                std::back_inserter(message.reports));
    socket_.Send(server_, Pack(std::move(message)));
  }

  void On(Welcome& welcome, Time now) {
    if (welcome_ || welcome.nonce != hello_.nonce) return;
    welcome_ = std::move(welcome);
    last_received_ = now;
    last_sent_.reset();
  }

  void On(Goodbye& goodbye, Time /*now*/) {
    if (goodbye.token != (welcome_ ? welcome_->token : hello_.nonce)) return;
    const std::string reason = Printable(goodbye.reason);
    if (goodbye.dismissed != 0) {
      status_ = absl::AbortedError(reason);
    } else if (clocks_) {
      status_ = absl::CancelledError(reason);
    } else {
      status_ = FailedPrecondition("the game server at {} turned us away: {}", server_, reason);
    }
  }

  void On(SnapshotPart& part, Time now) {
    if (!welcome_ || part.token != welcome_->token || part.tick <= newest()) return;
    last_received_ = now;
    ping_meter_.OnReceived(part.sent_us, now);
    acknowledged_ = std::max(acknowledged_, part.acknowledged);
    while (!reports_.empty() && reports_.front().tick <= part.reported) reports_.pop_front();
    if (const std::optional<Time> ping = PingMeter::Ping(part.echo, now)) Smooth(ping_, *ping);
    if (!ping_) return;  // The clocks cannot start without it.
    std::optional<Frame> frame = Assemble(part);
    if (!frame) return;

    timeline_.Push(*std::move(frame));
    avatar_ = static_cast<EntityId>(part.avatar);
    if (!clocks_) clocks_.emplace(part.tick, *ping_, now);
    clocks_->OnSnapshot(part.tick, *ping_, part.starvations - starvations_, now);
    starvations_ = part.starvations;
    ConfirmInputs(part.tick, now);
  }

  void On(Note& note, Time /*now*/) {
    if (!welcome_ || note.token != welcome_->token) return;
    socket_.Send(server_, Pack(Note{note.token, note.serial}));
    if (note.serial > note_.serial) note_ = std::move(note);
  }

  void On(const auto& /*for_a_server*/, Time /*now*/) {}

  // Forgets the inputs that a snapshot of this tick has reached, and measures the round trip.
  void ConfirmInputs(Tick tick, Time now) {
    while (!unconfirmed_.empty() && unconfirmed_.front().tick <= tick) {
      const PendingInput& oldest = unconfirmed_.front();
      if (oldest.tick == tick) Smooth(round_trip_, now - oldest.added);
      unconfirmed_.pop_front();
    }
  }

  // Stores a part of a snapshot. Returns the frame once all its parts have come.
  std::optional<Frame> Assemble(SnapshotPart& part) {
    std::vector<std::string>& parts = partial_snapshots_[part.tick];
    parts.resize(part.parts);
    parts[part.part] = std::move(part.bytes);
    if (std::ranges::any_of(parts, &std::string::empty)) {
      if (partial_snapshots_.size() > kMaxPartialSnapshots) {
        partial_snapshots_.erase(partial_snapshots_.begin());
      }
      return std::nullopt;
    }
    std::string bytes;
    for (const std::string& piece : parts) bytes += piece;
    partial_snapshots_.erase(partial_snapshots_.begin(), partial_snapshots_.upper_bound(part.tick));

    const bool has_baseline = part.baseline >= 0 && !timeline_.empty();
    const Frame& baseline =
        has_baseline ? timeline_.At(static_cast<double>(part.baseline)).frame() : empty_;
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
  std::optional<Time> last_received_;
  std::optional<Time> last_sent_;

  int64_t sequence_ = 0;
  std::deque<PendingInput> unconfirmed_;  // The inputs for ticks that no snapshot has reached.
  std::deque<Difference> reports_;
  Tick acknowledged_ = -1;
  int64_t starvations_ = 0;
  PingMeter ping_meter_;
  std::optional<Time> ping_;
  std::optional<Time> round_trip_;

  std::map<Tick, std::vector<std::string>> partial_snapshots_;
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
