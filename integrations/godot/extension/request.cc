#include "request.h"

namespace reel_godot {

void Request::Register() {
  ScriptClass<Request> request("ReelNativeRequest");
  request.Method<&Request::StartToken>("start_token");
  request.Method<&Request::StartHighlights>("start_highlights");
  request.Method<&Request::StartLevel>("start_level");
  request.Method<&Request::IsDone>("is_done");
  request.Method<&Request::Error>("get_error");
  request.Method<&Request::IsOutage>("is_outage");
  request.Method<&Request::Result>("get_result");
}

void Request::StartToken(const Dictionary& source, const std::string& match,
                         const std::string& player, double seconds) {
  Start(source, [=](reel_source* service, Answer& answer) {
    std::array<char, REEL_TOKEN_SIZE> token{};
    const reel_result result =
        reel_player_token(service, match.c_str(), player.c_str(), seconds, token.data());
    answer.token = token.data();
    return result;
  });
}

void Request::StartHighlights(const Dictionary& source, const std::string& match, int64_t count,
                              int64_t through) {
  Start(source, [=](reel_source* holder, Answer& answer) {
    const reel_highlight_query query{
        .size = sizeof(query), .audience = "all", .top = count, .through = through};
    return reel_list_highlights(holder, match.c_str(), &query, &answer.highlights);
  });
}

void Request::StartLevel(const Dictionary& source, const std::string& map,
                         const std::string& version, const Variant& glb) {
  Start(source, [map, version, bytes = glb.ToBytes()](reel_source* service, Answer& answer) {
    const reel_result result =
        reel_add_level(service, map.c_str(), version.c_str(), bytes.data(), bytes.size());
    answer.is_outage = result == REEL_UNAVAILABLE || result == REEL_DEADLINE_EXCEEDED;
    return result;
  });
}

Variant Request::Result() {
  if (answer_->highlights == nullptr) return answer_->token;
  std::vector<Variant> plays;
  for (size_t index = 0; index < reel_list_count(answer_->highlights); ++index) {
    const reel_highlight& play = *reel_highlight_at(answer_->highlights, index);
    plays.push_back(Variant::Dictionary({{"player", play.player},
                                         {"title", play.title},
                                         {"score", play.score},
                                         {"from", play.ticks.from},
                                         {"to", play.ticks.to}}));
  }
  return Variant::Array(plays);
}

void Request::Start(const Variant& source, std::function<reel_result(reel_source*, Answer&)> call) {
  work_ = RunInBackground([where = Source(source), call = std::move(call), answer = answer_] {
    const SourceHandle opened = where.Open();
    answer->error = opened != nullptr ? ErrorOf(call(opened.get(), *answer)) : reel_last_error();
  });
}

}  // namespace reel_godot
