#include "services/access/token.h"

#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/wall_clock.h"
#include "services/config/config.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct TokenFlags {
  std::string key;
  std::string scope;
  std::string delay = "0s";
  std::string ttl = "1h";
  Grant grant;
};

absl::Status PrintToken(const Context& context, const TokenFlags& flags) {
  constexpr double kMaxTtlSeconds = 100 * 365 * 86'400.0;
  Grant grant = flags.grant;
  const std::optional<Scope> scope = ParseScope(flags.scope);
  if (!scope) return WrongUsage(fmt::format("--scope is {}", kScopeList));
  grant.scope = *scope;
  REEL_ASSIGN_OR_RETURN(grant.delay_seconds, ParseLength("--delay", flags.delay));
  REEL_ASSIGN_OR_RETURN(const double ttl_seconds, ParseLength("--ttl", flags.ttl));
  if (ttl_seconds == 0 || ttl_seconds > kMaxTtlSeconds) {
    return WrongUsage("--ttl must be more than nothing, and at most a century");
  }
  grant.expires_ms = UnixMilliseconds() + static_cast<int64_t>(ttl_seconds * 1000);
  if (const absl::Status valid = Validate(grant); !valid.ok()) return WrongUsage(Message(valid));

  REEL_ASSIGN_OR_RETURN(const Key key, Key::Load(flags.key));
  if (const std::string caveat = key.Warning(); !caveat.empty()) {
    Warn(Printable(flags.key) + ": " + caveat);
  }
  Config config;
  if (!context.service.config.empty()) {
    REEL_ASSIGN_OR_RETURN(config, LoadConfig(context.service.config));
  }
  REEL_ASSIGN_OR_RETURN(const std::string token, Mint(grant, key, config.claims));
  if (context.json) {
    PrintJson({{"token", token}});
  } else {
    fmt::print("{}\n", token);
  }
  return absl::OkStatus();
}

}  // namespace

void AddToken(Command& program, Context& context) {
  const auto flags = std::make_shared<TokenFlags>();
  Command verb = context.AddVerb(program, "token", "Print a token for reeld");
  verb.Add("--auth-key", "FILE", flags->key, "A secret, or a private P-256 or RSA key in PEM")
      .Required();
  verb.Add("--scope", "SCOPE", flags->scope, std::string(kScopeList)).Required();
  verb.Add("--subject", "WHO", flags->grant.subject,
           "Whom it is for, as the audit log is to name them");
  verb.Add("--match", "ID", flags->grant.match, "Only this match; killcam needs one");
  verb.Add("--player", "PLAYER", flags->grant.player,
           "Whose deaths and private tracks it sees; killcam needs one");
  verb.Add("--delay", "LENGTH", flags->delay, "How far behind live a spectator is held");
  verb.Add("--ttl", "LENGTH", flags->ttl, "How long it is good for");
  verb.Examples({"reel token --auth-key reel.key --scope record --ttl 30d",
                 "reel token --auth-key reel.key --scope review --subject reviewer-7",
                 "reel token --auth-key reel.key --scope spectate --match final-3 --delay 30s"});
  verb.Run([&context, flags] { return PrintToken(context, *flags); });
}

}  // namespace reel
