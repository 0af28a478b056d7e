// Finds the live matches whose writers have fallen silent. StoreWriter then abandons them.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace reel {

// Silence is measured on a clock of its own, which runs only while a writer could have been heard.
// For one thread at a time.
class SilenceTracker {
 public:
  // Starts over with these matches, each of which gets its full time.
  void Start(std::vector<std::string> live_matches) {
    listening_ = true;
    last_heard_ms_.clear();
    for (std::string& match : live_matches) last_heard_ms_[std::move(match)] = now_ms_;
  }

  // For while no writer could be heard. Start must follow.
  void Stop() { listening_ = false; }

  void AdvanceClock(int64_t ms) { now_ms_ += ms; }
  void NoteHeard(const std::string& match) { last_heard_ms_[match] = now_ms_; }
  // Gives whether the match was known.
  bool Forget(const std::string& match) { return last_heard_ms_.erase(match) > 0; }

  // Gives the matches that have been silent for this long. Each then gets its full time again, so
  // that it is not given twice while the record that abandons it is on its way.
  std::vector<std::string> TakeSilent(int64_t timeout_ms) {
    std::vector<std::string> silent;
    for (auto& [match, heard_ms] : last_heard_ms_) {
      if (now_ms_ - heard_ms < timeout_ms) continue;
      heard_ms = now_ms_;
      silent.push_back(match);
    }
    return silent;
  }

  bool listening() const { return listening_; }
  size_t live_matches() const { return last_heard_ms_.size(); }

 private:
  bool listening_ = false;
  int64_t now_ms_ = 0;
  std::unordered_map<std::string, int64_t> last_heard_ms_;
};

}  // namespace reel
