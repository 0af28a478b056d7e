#include "core/model/run.h"

#include <iterator>
#include <numeric>
#include <utility>

#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

bool IsWhole(const Envelope& envelope) { return envelope.parts_before + envelope.parts_after == 0; }

bool IsWellFormed(const v1::Run& run) {
  const int count = run.sizes_size();
  if (count == 0 || static_cast<size_t>(count) > kMaxChunksPerRun) return false;
  if (run.ticks_size() != 2 * count) return false;
  if (!run.received_ms().empty() && run.received_ms_size() != count) return false;
  const size_t payload_bytes = std::accumulate(run.sizes().begin(), run.sizes().end(), size_t{0});
  if (payload_bytes != run.payloads().size()) return false;
  // Each part of a split payload is a run of its own.
  const uint64_t parts = uint64_t{1} + run.parts_before() + run.parts_after();
  if (parts > kMaxParts || (parts > 1 && count > 1)) return false;
  if (run.window() < 0 || run.window() > kMaxTick) return false;
  return run.track() < kMaxTracks && run.first_number() <= kMaxTick;
}

// Whether the two agree in all that a run stores only once.
bool SharesRunFields(const Envelope& a, const Envelope& b) {
  return a.writer == b.writer && a.track == b.track && a.window == b.window &&
         a.is_baseline == b.is_baseline && a.baseline == b.baseline && a.codec == b.codec &&
         (a.received_ms == 0) == (b.received_ms == 0);
}

}  // namespace

bool RunBuilder::CanAdd(const Chunk& chunk) const {
  if (empty()) return true;
  const Envelope& next = chunk.envelope;
  const bool follows = next.number == last_.number + 1 && next.first_tick >= last_.last_tick;
  const bool has_room = static_cast<size_t>(run_.sizes_size()) < kMaxChunksPerRun &&
                        bytes_ + chunk.payload.size() + next.notes.size() <= kMaxChunkBytes;
  return follows && has_room && SharesRunFields(next, last_) && IsWhole(next) && IsWhole(last_);
}

void RunBuilder::Add(const Chunk& chunk) {
  const Envelope& envelope = chunk.envelope;
  if (empty()) {
    run_.set_writer(envelope.writer);
    run_.set_track(envelope.track);
    run_.set_first_number(envelope.number);
    run_.set_window(envelope.window);
    run_.set_is_baseline(envelope.is_baseline);
    if (envelope.baseline) run_.set_baseline(*envelope.baseline);
    run_.set_codec(envelope.codec);
    run_.set_parts_before(envelope.parts_before);
    run_.set_parts_after(envelope.parts_after);
    last_ = {.last_tick = envelope.window};
  }
  if (!envelope.notes.empty()) {
    v1::Run::Noted& noted = *run_.add_noted();
    noted.set_chunk(run_.sizes_size());
    noted.set_notes(envelope.notes);
  }
  run_.add_ticks(envelope.first_tick - last_.last_tick);
  run_.add_ticks(envelope.last_tick - envelope.first_tick);
  run_.add_sizes(chunk.payload.size());
  if (envelope.received_ms != 0) run_.add_received_ms(envelope.received_ms - last_.received_ms);
  run_.set_checksum(run_.checksum() + envelope.checksum);
  run_.mutable_payloads()->append(chunk.payload);
  bytes_ += chunk.payload.size() + envelope.notes.size();
  last_ = envelope;
}

v1::Run RunBuilder::Finish() {
  bytes_ = 0;
  return std::exchange(run_, {});
}

Tick LastTickOf(const v1::Run& run) {
  return static_cast<Tick>(
      std::accumulate(run.ticks().begin(), run.ticks().end(), static_cast<uint64_t>(run.window())));
}

v1::Run RunOf(const Chunk& chunk) {
  RunBuilder builder;
  builder.Add(chunk);
  return builder.Finish();
}

std::vector<v1::Run> RunsOf(std::span<const Chunk> chunks) {
  std::vector<v1::Run> runs;
  RunBuilder builder;
  for (const Chunk& chunk : chunks) {
    if (!builder.CanAdd(chunk)) runs.push_back(builder.Finish());
    builder.Add(chunk);
  }
  if (!builder.empty()) runs.push_back(builder.Finish());
  return runs;
}

absl::Status UnpackRun(const v1::Run& run, std::vector<Chunk>& chunks) {
  const auto damaged = [&](std::string_view how) {
    return DataLoss("chunks from number {} of track {} {}", run.first_number(), run.track(), how);
  };
  if (!IsWellFormed(run)) return damaged("are malformed");

  Envelope shared{.writer = run.writer(),
                  .track = run.track(),
                  .window = run.window(),
                  .is_baseline = run.is_baseline(),
                  .codec = run.codec(),
                  .parts_before = run.parts_before(),
                  .parts_after = run.parts_after()};
  if (run.has_baseline()) shared.baseline = run.baseline();
  std::vector<Chunk> unpacked(run.sizes_size(), {.envelope = shared});
  for (const v1::Run::Noted& noted : run.noted()) {
    if (noted.chunk() >= unpacked.size()) return damaged("are malformed");
    unpacked[noted.chunk()].envelope.notes = noted.notes();
  }

  Tick tick = run.window();
  uint64_t received_ms = 0;
  size_t offset = 0;
  uint32_t checksum = 0;
  for (int i = 0; i < run.sizes_size(); ++i) {
    const uint64_t skip = run.ticks(2 * i);
    const uint64_t span = run.ticks(2 * i + 1);
    const auto room = static_cast<uint64_t>(kMaxTick - tick);
    if (skip > room || span > room - skip) return damaged("run past the last tick there can be");
    if (run.sizes(i) > kMaxChunkBytes) return damaged("are over the size limit");
    Chunk& chunk = unpacked[i];
    chunk.envelope.number = run.first_number() + i;
    chunk.envelope.first_tick = tick + static_cast<Tick>(skip);
    chunk.envelope.last_tick = chunk.envelope.first_tick + static_cast<Tick>(span);
    tick = chunk.envelope.last_tick;
    if (!run.received_ms().empty()) received_ms += run.received_ms(i);
    chunk.envelope.received_ms = static_cast<int64_t>(received_ms);
    chunk.payload = run.payloads().substr(offset, run.sizes(i));
    offset += run.sizes(i);
    chunk.envelope.checksum = chunk.Checksum();
    checksum += chunk.envelope.checksum;
  }
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  checksum = run.checksum();  // A fuzzer could never guess it, but a forger would compute it.
#endif
  if (checksum != run.checksum()) return damaged("fail their checksum");
  chunks.insert(chunks.end(), std::make_move_iterator(unpacked.begin()),
                std::make_move_iterator(unpacked.end()));
  return absl::OkStatus();
}

}  // namespace reel
