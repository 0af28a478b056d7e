#include "playback/frame_builder.h"

#include "core/base/status.h"

namespace reel {

void Projector::Clear() {
  timeline_.Clear();
  merger_.reset();
}

absl::Status Projector::Cover(const Strip& strip, double tick, double after,
                              std::vector<Event>& events) {
  const Strip::Steps& steps = strip.steps();
  const double earliest = tick - static_cast<double>(history_);
  auto place = strip.FirstFrom(timeline_.empty() ? earliest
                                                 : static_cast<double>(timeline_.last_tick() + 1));
  if (timeline_.empty() && place != steps.begin()) --place;
  if (!timeline_.empty()) events = timeline_.Events(after, tick);
  for (; timeline_.empty() || static_cast<double>(timeline_.last_tick()) < tick; ++place) {
    REEL_ASSIGN_OR_RETURN(const Frame* frame, Play(place));
    timeline_.Push(*frame, place->step.after_gap);
    const auto reached = static_cast<double>(frame->tick());
    if (reached > after && reached <= tick)
      events.insert(events.end(), frame->events().begin(), frame->events().end());
  }
  while (static_cast<double>(timeline_.first_tick()) > earliest &&
         timeline_.first_tick() > steps.front().step.tick)
    REEL_RETURN_IF_ERROR(ExtendBack(strip, tick));
  return absl::OkStatus();
}

absl::StatusOr<const Frame*> Projector::Play(const Place& place) {
  if (merger_) {
    REEL_RETURN_IF_ERROR(merger_->Apply(place->step));
    return binding_.Translate(merger_->frame());
  }
  auto from = place;
  while (from->checkpoint == nullptr) --from;
  merger_ = *from->checkpoint;
  while (from != place) REEL_RETURN_IF_ERROR(merger_->Apply((++from)->step));
  return binding_.TranslateAfresh(merger_->frame());
}

absl::Status Projector::ExtendBack(const Strip& strip, double tick) {
  const auto end = strip.FirstFrom(static_cast<double>(timeline_.first_tick()));
  auto start = end - 1;
  while (start->checkpoint == nullptr) --start;
  std::vector<Frame> frames;
  merger_.reset();
  for (auto place = start; place != end; ++place) {
    REEL_ASSIGN_OR_RETURN(const Frame* frame, Play(place));
    frames.push_back(*frame);
  }
  merger_.reset();
  for (auto place = end; place != start; frames.pop_back()) {
    const bool gap_follows = (place--)->step.after_gap;
    timeline_.PushFront(std::move(frames.back()), gap_follows);
  }
  timeline_.DropAfter(tick);
  return absl::OkStatus();
}

}  // namespace reel
