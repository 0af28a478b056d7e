#include "core/file/file_sink.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "core/base/compress.h"
#include "core/base/status.h"
#include "core/file/file_blocks.h"
#include "core/file/file_index.h"
#include "core/model/audience.h"
#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/port/mutex.h"
#include "reel/file.h"

namespace reel {
namespace {

// Payloads do not compress, but a run's columns and notes do.
constexpr int kRunLevel = 3;
constexpr int kIndexLevel = 15;
// A file gets a spare copy of its header only if it is this many times as large as the header.
constexpr size_t kSpareHeaderRatio = 20;

class FileSink final : public ChunkSink {
 public:
  // `file` is the one that the output writes, if it writes one.
  FileSink(FileOutput output, absl::Status status, OutputFile* file = nullptr)
      : output_(std::move(output)), file_(file), status_(std::move(status)) {}

  // A match that never ends leaves a cut-off file with all its chunks.
  ~FileSink() override { CloseRuns(); }

  void Claim(const MatchHeader& header, WriterId /*writer*/, Tick /*first_tick*/) override {
    const MutexLock lock(mutex_);
    header_ = FrameBlock(BlockKind::kHeader, PackHeader(header));
    SetTags(header.private_tags, *ledger_.mutable_summary()->mutable_private_tags());
    Append(Preamble() + header_);
  }

  void Write(Chunk chunk) override {
    const MutexLock lock(mutex_);
    const absl::StatusOr<Notes> notes = AddToLedger(ledger_, chunk);
    status_.Update(notes.status());
    if (!status_.ok()) return;
    AddNotesToIndex(index_, *notes);
    OpenRun& run = runs_[chunk.envelope.track];
    if (!run.builder.CanAdd(chunk)) CloseRun(run);
    if (run.builder.empty()) run.first = chunk.envelope;
    run.builder.Add(chunk);
  }

  bool has_viewers() const override { return false; }

  void End(std::optional<Tick> last_tick, const Tags& tags) override {
    const MutexLock lock(mutex_);
    CloseRuns();

    if (offset_ > kSpareHeaderRatio * header_.size()) Append(header_);
    status_.Update(AddTagsToLedger(ledger_, tags));
    MarkComplete(ledger_, last_tick);
    SetIndexSummary(index_, ledger_.summary());
    const auto is_public = [](const v1::Track& track) { return track.audience() == kEveryone; };
    if (file_ != nullptr) {
      const v1::Summary& summary = ledger_.summary();
      file_->set_public(summary.private_tags().empty() &&
                        std::ranges::all_of(summary.tracks(), is_public));
    }
    const std::string index = Compress(index_.SerializeAsString(), kIndexLevel);
    Append(FrameBlock(BlockKind::kIndex, index) + Footer(offset_), /*last=*/true);
  }

  // A process that exits closes its sinks, but does not destroy them.
  void Close() override {
    const MutexLock lock(mutex_);
    CloseRuns();
  }

  absl::Status status() const override {
    const MutexLock lock(mutex_);
    return status_;
  }

  size_t pending_bytes() const override { return 0; }

  absl::Status Drain(size_t bytes, Duration /*timeout*/) override {
    const MutexLock lock(mutex_);
    if (bytes == 0) CloseRuns();
    return status_;
  }

 private:
  struct OpenRun {
    RunBuilder builder;
    Envelope first;
    std::vector<std::pair<Envelope, std::string>> spares;  // The last baseline's blocks.
  };

  void Append(std::string_view bytes, bool last = false) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (status_.ok()) status_ = output_(bytes, last);
    offset_ += bytes.size();
  }

  void CloseRun(OpenRun& run) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (run.builder.empty()) return;
    const std::string block =
        FrameBlock(BlockKind::kRun, Compress(run.builder.Finish().SerializeAsString(), kRunLevel));
    AddRunToIndex(index_, run.first, offset_);
    Append(block);
    if (run.first.is_baseline) {
      if (run.first.parts_before == 0) run.spares.clear();
      run.spares.emplace_back(run.first, block);
    } else if (!run.spares.empty() && run.first.window != run.spares.back().first.window) {
      WriteSpares(run);
    }
  }

  // Once a second window depends on a baseline, it is written again, so that no one damaged block
  // can cost more than one window.
  void WriteSpares(OpenRun& run) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (const auto& [envelope, block] : run.spares) {
      AddRunToIndex(index_, envelope, offset_);
      Append(block);
    }
    run.spares.clear();
  }

  void CloseRuns() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (auto& [track, run] : runs_) CloseRun(run);
  }

  mutable Mutex mutex_;
  FileOutput output_ ABSL_GUARDED_BY(mutex_);
  OutputFile* const file_;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  uint64_t offset_ ABSL_GUARDED_BY(mutex_) = 0;
  std::string header_ ABSL_GUARDED_BY(mutex_);  // The header's whole block.
  v1::Ledger ledger_ ABSL_GUARDED_BY(mutex_) = NewLedger();
  v1::FileIndex index_ ABSL_GUARDED_BY(mutex_);
  // In descending order, so that the main track's run is closed last.
  std::map<TrackId, OpenRun, std::greater<>> runs_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<ChunkSink> NewStreamingSink(FileOutput output) {
  return std::make_unique<FileSink>(std::move(output), absl::OkStatus());
}

std::unique_ptr<ChunkSink> NewFileSink(absl::StatusOr<std::unique_ptr<OutputFile>> file) {
  if (!file.ok()) return std::make_unique<FileSink>(nullptr, file.status());
  OutputFile* const written = file->get();
  auto output = [file = std::shared_ptr(*std::move(file))](std::string_view bytes, bool last) {
    REEL_RETURN_IF_ERROR(file->Write(bytes));
    return last ? file->Commit() : file->Flush();
  };
  return std::make_unique<FileSink>(std::move(output), absl::OkStatus(), written);
}

std::unique_ptr<ChunkSink> NewFileSink(const std::filesystem::path& path) {
  return NewFileSink(OutputFile::Create(path, OutputFile::Unfinished::kKeep));
}

std::unique_ptr<ChunkSink> NewMemorySink(std::string& bytes) {
  auto output = [&bytes](std::string_view more, bool /*last*/) {
    bytes += more;
    return absl::OkStatus();
  };
  return NewStreamingSink(output);
}

std::unique_ptr<ChunkSink> NewCheckingSink() {
  auto output = [](std::string_view /*bytes*/, bool /*last*/) { return absl::OkStatus(); };
  return NewStreamingSink(output);
}

}  // namespace reel
