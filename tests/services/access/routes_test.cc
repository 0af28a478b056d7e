// Every route, with every kind of token.
#include "core/remote/routes.h"

#include <map>
#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/text_format.h"

#include "core/model/levels.h"
#include "reel/v1/service.pb.h"
#include "services/access/token.h"
#include "services/node/node.h"
#include "services/routes/router.h"
#include "tests/support/checks.h"
#include "tests/support/levels.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"

namespace reel::test {
namespace {

using enum Scope;

struct RouteRow {
  std::string request;      // In protobuf's text format.
  std::set<Scope> allowed;  // Beside admin.
};

const std::map<std::string_view, RouteRow>& RouteTable() {
  static const std::map<std::string_view, RouteRow> table = {
      {routes::kRecord, {"records { match: 'duel' writer: 1 heartbeat {} }", {kRecord}}},
      {routes::kMintPlayerToken, {"match: 'duel' player: 'bo'", {kRecord}}},
      {routes::kRead, {"match: 'duel'", {kSpectate, kReview}}},
      {routes::kKillCam, {"match: 'duel' victim: 'bo'", {kKillCam, kSpectate, kReview}}},
      {routes::kSpectate, {"match: 'duel'", {kSpectate, kReview}}},
      {routes::kReadClip, {"match: 'duel' name: 'best'", {kKillCam, kSpectate, kReview}}},
      {routes::kGetMatch, {"match: 'duel'", {kSpectate, kReview}}},
      {routes::kListMatches, {"", {kSpectate, kReview}}},
      {routes::kListEvents, {"match: 'duel'", {kSpectate, kReview}}},
      {routes::kListRoster, {"match: 'duel'", {kSpectate, kReview}}},
      {routes::kListHighlights, {"match: 'duel'", {kSpectate, kReview}}},
      {routes::kListClips, {"match: 'duel'", {kKillCam, kSpectate, kReview}}},
      {routes::kListChanges, {"", {kReview}}},
      {routes::kAddLevel,
       {"id { map: 'dock' } packed_file: '" + absl::CEscape(Must(PackLevel(FloorAt(0)))) + "'",
        {kRecord}}},
      {routes::kReadLevel, {"match: 'duel'", {kKillCam, kSpectate, kReview}}},
      {routes::kListLevels, {"", {kReview}}},
      {routes::kRemoveLevel, {"map: 'spare'"}},
      {routes::kPin, {"match: 'duel'"}},
      {routes::kUnpin, {"match: 'duel'"}},
      {routes::kPublish, {"match: 'duel'"}},
      {routes::kDelete, {"match: 'spare' force: true"}},
      {routes::kSetTags, {"match: 'duel' set { key: 'queue' value: 'ranked' }"}},
      {routes::kShare, {"match: 'duel' clip: '" + absl::CEscape(duel.File({0, 9})) + "'"}},
      {routes::kUnshare, {"link: 'LINK'"}},
      {routes::kReplace, {"match: 'duel' draft: 5 begin: true"}},
      {routes::kRecordErasure, {"id: 1 player_sha256: '" + std::string(64, 'a') + "'"}},
      {routes::kBackup, {""}},
  };
  return table;
}

std::map<std::string, const google::protobuf::MethodDescriptor*> DeclaredRoutes() {
  std::map<std::string, const google::protobuf::MethodDescriptor*> methods;
  const google::protobuf::FileDescriptor& file = *v1::PlayerToken::descriptor()->file();
  for (int i = 0; i < file.service_count(); ++i) {
    for (int j = 0; j < file.service(i)->method_count(); ++j) {
      const auto* method = file.service(i)->method(j);
      methods["/" + file.service(i)->full_name() + "/" + method->name()] = method;
    }
  }
  return methods;
}

class EveryRoute : public testing::Test {
 protected:
  // An abandoned match ends every stream, and can still be written to.
  EveryRoute() {
    Recorder recorder(duel.Header(), service.client().NewSink(), {.writer = 1});
    duel.Play(recorder, {0, 99}, {Duel::Kill(50)});
    Must(recorder.Share({"best", {10, 20}, {"all"}}));
    duel.Play(recorder, {100, 100});
    Must(recorder.Flush());
    Must(service.client().AddLevel({"yard", "", FloorAt(0)}));
  }

  // What the caller learns: a status, or a refusal within a Record stream.
  RawReply Call(std::string_view route, const std::string& token) {
    if (route == routes::kDelete) {
      Recorder spare({.id = "spare", .tick_rate = 1, .origin = "a file"},
                     service.client().NewSink(), {.writer = 1});
      spare.End();
      Must(spare.Flush());
    }
    if (route == routes::kRemoveLevel) Must(service.client().AddLevel({"spare", "", FloorAt(0)}));
    EXPECT_TRUE(Eventually([&] {
      if (Must(service.client().Info("duel")).state != MatchState::kLive) return true;
      service.Pass(std::chrono::seconds(10));
      return false;
    }));
    std::string text = RouteTable().at(route).request;
    if (route == routes::kUnshare) {
      const Link link = Must(service.client().Share({"duel", duel.File({0, 9})}));
      absl::StrReplaceAll({{"LINK", link.id}}, &text);
    }
    const std::unique_ptr<google::protobuf::Message> request(
        google::protobuf::MessageFactory::generated_factory()
            ->GetPrototype(DeclaredRoutes().at(std::string(route))->input_type())
            ->New());
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, request.get()));
    RawReply reply = CallRaw(service.address(), route, request->SerializeAsString(), token);
    v1::RecordResponse response;
    if (route == routes::kRecord && !reply.messages.empty() &&
        response.ParseFromString(reply.messages[0]) && response.refusals_size() > 0) {
      return {{static_cast<absl::StatusCode>(response.refusals(0).code()), "refused"}};
    }
    return reply;
  }

  static std::string Forge(const std::string& header, const std::string& claims, const Key& key) {
    const std::string text = ToBase64Url(header) + "." + ToBase64Url(claims);
    return text + "." + Must(key.Sign(text));
  }

  TestService service{TestService::kWithTokens};
};

TEST(RouteTable, HasARowForEachRouteThatIsDeclaredOrServed) {
  std::set<std::string> rows;
  std::set<std::string> declared;
  std::set<std::string> served = {std::string(routes::kRecord)};
  for (const auto& [name, row] : RouteTable()) rows.emplace(name);
  for (const auto& [name, method] : DeclaredRoutes()) declared.insert(name);
  for (const Route& route : Routes()) served.emplace(route.name);
  EXPECT_EQ(rows, declared);
  EXPECT_EQ(rows, served);
}

TEST_F(EveryRoute, AllowsJustTheScopesThatItShould) {
  for (const auto& [route, row] : RouteTable()) {
    for (const Scope scope : {kRecord, kKillCam, kSpectate, kReview, kAdmin}) {
      SCOPED_TRACE(std::string(route) + " as " + std::string(ScopeName(scope)));
      std::string match = route == routes::kDelete ? "spare" : "duel";
      const bool allowed = scope == kAdmin || row.allowed.contains(scope);
      const bool is_of_every_match =
          std::set{routes::kAddLevel,   routes::kBackup,        routes::kListChanges,
                   routes::kListLevels, routes::kRecordErasure, routes::kRemoveLevel}
              .contains(route);
      if (is_of_every_match && scope != kKillCam) match = "";
      const RawReply reply = Call(route, service.Token({scope, match, "bo"}));
      EXPECT_EQ(reply.status.code(),
                allowed ? absl::StatusCode::kOk : absl::StatusCode::kPermissionDenied)
          << reply.status;
      EXPECT_EQ(reply.messages.empty(), !allowed);
    }
  }
}

TEST_F(EveryRoute, TellsATokenForAnotherMatchNothing) {
  for (const auto& [route, row] : RouteTable()) {
    for (const Scope scope : {kRecord, kKillCam, kSpectate, kReview, kAdmin}) {
      SCOPED_TRACE(std::string(route) + " as " + std::string(ScopeName(scope)));
      const RawReply reply = Call(route, service.Token({scope, "other", "bo"}));
      EXPECT_THAT(reply.messages, testing::Each(IsEmpty()));
      const bool is_hidden_link = route == routes::kUnshare && absl::IsNotFound(reply.status);
      EXPECT_TRUE(absl::IsPermissionDenied(reply.status) || is_hidden_link ||
                  route == routes::kListMatches);
    }
  }
}

TEST_F(EveryRoute, RefusesEveryTokenThatIsNotSound) {
  const TempDir dir;
  ASSERT_EQ(Execute({"/usr/bin/env", "openssl", "ecparam", "-name", "prime256v1", "-genkey",
                     "-noout", "-out", dir / "private"})
                .code,
            0);
  const std::string public_pem =
      Execute({"/usr/bin/env", "openssl", "pkey", "-in", dir / "private", "-pubout"}).out;
  const Key studio = Must(Key::Load(dir / "private"));
  const Key& secret = TestService::key();
  const Key players = Must(Key::Parse(std::string(32, 'p')));
  service.node().authenticator().SetKeys({secret, Must(Key::Parse(public_pem))}, players);

  const std::string hs = R"({"alg":"HS256"})";
  const std::string es = R"({"alg":"ES256"})";
  const std::string admin = R"({"scope":"admin","exp":4000000000})";
  const std::string sound = Forge(hs, admin, secret);
  const std::string unsigned_part = sound.substr(0, sound.rfind('.'));
  // Key refuses to use PEM as a secret, so this one is made by hand.
  const std::string confused = Execute({"/usr/bin/env", "openssl", "dgst", "-sha256", "-binary",
                                        "-hmac", public_pem, dir.Write("text", unsigned_part)})
                                   .out;
  ASSERT_EQ(confused.size(), 32);
  const std::map<std::string, std::string> unsound = {
      {"absent", ""},
      {"no JWT", "let-me-in"},
      {"too long", std::string(5000, 'a') + ".."},
      {"expired", Forge(hs, R"({"scope":"admin","exp":999})", secret)},
      {"never expiring", Forge(hs, R"({"scope":"admin"})", secret)},
      {"not yet good", Forge(hs, R"({"scope":"admin","exp":4e9,"nbf":3e9})", secret)},
      {"of no scope", Forge(hs, R"({"scope":"root","exp":4e9})", secret)},
      {"for another service", Forge(hs, R"({"scope":"admin","exp":4e9,"aud":"shop"})", secret)},
      {"of an empty match", Forge(hs, R"({"scope":"admin","exp":4e9,"match":""})", secret)},
      {"wrongly signed", Forge(hs, admin, Must(Key::Parse(std::string(32, 'x'))))},
      {"signed by the players' key", Forge(hs, admin, players)},
      {"unsigned", unsigned_part + "."},
      {"of algorithm none", ToBase64Url(R"({"alg":"none"})") + "." + ToBase64Url(admin) + "."},
      {"of algorithm 5", Forge(R"({"alg":5})", admin, secret)},
      {"HS256 called ES256", Forge(es, admin, secret)},
      {"ES256 called HS256", Forge(hs, admin, studio)},
      {"HS256 with the public key", unsigned_part + "." + ToBase64Url(confused)},
      {"ES256 of zeroes",
       ToBase64Url(es) + "." + ToBase64Url(admin) + "." + ToBase64Url(std::string(64, '\0'))},
  };
  for (const auto& [route, row] : RouteTable()) {
    EXPECT_OK(Call(route, sound).status) << route;
    EXPECT_OK(Call(route, Forge(es, admin, studio)).status) << route;
    for (const auto& [flaw, token] : unsound) {
      const RawReply reply = Call(route, token);
      EXPECT_TRUE(absl::IsUnauthenticated(reply.status) && reply.messages.empty())
          << route << " with a token that is " << flaw << ": " << reply.status;
    }
  }
}

TEST(Catalog, ListsInPagesWithTheNewestFirst) {
  TestService service;
  for (const char* id : {"duel", "c", "a", "d", "b"}) {
    duel.Record(service.client().NewSink(), {0, 19}, {Duel::Kill(3), Duel::Kill(5), Duel::Kill(9)},
                id);
  }
  std::string seen;
  const auto page_through = [&](std::string_view route, auto request, auto page, auto note) {
    request.set_page_size(2);
    do {
      ASSERT_TRUE(page.ParseFromString(
          CallRaw(service.address(), route, request.SerializeAsString()).messages.at(0)));
      note(page);
      seen += "| ";
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
  };
  page_through(routes::kListMatches, v1::ListMatchesRequest(), v1::ListMatchesResponse(),
               [&](const auto& page) {
                 for (const auto& listing : page.matches()) seen += listing.header().id() + " ";
               });
  v1::ListEventsRequest events;
  events.set_match("duel");
  page_through(routes::kListEvents, events, v1::ListEventsResponse(), [&](const auto& page) {
    for (const v1::Event& event : page.events()) seen += std::to_string(event.tick()) + " ";
  });
  EXPECT_EQ(seen, "b d | a c | duel | 3 5 | 9 | ");
}

}  // namespace
}  // namespace reel::test
