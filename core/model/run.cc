#include "core/model/run.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

bool IsWhole(const Envelope& envelope) { return envelope.parts_before + envelope.parts_after == 0; }

// Whether the two agree in all that a run stores only once.
bool SharesRunFields(const Envelope& a, const Envelope& b) {
  return a.writer == b.writer && a.track == b.track && a.window == b.window &&
         a.is_baseline == b.is_baseline && a.baseline == b.baseline && a.codec == b.codec &&
         (a.received_ms == 0) == (b.received_ms == 0);
}

bool IsWhole(const v1::Run& run) { return run.parts_before() + run.parts_after() == 0; }

size_t ContentBytes(const v1::Run& run) {
  size_t bytes = run.payloads().size();
  for (const v1::Run::Noted& noted : run.noted()) bytes += noted.notes().size();
  return bytes;
}

// Requires: both are well formed, and of one window.
bool CanJoin(const v1::Run& run, const v1::Run& next) {
  const bool follows = next.first_number() == run.first_number() + run.sizes_size() &&
                       static_cast<uint64_t>(LastTickOf(run) - run.window()) <= next.ticks(0);
  const bool is_alike = run.writer() == next.writer() && run.codec() == next.codec() &&
                        run.has_baseline() == next.has_baseline() &&
                        run.baseline() == next.baseline();
  const bool has_room =
      std::cmp_less_equal(run.sizes_size() + next.sizes_size(), kMaxChunksPerRun) &&
      ContentBytes(run) + ContentBytes(next) <= kMaxChunkBytes;
  const bool is_stamped = !run.received_ms().empty() || !next.received_ms().empty();
  return follows && is_alike && has_room && !is_stamped && IsWhole(run) && IsWhole(next);
}

void Join(v1::Run& run, const v1::Run& next) {
  for (const v1::Run::Noted& noted : next.noted()) {
    v1::Run::Noted& moved = *run.add_noted() = noted;
    moved.set_chunk(run.sizes_size() + noted.chunk());
  }
  run.add_ticks(next.ticks(0) - (LastTickOf(run) - run.window()));
  run.mutable_ticks()->Add(next.ticks().begin() + 1, next.ticks().end());
  run.mutable_sizes()->MergeFrom(next.sizes());
  run.mutable_payloads()->append(next.payloads());
  run.set_checksum(run.checksum() + next.checksum());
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

std::span<const Chunk> ChunkSelection::Of(std::span<const Chunk> chunks) const {
  const auto first = std::ranges::partition_point(
      chunks, [&](const Chunk& chunk) { return chunk.envelope.number < from_number; });
  const auto is_past = [&](const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    return envelope.first_tick > starts_by || envelope.last_tick > ends_by ||
           envelope.received_ms >= received_before_ms;
  };
  return {first, std::find_if(first, chunks.end(), is_past)};
}

void ChunkSelection::Pack(std::span<const Chunk> chunks, std::vector<v1::Run>& runs) const {
  std::ranges::move(RunsOf(Of(chunks)), std::back_inserter(runs));
}

absl::Status ChunkSelection::Pack(const v1::Run& run, std::vector<v1::Run>& runs) const {
  if (run.first_number() + run.sizes_size() <= from_number) return absl::OkStatus();
  if (std::cmp_greater(run.ticks(0), starts_by - run.window())) return absl::OkStatus();
  if (run.first_number() < from_number || LastTickOf(run) > std::min(starts_by, ends_by)) {
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(UnpackRun(run, chunks));
    Pack(chunks, runs);
  } else if (!runs.empty() && CanJoin(runs.back(), run)) {
    Join(runs.back(), run);
  } else {
    runs.push_back(run);
  }
  return absl::OkStatus();
}

v1::KillCamPiece ToWire(const KillCamPiece& piece) {
  v1::KillCamPiece wire;
  wire.set_death_tick(piece.death);
  wire.set_victim(piece.victim);
  wire.set_number(piece.number);
  *wire.mutable_ticks() = ToWire(piece.ticks);
  for (v1::Run& run : RunsOf(piece.chunks)) *wire.add_runs() = std::move(run);
  wire.set_last(piece.last);
  return wire;
}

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
  auto ticks_left = static_cast<uint64_t>(kMaxTick - run.window());
  for (const uint64_t ticks : run.ticks()) {
    if (ticks > ticks_left) return false;
    ticks_left -= ticks;
  }
  return run.track() < kMaxTracks && run.first_number() <= kMaxTick;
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
