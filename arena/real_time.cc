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

uint64_t Unguessable() {
  std::random_device device;
  return uint64_t{device()} << 32 | device();
}

absl::StatusOr<Connection> Connection::Open(ClientOptions options) {
  REEL_ASSIGN_OR_RETURN(options.server, reel::engine::ResolveUdp(options.server));
  options.nonce = Unguessable();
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
    bots.members_.push_back({std::move(connection), Bot(seed * kMostSeats + number)});
  }
  return bots;
}

void Bots::Update(Time now,
                  const std::function<void(const Member&, const absl::Status&)>& on_kill_cam) {
  int frames = 0;
  for (display_.Advance(now); display_.Take();) ++frames;
  for (Member& member : members_) {
    Client& client = *member.connection.client;
    client.Update(now, member.bot);
    if (frames == 0) continue;
    if (!member.over && client.Present(member.bot)) ++member.deaths;
    if (absl::IsCancelled(client.net().status()) && !std::exchange(member.over, true))
      client.StartPlayOfTheMatch();
    if (!client.in_kill_cam()) continue;
    // No live world is waiting for them at the end, so they hurry.
    client.PlayKillCam(frames * kTickSeconds * (member.over ? reel::Player::kFastest : 1));
    if (client.in_kill_cam()) continue;
    const bool whole = client.kill_cam()->status().ok();
    member.kill_cams += whole && !member.over ? 1 : 0;
    member.saw_play_of_the_match = whole && member.over;
    if (on_kill_cam) on_kill_cam(member, client.kill_cam()->status());
  }
}

absl::Status Bots::status() const {
  absl::Status status;
  for (const Member& member : members_) status.Update(member.connection.client->net().status());
  return status;
}

bool Bots::done() const {
  return std::ranges::all_of(members_, [](const Member& member) {
    const Client& client = *member.connection.client;
    return !client.net().status().ok() && !client.in_kill_cam() &&
           (member.over || !absl::IsCancelled(client.net().status()));
  });
}

absl::StatusOr<std::unique_ptr<HostedMatch>> HostedMatch::Open(
    const std::string& listen, ServerOptions options, int bots,
    std::unique_ptr<reel::ChunkSink> sink) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<reel::engine::Socket> socket,
                        reel::engine::OpenUdp(listen));
  REEL_ASSIGN_OR_RETURN(const std::string address, Reachable(socket->address()));
  REEL_ASSIGN_OR_RETURN(Bots connected, Bots::Connect({.server = address}, bots, Unguessable()));
  options.seed = Unguessable();
  return std::unique_ptr<HostedMatch>(
      new HostedMatch(std::move(socket), options, std::move(connected), std::move(sink)));
}

absl::Status HostedMatch::Run(const std::function<bool(Tick)>& over,
                              const std::function<void(const std::string&)>& warn) {
  constexpr Time kBotsNap = std::chrono::milliseconds(2);
  reel::engine::FrameClock clock;
  bool recording = true;
  while (!over(server_.frame().tick())) {
    const Time now = Now();
    server_.Receive(now);
    for (clock.Advance(now); !over(server_.frame().tick()) && clock.Take();) {
      absl::Status status = server_.Step(now);
      status.Update(server_.recorder().status());
      if (!status.ok() && std::exchange(recording, false))
        warn("the game goes on, but recording has failed: " + reel::Message(status));
    }
    bots_.Update(Now());
    const Time wait = clock.until_next() - (Now() - now);
    socket_->Wait(std::max(Time(), bots_.members().empty() ? wait : std::min(wait, kBotsNap)));
  }
  absl::Status status = server_.EndRecording();
  server_.LetClientsGo();
  status.Update(server_.recorder().Flush());
  return reel::At("the match was not stored whole", status);
}

}  // namespace arena
