// The decoded steps around a playhead, with none missing between them. It grows at either end as it
// is asked to, a fetcher for each, and is cut back at the end that the playhead is leaving.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "playback/fetcher.h"

namespace reel {

class Strip {
 public:
  using Steps = std::deque<Fetched>;
  using Deadline = std::chrono::steady_clock::time_point;

  Strip(Source& source, ReadRequest range);
  // It starts near the live edge, and has the whole match for its clip.
  Strip(Source& source, const SpectateRequest& request);
  // It has no source to ask again, so what it has cut is gone.
  explicit Strip(std::unique_ptr<ChunkStream> stream);

  // The first has a checkpoint.
  const Steps& steps() const { return steps_; }
  Steps::const_iterator FirstFrom(double tick) const;  // At or after it.
  // Once there have been any steps.
  bool opened() const { return clip_.has_value(); }
  const Clip& clip() const { return *clip_; }
  Tick edge() const { return ahead_.edge(); }
  bool has_packets() const { return has_packets_; }

  // Starts again from `history` ticks before this one, as far as its window goes back. It need not
  // if the tick is close at hand, unless there are packets, which must come from their checkpoint.
  void Seek(double tick, double history);
  // The same, however close it is, which brings edge() up to date.
  void Refetch(double tick, double history);

  // Each takes what has come, and gives whether the strip reaches that far or never will. Beyond
  // it, `spare` more ticks are made ready.
  bool ReachForward(double tick, double spare);
  bool ReachBack(double tick, double spare);
  // Each blocks until the last of those might give another answer.
  bool WaitForward(Deadline deadline) { return ahead_.Wait(deadline); }
  bool WaitBack(Deadline deadline) { return behind_->Wait(deadline); }

  // Each keeps what is needed to play from this tick, and as much more as the budget allows.
  void CutFront(double tick);
  void CutBack(double tick);

  // Why it reaches no further at that end, which is OK at the end of the clip.
  const absl::Status& forward_status() const { return forward_status_; }
  const absl::Status& back_status() const { return back_status_; }
  std::vector<std::string> damage() const;
  void Cancel();
  bool stopped() const;

 private:
  void Begin();
  std::unique_ptr<ChunkStream> Read(Tick from, std::optional<Tick> to) const;
  void FetchAhead(Tick from, double history, double horizon);
  void FetchBehind(Tick from);
  // Where to look next when a tick's own window has nothing that decodes.
  Tick Earlier(Tick tick) const;
  void JoinBehind();

  Source* source_ = nullptr;
  ReadRequest range_;
  bool spectating_ = false;
  Steps steps_;
  size_t bytes_ = 0;
  std::optional<Clip> clip_;
  bool has_packets_ = false;

  Fetcher ahead_;
  std::optional<Tick> ahead_from_;  // Absent if its steps do not go on from the strip's.
  bool at_end_ = false;
  absl::Status forward_status_;

  std::optional<Fetcher> behind_;
  std::optional<Tick> behind_from_;  // Present while it is fetching.
  Steps earlier_;                    // What it has given so far.
  bool at_start_ = false;
  absl::Status back_status_;
};

}  // namespace reel
