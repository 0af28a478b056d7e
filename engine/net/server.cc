#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "engine/net/input_buffer.h"
#include "engine/net/messages.h"
#include "engine/net/snapshot.h"
#include "engine/net_server.h"

namespace reel::engine {

double GrantRewind(double claimed, Time ping) {
  const double compensated = FramesIn(std::min(ping, kMaxCompensatedPing));
  const double uncompensated = FramesIn(ping) - compensated;
  return std::clamp(claimed - uncompensated, 1.0, compensated + 2 * kMaxMargin + 1);
}

class NetServer::Impl {
 public:
  Impl(Socket& socket, Host& host, const Schema& schema, const NetServerOptions& options)
      : socket_(socket),
        host_(host),
        empty_(schema),
        protocol_(ProtocolOf(schema, options.version)),
        greeting_(options.greeting.substr(0, kMaxGreetingLength)),
        random_(options.seed) {}

  void Receive(Time now) {
    for (int count = 0; count < kMaxDatagramsPerReceive; ++count) {
      const std::optional<Datagram> datagram = socket_.Receive();
      if (!datagram) break;
      if (const std::optional<NetMessage> message = Unpack(datagram->bytes)) {
        std::visit([&](const auto& body) { On(body, datagram->from, now); }, *message);
      }
    }
    DropIf([&](const Peer& peer) { return now - peer.last_received > kConnectionTimeout; });
  }

  std::vector<PlayerInput> TakeInputs(Tick tick) {
    tick_ = tick;
    std::vector<PlayerInput> inputs;
    inputs.reserve(peers_.size());
    for (Peer& peer : peers_) {
      const Input input = peer.inputs.Take(tick);
      inputs.push_back({peer.avatar, input, peer.ping.value_or(Time()), std::move(peer.reports)});
      peer.reports.clear();
    }
    return inputs;
  }

  void Send(const Frame& frame, Time now) {
    if (history_.empty() || frame.tick() > history_.last_tick()) history_.Push(frame);
    std::map<Tick, std::string> snapshots;  // By baseline, which players with like pings share.
    for (const Peer& peer : peers_) {
      if (!peer.note.text.empty()) socket_.Send(peer.address, Pack(peer.note));
      if (peer.acknowledged == frame.tick()) continue;
      const Tick baseline = peer.acknowledged >= history_.first_tick() ? peer.acknowledged : -1;
      std::string& bytes = snapshots[baseline];
      if (bytes.empty() || baseline < 0) {
        // A client that has just joined is sent no earlier events.
        const bool just_joined = peer.acknowledged < 0;
        const auto since = static_cast<double>(just_joined ? frame.tick() : peer.acknowledged);
        bytes = EncodeSnapshot(baseline < 0 ? empty_ : history_.At(since).frame(), frame,
                               history_.Events(since, static_cast<double>(frame.tick())));
      }
      SendParts(peer, frame.tick(), baseline, bytes, now);
    }
  }

  absl::Status SendNote(EntityId avatar, std::string note) {
    if (note.size() > kMaxNoteLength) {
      return InvalidArgument("a note may have {} bytes, and this has {}", kMaxNoteLength,
                             note.size());
    }
    const auto peer = std::ranges::find(peers_, avatar, &Peer::avatar);
    if (peer == peers_.end()) return NotFound("no client controls entity {}", avatar);
    peer->note = {peer->token, peer->note.serial + 1, std::move(note)};
    return absl::OkStatus();
  }

  void Dismiss(EntityId avatar, std::string_view reason) {
    const auto chosen = [&](const Peer& peer) { return peer.avatar == avatar; };
    const auto peer = std::ranges::find_if(peers_, chosen);
    if (peer != peers_.end()) {
      SayGoodbye(*peer, {.token = peer->token, .reason = std::string(reason), .dismissed = 1});
    }
    DropIf(chosen);
  }

  void Close(std::string_view reason) {
    for (const Peer& peer : peers_) SayGoodbye(peer, {peer.token, std::string(reason)});
    peers_.clear();
  }

  const Timeline& history() const { return history_; }

  std::vector<PeerStats> peers() const {
    std::vector<PeerStats> stats;
    stats.reserve(peers_.size());
    for (const Peer& peer : peers_) {
      stats.push_back({peer.avatar, std::max<Tick>(0, peer.inputs.newest() - tick_),
                       peer.inputs.starvations()});
    }
    return stats;
  }

 private:
  // The limit for one call of Receive, so that a flood cannot stop the ticks.
  static constexpr int kMaxDatagramsPerReceive = 512;
  static constexpr size_t kMaxInvitations = 256;

  // A Hello that has been answered. It holds no seat, since its sender may be forged.
  struct Invitation {
    std::string address;
    Hello hello;
    uint64_t token = 0;
  };

  struct Peer {
    std::string address;
    uint64_t token = 0;
    EntityId avatar = 0;
    Time last_received{};
    int64_t sequence = -1;
    Tick acknowledged = -1;
    std::optional<Time> ping;
    PingMeter ping_meter;
    InputBuffer inputs;
    Note note;  // It has no text once it has arrived.
    Tick reported = -1;
    std::vector<Difference> reports;
  };

  template <class List>
  static auto Find(List& list, const std::string& address, uint64_t token) {
    return std::ranges::find_if(
        list, [&](const auto& one) { return one.token == token && one.address == address; });
  }

  void On(const Hello& hello, const std::string& from, Time /*now*/) {
    if (hello.protocol != protocol_) {
      socket_.Send(from, Pack(Goodbye{hello.nonce, "it runs another version of the game"}));
      return;
    }
    if (hello.name.size() > kMaxNameLength) return;
    auto invitation = std::ranges::find_if(invitations_, [&](const Invitation& one) {
      return one.hello.nonce == hello.nonce && one.address == from;
    });
    if (invitation == invitations_.end()) {
      if (invitations_.size() == kMaxInvitations) invitations_.pop_front();
      invitation = invitations_.insert(invitations_.end(), {from, hello, random_()});
    }
    socket_.Send(from, Pack(Welcome{hello.nonce, invitation->token, greeting_}));
  }

  void On(const Inputs& message, const std::string& from, Time now) {
    if (!IsValid(message)) return;
    const auto known = Find(peers_, from, message.token);
    Peer* peer = known != peers_.end() ? &*known : Admit(from, message.token);
    if (peer == nullptr || message.sequence <= peer->sequence) return;
    peer->sequence = message.sequence;
    peer->last_received = now;
    peer->acknowledged = std::max(peer->acknowledged, message.acknowledged);
    peer->ping_meter.OnReceived(message.sent_us, now);
    if (const std::optional<Time> ping = PingMeter::Ping(message.echo, now)) {
      Smooth(peer->ping, *ping);
    }
    peer->inputs.Add(message.first, message.inputs, tick_);
    AcceptReports(*peer, message.reports);
  }

  void On(const Goodbye& goodbye, const std::string& from, Time /*now*/) {
    DropIf([&](const Peer& peer) { return peer.token == goodbye.token && peer.address == from; });
  }

  void On(const Note& receipt, const std::string& from, Time /*now*/) {
    const auto peer = Find(peers_, from, receipt.token);
    if (peer != peers_.end() && peer->note.serial == receipt.serial) peer->note.text.clear();
  }

  void On(const auto& /*for_a_client*/, const std::string& /*from*/, Time /*now*/) {}

  bool IsValid(const Inputs& message) const {
    return message.acknowledged <= tick_ &&
           InputBuffer::Fits(message.first, message.inputs.size(), tick_) &&
           std::ranges::all_of(message.inputs, [&](Input input) { return host_.Valid(input); });
  }

  // Keeps at most one misprediction for a tick, and only for ticks that the client has been sent.
  static void AcceptReports(Peer& peer, const std::vector<Difference>& reports) {
    for (const Difference& report : reports) {
      if (report.tick > peer.acknowledged || peer.reports.size() == kMaxReports) break;
      if (report.tick <= peer.reported) continue;
      peer.reported = report.tick;
      peer.reports.push_back(report);
      peer.reports.back().what = Printable(report.what.substr(0, kMaxReportedName));
    }
  }

  // Turns an invitation into a peer. Returns null if there is none, or if the host refuses.
  Peer* Admit(const std::string& address, uint64_t token) {
    const auto invitation = Find(invitations_, address, token);
    if (invitation == invitations_.end()) return nullptr;
    const absl::StatusOr<EntityId> avatar = host_.Join(invitation->hello.name);
    if (!avatar.ok()) {
      socket_.Send(address, Pack(Goodbye{token, Message(avatar.status())}));
      return nullptr;
    }
    invitations_.erase(invitation);
    return &peers_.emplace_back(Peer{address, token, *avatar});
  }

  void SayGoodbye(const Peer& peer, const Goodbye& goodbye) {
    for (int copy = 0; copy < kGoodbyeCopies; ++copy) socket_.Send(peer.address, Pack(goodbye));
  }

  void DropIf(const auto& gone) {
    std::erase_if(peers_, [&](const Peer& peer) {
      if (!gone(peer)) return false;
      host_.Leave(peer.avatar);
      return true;
    });
  }

  void SendParts(const Peer& peer, Tick tick, Tick baseline, std::string_view bytes, Time now) {
    SnapshotPart part{
        .token = peer.token,
        .sent_us = now.count(),
        .echo = peer.ping_meter.MakeEcho(now),
        .acknowledged = peer.inputs.newest(),
        .starvations = peer.inputs.starvations(),
        .avatar = static_cast<int64_t>(peer.avatar),
        .reported = peer.reported,
        .tick = tick,
        .baseline = baseline,
        .parts = static_cast<int64_t>((bytes.size() + kMaxPartBytes - 1) / kMaxPartBytes)};
    for (; part.part < part.parts; ++part.part) {
      part.bytes = bytes.substr(part.part * kMaxPartBytes, kMaxPartBytes);
      socket_.Send(peer.address, Pack(part));
    }
  }

  Socket& socket_;
  Host& host_;
  const Frame empty_;
  const uint64_t protocol_;
  const std::string greeting_;
  std::mt19937_64 random_;
  Tick tick_ = -1;  // The last whose inputs were taken.
  Timeline history_{kSnapshotWindow};
  std::deque<Invitation> invitations_;
  std::vector<Peer> peers_;
};

NetServer::NetServer(Socket& socket, Host& host, const Schema& schema,
                     const NetServerOptions& options)
    : impl_(std::make_unique<Impl>(socket, host, schema, options)) {}
NetServer::~NetServer() = default;

void NetServer::Receive(Time now) { impl_->Receive(now); }
std::vector<PlayerInput> NetServer::TakeInputs(Tick tick) { return impl_->TakeInputs(tick); }
void NetServer::Send(const Frame& frame, Time now) { impl_->Send(frame, now); }
absl::Status NetServer::SendNote(EntityId avatar, std::string note) {
  return impl_->SendNote(avatar, std::move(note));
}
void NetServer::Dismiss(EntityId avatar, std::string_view reason) {
  impl_->Dismiss(avatar, reason);
}
void NetServer::Close(std::string_view reason) { impl_->Close(reason); }
const Timeline& NetServer::history() const { return impl_->history(); }
std::vector<NetServer::PeerStats> NetServer::peers() const { return impl_->peers(); }

}  // namespace reel::engine
