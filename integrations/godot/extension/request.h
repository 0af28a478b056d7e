// ReelNativeRequest: one call to a service or a file, which a script polls until it is done.
#pragma once

#include <memory>

#include "background.h"
#include "script_class.h"
#include "source.h"

namespace reel_godot {

class Request {
 public:
  static void Register();

  // The result is the token, as a String.
  void StartToken(const Dictionary& source, const std::string& match, const std::string& player,
                  double seconds);
  // The result is an Array of {"player", "title", "score", "from", "to"}, best first. It waits
  // until a live match has the tick `through`.
  void StartHighlights(const Dictionary& source, const std::string& match, int64_t count,
                       int64_t through);
  // `glb` is a PackedByteArray. There is no result.
  void StartLevel(const Dictionary& source, const std::string& map, const std::string& version,
                  const Variant& glb);

  bool IsDone() { return reel_godot::IsDone(work_); }
  // Call these once it is done.
  std::string Error() { return answer_->error; }
  bool IsOutage() { return answer_->is_outage; }  // So the same call may work later.
  Variant Result();

 private:
  struct Answer {
    ~Answer() { reel_list_free(highlights); }

    std::string error;
    bool is_outage = false;
    std::string token;
    reel_list* highlights = nullptr;
  };

  void Start(const Variant& source, std::function<reel_result(reel_source*, Answer&)> call);

  std::shared_ptr<Answer> answer_ = std::make_shared<Answer>();
  std::shared_future<void> work_;
};

}  // namespace reel_godot
