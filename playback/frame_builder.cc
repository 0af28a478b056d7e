#include "playback/frame_builder.h"

#include "core/base/status.h"

namespace reel {

void FrameBuilder::Clear() {
  timeline_.Clear();
  merger_.reset();
}

absl::Status FrameBuilder::Cover(const StepBuffer& buffer, double tick, double after,
                                 std::vector<Event>& events) {
  const StepBuffer::Steps& steps = buffer.steps();
  const double earliest = tick - static_cast<double>(history_);
  StepIterator position;
  if (timeline_.empty()) {
    position = buffer.FirstFrom(earliest);
    if (position != steps.begin()) --position;
  } else {
    position = buffer.FirstFrom(static_cast<double>(timeline_.last_tick() + 1));
    events = timeline_.Events(after, tick);
  }
  for (; timeline_.empty() || static_cast<double>(timeline_.last_tick()) < tick; ++position) {
    REEL_ASSIGN_OR_RETURN(const Frame* frame, Play(position));
    timeline_.Push(*frame, position->step.after_gap);
    const auto reached = static_cast<double>(frame->tick());
    if (reached > after && reached <= tick) {
      events.insert(events.end(), frame->events().begin(), frame->events().end());
    }
  }
  while (static_cast<double>(timeline_.first_tick()) > earliest &&
         timeline_.first_tick() > steps.front().step.tick) {
    REEL_RETURN_IF_ERROR(ExtendBack(buffer, tick));
  }
  return absl::OkStatus();
}

absl::StatusOr<const Frame*> FrameBuilder::Play(const StepIterator& position) {
  if (merger_) {
    REEL_RETURN_IF_ERROR(merger_->Apply(position->step));
    return translator_.Translate(merger_->frame());
  }
  auto from = position;
  while (from->checkpoint == nullptr) --from;
  merger_ = *from->checkpoint;
  while (from != position) {
    ++from;
    REEL_RETURN_IF_ERROR(merger_->Apply(from->step));
  }
  return translator_.TranslateAfresh(merger_->frame());
}

absl::Status FrameBuilder::ExtendBack(const StepBuffer& buffer, double tick) {
  const auto end = buffer.FirstFrom(static_cast<double>(timeline_.first_tick()));
  auto start = end - 1;
  while (start->checkpoint == nullptr) --start;
  std::vector<Frame> frames;
  merger_.reset();
  for (auto position = start; position != end; ++position) {
    REEL_ASSIGN_OR_RETURN(const Frame* frame, Play(position));
    frames.push_back(*frame);
  }
  merger_.reset();
  for (auto following = end; following != start; --following) {
    const bool gap_follows = following->step.after_gap;
    timeline_.PushFront(std::move(frames.back()), gap_follows);
    frames.pop_back();
  }
  timeline_.DropAfter(tick);
  return absl::OkStatus();
}

}  // namespace reel
