#include "arena/real_time.h"

#include <algorithm>
#include <random>
#include <utility>

#include "core/base/address.h"
#include "core/base/status.h"

namespace arena {
namespace {

using reel::engine::Now;

// A server that listens on every address is reached from its own machine on loopback.
absl::StatusOr<std::string> Reachable(const std::string& listening) {
  REEL_ASSIGN_OR_RETURN(reel::Address address, reel::Address::Parse(listening));
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  return address.ToString();
}

}  // namespace

uint64_t SecureRandom() {
  std::random_device device;
  const uint64_t high = device();
  const uint64_t low = device();
  return (high << 32) | low;
}

absl::StatusOr<Connection> Connection::Open(ClientOptions options) {
  REEL_ASSIGN_OR_RETURN(options.server, reel::engine::ResolveUdp(options.server));
  options.nonce = SecureRandom();
  Connection connection;
  REEL_ASSIGN_OR_RETURN(connection.socket, reel::engine::OpenUdpToward(options.server));
  connection.client = std::make_unique<Client>(options, *connection.socket);
  return connection;
}

absl::StatusOr<Bots> Bots::Connect(ClientOptions options, int count, uint64_t seed) {
  Bots bots;
  for (int number = 0; number < count; ++number) {
    options.name = BotName(number);
    REEL_ASSIGN_OR_RETURN(Connection connection, Connection::Open(options));
    bots.members_.push_back({std::move(connection), Bot(seed * kMaxSeats + number)});
  }
  return bots;
}

void Bots::Update(Time now, const ReplayCallback& on_replay_end) {
  int frames = 0;
  display_.Advance(now);
  while (display_.Take()) ++frames;
  for (Member& member : members_) {
    member.connection.client->Update(now, member.bot);
    if (frames > 0) Present(member, frames, on_replay_end);
  }
}

void Bots::Present(Member& member, int frames, const ReplayCallback& on_replay_end) {
  Client& client = *member.connection.client;
  if (!member.match_over) {
    const std::optional<reel::Event> death = client.Present(member.bot);
    if (death) ++member.deaths;
    member.match_over = absl::IsCancelled(client.net().status());
    if (member.match_over) client.StartPlayOfTheMatch();
  }
  if (!client.in_kill_cam()) return;

  // Once the match is over there is no live world to keep pace with, so bots play at top speed.
  const double speed = member.match_over ? reel::Player::kFastest : 1;
  client.PlayKillCam(frames * kTickSeconds * speed);
  if (client.in_kill_cam()) return;

  const bool completed = client.kill_cam()->status().ok();
  if (completed && !member.match_over) ++member.kill_cams;
  member.saw_play_of_the_match = completed && member.match_over;
  if (on_replay_end) on_replay_end(member, client.kill_cam()->status());
}

absl::Status Bots::status() const {
  absl::Status status;
  for (const Member& member : members_) status.Update(member.connection.client->net().status());
  return status;
}

bool Bots::done() const {
  return std::ranges::all_of(members_, [](const Member& member) {
    const Client& client = *member.connection.client;
    const absl::Status& status = client.net().status();
    const bool replay_to_start = absl::IsCancelled(status) && !member.match_over;
    return !status.ok() && !client.in_kill_cam() && !replay_to_start;
  });
}

absl::StatusOr<std::unique_ptr<HostedMatch>> HostedMatch::Open(
    const std::string& listen, ServerOptions options, int bots,
    std::unique_ptr<reel::ChunkSink> sink) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<reel::engine::Socket> socket,
                        reel::engine::OpenUdp(listen));
  REEL_ASSIGN_OR_RETURN(const std::string address, Reachable(socket->address()));
  REEL_ASSIGN_OR_RETURN(Bots connected, Bots::Connect({.server = address}, bots, SecureRandom()));
  options.seed = SecureRandom();
  return std::unique_ptr<HostedMatch>(
      new HostedMatch(std::move(socket), options, std::move(connected), std::move(sink)));
}

absl::Status HostedMatch::Run(const std::function<bool(Tick)>& over,
                              const std::function<void(const std::string&)>& warn) {
  constexpr Time kBotUpdateInterval = std::chrono::milliseconds(2);
  reel::engine::FrameClock clock;
  bool recording = true;
  while (!over(server_.frame().tick())) {
    const Time now = Now();
    server_.Receive(now);
    clock.Advance(now);
    while (!over(server_.frame().tick()) && clock.Take()) {
      absl::Status status = server_.Step(now);
      status.Update(server_.recorder().status());
      if (recording && !status.ok()) {
        recording = false;
        warn("the game goes on, but recording has failed: " + reel::Message(status));
      }
    }
    bots_.Update(Now());
    Time wait = clock.until_next() - (Now() - now);
    if (!bots_.members().empty()) wait = std::min(wait, kBotUpdateInterval);
    socket_->Wait(std::max(Time(), wait));
  }
  absl::Status status = server_.EndRecording();
  server_.DisconnectClients();
  status.Update(server_.recorder().Flush());
  return reel::At("the match was not stored whole", status);
}

}  // namespace arena
