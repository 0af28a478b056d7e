#include "integrations/quake3/module/server.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "fmt/format.h"

#include "integrations/quake3/game/text.h"
#include "integrations/quake3/module/threads.h"

namespace reel::quake3 {
namespace {

// What a game module and its client agree on. Other games give the same numbers other meanings.
constexpr std::string_view kOpenArenaVersion = "baseoa-1";

constexpr const char* kWaitingForAPlayer = "waiting for a player";

constexpr int kRetryMilliseconds = 1000;
constexpr int kKillCamDelayMilliseconds = 750;  // The victim first sees that they have died.
constexpr int kPlayDelayMilliseconds = 1000;    // And everyone sees who has won.
constexpr size_t kMaxPrintedOnce = 20;

}  // namespace

void Server::RunInBackground(auto task) {
  std::erase_if(tasks_, [](const std::future<void>& running) {
    return running.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  try {
    tasks_.push_back(std::async(std::launch::async, [task = std::move(task)]() mutable {
      MakeThisThreadWaitItsTurn();
      task();
    }));
  } catch (const std::system_error& error) {
    // The task has been destroyed, and with it any recording that it was to end.
    PrintOnce(fmt::format("cannot start a thread: {}", error.what()));
  }
}

void Server::BeforeInit(bool is_restart) {
  viewers_.emplace(engine_, game_);
  events_.Discard();  // An obituary that is still unread lay in the game that has been unloaded.
  if (is_restart) return;
  game_ = {};
  has_given_up_ = false;
  why_idle_ = kWaitingForAPlayer;
  level_.reset();
  printed_.clear();
  next_try_time_ = 0;
  Settings::Register(engine_);
}

void Server::AfterInit(bool is_restart) {
  game_.max_clients = std::clamp(std::atoi(engine_.Cvar("sv_maxclients").c_str()), 1, kMaxClients);
  game_.doors_changed = true;
  if (is_restart) {
    if (!recording_) return;
    recording_->ForgetPlays();
    ++restart_count_;
    events_.StartSegment(fmt::format("restart {}", restart_count_));
    return;
  }

  const std::string& version = game_.texts[config::kGameVersion];
  if (version != kOpenArenaVersion) {
    GiveUp(fmt::format("cannot wrap this mod, whose game is \"{}\" and not OpenArena's \"{}\"",
                       PlainName(version), kOpenArenaVersion));
  } else if (ReadSettings()) {
    LoadLevel();  // Now, while no one is playing.
  }
}

void Server::AfterFrame(int32_t time) {
  game_.time = time;
  if (!recording_) StartMatchIfDue(time);
  if (!recording_) {
    events_.Discard();
    return;
  }
  // A restart runs its first frame at the time of the last one.
  if (time <= recording_->last_time()) return;

  if (!is_over_ && IsAtIntermission()) {
    is_over_ = true;
    ShowPlayOfTheMatch(time);
  }
  RecordFrame(time);
  for (const std::string& error : viewers_->Advance(time, void_point_)) {
    PrintOnce("a replay could not be shown: " + error);
  }
}

// A restart after the intermission starts a new match. Any other starts a new segment.
void Server::BeforeShutdown(bool is_restart) {
  if (viewers_) viewers_->StopAll();
  if (!recording_) return;
  // A player can be killed between frames.
  const std::vector<GameEvent> last_events = events_.Take();
  if (!last_events.empty()) recording_->RecordFrame(recording_->last_time() + 1, last_events);
  if (!is_restart || is_over_) EndMatch();
}

void Server::OnNewClient(int client, bool is_bot) {
  if (recording_) events_.ReadObituaries();
  ids_.Admit(client, is_bot);
  game_.changed_texts.set(config::kPlayers + client);  // A new id is recorded along with it.
  OnLeave(client);
}

void Server::OnLeave(int client) { viewers_->OnLeave(client); }

void Server::OnInput(int client) { viewers_->OnInput(client); }

void Server::OnServerCommand(std::string_view command) {
  const std::string_view verb = command.substr(0, command.find(' '));
  const auto* const status = std::ranges::find(kStatusCommands, verb);
  if (status == kStatusCommands.end() || verb == command) return;
  game_.SetText(config::kCount + static_cast<int>(status - kStatusCommands.begin()),
                command.substr(verb.size() + 1));
}

void Server::PrintStatus() {
  engine_.Print(recording_ ? recording_->Describe() : why_idle_);
  for (int client = 0; client < game_.max_clients; ++client) {
    if (!viewers_->IsWatching(client)) continue;
    engine_.Print(PlainName(InfoValue(game_.PlayerInfo(client), "n")) + " is watching a replay");
  }
}

void Server::GiveUp(const std::string& reason) {
  has_given_up_ = true;
  Idle(reason + ". The game goes on without Reel");
  viewers_->RestoreGame();
  viewers_->StopAll();
  if (recording_) EndMatch();
}

void Server::Idle(const std::string& reason) {
  if (reason != why_idle_) engine_.Print(reason);
  why_idle_ = reason;
}

// Gives nothing if there is to be no recording.
std::optional<Settings> Server::ReadSettings() {
  try {
    return Settings::Read(engine_);
  } catch (const std::runtime_error& error) {
    Idle(fmt::format("not recording: {}", error.what()));
    return std::nullopt;
  }
}

void Server::LoadLevel() {
  level_ = std::make_shared<Level>(engine_.ReadFile("maps/" + engine_.Cvar("mapname") + ".bsp"));
  void_point_ = level_->FindVoid();
}

// An empty server records nothing. A setting that is wrong can be put right at the console.
void Server::StartMatchIfDue(int32_t time) {
  if (has_given_up_ || time < next_try_time_) return;
  const auto players = std::span(game_.texts).subspan(config::kPlayers, kMaxClients);
  if (std::ranges::all_of(players, &std::string::empty)) return;
  next_try_time_ = time + kRetryMilliseconds;
  const std::optional<Settings> settings = ReadSettings();
  if (!settings) return;
  if (!level_) LoadLevel();
  try {
    recording_ = std::make_unique<Recording>(*settings, engine_, game_, ids_, level_);
  } catch (const std::runtime_error& error) {
    Idle(fmt::format("not recording: {}", error.what()));
    return;
  }
  why_idle_ = kWaitingForAPlayer;
  restart_count_ = 0;
  is_over_ = false;
  events_.StartSegment(game_.IsInWarmup() ? "warmup" : "start");
  engine_.Print("recording " + recording_->id());
}

void Server::EndMatch() {
  recording_->End();
  RunInBackground([ended = std::move(recording_)]() mutable { ended.reset(); });
  next_try_time_ = 0;
}

void Server::RecordFrame(int32_t time) {
  // The engine sets this one itself, so it is looked at once a second.
  if (game_.texts[config::kServerInfo].empty() || time / 1000 != recording_->last_time() / 1000) {
    game_.SetText(config::kServerInfo, engine_.ConfigString(config::kServerInfo));
  }
  const std::vector<GameEvent> events = events_.Take();
  if (const std::optional<std::string> problem = recording_->RecordFrame(time, events)) {
    PrintOnce(*problem);
  }
  for (const GameEvent& event : events) {
    if (event.victim) ShowKillCam(event, time);
  }
}

void Server::ShowKillCam(const GameEvent& kill, int32_t time) {
  const int victim = *kill.victim;
  const bool is_still_here = game_.IsConnected(victim) && ids_.Of(victim) == kill.target;
  if (!recording_->settings().kill_cams || !is_still_here || ids_.IsBot(victim) || is_over_) return;
  viewers_->Show(victim,
                 StartReplay({.subject = kill.actor, .reader = kill.target, .death_time = time},
                             time + kKillCamDelayMilliseconds, "Kill cam"));
}

void Server::ShowPlayOfTheMatch(int32_t time) {
  viewers_->StopAll();
  const std::optional<Play> play = recording_->SharePlayOfTheMatch();
  if (!play || !recording_->settings().play_of_the_match) return;
  std::shared_ptr<Replay> replay;
  for (int client = 0; client < game_.max_clients; ++client) {
    if (game_.StateOf(client) == nullptr || ids_.IsBot(client)) continue;
    if (!replay) {
      replay = StartReplay({.subject = play->player, .reader = play->player},
                           time + kPlayDelayMilliseconds,
                           "Play of the match\n" + PlainName(play->title));
    }
    viewers_->Show(client, replay);
  }
}

std::shared_ptr<Replay> Server::StartReplay(DownloadRequest request, int32_t start_time,
                                            std::string caption) {
  request.settings = recording_->settings();
  request.level = level_;
  request.match = recording_->id();
  auto download = std::make_shared<Download>();
  RunInBackground([download, request = std::move(request)] { download->Run(request); });
  return viewers_->NewReplay(download, start_time, std::move(caption));
}

bool Server::IsAtIntermission() const {
  for (int client = 0; client < game_.max_clients; ++client) {
    const PlayerState* state = game_.StateOf(client);
    if (state != nullptr && state->move_type == move_type::kIntermission) return true;
  }
  return false;
}

void Server::PrintOnce(const std::string& line) {
  if (printed_.size() < kMaxPrintedOnce && printed_.insert(line).second) engine_.Print(line);
}

}  // namespace reel::quake3
